"""A sample's figures, as rows for each role, team, tally, move and opening card."""

from collections.abc import Iterator, Mapping
from math import inf
from typing import Any

import pandas as pd

from analyzer.model.figures import MOVE_CHOSEN, MOVE_SCORE, MOVE_WINS, OPENING_SCORE, OPENING_WINS
from analyzer.model.metrics import Metric
from analyzer.stats.estimates import ERROR_RATE, Estimate, Sample
from analyzer.stats.figures import role_names, team_names
from kernels.core.records import WHOLE_WIN

Rows = Iterator[dict[str, Any]]
_SELDOM = 0.1  # of the average


def role_rows(sample: Sample) -> Rows:
    """How each role fares that anybody held."""
    return _held(sample, "role", role_names(sample.setup))


def team_rows(sample: Sample) -> Rows:
    """How each team fares that anybody was in."""
    return _held(sample, "team", team_names(sample.setup))


def tally_rows(sample: Sample) -> Rows:
    """Each count's mean for one player, and whether it ever came up.

    `most` is the upper bound for the players here: among masters, for the keenest of them.
    """
    players = sample.by_master or [sample.by_luck]
    for tally in sample.setup.counted.tallies:
        for of in tally.names:
            metric = Metric(tally.name, of)
            row = {"tally": tally.name, "of": of, "unit": "count", "value": sample.estimate(metric)}
            most = max(each.estimate(metric).high or inf for each in players)
            yield row | {
                "never": sample.tally.extremes[metric] == (0, 0),
                "most": most if most < inf else None,
            }


def move_rows(sample: Sample) -> Rows:
    """How many times each move was legal, the share of them that it was chosen, and how it paid."""
    for metric, totals in sample.tally.figures.items():
        if metric.name == MOVE_CHOSEN.name:
            row = {"move": metric.of, "legal": totals["chances"], "chosen": sample.estimate(metric)}
            yield row | _results(sample, metric.of, MOVE_WINS.name, MOVE_SCORE.name)


def tally_remarks(rows: pd.DataFrame) -> "pd.Series[str]":
    """Mark the counts of one tally that never came up, or far less than the others."""
    is_seldom = (rows["value"] > 0) & (rows["most"].astype(float) < _SELDOM * rows["value"].mean())
    remarks = pd.Series("", rows.index).mask(is_seldom, "seldom")
    return remarks.mask(rows["never"], "never")


def move_remarks(moves: pd.DataFrame) -> "pd.Series[str]":
    """Mark the moves that are never made, or far less readily than the others."""
    average = (moves["chosen"] * moves["legal"]).sum() / max(moves["legal"].sum(), 1)
    remarks = pd.Series("", moves.index).mask(moves["chosen_high"] < _SELDOM * average, "seldom")
    return remarks.mask(moves["chosen"] == 0, "never chosen").mask(
        moves["legal"] == 0, "never legal"
    )


def opening_rows(sample: Sample) -> Rows:
    """How those fare who start with each card, unless all or none of the players do."""
    everybody = WHOLE_WIN * sample.tally.games * sample.setup.players
    for metric, totals in sample.tally.figures.items():
        if metric.name == OPENING_WINS.name and 0 < totals["chances"] < everybody:
            results = _results(sample, metric.of, OPENING_WINS.name, OPENING_SCORE.name)
            yield {"card": metric.of} | results


def leaders(sample: Sample) -> dict[str, list[str]]:
    """Name the roles, teams and opening cards that may do best, allowing for their number."""
    by_score = sample.setup.game.for_points
    aim, opening = ("score", OPENING_SCORE) if by_score else ("win_share", OPENING_WINS)
    cards = {row["card"]: row["card"] for row in opening_rows(sample)}
    return {
        "role": _leaders(sample, aim, role_names(sample.setup)),
        "team": _leaders(sample, aim, team_names(sample.setup)),
        "card": _leaders(sample, opening.name, cards),
    }


def _leaders(sample: Sample, family: str, names: Mapping[str, str]) -> list[str]:
    """Those that no other clearly beats."""
    metrics = {name: Metric(family, of) for name, of in names.items()}
    found = {
        name: sample.estimate(metric, ERROR_RATE / len(metrics))
        for name, metric in metrics.items()
        if sample.has_figure(metric)
    }
    surest = max(found.values(), key=lambda each: each.low or 0, default=None)
    return [
        name
        for name, each in found.items()
        if not surest or each.high is None or surest.side_of(each.high) <= 0
    ]


def _held(sample: Sample, kind: str, names: Mapping[str, str]) -> Rows:
    for name, of in names.items():
        if sample.has_figure(Metric("win_share", of)):
            yield {kind: name} | _results(sample, of, "win_share", "score")


def _results(sample: Sample, of: str, wins: str, score: str) -> dict[str, Estimate | None]:
    """The win share and any score, from the figures of these names. None is for nobody's."""
    metrics = {"win_share": Metric(wins, of), "score": Metric(score, of)}
    return {
        key: sample.estimate(metric) if sample.has_figure(metric) else None
        for key, metric in metrics.items()
        if metric in sample.tally.figures
    }
