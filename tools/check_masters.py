"""Checks the shipped masters, and measures how far others would differ. `make fit` runs it.

python -m tools.check_masters [GAME...]

At some of a game's tables, more masters learn from other seeds. Where their lessons are as long as
the shipped one's, the error of a master is their standard deviation. Where the shipped lesson is
longer, the error is their whole distance from that master, since part of it is for want of effort.
Rules that are nearly alike share more of their error, so each variant's changes are kept apart.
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
    NEW_RULES,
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


class Survey(NamedTuple):
    """Where a game's disagreement is measured, and on how many games."""

    variants: Sequence[str]  # Changes are from the first.
    players: Sequence[int]
    seeds: Sequence[int]
    lesson_games: int
    games: int  # of each master at each table, and a tenth of that for the cards


_COUNTS = (2, 3, 4, 5)
# For the shipped masters, with their shortest lesson. Then for masters of new rules, with theirs.
SURVEYS = {
    "unchibasami": (
        Survey(("basic", "reduction", "second-double"), _COUNTS, (1, 2), 1_500_000, 300_000),
        Survey(("basic", "reduction"), _COUNTS, (1,), 500_000, 300_000),
    ),
    "three-line": (Survey(("basic",), _COUNTS, (1,), 10_000, 10_000),) * 2,
}

# By the kind of figure, each variance between masters as a share of that between games.
Shares = defaultdict[str, list[float]]


def disagreements(game: Game, survey: Survey, engine: Engine) -> dict[str, Disagreement]:
    """Measure each kind of figure over all the tables, and each variant's changes over its own."""
    named, figures, degrees = dict(shipped_tables(game)), Shares(list), 0
    changes = {variant: Shares(list) for variant in survey.variants[1:]}
    for players in survey.players:
        tables = [named[f"{variant}-{players}"] for variant in survey.variants]
        masters = [_masters_of(table, survey, engine) for table in tables]
        alike = [len({each.learned_for["games"] for each in own}) == 1 for own in masters]
        for by_master in _play(tables, list(zip(*masters, strict=True)), survey, engine):
            by_table = list(zip(*by_master, strict=True))
            for at, samples in enumerate(by_table):
                _add(figures, samples, [None] * len(samples), alike[at])
                if at:
                    _add(changes[survey.variants[at]], samples, by_table[0], alike[0] and alike[at])
        # The variants at one count share their seeds, and the seeds share any want of effort.
        degrees += len(survey.seeds) if all(alike) else 1
    pooled = {variant: _pooled(shares, survey) for variant, shares in changes.items()}
    # A change takes the larger deviation of its two sides, so the first variant must add nothing.
    kinds = {kind for each in pooled.values() for kind in each}
    least = {
        kind: min(each.get(kind, math.inf) for each in pooled.values()) for kind in sorted(kinds)
    }
    return {
        variant: Disagreement(_pooled(figures, survey), pooled.get(variant, least), degrees)
        for variant in survey.variants
    }


def _masters_of(table: Setup, survey: Survey, engine: Engine) -> list[Network]:
    """The shipped master, and one from each other seed."""
    start, shipped = starting_network(table.game), shipped_master(table)
    assert shipped
    lessons = [
        Lesson("other", table, survey.lesson_games, start, seed=seed) for seed in survey.seeds
    ]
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


def _add(
    shares: Shares, samples: Sequence[Sample], baselines: Sequence[Sample | None], are_alike: bool
) -> None:
    """Add how the masters differ on each metric, or on its change from their baselines."""
    first, masters = samples[0], list(map(Sample.readings, samples, baselines))
    # The square of the distance between two values is twice their variance.
    groups, times = ([masters], 1) if are_alike else ([[masters[0], m] for m in masters[1:]], 2)
    is_mixed = len(first.setup.strategies) > 1
    for metric in first.figures or first.tally.sums:
        # Among novices only the master's own result is wanted, and among masters that is fixed.
        if (metric.of == first.setup.lineup[0].name) == is_mixed:
            found = (scatter(masters[0], group, metric) for group in groups)
            if ratios := [each.between / each.per_game for each in found if each and each.per_game]:
                shares[kind_of(metric)].append(times * mean(ratios))


def _pooled(shares: Shares, survey: Survey) -> dict[str, float]:
    """Each kind's deviation, which is never put below what the survey's games could show."""
    pooled = {kind: max(mean(each), 1 / survey.games) for kind, each in sorted(shares.items())}
    return {kind: round(math.sqrt(each), 4) for kind, each in pooled.items()}


def checks(game: Game, engine: Engine) -> Iterator[tuple[str, dict[str, Any]]]:
    """Check each shipped master, and name the variant whose disagreement it takes."""
    for name, table in shipped_tables(game):
        network = shipped_master(table)
        assert network
        check = check_masters(table, [network], engine.play)
        print(f"{game.title}, {name}: {check.trust}", flush=True)
        found = {key: each for key, each in check.as_json().items() if each}
        variant, surveyed = name.rpartition("-")[0], SURVEYS[game.name][0].variants
        yield network.digest, found | {"variant": variant if variant in surveyed else surveyed[0]}


def main(
    games: Annotated[list[str] | None, typer.Argument()] = None, workers: int = worker_count(None)
) -> None:
    """Write each game's checks.json."""
    for game in map(load_game, games or GAMES):
        (shipped, new), began = SURVEYS[game.name], time.process_time()
        with watched():
            engine = Engine(Threads(workers))
            measured = {
                each: disagreements(game, each, engine) for each in dict.fromkeys((shipped, new))
            }
            named = measured[shipped] | {NEW_RULES: measured[new][new.variants[-1]]}
            found = {
                "surveys": [each._asdict() for each in measured],
                "disagreement": {name: each._asdict() for name, each in named.items()},
                "checks": dict(checks(game, engine)),
            }
        checks_path(game).write_text(json.dumps(found, indent=1) + "\n")
        print(f"{game.title}: {(time.process_time() - began) / 60:.1f} CPU minutes.")


if __name__ == "__main__":
    typer.run(main)
