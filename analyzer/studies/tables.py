"""Samples as tidy tables and as JSON. An estimate fills three columns: X, X_low and X_high."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import pandas as pd

from analyzer.estimates import Estimate, Sample, share
from analyzer.games.game import Game
from analyzer.matches import TIED, match_lengths, match_share
from analyzer.measures import METRICS, of_seat, of_stage, of_strategy
from analyzer.setups import Setup
from kernels.details import STAGES

Row = dict[str, Any]
# The name of the one player whom a study varies. No strategy can be typed with it.
TESTED = "tested"
PERCENTILES = {f"length_p{percent}": percent for percent in (5, 50, 95)}
_PER_PLAYER = ("win_share", "score")


def columns(name: str, estimate: Estimate) -> Row:
    low, high = (float("nan") if bound is None else bound for bound in estimate[1:])
    return {name: estimate.mean, f"{name}_low": low, f"{name}_high": high}


def unit_of(game: Game, metric: str) -> str:
    name = re.sub(r"\[.*|_p[0-9]+$", "", metric)
    units = {"length": game.step_unit, "deficit": game.score_unit, "score": game.score_unit}
    return units.get(name, "count" if name in ("decisions", "lead_changes") else "rate")


def metric_estimates(sample: Sample) -> dict[str, Estimate]:
    found = {metric: sample.estimate(metric) for metric in sample.metrics}
    return found if sample.metrics == METRICS else found | {"seat_gap": sample.seat_gap()}


def describe_lineup(setup: Setup, with_handicaps: bool = True) -> str:
    names = [strategy.label if with_handicaps else strategy.name for strategy in setup.lineup]
    if len(setup.strategies) == 1:
        return f"all {names[0]}"
    return f"{', '.join(names)} ({'fixed seats' if setup.fixed_seats else 'seats rotated'})"


def sample_tables(samples: Sequence[tuple[str, Sample]]) -> dict[str, pd.DataFrame]:
    """The tables of one or more samples, each given with the name of its variant."""
    makers: dict[str, Callable[[Sample], Iterator[Row]]] = {
        "seats": _seats,
        "strategies": _strategies,
        "metrics": _metrics,
        "scores": lambda sample: _distribution(sample, "score"),
        "lengths": lambda sample: _distribution(sample, "length"),
    }
    return {
        name: pd.DataFrame(
            {"variant": variant, "players": sample.setup.players, **row}
            for variant, sample in samples
            for row in make(sample)
        )
        for name, make in makers.items()
    }


def sample_document(sample: Sample, seed: int) -> Row:
    setup = sample.setup
    seats = [
        {"seat": seat}
        | {metric: sample.estimate(of_seat(metric, seat))._asdict() for metric in _PER_PLAYER}
        for seat in range(setup.players)
    ]
    strategies = [
        {"strategy": name}
        | {metric: sample.estimate(of_strategy(metric, name))._asdict() for metric in _PER_PLAYER}
        for name in (strategy.name for strategy in setup.strategies)
    ]
    return {
        "game": setup.game_name,
        "players": setup.players,
        "games": sample.tally.games,
        "seed": seed,
        "rules": setup.rules,
        "lineup": [strategy.name for strategy in setup.lineup],
        "fixed_seats": setup.fixed_seats,
        "seats": seats,
        "strategies": strategies,
        "metrics": {name: each._asdict() for name, each in metric_estimates(sample).items()},
        **_on_request(sample),
        "notes": setup.game.caveats(setup),
    }


def _on_request(sample: Sample) -> Row:
    setup, found = sample.setup, Row()
    if handicaps := {each.name: dict(each.handicap) for each in setup.strategies if each.handicap}:
        found["handicaps"] = handicaps
    if sample.metrics != METRICS:
        found["leader_wins"] = [sample.estimate(of_stage(n))._asdict() for n in range(STAGES)]
        found["length_percentiles"] = {
            str(percent): sample.length_percentile(percent)._asdict()
            for percent in PERCENTILES.values()
        }
    if setup.match:
        rows = [row for row in records(match_table(sample)) if row["games"] == setup.match.games]
        found["match"] = setup.match._asdict() | {
            "matches": rows[0]["matches"],
            "tie": rows[0]["tie"],
            "strategies": [{key: row[key] for key in ("strategy", "win_share")} for row in rows],
        }
    return found


def match_table(sample: Sample) -> pd.DataFrame:
    return pd.DataFrame(
        {"games": length, "matches": sample.tally.matches[f"{length}|{TIED}"]["matches"]}
        | {"strategy": strategy.name}
        | columns("win_share", match_share(sample, length, strategy.name))
        | columns("tie", match_share(sample, length, TIED))
        for length in match_lengths(sample.setup)
        for strategy in sample.setup.strategies
    )


def ties_and_unfinished(sample: Sample) -> Row:
    """A win share misleads without these rates, so they travel with it."""
    return columns("tie", sample.estimate("tie")) | columns(
        "unfinished", sample.estimate("unfinished")
    )


def records(table: pd.DataFrame) -> list[Row]:
    """A table as JSON, with each estimate's three columns as one object."""
    names = [name for name in table if f"{name}_low" in table]
    rows: list[Any] = table.astype(object).where(table.notna(), None).to_dict("records")
    for row in rows:
        for name in names:
            row[name] = Estimate(
                row[name], row.pop(f"{name}_low"), row.pop(f"{name}_high")
            )._asdict()
    return rows


def _results_of(sample: Sample, win_share: str, score: str) -> Row:
    wins = columns("win_share", sample.estimate(win_share))
    return wins | columns("score", sample.estimate(score)) | ties_and_unfinished(sample)


def _seats(sample: Sample) -> Iterator[Row]:
    for seat in range(sample.setup.players):
        yield {"seat": seat} | _results_of(sample, *(of_seat(m, seat) for m in _PER_PLAYER))


def _strategies(sample: Sample) -> Iterator[Row]:
    for name in (strategy.name for strategy in sample.setup.strategies):
        yield {"strategy": name} | _results_of(sample, *(of_strategy(m, name) for m in _PER_PLAYER))


def _metrics(sample: Sample) -> Iterator[Row]:
    for metric, value in metric_estimates(sample).items():
        unit = unit_of(sample.setup.game, metric)
        yield {"metric": metric, "unit": unit} | columns("value", value)


def _distribution(sample: Sample, name: str) -> Iterator[Row]:
    counts = sample.tally.histograms[name]
    chances = counts.total()
    for value, count in sorted(counts.items()):
        estimate = share(count, chances, sample.tally.games)
        yield {name: value, "count": count} | columns("share", estimate)
