"""Fit the expert's weights with CMA-ES, and measure the gain on deals that the fit never saw."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from analyzer.engine import Engine
from analyzer.estimates import Estimate
from analyzer.games.game import Game
from analyzer.measures import of_strategy
from analyzer.optimiser import POPULATION, Point, minimise
from analyzer.result import Result
from analyzer.setups import Setup
from analyzer.strategies import Strategy
from analyzer.strategy_files import weights_text
from analyzer.studies.tables import TESTED, columns, records, ties_and_unfinished
from analyzer.words import in_words, plural
from kernels.outcomes import WHOLE_WIN
from reports.numbers import format_estimate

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
    check_games = games * _CHECK_GAMES_PER_GAME
    engine.announce(len(tables) * (generations * POPULATION * games + 2 * check_games))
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
        f"{tables[0].setup.title}: {start.name} tuned for "
        f"{in_words(by_table['variant'].unique())}, at {in_words(by_table['players'].unique())} "
        "players, against "
        f"{in_words(dict.fromkeys(t.opponent.name if t.opponent else ITSELF for t in tables))}. "
        f"{plural(generations, 'generation')} of {POPULATION}, {plural(games, 'game')} each at "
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
        tables={
            "gains": by_table,
            "weights": pd.DataFrame(
                {"weight": name, "start": before[name], "tuned": value}
                for name, value in weights.items()
            ),
            "progress": progress,
        },
        files={"weights.toml": weights_text(game, weights, [" ".join(f"{heading}.".split())])},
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

    def strategy_at(point: Point) -> Strategy:
        values = np.clip(origin + steps * point, lows, highs).round(3).tolist()
        return start.with_weights({each.name: v for each, v in zip(free, values, strict=True)})

    rows: list[dict[str, float]] = []

    def losses(points: Sequence[Point], centre: Point) -> Point:
        itself, generation = strategy_at(centre), len(rows) + 1
        groups = [
            (table.seat(each, itself),) for each in map(strategy_at, points) for table in tables
        ]
        # New deals for each generation, the same for all its candidates, and never the check's.
        played = engine.play(groups, games, (seed + generation) % 2**63)
        wins = [sample.tally.sums[_WINS] for [sample] in played]
        shares = np.reshape(wins, (POPULATION, -1)).mean(axis=1) / games / WHOLE_WIN
        spread = {"worst": shares.min(), "median": np.median(shares), "best": shares.max()}
        rows.append({"generation": generation} | spread)
        return -shares

    bounds = np.c_[(lows - origin) / steps, (highs - origin) / steps]
    return strategy_at(minimise(losses, bounds, generations, seed)), pd.DataFrame(rows)
