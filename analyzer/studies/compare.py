"""Play the same deals under several variants, and say what changed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import pandas as pd

from analyzer.chunks import Extra, Group
from analyzer.engine import Engine
from analyzer.estimates import ERROR_RATE, Sample
from analyzer.measures import SKILL_PAIR, SKILL_WINS, of_seat
from analyzer.result import Result
from analyzer.studies.changes import describe_changes
from analyzer.studies.tables import (
    columns,
    describe_lineup,
    records,
    sample_document,
    sample_tables,
    unit_of,
)
from analyzer.words import plural


@dataclass(frozen=True)
class _Contrast:
    """One measure under a variant and under the baseline."""

    variant: str
    metric: str
    measure: str
    baseline: Sample
    sample: Sample
    seat: int | None = None
    offset: float = 0.0

    def row(self, strict_error_rate: float) -> dict[str, Any]:
        setup, name = self.sample.setup, self.measure
        strict = self.sample.minus(self.baseline, name, strict_error_rate)
        return (
            {"variant": self.variant, "players": setup.players, "metric": self.metric}
            | {"seat": self.seat, "unit": unit_of(setup.game, self.metric)}
            | columns("baseline", self.baseline.estimate(name).shifted(self.offset))
            | columns("value", self.sample.estimate(name).shifted(self.offset))
            | columns("difference", self.sample.minus(self.baseline, name))
            | {"clear": strict.side_of(0) != 0}
        )


def compare(
    groups: Sequence[Group],
    variants: Sequence[str],
    games: int,
    seed: int,
    notes: Sequence[str],
    extra: Extra,
    save_games: bool,
    engine: Engine,
) -> Result:
    """`groups` has one Setup for each variant, at each player count."""
    first = groups[0][0]
    game = first.game
    skill_groups = [tuple(setup.among(*SKILL_PAIR) for setup in group) for group in groups]
    others = [group for group in skill_groups if group not in groups]
    engine.announce(games * len(variants) * (len(groups) + len(others)))
    numbers = count()
    cells = [[next(numbers) for _ in group] for group in groups] if save_games else None
    tables = engine.play(groups, games, seed, extra, cells)
    tables += engine.play(others, games, seed, Extra.HISTOGRAMS)
    played = dict(zip([*groups, *others], tables, strict=True))
    both = [[played[group] for group in part] for part in (groups, skill_groups)]
    differences = paired_differences(variants, *both)
    samples, skill_samples = (
        [pair for group in part for pair in zip(variants, played[group], strict=True)]
        for part in (groups, skill_groups)
    )
    findings = list(describe_changes(differences.drop_duplicates(), variants[0]))
    caveats = (caveat for setup in groups[0] for caveat in game.caveats(setup))
    all_notes = list(dict.fromkeys([*caveats, *notes]))
    return Result(
        command="compare",
        heading=f"{first.title}, {describe_lineup(first)}: {plural(games, 'game')} of each variant "
        f"at each table, on the same deals, seed {seed}",
        document={
            "game": game.name,
            "games": games,
            "seed": seed,
            "baseline": variants[0],
            "differences": [
                {key: value for key, value in row.items() if value is not None}
                for row in records(differences)
            ],
            "cells": [{"variant": name} | sample_document(cell, seed) for name, cell in samples],
            "findings": findings,
            "notes": all_notes,
        },
        tables={
            "differences": differences,
            **sample_tables(samples),
            "skill": sample_tables(skill_samples)["strategies"],
        },
    )


def _contrasts(
    variant: str, index: int, table: list[Sample], skill: list[Sample]
) -> Iterator[_Contrast]:
    players = table[0].setup.players
    for metric in table[0].metrics:
        yield _Contrast(variant, metric, metric, table[0], table[index])
    yield _Contrast(variant, "skill_edge", SKILL_WINS, skill[0], skill[index], offset=-1 / players)
    for seat in range(players):
        seat_wins = of_seat("win_share", seat)
        yield _Contrast(variant, "win_share", seat_wins, table[0], table[index], seat)


def paired_differences(
    variants: Sequence[str], tables: Sequence[list[Sample]], skills: Sequence[list[Sample]]
) -> pd.DataFrame:
    """`tables` and `skills` go by player count and then by variant, the baseline first."""
    contrasts = [
        contrast
        for index in range(1, len(variants))
        for table, skill in zip(tables, skills, strict=True)
        for contrast in _contrasts(variants[index], index, table, skill)
    ]
    # One in twenty 95% intervals misses, so a change is clear only if it allows for them all.
    rows = [contrast.row(ERROR_RATE / len(contrasts)) for contrast in contrasts]
    return pd.DataFrame(rows).astype({"seat": "Int64"})
