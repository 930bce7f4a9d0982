"""Shows what learning brought."""

from collections.abc import Iterator
from functools import partial

from rich.console import RenderableType

from analyzer.model.result_data import ResultData
from reports.exhibits import WHISKERS, Exhibit
from reports.number_format import format_columns
from reports.terminal import text_table


def terminal(result: ResultData) -> Iterator[RenderableType]:
    curve = result.tables["curve"]
    rows = [
        [f"{games:,}", *(format_columns(row, "win_share", "rate") for _, row in part.iterrows())]
        for games, part in curve.groupby("games")
    ]
    headers = ["games learned from", *(f"among {name}" for name in curve["opponent"].unique())]
    yield text_table("Win share while learning", headers, rows)


def exhibits(result: ResultData) -> Iterator[Exhibit]:
    from reports.charts import panels

    curve = panels.valued(result.tables["curve"], "win_share")
    frame = curve.assign(
        panel="The learner's win share",
        unit="rate",
        x=curve["games"],
        series="among " + curve["opponent"] + " players",
        reference=1 / result.document["players"],
    )
    draw = partial(panels.lines, frame=frame, x_label="games learned from", reference="fair share")
    caption = (
        f"One learner takes each seat in turn, on deals that it never learned from. {WHISKERS}"
    )
    yield Exhibit("curve", "The learning curve", caption, draw)
