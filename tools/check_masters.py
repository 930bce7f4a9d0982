"""Checks the shipped masters, and measures how far others would differ. `make fit` runs it.

python -m tools.check_masters [GAME...]

At some of a game's tables, two more masters learn from other seeds. Their lessons are far shorter
than the shipped one's, so they differ from it mostly by effort. For a shipped master that errs on
the wide side. For masters of new rules, whose seeds all share one start, it is what they miss.
"""

import json
import math
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import mean
from typing import Annotated, Any, NamedTuple

import typer

from analyzer.cli.progress_bar import watched
from analyzer.common.numbers import worker_count
from analyzer.engine.checks import check_masters
from analyzer.engine.scheduler import Engine
from analyzer.engine.threads import Threads
from analyzer.games import GAMES, load_game
from analyzer.inputs.shipped_masters import (
    checks_path,
    shipped_master,
    shipped_tables,
    starting_network,
)
from analyzer.model.game import Game
from analyzer.model.setup import Lesson, Setup
from analyzer.model.strategy import NOVICE, Network
from analyzer.model.trust import Disagreement
from analyzer.stats.disagreement import scatter
from analyzer.stats.estimates import Sample, kind_of
from analyzer.stats.tallies import Extra

_SEEDS = (1, 2)


class Survey(NamedTuple):
    """Where a game's disagreement is measured, and on how many games."""

    variants: Sequence[str]  # Changes are from the first.
    players: Sequence[int]
    lesson_games: int
    games: int  # of each master at each table, and a tenth of that for the cards


SURVEYS = {
    "unchibasami": Survey(("basic", "reduction"), (2, 3, 4, 5), 200_000, 300_000),
    "three-line": Survey(("basic",), (2, 4), 3000, 12_000),
}

# By the kind of figure, each variance between masters as a share of that between games.
Shares = defaultdict[str, list[float]]


def disagreement(game: Game, survey: Survey, engine: Engine) -> Disagreement:
    """Measure each kind of figure, pooled over the survey's tables."""
    named, figures, changes = dict(shipped_tables(game)), Shares(list), Shares(list)
    for players in survey.players:
        tables = [named[f"{variant}-{players}"] for variant in survey.variants]
        masters = [_masters_of(table, survey, engine) for table in tables]
        for by_master in _play(tables, list(zip(*masters, strict=True)), survey, engine):
            baselines, *others = zip(*by_master, strict=True)
            for samples in (baselines, *others):
                _add(figures, samples, [None] * len(samples))
            for samples in others:
                _add(changes, samples, baselines)
    # The variants at one count have the same seeds, so only the counts are taken as independent.
    degrees = len(_SEEDS) * len(survey.players)
    return Disagreement(_pooled(figures, survey), _pooled(changes, survey), degrees)


def _masters_of(table: Setup, survey: Survey, engine: Engine) -> list[Network]:
    """The shipped master, and one from each other seed."""
    start, shipped = starting_network(table.game), shipped_master(table)
    assert shipped
    lessons = [Lesson("other", table, survey.lesson_games, start, seed=seed) for seed in _SEEDS]
    return [shipped, *engine.teacher.learn(lessons)]


def _play(
    tables: Sequence[Setup], by_seed: Sequence[Sequence[Network]], survey: Survey, engine: Engine
) -> Iterator[list[list[Sample]]]:
    """Play masters alone, one among novices, and for the cards. Each seed has its own deals."""
    game = tables[0].game
    mixed = [each.one_among(game.master, game.strategies[NOVICE]) for each in tables]
    for setups, games, extra in (
        (tables, survey.games, Extra.DETAILS),
        (mixed, survey.games, Extra.NOTHING),
        (tables[:1], survey.games // 10, Extra.CARD_RATES),
    ):
        groups = [tuple(map(Setup.with_network, setups, networks)) for networks in by_seed]
        yield [engine.play([each], games, seed, extra)[0] for seed, each in enumerate(groups)]


def _add(shares: Shares, samples: Sequence[Sample], baselines: Sequence[Sample | None]) -> None:
    """Add how the masters differ on each metric, or on its change from their baselines."""
    first, masters = samples[0], list(map(Sample.readings, samples, baselines))
    is_mixed = len(first.setup.strategies) > 1
    for metric in first.figures or first.tally.sums:
        # Among novices only the master's own result is wanted, and among masters that is fixed.
        is_own = metric.of == first.setup.lineup[0].name
        found = scatter(masters[0], masters, metric) if is_own == is_mixed else None
        if found and found.per_game:
            shares[kind_of(metric)].append(found.between / found.per_game)


def _pooled(shares: Shares, survey: Survey) -> dict[str, float]:
    """Each kind's deviation, which is never put below what the survey's games could show."""
    pooled = {kind: max(mean(each), 1 / survey.games) for kind, each in sorted(shares.items())}
    return {kind: round(math.sqrt(each), 4) for kind, each in pooled.items()}


def checks(game: Game, engine: Engine) -> Iterator[tuple[str, dict[str, Any]]]:
    """Check each shipped master, and give the result with its digest."""
    for name, table in shipped_tables(game):
        network = shipped_master(table)
        assert network
        check = check_masters(table, [network], engine.play)
        print(f"{game.title}, {name}: {check.trust}", flush=True)
        yield network.digest, {key: each for key, each in check.as_json().items() if each}


def main(
    games: Annotated[list[str] | None, typer.Argument()] = None, workers: int = worker_count(None)
) -> None:
    """Write each game's checks.json."""
    for game in map(load_game, games or GAMES):
        survey, began = SURVEYS[game.name], time.process_time()
        with watched():
            engine = Engine(Threads(workers))
            measured = disagreement(game, survey, engine)._asdict()
            found = {"survey": survey._asdict(), "disagreement": measured}
            found["checks"] = dict(checks(game, engine))
        checks_path(game).write_text(json.dumps(found, indent=1) + "\n")
        print(f"{game.title}: {(time.process_time() - began) / 60:.1f} CPU minutes.")


if __name__ == "__main__":
    typer.run(main)
