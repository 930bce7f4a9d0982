"""Play the same deals under several variants, and find what changed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import pandas as pd

from analyzer.engine.chunks import Group
from analyzer.engine.scheduler import Engine
from analyzer.model.metrics import Metric
from analyzer.stats.estimates import ERROR_RATE, Sample
from analyzer.stats.metrics import SKILL_EDGE, of_seat
from analyzer.stats.tallies import Extra
from analyzer.studies.results import NOT_IN_JSON, StudyResult
from analyzer.studies.summaries import TableSummary, summarise
from analyzer.studies.tidy_tables import TidyRow, change_row, sample_tables, tidy


@dataclass(frozen=True, kw_only=True)
class Comparison(StudyResult):
    """Each variant's figures, and its differences from the first."""

    terms: dict[str, Any]
    games: int
    baseline: str
    title: str | None = None
    same_games: dict[str, str] | None = None  # by a variant, an earlier one that plays just like it
    differences: pd.DataFrame
    cells: list[TableSummary]
    overrides: Sequence[str] = field(metadata=NOT_IN_JSON)  # the caller's notes on the variants


def compare(
    groups: Sequence[Group],
    variants: Sequence[str],
    games: int,
    seed: int,
    title: str | None,
    notes: Sequence[str],
    extra: Extra,
    save_games: bool,
    engine: Engine,
) -> Comparison:
    """Pair each variant with the first. `groups` has a Setup for each, at each player count."""
    first, numbers = groups[0][0], count()
    skill_groups = [
        tuple(each.skill_table() for each in group)
        for group in groups
        if group[0].shows_skill and first.game.has_rivals(group[0].players)
    ]
    others = [group for group in skill_groups if group not in groups]
    engine.announce(games * len(variants) * (len(groups) + len(others)))
    cells = [[next(numbers) for _ in group] for group in groups] if save_games else None
    main = engine.play(groups, games, seed, extra, cells)
    played = main + engine.play(others, games, seed, Extra.HISTOGRAMS)
    skills = [played[[*groups, *others].index(group)] for group in skill_groups]

    differences = paired_differences(variants, main, skills)
    samples = [pair for group in main for pair in zip(variants, group, strict=True)]
    tables = {"differences": differences, **sample_tables(samples)}
    if skills:
        named = [pair for group in skills for pair in zip(variants, group, strict=True)]
        tables["skill"] = sample_tables(named)["strategies"]
    return Comparison(
        setups=[sample.setup for _, sample in samples],
        overrides=notes,
        terms=first.game.terms.stored(),
        games=games,
        seed=seed,
        baseline=variants[0],
        title=title,
        same_games=dict(_same_games(groups, variants)) or None,
        differences=differences,
        cells=[summarise(sample, seed, variant=name) for name, sample in samples],
        tables=tables,
    )


def _same_games(groups: Sequence[Group], variants: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Pair each variant with the first before it that is the same game at every count, if any."""
    for at, name in enumerate(variants):
        for earlier in range(at):
            if all(group[at].plays_like(group[earlier]) for group in groups):
                if name not in variants[1:at]:  # One that is listed again has its rows only once.
                    yield name, variants[earlier]
                break


def paired_differences(
    variants: Sequence[str], tables: Sequence[list[Sample]], skills: Sequence[list[Sample]]
) -> pd.DataFrame:
    """Tabulate each variant's change in each metric, and whether it is clear.

    `tables` and any `skills` go by player count and then by variant, the baseline first.
    """
    skill_at = {skill[0].setup.players: skill for skill in skills}
    contrasts = [
        (index, *contrast)
        for index in range(1, len(variants))
        for table in tables
        for contrast in _contrasts(table, skill_at.get(table[0].setup.players))
    ]
    contrasts += [
        (index, None, metric, table)
        for index in range(1, len(variants))
        for table in tables
        for metric in filter(table[index].has_figure, table[0].figures)
    ]
    rows: list[TidyRow] = []
    for index, seat, metric, samples in contrasts:
        baseline, sample, setup = samples[0], samples[index], samples[0].setup
        # One in twenty 95% intervals misses, so a change is clear only if it allows for them all.
        strict = sample.minus(baseline, metric, ERROR_RATE / len(contrasts))
        name = str(metric) if seat is None else metric.name
        rows.append(
            {"variant": variants[index], "players": setup.players, "metric": name}
            | {"seat": seat, "unit": setup.game.unit_of(metric)}
            | change_row(baseline, sample, metric)
            | {"clear": strict.side_of(0) != 0}
        )
    return tidy(rows).astype({"seat": "Int64"})


def is_same_game(differences: pd.DataFrame) -> bool:
    """Whether a variant resolves to the baseline's rules. Only then has no interval any width."""
    return bool((differences[["difference_low", "difference_high"]] == 0).all(axis=None))


def _contrasts(
    table: list[Sample], skill: list[Sample] | None
) -> Iterator[tuple[int | None, Metric, list[Sample]]]:
    """Each comparison at one player count: any seat, the metric, and the samples that have it."""
    game, players = table[0].setup.game, table[0].setup.players
    seats = range(players if game.has_rivals(players) else 0)
    if seats and len(strategies := table[0].setup.strategies) > 1:
        for name in dict.fromkeys([game.aim(players), "win_share"]):
            yield from ((None, Metric(name, each.name), table) for each in strategies)
    if game.for_points:
        yield from ((seat, of_seat("score", seat), table) for seat in seats)
    for metric in table[0].metrics:
        yield None, metric, table
    if skill and game.has(SKILL_EDGE):
        yield None, SKILL_EDGE, skill
    yield from ((seat, of_seat("win_share", seat), table) for seat in seats)
