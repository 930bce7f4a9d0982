"""What a strategy does, how that pays, and what each kind of choice is worth to it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import pandas as pd

from analyzer.engine import Engine
from analyzer.estimates import ERROR_RATE, ratio
from analyzer.measures import of_strategy
from analyzer.setups import Setup
from analyzer.strategies import Strategy
from analyzer.studies.result import Result, plural
from analyzer.studies.tables import TESTED, columns, records, ties_and_unfinished
from reports.numbers import format_columns

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from rich.console import RenderableType

OUTPUTS = ("habits", "choices")


def advise(
    setup: Setup, variant: str, opponent: Strategy, games: int, seed: int, engine: Engine
) -> Result:
    """The line-up's first strategy takes each seat in turn, among opponents."""
    game, strategy = setup.game, setup.lineup[0]
    dispensable = game.dispensable(setup)
    masks = [1 << game.phases.index(phase) for phase in dispensable]
    tested = [strategy, *(strategy.with_weights({"skipped": mask}) for mask in masks)]
    group = tuple(setup.one_among(replace(each, name=TESTED), opponent) for each in tested)
    [[whole, *deprived]] = engine.play([group], games, seed, with_habits=True)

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
        heading=f"{game.title}, {variant}: one {strategy.name} among {opponent.name} players, "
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
        findings=findings,
        notes=notes,
        tables={"habits": habits, "choices": choices},
        show=_show,
        draw=_draw,
    )


def _finding(strategy: Strategy, row: Any) -> str:
    change = f"{format_columns(row, 'difference', 'rate', signed=True)} percentage points"
    verdict = "falls" if row["difference"] < 0 else "rises"
    verdict = verdict if row["clear"] else "does not clearly change"
    return f"If {strategy.name} {row['without']}, its win share {verdict}: {change}."


def _show(result: Result) -> Iterator["RenderableType"]:
    from reports import strategy_tables

    yield from strategy_tables.habit_tables(result.tables["habits"])
    yield strategy_tables.choice_table(result.tables["choices"])


def _draw(result: Result) -> Iterator[tuple[str, "Figure"]]:
    from reports import strategy_charts

    yield "habits", strategy_charts.habits(result.tables["habits"], result.caption)
    yield "choices", strategy_charts.choices(result.tables["choices"], result.caption)
