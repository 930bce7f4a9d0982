"""Samples as tidy tables. An estimate fills three columns: X, X_low and X_high."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from math import nan
from typing import Any

import pandas as pd

from analyzer.model.game import Game
from analyzer.model.metrics import Metric
from analyzer.stats.estimates import Estimate, Sample
from analyzer.stats.intervals import share
from analyzer.stats.matches import TIED, match_lengths, match_share
from analyzer.stats.metrics import SEAT_GAP, TIE, UNFINISHED
from analyzer.stats.tallies import Tally
from analyzer.studies.figure_rows import move_rows, opening_rows, role_rows, tally_rows, team_rows

TidyRow = dict[str, Any]
# The name of the one player whom a study varies. No strategy can be typed with it.
TESTED = "tested"
_OF_FIGURES = ("roles", "teams", "tallies", "moves", "openings")  # Most games lack some.
TESTED_WINS = Metric("win_share", TESTED)


def tested_aim(game: Game) -> Metric:
    """Name the metric that the TESTED player plays for."""
    return Metric("score", TESTED) if game.for_points else TESTED_WINS


def tidy(rows: Iterable[TidyRow]) -> pd.DataFrame:
    """Make a table of rows that may hold estimates and metrics."""
    return pd.DataFrame(dict(_flattened_columns(row)) for row in rows)


def _flattened_columns(row: TidyRow) -> Iterator[tuple[str, Any]]:
    for name, value in row.items():
        if isinstance(value, Estimate):
            for end, number in zip(("", "_low", "_high"), value, strict=True):
                yield name + end, nan if number is None else number
        else:
            yield name, str(value) if isinstance(value, Metric) else value


def metric_estimates(sample: Sample) -> dict[Metric, Estimate]:
    """Estimate each metric that a result lists for the whole table."""
    has_gap = sample.has_details and sample.setup.game.has(SEAT_GAP, sample.setup.players)
    metrics = [*sample.metrics, SEAT_GAP] if has_gap else sample.metrics
    return {metric: sample.estimate(metric) for metric in (*metrics, *sample.figures)}


def metric_rows(sample: Sample, estimates: dict[Metric, Estimate]) -> Iterator[TidyRow]:
    """Give a row for each estimate, with its unit."""
    for metric, value in estimates.items():
        yield {"metric": metric, "unit": sample.setup.game.unit_of(metric), "value": value}


def change_row(baseline: Sample, sample: Sample, metric: Metric) -> TidyRow:
    """Give a metric's baseline, its value, and their paired difference."""
    return {
        "baseline": baseline.estimate(metric),
        "value": sample.estimate(metric),
        "difference": sample.minus(baseline, metric),
    }


def ties_and_unfinished(sample: Sample) -> TidyRow:
    """The two rates that go with every win share, which would mislead without them."""
    return {"tie": sample.estimate(TIE), "unfinished": sample.estimate(UNFINISHED)}


def sample_tables(samples: Sequence[tuple[str, Sample]]) -> dict[str, pd.DataFrame]:
    """The tables of one or more samples, each given with the name of its variant."""
    makers: dict[str, Callable[[Sample], Iterator[TidyRow]]] = {
        "seats": lambda sample: with_ties(sample, seat_rows(sample)),
        "strategies": lambda sample: with_ties(sample, strategy_rows(sample)),
        "roles": lambda sample: with_ties(sample, role_rows(sample)),
        "teams": lambda sample: with_ties(sample, team_rows(sample)),
        "tallies": tally_rows,
        "moves": move_rows,
        "openings": opening_rows,
        "metrics": lambda sample: metric_rows(sample, metric_estimates(sample)),
        "scores": lambda sample: distribution_rows(sample, "score"),
        "lengths": lambda sample: distribution_rows(sample, "length"),
    }
    tables = {
        name: tidy(
            {"variant": variant, "players": sample.setup.players, **row}
            for variant, sample in samples
            for row in make(sample)
        )
        for name, make in makers.items()
        if name != "scores" or samples[0][1].setup.game.has("score")
    }
    return {name: each for name, each in tables.items() if len(each) or name not in _OF_FIGURES}


def match_table(sample: Sample) -> pd.DataFrame:
    """Tabulate each strategy's share of matches, by their length."""
    return tidy(
        {
            "games": length,
            "matches": sample.tally.matches[length, TIED]["matches"],
            "strategy": strategy.name,
            "win_share": match_share(sample, length, strategy.name),
            "tie": match_share(sample, length, TIED),
        }
        for length in match_lengths(sample.setup)
        for strategy in sample.setup.strategies
    )


def seat_rows(sample: Sample) -> list[TidyRow]:
    """Give each seat's win share and any score."""
    return [{"seat": n} | _results(sample, f"seat {n}") for n in range(sample.setup.players)]


def strategy_rows(sample: Sample) -> list[TidyRow]:
    """Give each strategy's win share and any score."""
    return [
        {"strategy": each.name} | _results(sample, each.name) for each in sample.setup.strategies
    ]


def _results(sample: Sample, who: str) -> TidyRow:
    names = filter(sample.setup.game.has, ("win_share", "score"))
    return {name: sample.estimate(Metric(name, who)) for name in names}


def with_ties(sample: Sample, rows: Iterable[TidyRow]) -> Iterator[TidyRow]:
    """Add the rates of ties and unfinished games to each row."""
    return (row | ties_and_unfinished(sample) for row in rows)


def distribution_rows(sample: Sample, name: str) -> Iterator[TidyRow]:
    """How often each score, or each length, came up."""

    def figure(value: int, tally: Tally, _: float) -> Estimate:
        counts = tally.histograms[name]
        return share(counts[value], counts.total(), tally.games)

    for value, count in sorted(sample.tally.histograms[name].items()):
        found = sample.measure(partial(figure, value), Metric(name))
        yield {name: value, "count": count, "share": found}
