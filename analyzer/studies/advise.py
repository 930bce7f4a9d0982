"""What a strategy does, how that pays, and what each kind of choice is worth to it."""

from dataclasses import dataclass, replace

import pandas as pd

from analyzer.common.text import plural
from analyzer.engine.scheduler import Engine
from analyzer.model.options import Options
from analyzer.model.parts import EventRates
from analyzer.model.setup import Setup
from analyzer.model.strategy import Strategy
from analyzer.stats.estimates import ERROR_RATE, ratio
from analyzer.stats.tallies import Extra
from analyzer.studies.results import StudyResult
from analyzer.studies.tidy_tables import TESTED, TESTED_WINS, change_row, tidy, ties_and_unfinished
from reports.number_format import format_change


@dataclass(frozen=True, kw_only=True)
class Advice(StudyResult):
    game: str
    players: int
    games: int
    seed: int
    rules: Options
    strategy: str
    opponent: str
    habits: pd.DataFrame
    choices: pd.DataFrame


def advise(
    setup: Setup, rates: EventRates, variant: str, games: int, seed: int, engine: Engine
) -> Advice:
    """The line-up's first strategy takes each seat in turn, among players of its second."""
    (strategy, opponent, *_), dispensable = setup.lineup, rates.dispensable(setup.rules)
    masks = [0, *(1 << setup.game.terms.phases.index(phase) for phase in dispensable)]
    tested: list[Strategy] = [replace(strategy, name=TESTED, skipped=mask) for mask in masks]
    # No command plays a strategy that is denied a choice, so none is offered for a fault.
    tested[1:] = [replace(each, typed="") for each in tested[1:]]
    group = tuple(setup.one_among(each, opponent) for each in tested)
    [[whole, *deprived]] = engine.play([group], games, seed, Extra.PLAYER_RATES)

    habits = tidy(
        {"topic": topic, "case": case, "games": totals["games"], "rate": ratio(totals)}
        for (topic, case), totals in whole.tally.event_rates.items()
        if totals["chances"]
    )
    rows, findings = [], []
    for (phase, words), sample in zip(dispensable.items(), deprived, strict=True):
        side = sample.minus(whole, TESTED_WINS, ERROR_RATE / len(deprived)).side_of(0)
        mean, low, high = sample.minus(whole, TESTED_WINS)
        row = change_row(whole, sample, TESTED_WINS) | ties_and_unfinished(sample)
        rows.append({"choice": phase, "without": words, **row, "clear": side != 0})
        verdict = {-1: "falls", 0: "does not clearly change", 1: "rises"}[side]
        change = format_change(mean, low, high, "rate")
        findings.append(f"If {strategy.name} {words}, its win share {verdict}: {change}.")
    return Advice(
        heading=f"{setup.title}, {variant}: one {strategy.name} among {opponent.name} players, "
        f"{setup.players} in all, {plural(games, 'game')}, seed {seed}",
        game=setup.game.name,
        players=setup.players,
        games=games,
        seed=seed,
        rules=setup.options,
        strategy=strategy.name,
        opponent=opponent.name,
        setups=[setup],
        habits=habits,
        choices=tidy(rows),
        findings=findings,
        notes=[
            *setup.caveats,
            "Rates show what goes together. Only taking a choice away shows what it causes.",
        ],
        tables={"habits": habits, "choices": tidy(rows)},
    )
