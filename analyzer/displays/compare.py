"""Shows what variants change."""

from collections.abc import Iterator
from functools import partial

import pandas as pd
from rich.console import RenderableType

from analyzer.common.text import plural
from analyzer.displays import simulate
from analyzer.model.result_data import ResultData
from reports.exhibits import WHISKERS, Exhibit
from reports.language import phrase
from reports.number_format import metric_label
from reports.tables.summary_tables import difference_table

FOREST_CAPTION = phrase(
    "Lines are 95% intervals of differences on the same deals. A filled mark is a clear change, "
    "allowing for the number of comparisons. Each panel has its own scale."
)


def terminal(result: ResultData) -> Iterator[RenderableType]:
    for _, rows in result.tables["differences"].groupby("variant", sort=False):
        yield difference_table(rows.drop_duplicates(), result.document["baseline"])


def exhibits(result: ResultData) -> Iterator[Exhibit]:
    from reports.charts import panels, shares

    table = result.tables["differences"].drop_duplicates()
    seats, rest = table[table["seat"].notna()], table[table["seat"].isna()]
    labels = list(map(metric_label, rest["metric"], rest["unit"]))
    frame = pd.concat(
        [
            rest.assign(panel=labels, row=rest["players"].map("{} players".format)),
            seats.assign(
                panel=seats["metric"].str.replace("_", " ")
                + seats["players"].map(" at {} players".format),
                row=seats["seat"].map("seat {}".format),
            ),
        ]
    )
    # The baseline has the first colour in the other charts, so it is skipped here.
    frame["series"] = pd.Categorical(frame["variant"], ["", *frame["variant"].unique()])
    title = f"What changes from {result.document['baseline']}"
    yield Exhibit(
        "differences", title, FOREST_CAPTION, partial(panels.forest, frame=frame, columns=3)
    )
    yield from simulate.exhibits(result)
    if "skill" not in result.tables:
        return
    draw = partial(shares.win_shares, frame=result.tables["skill"], by="strategy")
    played = (
        f"{plural(result.document['games'], 'game')} of each variant at each table, seats rotated."
    )
    source = " ".join([played, *result.notes])
    yield Exhibit("skill", "One expert among novices", WHISKERS, draw, source=source)
