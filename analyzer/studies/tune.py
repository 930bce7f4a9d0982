"""Fit the expert's weights with CMA-ES, and measure the gain on deals that the fit never saw."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath

import numpy as np
import pandas as pd

from analyzer.common.numbers import seed_after
from analyzer.engine.scheduler import Engine
from analyzer.inputs.strategy_files import weights_of
from analyzer.model.game import Game
from analyzer.model.setup import Setup
from analyzer.model.strategy import Strategy
from analyzer.stats.estimates import Estimate
from analyzer.studies.optimiser import POPULATION, Point, minimise
from analyzer.studies.results import NOT_IN_JSON, StudyResult
from analyzer.studies.tidy_tables import TESTED, TESTED_WINS, change_row, tidy, ties_and_unfinished
from kernels.core.records import WHOLE_WIN

_CHECK_GAMES_PER_GAME = 50
ITSELF = "itself"


@dataclass(frozen=True)
class Matchup:
    """A table at which candidates are tried. With no opponent, they meet the fit as it stands."""

    variant: str
    setup: Setup
    opponent: Strategy | None

    def seat(self, candidate: Strategy, itself: Strategy) -> Setup:
        """Seat a candidate among the opponent, or else among `itself`."""
        opponent = self.opponent or replace(itself, name=ITSELF)
        return self.setup.one_among(replace(candidate, name=TESTED), opponent)


@dataclass(frozen=True, kw_only=True)
class Tuning(StudyResult):
    """The fitted weights, and what they gain on fresh deals."""

    strategy: str
    generations: int
    games: int
    check_games: int
    gain: Estimate
    gains: pd.DataFrame
    weights: dict[str, float]
    matchups: Sequence[Matchup] = field(metadata=NOT_IN_JSON)


def tune(
    start: Strategy,
    tables: Sequence[Matchup],
    generations: int,
    games: int,
    seed: int,
    engine: Engine,
) -> Tuning:
    """Fit a strategy's weights. Each candidate plays `games` at each table, and all count alike."""
    game = tables[0].setup.game
    check_games = games * _CHECK_GAMES_PER_GAME
    engine.announce(len(tables) * (generations * POPULATION * games + 2 * check_games))
    tuned, progress = _fit(game, start, tables, generations, games, seed, engine)

    groups = [(table.seat(start, start), table.seat(tuned, start)) for table in tables]
    played = engine.play(groups, check_games, seed)
    gains = [after.minus(before, TESTED_WINS) for before, after in played]
    # The tables share their deals, so the bounds are averaged: no error is taken to cancel another.
    gain = Estimate(*map(float, np.mean(np.array(gains, float), axis=0)))
    by_table = tidy(
        {"variant": table.variant, "players": table.setup.players}
        | {"opponent": (table.opponent or start).name}
        | change_row(before, after, TESTED_WINS)
        | ties_and_unfinished(after)
        for table, (before, after) in zip(tables, played, strict=True)
    )
    weights = {each.name: tuned.weights[each.name] for each in weights_of(game)}
    return Tuning(
        matchups=tables,
        strategy=start.name,
        generations=generations,
        games=games,
        check_games=check_games,
        seed=seed,
        gain=gain,
        gains=by_table,
        weights=weights,
        setups=[
            tables[0].setup,
            *(each.setup.one_among(start, each.opponent or start) for each in tables),
        ],
        tables={
            "gains": by_table,
            "weights": pd.DataFrame(
                {"weight": name, "start": start.weights[name], "tuned": value}
                for name, value in weights.items()
            ),
            "progress": progress,
        },
    )


def fresh_start(game: Game, strategy: Strategy) -> Strategy:
    """The strategy with the rough weights, from which the shipped fit began."""
    guesses = {weight.name: weight.start for weight in weights_of(game)}
    return replace(strategy.with_weights(guesses), name=f"a rough {PurePath(strategy.name).name}")


def _fit(
    game: Game,
    start: Strategy,
    tables: Sequence[Matchup],
    generations: int,
    games: int,
    seed: int,
    engine: Engine,
) -> tuple[Strategy, pd.DataFrame]:
    """Run the optimiser, in each weight's own steps from the start, and record its progress."""
    free = [weight for weight in weights_of(game) if weight.step]
    origin = np.array([start.weights[weight.name] for weight in free])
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
        played = engine.play(groups, games, seed_after(seed, generation))
        wins = [sample.tally.sums[TESTED_WINS] for [sample] in played]
        shares = np.reshape(wins, (POPULATION, -1)).mean(axis=1) / games / WHOLE_WIN
        spread = {"worst": shares.min(), "median": np.median(shares), "best": shares.max()}
        rows.append({"generation": generation} | spread)
        return -shares

    bounds = np.c_[(lows - origin) / steps, (highs - origin) / steps]
    return strategy_at(minimise(losses, bounds, generations, seed)), pd.DataFrame(rows)
