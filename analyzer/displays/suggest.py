"""Shows suggestions, their trade-offs and their side effects."""

from collections.abc import Iterator
from functools import partial
from math import inf

import pandas as pd
from rich.console import RenderableType

from analyzer.displays.shared import FOREST_CAPTION
from analyzer.displays.suggestion_words import words as words
from analyzer.model.result_data import ResultData
from reports.exhibits import WHISKERS, Exhibit
from reports.number_format import metric_label
from reports.terminal import text_table


def terminal(result: ResultData) -> Iterator[RenderableType]:
    for each in result.document["evidence"]:
        rows = [[label, *cells.values()] for label, cells in each["figures"].items()]
        headers = ["metric", *next(iter(each["figures"].values()))]
        yield text_table(each["headline"], headers, rows, each["text"])


def exhibits(result: ResultData) -> Iterator[Exhibit]:
    from reports.charts import panels

    table, suggestions = result.tables["suggestions"], result.document["suggestions"]
    names = {
        n: f"{n}: {', '.join(each['changes']) or 'no change'}"
        for n, each in enumerate(suggestions, 1)
    }
    players = suggestions[0]["players"]
    here = table[table["players"] == players]
    targeted = list(dict.fromkeys(goal["metric"] for goal in result.document["targets"]))[:2]
    points = pd.DataFrame({"name": ["the rules as given", *names.values()]})
    sizes = [0, *(each["options_changed"] for each in suggestions)]
    points = points.assign(x=sizes, x_low=sizes, x_high=sizes)
    axes = {"x": ("options changed", "whole", -inf, inf)}
    for axis, metric in zip("yx", targeted, strict=False):
        rows = here[here["metric"] == metric]
        for end in ("", "_low", "_high"):
            points[axis + end] = [rows[f"baseline{end}"].iloc[0], *rows[f"value{end}"]]
        unit = rows["unit"].iloc[0]
        axes[axis] = (metric_label(metric, unit), unit, *_wanted(result, metric, points[axis][0]))
    title = (
        "The suggestions against the targets"
        if suggestions[0]["meets_targets"]
        else "Nothing is shown to meet the targets: the nearest trade-offs"
    )
    draw = partial(panels.trade_offs, points=points, axes=[axes["x"], axes["y"]])
    yield Exhibit("trade-offs", title, f"At {players} players. {WHISKERS}", draw, "suggestions")

    if (shifts := result.tables.get("sensitivity")) is not None:
        frame = panels.valued(shifts, "win_share").assign(
            panel=f"The win share of {shifts['player'].iloc[0]}",
            unit="rate",
            x=shifts["shift"],
            series=pd.Categorical(shifts["suggestion"].map(names), ["", *names.values()]),
        )
        wanted = _wanted(result, f"win_share[{shifts['player'].iloc[0]}]", None)
        x_label = "levels by which the other players are stronger"
        draw = partial(panels.lines, frame=frame, x_label=x_label, wanted=wanted)
        yield Exhibit("sensitivity", "Whom each suggestion is for", WHISKERS, draw)

    moved = table[table.groupby("metric")["difference"].transform("any")]
    if not moved.empty:
        frame = moved.assign(
            panel=list(map(metric_label, moved["metric"], moved["unit"])),
            row=moved["players"].map("{} players".format),
            # The rules as given have the first colour in the other chart.
            series=pd.Categorical(moved["suggestion"].map(names), ["", *names.values()]),
        )
        draw = partial(panels.forest, frame=frame, columns=3)
        yield Exhibit(
            "side-effects", "What each suggestion changes", FOREST_CAPTION, draw, "suggestions"
        )


def _wanted(result: ResultData, metric: str, baseline: float | None) -> tuple[float, float]:
    """The range that meets a metric's targets. With no baseline, relative ones are left out."""
    low, high = -inf, inf
    for goal in (each for each in result.document["targets"] if each["metric"] == metric):
        if goal["is_relative"] and baseline is None:
            continue
        bound = goal["bound"] + (baseline if goal["is_relative"] else 0)
        low, high = (low, min(high, bound)) if "<" in goal["sign"] else (max(low, bound), high)
    return low, max(low, high)
