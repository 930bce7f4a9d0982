"""What a strategy does, how that pays, where another differs, and what its choices are worth."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import pandas as pd

from analyzer.engine.scheduler import Engine
from analyzer.model.events import HOW_IT_WENT
from analyzer.model.figures import MOVE_CHOSEN, OPENING_SCORE, OPENING_WINS
from analyzer.model.metrics import Metric
from analyzer.model.options import Options
from analyzer.model.setup import Setup
from analyzer.model.strategy import Strategy
from analyzer.stats.estimates import ERROR_RATE, Estimate, Sample
from analyzer.stats.metrics import ROLE_GAP
from analyzer.stats.tallies import Extra
from analyzer.studies.results import NOT_IN_JSON, StudyResult
from analyzer.studies.tidy_tables import (
    TESTED,
    TESTED_WINS,
    TidyRow,
    change_row,
    tested_aim,
    tidy,
    ties_and_unfinished,
)


@dataclass(frozen=True, kw_only=True)
class Advice(StudyResult):
    """A strategy's habits, and what it loses when each kind of choice is taken away."""

    players: int
    games: int
    rules: Options
    strategy: str
    opponent: str
    habits: pd.DataFrame
    choices: pd.DataFrame
    fair_share: float | None = None  # of the wins, where there is one
    other: str | None = None  # a strategy that was put in the same seats
    differences: pd.DataFrame | None = None  # of its habits from the other's, the largest first
    aims: list[Estimate] = field(metadata=NOT_IN_JSON)  # its win share or score, and the other's


def advise(
    setup: Setup, other: Strategy | None, variant: str, games: int, seed: int, engine: Engine
) -> Advice:
    """Study the line-up's first strategy, in each seat in turn among players of its last."""
    strategy, opponent, rates = setup.lineup[0], setup.lineup[-1], setup.game.event_rates
    dispensable = rates.dispensable(setup.rules) if rates else {}
    masks = [0, *(1 << setup.game.terms.phases.index(phase) for phase in dispensable)]
    tested: list[Strategy] = [replace(strategy, name=TESTED, skipped=mask) for mask in masks]
    # No command plays a strategy that is denied a choice, so none is offered for a fault.
    tested[1:] = [replace(each, typed="") for each in tested[1:]]
    groups = [tuple(setup.one_among(each, opponent) for each in tested)]
    if other:
        groups.append((setup.one_among(replace(other, name=TESTED), opponent),))
    [whole, *deprived], *others = engine.play(groups, games, seed, Extra.PLAYER_RATES)

    habits = tidy(
        _named(whole, each)
        | {"games": whole.tally.figures[each]["games"], "rate": whole.estimate(each)}
        for each in _telling(whole)
    )
    choices = tidy(
        {"choice": phase, "without": without}
        | change_row(whole, sample, TESTED_WINS)
        | ties_and_unfinished(sample)
        | {"clear": sample.minus(whole, TESTED_WINS, ERROR_RATE / len(deprived)).side_of(0) != 0}
        for (phase, without), sample in zip(dispensable.items(), deprived, strict=True)
    )
    differences = tidy(_differences(whole, others[0][0]) if others else ())
    tables = {"habits": habits, "choices": choices, "differences": differences}
    return Advice(
        setups=[setup, *([setup.one_among(other, opponent)] if other else [])],
        rules_name=variant,
        players=setup.players,
        games=games,
        seed=seed,
        rules=setup.options,
        strategy=strategy.name,
        opponent=opponent.name,
        habits=habits,
        choices=choices,
        fair_share=setup.game.fair_share(setup.players),
        other=other.name if other else None,
        differences=differences if other else None,
        aims=[each.estimate(tested_aim(setup.game)) for each, *_ in ([whole], *others)],
        tables={name: table for name, table in tables.items() if len(table)},
    )


def _named(sample: Sample, metric: Metric) -> TidyRow:
    return {"topic": metric.name, "case": metric.of, "unit": sample.setup.game.unit_of(metric)}


def _telling(sample: Sample) -> Iterator[Metric]:
    """Its figures, but for those of a card that it starts every game with."""
    for metric in sample.figures:
        if metric.name in (OPENING_WINS.name, OPENING_SCORE.name):
            if sample.tally.figures[metric]["games"] < sample.tally.games:
                yield metric
        elif metric != ROLE_GAP:
            yield metric


def _is_conduct(sample: Sample, metric: Metric) -> bool:
    """Whether a figure says what a player does, and not how it fares."""
    game = sample.setup.game
    if game.event_rates:
        return metric.name != HOW_IT_WENT
    return metric.name == MOVE_CHOSEN.name or game.unit_of(metric) == "count"


def _differences(ours: Sample, theirs: Sample) -> Iterator[TidyRow]:
    """Compare each habit that both had a chance of.

    The largest is that with the surest gap, where a chance that seldom comes counts for less.
    """
    shared = [each for each in ours.figures if theirs.has_figure(each) and _is_conduct(ours, each)]
    strict = {each: ours.minus(theirs, each, ERROR_RATE / len(shared)) for each in shared}

    def size(metric: Metric) -> float:
        least = max(strict[metric].low or 0, -(strict[metric].high or 0), 0)
        largest = max(1, *(abs(each.estimate(metric).mean) for each in (ours, theirs)))
        return least / largest * min(each.tally.figures[metric]["games"] for each in (ours, theirs))

    for metric in sorted(shared, key=size, reverse=True):
        row = _named(ours, metric) | change_row(theirs, ours, metric)
        yield row | {"clear": strict[metric].side_of(0) != 0}
