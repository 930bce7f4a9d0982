"""What a strategy does, how that pays, and what each kind of choice is worth to it."""

from dataclasses import replace
from typing import Any

import pandas as pd

from analyzer.chunks import Extra
from analyzer.engine import Engine
from analyzer.estimates import ERROR_RATE, ratio
from analyzer.measures import of_strategy
from analyzer.result import Result
from analyzer.setups import Setup
from analyzer.strategies import Strategy
from analyzer.studies.tables import TESTED, columns, records, ties_and_unfinished
from analyzer.words import plural
from reports.numbers import format_columns


def advise(
    setup: Setup, variant: str, opponent: Strategy, games: int, seed: int, engine: Engine
) -> Result:
    """The line-up's first strategy takes each seat in turn, among opponents."""
    game, strategy = setup.game, setup.lineup[0]
    dispensable = game.dispensable(setup)
    masks = [1 << game.phases.index(phase) for phase in dispensable]
    tested = [strategy, *(strategy.with_weights({"skipped": mask}) for mask in masks)]
    group = tuple(setup.one_among(replace(each, name=TESTED), opponent) for each in tested)
    [[whole, *deprived]] = engine.play([group], games, seed, Extra.HABITS)

    habits = pd.DataFrame(
        dict(zip(("topic", "case"), name.split("|"), strict=True))
        | {"games": totals["games"]}
        | columns("rate", ratio(totals))
        for name, totals in whole.tally.habits.items()
        if totals["chances"]
    )
    wins = of_strategy("win_share", TESTED)
    choices = pd.DataFrame(
        {"choice": phase, "without": words}
        | columns("baseline", whole.estimate(wins))
        | columns("value", sample.estimate(wins))
        | columns("difference", sample.minus(whole, wins))
        | ties_and_unfinished(sample)
        | {"clear": sample.minus(whole, wins, ERROR_RATE / len(deprived)).side_of(0) != 0}
        for (phase, words), sample in zip(dispensable.items(), deprived, strict=True)
    )
    findings = [_finding(strategy, row) for _, row in choices.iterrows()]
    notes = [
        *game.caveats(setup),
        "Rates show what goes together. Only taking a choice away shows what it causes.",
    ]
    return Result(
        command="advise",
        heading=f"{setup.title}, {variant}: one {strategy.name} among {opponent.name} players, "
        f"{setup.players} in all, {plural(games, 'game')}, seed {seed}",
        document={
            "game": game.name,
            "players": setup.players,
            "games": games,
            "seed": seed,
            "rules": setup.rules,
            "strategy": strategy.name,
            "opponent": opponent.name,
            "habits": records(habits),
            "choices": records(choices),
            "findings": findings,
            "notes": notes,
        },
        tables={"habits": habits, "choices": choices},
    )


def _finding(strategy: Strategy, row: Any) -> str:
    change = f"{format_columns(row, 'difference', 'rate', signed=True)} percentage points"
    verdict = "falls" if row["difference"] < 0 else "rises"
    verdict = verdict if row["clear"] else "does not clearly change"
    return f"If {strategy.name} {row['without']}, its win share {verdict}: {change}."
