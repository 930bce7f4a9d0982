"""Play the same deals under several variants, and say what changed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import pandas as pd

from analyzer.chunks import Group
from analyzer.engine import Engine
from analyzer.estimates import ERROR_RATE, Estimate, Sample
from analyzer.games.game import Game
from analyzer.measures import METRICS, measures, of_seat, of_strategy
from analyzer.setups import Setup, find_strategy
from analyzer.studies import simulate
from analyzer.studies.changes import describe_changes
from analyzer.studies.result import Result, plural
from analyzer.studies.tables import (
    columns,
    describe_lineup,
    sample_document,
    sample_tables,
    unit_of,
)

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from rich.console import RenderableType

OUTPUTS = ("differences", *simulate.OUTPUTS, "skill")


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

    def keys(self) -> dict[str, Any]:
        return {
            "variant": self.variant,
            "players": self.sample.setup.players,
            "metric": self.metric,
        }

    def estimates(self) -> dict[str, Estimate]:
        return {
            "baseline": self.baseline.estimate(self.measure).shifted(self.offset),
            "value": self.sample.estimate(self.measure).shifted(self.offset),
            "difference": self.sample.minus(self.baseline, self.measure),
        }


def compare(
    groups: Sequence[Group],
    variants: Sequence[str],
    games: int,
    seed: int,
    engine: Engine,
    notes: Sequence[str] = (),
) -> Result:
    """`groups` has one Setup for each variant, at each player count."""
    first = groups[0][0]
    game = first.game
    skill_groups = [tuple(map(_expert_among_novices, group)) for group in groups]
    plan = list(dict.fromkeys([*groups, *skill_groups]))
    played = dict(zip(plan, engine.play(plan, games, seed), strict=True))
    contrasts = [
        contrast
        for index in range(1, len(variants))
        for group, skill_group in zip(groups, skill_groups, strict=True)
        for contrast in _contrasts(variants[index], index, played[group], played[skill_group])
    ]
    samples, skill_samples = (
        [pair for group in part for pair in zip(variants, played[group], strict=True)]
        for part in (groups, skill_groups)
    )
    differences = _differences_table(game, contrasts)
    findings = list(describe_changes(differences.drop_duplicates(), variants[0]))
    caveats = (caveat for setup in groups[0] for caveat in game.caveats(setup))
    all_notes = list(dict.fromkeys([*caveats, *notes]))
    return Result(
        command="compare",
        heading=f"{game.title}, {describe_lineup(first)}: {plural(games, 'game')} of each variant "
        f"at each table, on the same deals, seed {seed}",
        document={
            "game": game.name,
            "games": games,
            "seed": seed,
            "baseline": variants[0],
            "differences": [_difference_document(contrast) for contrast in contrasts],
            "cells": [{"variant": name} | sample_document(cell, seed) for name, cell in samples],
            "findings": findings,
            "notes": all_notes,
        },
        findings=findings,
        notes=all_notes,
        tables={
            "differences": differences,
            **sample_tables(samples),
            "skill": sample_tables(skill_samples)["strategies"],
        },
        show=partial(_show, variants[0]),
        draw=partial(_draw, game, variants[0]),
    )


def _expert_among_novices(setup: Setup) -> Setup:
    return setup.one_among(find_strategy(setup.game, "expert"), find_strategy(setup.game, "novice"))


def _contrasts(
    variant: str, index: int, table: list[Sample], skill: list[Sample]
) -> Iterator[_Contrast]:
    players = table[0].setup.players
    for metric in METRICS:
        yield _Contrast(variant, metric, metric, table[0], table[index])
    expert_wins = of_strategy("win_share", "expert")
    yield _Contrast(variant, "skill_edge", expert_wins, skill[0], skill[index], offset=-1 / players)
    for seat in range(players):
        seat_wins = of_seat("win_share", seat)
        yield _Contrast(variant, "win_share", seat_wins, table[0], table[index], seat)


def _difference_document(contrast: _Contrast) -> dict[str, Any]:
    seat = {} if contrast.seat is None else {"seat": contrast.seat}
    estimates = {name: estimate._asdict() for name, estimate in contrast.estimates().items()}
    return contrast.keys() | seat | estimates


def _differences_table(game: Game, contrasts: list[_Contrast]) -> pd.DataFrame:
    rows = []
    for contrast in contrasts:
        is_rate = measures(contrast.sample.setup)[contrast.measure].is_rate
        row = contrast.keys() | {"seat": contrast.seat}
        row["unit"] = unit_of(game, contrast.metric, is_rate)
        for name, estimate in contrast.estimates().items():
            row |= columns(name, estimate)
        # One in twenty 95% intervals misses, so a change is clear only if it allows for them all.
        strict = contrast.sample.minus(
            contrast.baseline, contrast.measure, ERROR_RATE / len(contrasts)
        )
        rows.append(row | {"clear": strict.side_of(0) != 0})
    return pd.DataFrame(rows).astype({"seat": "Int64"})


def _show(baseline: str, result: Result) -> Iterator["RenderableType"]:
    from reports import terminal

    for _, rows in result.tables["differences"].groupby("variant", sort=False):
        yield terminal.difference_table(rows.drop_duplicates(), baseline)


def _draw(game: Game, baseline: str, result: Result) -> Iterator[tuple[str, "Figure"]]:
    from reports import charts

    tables, caption = result.tables, result.caption
    yield "differences", charts.differences(tables["differences"], baseline, caption)
    yield from simulate.draw_samples(game, result)
    caption = f"{game.title}: {plural(result.document['games'], 'game')} of each variant"
    caption = " ".join([f"{caption} at each table, seats rotated.", *result.notes])
    yield (
        "skill",
        charts.win_shares(tables["skill"], "strategy", caption, "One expert among novices"),
    )
