"""What a strategy does, how that pays, and what each kind of choice is worth to it."""

from dataclasses import dataclass, replace

import pandas as pd

from analyzer.engine.scheduler import Engine
from analyzer.model.options import Options
from analyzer.model.parts import EventRates
from analyzer.model.setup import Setup
from analyzer.model.strategy import Strategy
from analyzer.stats.estimates import ERROR_RATE
from analyzer.stats.tallies import Extra
from analyzer.studies.results import StudyResult
from analyzer.studies.tidy_tables import TESTED, TESTED_WINS, change_row, tidy, ties_and_unfinished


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


def advise(
    setup: Setup, rates: EventRates, variant: str, games: int, seed: int, engine: Engine
) -> Advice:
    """Study the line-up's first strategy, in each seat in turn among players of its second."""
    (strategy, opponent, *_), dispensable = setup.lineup, rates.dispensable(setup.rules)
    masks = [0, *(1 << setup.game.terms.phases.index(phase) for phase in dispensable)]
    tested: list[Strategy] = [replace(strategy, name=TESTED, skipped=mask) for mask in masks]
    # No command plays a strategy that is denied a choice, so none is offered for a fault.
    tested[1:] = [replace(each, typed="") for each in tested[1:]]
    group = tuple(setup.one_among(each, opponent) for each in tested)
    [[whole, *deprived]] = engine.play([group], games, seed, Extra.PLAYER_RATES)

    habits = tidy(
        {"topic": each.name, "case": each.of, "games": whole.tally.figures[each]["games"]}
        | {"rate": whole.estimate(each)}
        for each in whole.figures
    )
    choices = tidy(
        {"choice": phase, "without": without}
        | change_row(whole, sample, TESTED_WINS)
        | ties_and_unfinished(sample)
        | {"clear": sample.minus(whole, TESTED_WINS, ERROR_RATE / len(deprived)).side_of(0) != 0}
        for (phase, without), sample in zip(dispensable.items(), deprived, strict=True)
    )
    return Advice(
        setups=[setup],
        rules_name=variant,
        players=setup.players,
        games=games,
        seed=seed,
        rules=setup.options,
        strategy=strategy.name,
        opponent=opponent.name,
        habits=habits,
        choices=choices,
        tables={"habits": habits, "choices": choices},
    )
