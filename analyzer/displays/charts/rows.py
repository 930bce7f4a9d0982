"""Takes the rows of a chart from some runs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from math import nan
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from analyzer.common.errors import InputError, one_of
from analyzer.displays.charts import words
from analyzer.displays.charts.estimates import DIFFERENCE, VALUE, WIN_SHARES, Estimates
from analyzer.model.metrics import Metric
from analyzer.model.options import as_typed
from reports.language import tr

PLACES = ("x", "series", "panel")
_DETAILS = ("seat_gap", "leader_wins", "length_p5", "length_p50", "length_p95")
_KINDS = ("", "role", "team", "seat", "of", "strategy")  # that a row may be of, the usual first
Runs = Mapping[str, Estimates]  # by name


@dataclass(frozen=True)
class Request:
    """What a chart is to show. Whatever is left out is chosen to suit the runs."""

    metrics: Sequence[str] = ()  # Several have a panel each.
    x: str | None = None
    series: str | None = None
    panel: str | None = None
    kind: str | None = None
    difference: bool = False
    shades_changes: bool = False  # in a map of values
    may_be_crowded: bool = False

    @property
    def named(self) -> dict[str, str]:
        """The keys that have been given a place, by that place."""
        return {place: key for place in PLACES if (key := getattr(self, place))}


class Chosen(NamedTuple):
    """Some estimates, and beside them each one's keys, which may be named like any column."""

    rows: pd.DataFrame
    keys: pd.DataFrame
    split: str = ""  # the key that tells one cell's rows apart, such as `seat`

    def where(self, wanted: Any) -> "Chosen":
        return Chosen(self.rows[wanted], self.keys[wanted], self.split)


def choose_rows(runs: Runs, request: Request) -> Chosen:
    """Take the metrics that are asked for, or else what the game is played for."""
    first = next(iter(runs.values()))
    metrics = request.metrics or [first.game.aim(int(first.cells["players"].max()))]
    chosen = _joined([_of_metric(runs, Metric.parse(each.strip()), request) for each in metrics])
    for key in request.named.values():
        one_of(key, list(chosen.keys.columns), f"key for {metrics[0]}:")
    if not request.difference:
        return chosen
    rows = _from_first_run(chosen) if len(runs) > 1 else _from_baseline(chosen.rows)
    rows = rows.assign(fair=nan, unit=rows["unit"].replace("rate", "change"))
    return chosen._replace(rows=rows).where(rows["value"].notna())


def _joined(parts: Sequence[Chosen]) -> Chosen:
    rows = pd.concat([each.rows for each in parts], ignore_index=True)
    return Chosen(rows, pd.concat([each.keys for each in parts], ignore_index=True), parts[0].split)


def _of_metric(runs: Runs, metric: Metric, request: Request) -> Chosen:
    """Take one metric's rows from every run."""
    found = {name: _find(run, metric, name * (len(runs) > 1)) for name, run in runs.items()}
    varied = dict.fromkeys(key for run in runs.values() for key in run.cells.columns)
    # A run may itself vary a key of such a name, as when its cells differ in their line-ups.
    key_of = {kind: "player" if kind in varied else kind for kind in _KINDS}
    kind, is_first_only = _whose(list(found.values()), request, key_of)
    split = "" if is_first_only else key_of[kind]
    if metric.of and split not in request.named.values():
        split = ""
    parts = []
    for name, run in runs.items():
        rows = found[name][found[name]["kind"] == kind]
        rows = rows.drop_duplicates("cell") if is_first_only else rows
        cells = run.cells.assign(
            **{key: _values_by_cell(run, key) for key in varied if key not in run.cells}
        )
        keys = cells.loc[rows["cell"]].set_axis(rows.index).astype(object)
        if split:
            of = rows["of"].str.removeprefix(f"{kind} ")
            keys[split] = of.astype(int).astype(object) if kind == "seat" else of
        if len(runs) > 1:
            keys["run"] = name
        parts.append(Chosen(_annotated(run, rows, bool(metric.of) or is_first_only), keys, split))
    return _joined(parts)


def _find(run: Estimates, metric: Metric, run_name: str) -> pd.DataFrame:
    """A metric's rows in one run, each with the `kind` of thing that it is of."""
    if not (run.rows["metric"] == metric.name).any():
        run = run.with_rare_metrics()
    rows, where = run.rows[run.rows["metric"] == metric.name], run_name and f" in {run_name}"
    if rows.empty:
        known = run.game.metrics.get(metric.name)
        is_detail = known and (known.listed == "with details" or metric.name in _DETAILS)
        if is_detail and run.game.has(metric) and not run.rows["metric"].eq("minutes").any():
            raise InputError(
                f"{metric.name} was not measured{where}. That needs a run with --details."
            )
        one_of(metric.name, list(run.rows["metric"].unique()), f"metric{where}:")
    if metric.of:
        names = [str(Metric(metric.name, of)) for of in rows["of"].unique()]
        one_of(str(metric), names, f"metric{where}:")
        rows = rows[rows["of"] == metric.of]
    return rows.assign(kind=run.kinds(rows))


def _whose(
    found: Sequence[pd.DataFrame], request: Request, key_of: Mapping[str, str]
) -> tuple[str, bool]:
    """Choose among seats, strategies and so on, and whether to show the first strategy alone."""
    shared = set.intersection(*(set(rows["kind"].unique()) for rows in found))
    kinds = {key: kind for kind, key in key_of.items() if kind in shared}
    if not kinds:
        raise InputError("these runs did not measure that metric of the same things.")
    asked = [key for key in request.named.values() if key in kinds]
    if len(asked) > 1:
        raise InputError(f"results are split by {asked[0]} or by {asked[1]}, but not by both.")
    if asked:
        return kinds[asked[0]], False
    by_cell = [rows["cell"][rows["kind"] == "strategy"].value_counts() for rows in found]
    most = max(each.to_numpy().max(initial=0) for each in by_cell)
    if most < 2 or "" in kinds:
        return next(iter(kinds.values())), False
    # Of two strategies, the second's wins only mirror the first's.
    is_mirrored = most == 2 and any(len(each) > 1 for each in by_cell)
    return "strategy", is_mirrored or key_of["strategy"] == "player" or len(request.metrics) > 1


def _values_by_cell(run: Estimates, key: str) -> "pd.Series[Any]":
    """Find what a run's cells have for a key that only another run varies."""
    player, _, option = key.rpartition(":")
    values = {}
    for number, cell in run.numbered_summaries():
        given = cell.get("handicaps", {}).get(player, {}) if player else cell.get("rules", {})
        value = given.get(option, run.game.title if key == "game" else "as given")
        if key == "strategy" and (lineup := cell.get("lineup")):
            value = "+".join(lineup if len(set(lineup)) > 1 else lineup[:1])
        values[number] = value if type(value) is int else as_typed(value)
    return pd.Series([values.get(at, values[0]) for at in run.cells.index], run.cells.index, object)


def _annotated(run: Estimates, rows: pd.DataFrame, is_of_one: bool) -> pd.DataFrame:
    """Add to one metric's rows its name in words, the fair share, and which are the baseline."""
    metric, players = rows["metric"].iloc[0], run.cells["players"].loc[rows["cell"]]
    name = words.metric_title(run.game, metric, rows["unit"].unique())
    if is_of_one and words.is_tally(run.game, metric):
        name = words.tally_title(f"{_whom(run, rows)} {metric}")
    elif is_of_one and rows["kind"].iloc[0] == "of":
        name = tr("{key}: {value}", key=name, value=words.numbered_name(_whom(run, rows)))
    elif is_of_one:
        name = tr("{metric} of {whom}", metric=name, whom=_whom(run, rows))
    fair = {count: run.game.fair_share(count) or nan for count in players.unique()}
    kept = rows.columns.intersection(["metric", "unit", "clear", *VALUE, *DIFFERENCE])
    rates = {
        name: rows["cell"].map(run.rows[run.rows["metric"] == name].set_index("cell")["value"])
        for name in (("tie", "unfinished") if metric == "win_share" else ())
    }
    return rows[kept].assign(
        **rates,
        name=name,
        fair=players.map(fair).to_numpy() if metric in WIN_SHARES else nan,
        baseline=rows["cell"].isin(run.baselines) & (len(run.baselines) < len(run.cells)),
    )


def _whom(run: Estimates, rows: pd.DataFrame) -> str:
    """Name the one seat, player or thing that some rows are of."""
    (of, *others), kind = rows["of"].unique(), rows["kind"].iloc[0]
    if kind != "strategy":
        return tr("seat {seat}", seat=of.removeprefix("seat ")) if kind == "seat" else of
    # The names are taken from the rows, where a private path has its stand-in.
    shares = run.rows[run.rows["metric"] == "win_share"]
    shares = shares[np.array(run.kinds(shares)) == "strategy"]
    rivals = shares["of"][shares["cell"].duplicated()].unique()
    # Only where the line-up varies need more than one cell be unpacked.
    cells = islice(run.summaries(), None if "strategy" in run.cells else 1)
    lineups = (each.get("lineup", [of, *rivals]) for each in cells)
    if (
        len(rivals) == 1
        and (others or of != rivals[0])
        and all(len({*each[1:]}) == 1 for each in lineups)
    ):
        return words.one_among(tr("player") if others else of, *rivals)
    return tr("the first player listed") if others else words.player_name(of)


def _from_baseline(rows: pd.DataFrame) -> pd.DataFrame:
    """Put each paired difference in the place of its value."""
    if "difference" not in rows or rows["difference"].isna().all():
        raise InputError(
            "--difference needs a second run, or a metric that `compare` or `sweep` has paired "
            "with a baseline."
        )
    changes = (rows[name].mask(rows["baseline"], 0) for name in DIFFERENCE)
    return rows.assign(**dict(zip(VALUE, changes, strict=True)))


def _from_first_run(chosen: Chosen) -> pd.DataFrame:
    """Take the first run's value from each of the others'.

    The runs may share deals, or not. Bounds that are added up hold either way.
    """
    rows, keys, _ = chosen
    is_first = keys["run"] == keys["run"].iloc[0]
    varied = keys.columns[keys[is_first].nunique() > 1]
    tables = pd.MultiIndex.from_frame(keys[varied].assign(run=""))
    old = rows[is_first].set_axis(tables[is_first]).reindex(tables).set_axis(rows.index)
    if old["value"][~is_first].isna().all():
        raise InputError("--difference needs a table that the first run shares with another.")
    opposite = {"value": "value", "value_low": "value_high", "value_high": "value_low"}
    changes = {
        ours: (rows[ours] - old[theirs]).mask(is_first, 0) for ours, theirs in opposite.items()
    }
    return rows.drop(columns="clear", errors="ignore").assign(baseline=is_first, **changes)
