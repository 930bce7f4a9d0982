"""Shows what learning brought."""

from collections.abc import Iterator
from functools import partial

from rich.console import RenderableType

from analyzer.model.result_data import ResultData
from reports.exhibits import WHISKERS, Exhibit
from reports.number_format import format_columns
from reports.terminal import text_table


def _aim(result: ResultData) -> tuple[str, str]:
    """The curve's column, and its unit."""
    unit = result.document.get("unit", "rate")
    return "win_share" if unit == "rate" else "score", unit


def terminal(result: ResultData) -> Iterator[RenderableType]:
    curve, (aim, unit) = result.tables["curve"], _aim(result)
    rows = [
        [f"{games:,}", *(format_columns(row, aim, unit) for _, row in part.iterrows())]
        for games, part in curve.groupby("games")
    ]
    headers = ["games learned from", *(f"among {name}" for name in curve["opponent"].unique())]
    yield text_table(f"{aim.replace('_', ' ').capitalize()} while learning", headers, rows)


def exhibits(result: ResultData) -> Iterator[Exhibit]:
    from reports.charts import panels

    aim, unit = _aim(result)
    curve = panels.valued(result.tables["curve"], aim)
    frame = curve.assign(
        panel=f"The learner's {aim.replace('_', ' ')}",
        unit=unit,
        x=curve["games"],
        series="among " + curve["opponent"] + " players",
        fair=1 / result.document["players"],
    )
    frame = frame if unit == "rate" else frame.drop(columns="fair")
    draw = partial(panels.lines, frame=frame, x_label="games learned from")
    caption = (
        f"One learner takes each seat in turn, on deals that it never learned from. {WHISKERS}"
    )
    yield Exhibit("curve", "The learning curve", caption, draw)
