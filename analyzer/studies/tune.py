"""Fit the expert's weights with CMA-ES, and measure the gain on deals that the fit never saw."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from cmaes import CMA
from numpy.typing import NDArray

from analyzer.engine import Engine
from analyzer.errors import InputError
from analyzer.estimates import Estimate
from analyzer.games.game import Game
from analyzer.measures import of_strategy
from analyzer.setups import Setup
from analyzer.strategies import Strategy
from analyzer.strategy_files import weights_text
from analyzer.studies.result import Result, in_words, plural
from analyzer.studies.tables import TESTED, columns, records, ties_and_unfinished
from kernels.outcomes import WHOLE_WIN
from reports.numbers import format_estimate

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from rich.console import RenderableType

OUTPUTS = ("gains", "weights", "progress")
_POPULATION = 24
_CHECK_GAMES_PER_GAME = 50
_WINS = of_strategy("win_share", TESTED)
ITSELF = "itself"


@dataclass(frozen=True)
class Table:
    """Where a candidate is tried. With no opponent, it meets the fit as that stands."""

    variant: str
    setup: Setup
    opponent: Strategy | None

    def seat(self, candidate: Strategy, itself: Strategy) -> Setup:
        opponent = self.opponent or replace(itself, name=ITSELF)
        return self.setup.one_among(replace(candidate, name=TESTED), opponent)


def tune(
    start: Strategy,
    tables: Sequence[Table],
    generations: int,
    games: int,
    seed: int,
    engine: Engine,
) -> Result:
    """Each candidate plays `games` games at each table, and all tables count alike."""
    game = tables[0].setup.game
    if start.player != "expert":
        raise InputError(
            f"{start.name} has no weights to tune. Tune expert, a style or a FILE.toml."
        )
    check_games = games * _CHECK_GAMES_PER_GAME
    engine.announce(len(tables) * (generations * _POPULATION * games + 2 * check_games))
    tuned, progress = _fit(game, start, tables, generations, games, seed, engine)

    groups = [(table.seat(start, start), table.seat(tuned, start)) for table in tables]
    played = engine.play(groups, check_games, seed)
    gains = [after.minus(before, _WINS) for before, after in played]
    # The tables share their deals, so the bounds are averaged: no error is taken to cancel another.
    gain = Estimate(*map(float, np.mean(np.array(gains, float), axis=0)))
    by_table = pd.DataFrame(
        {"variant": table.variant, "players": table.setup.players}
        | {"opponent": (table.opponent or start).name}
        | columns("baseline", before.estimate(_WINS))
        | columns("value", after.estimate(_WINS))
        | columns("difference", difference)
        | ties_and_unfinished(after)
        for table, (before, after), difference in zip(tables, played, gains, strict=True)
    )
    before, weights = (
        dict(start.weights),
        {w.name: dict(tuned.weights)[w.name] for w in game.weights},
    )
    heading = (
        f"{game.title}: {start.name} tuned for {in_words(by_table['variant'].unique())}, at "
        f"{in_words(by_table['players'].unique())} players, against "
        f"{in_words(dict.fromkeys(t.opponent.name if t.opponent else ITSELF for t in tables))}. "
        f"{plural(generations, 'generation')} of {_POPULATION}, {plural(games, 'game')} each at "
        f"each table, seed {seed}"
    )
    verdict = {1: "a clear gain", 0: "no clear gain", -1: "a loss"}[gain.side_of(0)]
    findings = [
        f"On {check_games:,} fresh games at each table, tuning changes the win share by "
        f"{format_estimate(*gain, unit='rate', signed=True)} percentage points: {verdict}."
    ]
    notes = game.caveats(tables[0].setup)
    return Result(
        command="tune",
        heading=heading,
        document={
            "game": game.name,
            "strategy": start.name,
            "generations": generations,
            "games": games,
            "check_games": check_games,
            "seed": seed,
            "gain": gain._asdict(),
            "gains": records(by_table),
            "weights": weights,
            "findings": findings,
            "notes": notes,
        },
        findings=findings,
        notes=notes,
        tables={
            "gains": by_table,
            "weights": pd.DataFrame(
                {"weight": name, "start": before[name], "tuned": value}
                for name, value in weights.items()
            ),
            "progress": progress,
        },
        show=_show,
        draw=_draw,
        files={"weights.toml": weights_text(game, weights, [f"{heading}."])},
    )


def fresh_start(game: Game, strategy: Strategy) -> Strategy:
    """The strategy with the rough weights, from which the shipped fit began."""
    guesses = {weight.name: weight.start for weight in game.weights}
    return replace(strategy.with_weights(guesses), name=f"a rough {strategy.name}")


def _fit(
    game: Game,
    start: Strategy,
    tables: Sequence[Table],
    generations: int,
    games: int,
    seed: int,
    engine: Engine,
) -> tuple[Strategy, pd.DataFrame]:
    """The optimiser works in each weight's own steps, away from the start."""
    free = [weight for weight in game.weights if weight.step]
    origin = np.array([dict(start.weights)[weight.name] for weight in free])
    steps, lows, highs = np.array([(each.step, each.low, each.high) for each in free]).T

    def strategy_at(point: NDArray[np.float64]) -> Strategy:
        values = np.clip(origin + steps * point, lows, highs).round(3).tolist()
        return start.with_weights({each.name: v for each, v in zip(free, values, strict=True)})

    random = np.random.default_rng(seed)
    bounds = np.c_[(lows - origin) / steps, (highs - origin) / steps]
    optimiser = CMA(
        np.zeros(len(free)),
        1.0,
        bounds,
        seed=int(random.integers(2**32)),
        population_size=_POPULATION,
    )
    centres, rows = [], []
    for generation in range(1, generations + 1):
        points = [optimiser.ask() for _ in range(_POPULATION)]
        itself = strategy_at(optimiser.mean)
        groups = [
            (table.seat(each, itself),) for each in map(strategy_at, points) for table in tables
        ]
        # New deals for each generation, the same for all its candidates, and never the check's.
        played = engine.play(groups, games, (seed + generation) % 2**63)
        wins = [sample.tally.sums[_WINS] for [sample] in played]
        shares = np.reshape(wins, (_POPULATION, -1)).mean(axis=1) / games / WHOLE_WIN
        optimiser.tell(list(zip(points, -shares, strict=True)))
        centres.append(optimiser.mean.copy())
        rows.append(
            {
                "generation": generation,
                "worst": shares.min(),
                "median": np.median(shares),
                "best": shares.max(),
            }
        )
    # Luck keeps the centre wandering, so the last quarter of its path is averaged.
    return strategy_at(np.mean(centres[3 * generations // 4 :], axis=0)), pd.DataFrame(rows)


def _show(result: Result) -> Iterator["RenderableType"]:
    from reports import strategy_tables

    yield strategy_tables.weight_table(result.tables["weights"])
    yield strategy_tables.gain_table(result.tables["gains"])


def _draw(result: Result) -> Iterator[tuple[str, "Figure"]]:
    from reports import strategy_charts

    yield "progress", strategy_charts.tuning(result.tables["progress"], result.caption)
