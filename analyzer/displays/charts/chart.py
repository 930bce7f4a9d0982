"""Makes a chart of some runs, with its labels, its title and its caption."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from analyzer.displays.charts import words
from analyzer.displays.charts.estimates import VALUE, Estimates
from analyzer.displays.charts.places import Places, is_numeric, place_keys
from analyzer.displays.charts.rows import Chosen, Request, Runs, choose_rows
from analyzer.displays.wording import counts
from analyzer.model.description import Description
from reports.exhibits import WHISKERS, Exhibit
from reports.language import listing, paragraph, tr

_TOO_RARE = 0.001  # A distribution is cut where its tails fall below this share of its peak.
_MOST_BARS = 45  # in a panel of one


class Chart(NamedTuple):
    """A chart that is ready to draw, and what it shows."""

    exhibit: Exhibit
    chosen: Chosen
    places: Places

    def table(self) -> pd.DataFrame:
        """Its estimates, with their `x`, `series` and `panel` as the runs have them."""
        keys, (_, x, series, panel, _) = self.chosen.keys, self.places
        named = [", ".join(f"{key}={row[key]}" for key in panel) for row in keys.to_dict("records")]
        panels = None if not panel else named if panel[1:] else keys[panel[0]]
        places = pd.DataFrame({"x": keys[x], "series": series and keys[series], "panel": panels})
        return places.join(self.chosen.rows[VALUE]).reset_index(drop=True)


def stock_chart(name: str, run: Estimates, table: str = "", **request: Any) -> Exhibit:
    """One of the charts that a run's folder always has, however many values it has."""
    chart = make_chart({"": run}, Request(**request, may_be_crowded=True))
    return replace(chart.exhibit, name=name, table=table)


def distribution(table: pd.DataFrame, of: str, x_label: str, y_label: str) -> Any:
    """Get ready to draw how often each score or length came up, without the far tails."""
    from reports.charts.plots import plot

    parts = []
    for players, rows in table.drop_duplicates().groupby("players"):
        shown = rows[of][rows["share"] >= _TOO_RARE * rows["share"].max()]
        for variant, seen in rows.groupby("variant", sort=False, observed=True):
            # Only the values seen and their neighbours, as a deck may span a million points.
            near = np.unique([seen[of] - 1, seen[of], seen[of] + 1])
            shares = seen.set_index(of)[["share", "share_low", "share_high"]]
            shares = shares.reindex(near, fill_value=0).loc[shown.min() : shown.max()]
            shares = shares.set_axis(VALUE, axis="columns").assign(x=shares.index, unit="rate")
            parts.append(shares.assign(panel=counts([players]), series=str(variant)))
    frame = pd.concat(parts)
    is_few = frame["panel"].value_counts().max() <= _MOST_BARS
    if isinstance(table["variant"].dtype, pd.CategoricalDtype):  # That gives each its colour.
        frame["series"] = frame["series"].astype(table["variant"].dtype)
    elif table["variant"].nunique() == 1:
        frame = frame.drop(columns="series")
    kind = "bars" if is_few else "lines"
    return partial(plot, frame=frame, kind=kind, x_label=x_label, y_label=y_label)


def make_chart(runs: Runs, request: Request) -> Chart:
    """Choose a chart's rows, place their keys, and put it all into words."""
    from reports.charts.plots import plot

    game, chosen = next(iter(runs.values())).game, choose_rows(runs, request)
    places = place_keys(chosen, request)
    for key, value in places.held.items():
        chosen = chosen.where(chosen.keys[key] == value)
    frame = _frame(game, chosen, places, request)
    draw = partial(plot, frame=frame, kind=places.kind, **_style(game, chosen, places, request))
    title, rows = _title(game, chosen, places, request), chosen.rows
    caption = paragraph(*_explanations(runs, rows, places, request), held_note(game, places))
    is_flat = all(np.allclose(rows[end], rows["fair"].fillna(0), 0, 1e-12) for end in VALUE)
    return Chart(Exhibit("chart", title, caption, draw, says_nothing=is_flat), chosen, places)


def held_note(game: Description, places: Places) -> str:
    """Say which keys found no place, if any."""
    held = [words.value_name(game, key, value, True) for key, value in places.held.items()]
    return tr("Shown only at {values}.", values=listing(held)) if held else ""


def _frame(game: Description, chosen: Chosen, places: Places, request: Request) -> pd.DataFrame:
    """Put the rows as `plot` takes them."""
    (rows, keys, _), is_map = chosen, places.kind == "map"

    def labels(key: str, stands_alone: bool) -> "pd.Series[Any]":
        if not stands_alone and is_numeric(keys[key]):
            return keys[key].astype(int)
        values = keys[key].unique().tolist()
        names = [words.value_name(game, key, each, stands_alone) for each in values]
        names = names if len(set(names)) == len(names) else list(map(str, values))
        return keys[key].map(dict(zip(values, names, strict=True)))

    panels = [rows["name"]] if len(request.metrics) > 1 else []
    panels += [labels(key, True) for key in places.panel]
    frame = rows[["unit", "fair", "baseline", *VALUE]].assign(x=labels(places.x, False))
    frame["panel"] = list(map(tr(", ").join, zip(*panels, strict=True))) or ""
    if places.series:
        frame["series"] = labels(places.series, not is_map)
    if request.shades_changes:
        frame["shade"] = rows["difference"].fillna(0)
        frame["shade_unit"] = rows["unit"].replace("rate", "change")
    if request.difference and "clear" in rows:
        frame["clear"] = rows["clear"].astype("boolean").fillna(True).astype(bool)
    for place in frame.columns.intersection([] if is_map else ["series", "x"]):
        # Where the baseline is one whole series, or one name on the axis, its label says so.
        name = next(iter(frame[place][frame["baseline"]]), None)
        if isinstance(name, str) and (frame["baseline"] == (frame[place] == name)).all():
            frame[place] = frame[place].replace(name, tr("{name} (baseline)", name=name))
            frame["baseline"] = False
    if places.series and not is_map:  # Each keeps its colour, whichever are drawn.
        frame["series"] = pd.Categorical(frame["series"], frame["series"].unique())
    is_empty_bar = rows["baseline"] & (request.difference and places.kind == "bars")
    return frame[~is_empty_bar]


def _style(game: Description, chosen: Chosen, places: Places, request: Request) -> dict[str, Any]:
    """The rest of the arguments of `plot`."""
    rows, is_one_metric = chosen.rows, len(request.metrics) < 2
    label = _metric_name(game, rows) if is_one_metric else ""
    if is_change := request.difference or request.shades_changes:
        in_points = rows["unit"].isin(["rate", "change"]).all()
        label = tr("change, in percentage points") if in_points else tr("change")
    style: dict[str, Any] = {"x_label": words.key_name(game, places.x), "y_label": label}
    if places.kind != "map":
        return style | {"one_scale": is_one_metric and rows["unit"].nunique() == 1}
    style |= {"y_label": words.key_name(game, places.series or ""), "colour_label": label}
    reach = max(0.01, rows["difference" if request.shades_changes else "value"].abs().max())
    return style | ({"span": (-reach, 0, reach)} if is_change else {})


def _metric_name(game: Description, rows: pd.DataFrame) -> str:
    return words.metric_title(game, rows["metric"].iloc[0], rows["unit"].unique())


def _title(game: Description, chosen: Chosen, places: Places, request: Request) -> str:
    title, *others = chosen.rows["name"].unique()
    if others:
        title = tr("The main figures") if request.metrics[1:] else _metric_name(game, chosen.rows)
    placed: Sequence[Any] = [places.x, places.series, *places.panel]
    shown = [key for key in placed if key and chosen.keys[key].nunique() > 1]
    if by := listing(filter(None, (words.key_name(game, key) for key in shown))):
        title = tr("{title}, by {keys}", title=title, keys=by)
    if not request.difference:
        return title
    first = chosen.keys[chosen.rows["baseline"]]
    own = (key for key in shown if first[key].nunique() == 1)
    names = [words.value_name(game, key, first[key].iloc[0], True) for key in own]
    name = names[0] if len(names) == 1 else tr("the baseline")
    return tr("{title}: the change from {name}", title=title, name=name)


def _explanations(
    runs: Runs, rows: pd.DataFrame, places: Places, request: Request
) -> Iterator[str]:
    """Say how to read a chart."""
    is_map = places.kind == "map"
    yield tr("Where there is room, a figure has its 95% interval.") if is_map else tr(WHISKERS)
    if request.difference and len(runs) > 1:
        yield tr("A change's interval adds up those of both runs.")
    elif request.difference:
        yield tr("Changes are on the same deals. Rates differ in percentage points.")
        if not is_map and "clear" in rows and not rows["clear"].dropna().all():
            yield tr("A hollow one could be chance, allowing for the number of comparisons.")
    elif (rows["metric"] == "win_share").all() and rows["tie"].notna().any():
        yield tr(
            "Shared wins are split. Tied games: {tied}. Unfinished: {unfinished}.",
            tied=_range_of(rows["tie"]),
            unfinished=_range_of(rows["unfinished"]),
        )


def _range_of(rates: "pd.Series[float]") -> str:
    low, high = (f"{each:.1%}" if each else "0%" for each in (rates.min(), rates.max()))
    return low if low == high else tr("{low} to {high}", low=low, high=high)
