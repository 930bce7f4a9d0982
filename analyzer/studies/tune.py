"""Fit the expert's weights with CMA-ES, and measure the gain on deals that the fit never saw."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

import numpy as np
import pandas as pd

from analyzer.common.numbers import seed_after
from analyzer.common.text import in_words, plural
from analyzer.engine.scheduler import Engine
from analyzer.inputs.strategy_files import weights_of, weights_text
from analyzer.model.game import Game
from analyzer.model.setup import Setup
from analyzer.model.strategy import Strategy
from analyzer.stats.estimates import Estimate
from analyzer.studies.optimiser import POPULATION, Point, minimise
from analyzer.studies.results import StudyResult
from analyzer.studies.tidy_tables import TESTED, TESTED_WINS, change_row, tidy, ties_and_unfinished
from kernels.core.records import WHOLE_WIN
from reports.number_format import format_estimate

_CHECK_GAMES_PER_GAME = 50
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


@dataclass(frozen=True, kw_only=True)
class Tuning(StudyResult):
    game: str
    strategy: str
    generations: int
    games: int
    check_games: int
    seed: int
    gain: Estimate
    gains: pd.DataFrame
    weights: dict[str, float]


def tune(
    start: Strategy,
    tables: Sequence[Table],
    generations: int,
    games: int,
    seed: int,
    engine: Engine,
) -> Tuning:
    """Each candidate plays `games` games at each table, and all tables count alike."""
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
    return Tuning(
        heading=heading,
        game=game.name,
        strategy=start.name,
        generations=generations,
        games=games,
        check_games=check_games,
        seed=seed,
        gain=gain,
        gains=by_table,
        weights=weights,
        findings=findings,
        setups=[table.setup.one_among(start, table.opponent or start) for table in tables],
        notes=tables[0].setup.caveats,
        tables={
            "gains": by_table,
            "weights": pd.DataFrame(
                {"weight": name, "start": start.weights[name], "tuned": value}
                for name, value in weights.items()
            ),
            "progress": progress,
        },
        files={"weights.toml": weights_text(game, weights, [" ".join(f"{heading}.".split())])},
    )


def fresh_start(game: Game, strategy: Strategy) -> Strategy:
    """The strategy with the rough weights, from which the shipped fit began."""
    guesses = {weight.name: weight.start for weight in weights_of(game)}
    return replace(strategy.with_weights(guesses), name=f"a rough {PurePath(strategy.name).name}")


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
