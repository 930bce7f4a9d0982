"""A sheet's three answers: whether the simulation fits, how strong each person is, and the pace."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

import numpy as np

from analyzer.common.text import command_line, in_words, plural, readable
from analyzer.engine.scheduler import Engine
from analyzer.inputs.playtests.sheet import PlaytestSheet
from analyzer.model.game import Game
from analyzer.model.setup import Setup
from analyzer.stats.estimates import ERROR_RATE, Estimate
from analyzer.studies.playtests.comparison import Comparison, comparisons, spreads
from analyzer.studies.playtests.figures import Figure, Lineup
from analyzer.studies.playtests.levels import Fit, Fitter
from analyzer.studies.playtests.pace import pace_of
from analyzer.studies.results import WordedResult
from analyzer.studies.tidy_tables import tidy
from analyzer.wording import title_of
from kernels.core.records import TOP_LEVEL
from reports.exhibits import Finding
from reports.number_format import format_estimate

_WIDE = TOP_LEVEL // 2
_MOST_NAMED = 3
_NEAR_FAIR = 0.1


@dataclass(frozen=True, kw_only=True)
class Person:
    name: str
    level: Estimate
    games: int
    wins: float  # the share of their games in which they had the top score
    strategy: str


@dataclass(frozen=True, kw_only=True)
class Playtests(WordedResult):
    game: str
    games: int
    seed: int
    players: list[Person]
    fits: bool
    chance: float
    figures: list[Comparison]
    pace: Estimate | None
    arguments: list[str]
    summary: list[str]
    evidence: list[Finding]


def playtests(
    sheet: PlaytestSheet,
    lineups: Sequence[Lineup],
    rules_name: str,
    games: int,
    seed: int,
    engine: Engine,
) -> Playtests:
    fit = Fitter(lineups, len(sheet.people), games, seed, engine).fit()
    people = [_person(sheet, lineups, fit, index) for index in range(len(sheet.people))]
    compared, pace = list(comparisons(sheet, lineups, fit)), pace_of(lineups, fit)
    impossible = list(_impossible(lineups))
    fits = fit.chance >= ERROR_RATE and not impossible
    usual = _usual_table(lineups, people, pace)
    name = readable(PurePath(sheet.path).name)
    summary = [
        *(_fit_said(sheet) if fits else _misfit_said(usual.game, compared, impossible)),
        *_levels_said(people, lineups),
        *_pace_said(usual.game, sheet, pace),
    ]
    steps = [
        Finding(what, "", {}, "levels", [how])
        for what, how in _next_steps(lineups, people, usual, fits)
    ]
    return Playtests(
        heading=f"{title_of(usual)}, {rules_name}: {plural(len(sheet.games), 'game')} in {name}, "
        f"seed {seed}",
        game=usual.game.name,
        games=len(sheet.games),
        seed=seed,
        players=people,
        fits=fits,
        chance=fit.chance,
        figures=compared,
        pace=pace,
        arguments=_flags(usual),
        summary=summary,
        evidence=steps,
        findings=[*summary, *(f"{each.headline}: {each.commands[0]}" for each in steps)],
        setups=[each.setup for each in lineups],
        private_notes=sheet.notes,
        notes=[
            *sheet.notes,
            "A level is the setting of the dial that gets results like that person's. People make "
            "other mistakes than it does, and are taken to be as strong in every game.",
            *usual.game.terms.caveats(usual.rules),
        ],
        tables={
            "players": tidy(map(vars, people)),
            "figures": tidy(map(vars, compared)),
            "spreads": tidy(spreads(lineups, fit)),
        },
    )


def _person(sheet: PlaytestSheet, lineups: Sequence[Lineup], fit: Fit, index: int) -> Person:
    theirs = (each for each in lineups if index in each.people)
    wins = np.hstack([each.figures[:, each.people.index(index), Figure.WIN] for each in theirs])
    level = fit.levels[index]
    return Person(
        name=sheet.people[index],
        level=level,
        games=len(wins),
        wins=float(wins.mean()),
        strategy=f"level:{level.mean}",
    )


def _impossible(lineups: Sequence[Lineup]) -> Iterator[str]:
    for lineup in lineups:
        limits, game = lineup.setup.limits, lineup.setup.game
        for each in lineup.games:
            if each.has_points:
                for score in each.scores.values():
                    if not limits.lowest_score <= score <= limits.highest_score:
                        yield f"a score of {score:,} ({each.place})"
            if (each.length or 0) > limits.steps:
                yield f"{each.length:,} {game.terms.step}s ({each.place})"


def _regulars(lineups: Sequence[Lineup]) -> Lineup:
    """Of the people who played together most."""
    together = Counter[frozenset[int]]()
    for each in lineups:
        together[frozenset(each.people)] += len(each.games)
    return max(lineups, key=lambda each: together[frozenset(each.people)])


def _usual_table(
    lineups: Sequence[Lineup], people: Sequence[Person], pace: Estimate | None
) -> Setup:
    """The regulars, in the sheet's order. Each has a level of their own, to be told apart by."""
    regulars, lineup, taken = _regulars(lineups), [], set[int]()
    for index in sorted(regulars.people):
        own = people[index].level.mean
        level = min({*range(TOP_LEVEL + 1)} - taken, key=lambda each: (abs(each - own), each))
        taken.add(level)
        seat, name = regulars.setup.lineup[regulars.people.index(index)], f"level:{level}"
        lineup.append(replace(seat, name=name, typed=name, level=level))
    seconds = float(f"{min(max(pace.mean, 0.01), 3600):.2g}") if pace else None
    return replace(regulars.setup, lineup=tuple(lineup), fixed_seats=False, pace=seconds)


def _flags(table: Setup) -> list[str]:
    seats = [word for each in table.lineup for word in ("--strategy", each.typed)]
    return [*table.rule_arguments(), *seats, *(["--pace", f"{table.pace:g}"] if table.pace else [])]


def _fit_said(sheet: PlaytestSheet) -> Iterator[str]:
    yield (
        "The simulation looks like this table, as far as "
        f"{plural(len(sheet.games), 'game')} can show."
    )


def _misfit_said(
    game: Game, compared: Sequence[Comparison], impossible: Sequence[str]
) -> Iterator[str]:
    suspects = ["the deck"] * bool(game.decks) + ["a reading" if game.readings else "a rule"]
    yield (
        f"No levels explain these results, so {in_words(suspects, 'or')} is probably not the one "
        "that was played. Over many games, people who play unlike the dial can also do this. The "
        "levels go mostly by who won, and are a rough guide."
    )
    if impossible:
        more = [f"{len(impossible) - _MOST_NAMED:,} more"] * (len(impossible) > _MOST_NAMED)
        yield f"These rules cannot give {in_words([*impossible[:_MOST_NAMED], *more], 'or')}."
    differing = [each for each in compared if each.differs]
    for each in sorted(differing, key=lambda each: -each.distance)[:_MOST_NAMED]:
        yield (
            f"At those levels, {each.figure} is {each.shown(each.real)} in the sheet, "
            f"against {each.usual_range} in simulated ones."
        )
    if not differing and not impossible:
        yield "No one figure is unusual, but they do not go together as in simulated games."
    if game.readings:
        yield f"The readings are {in_words(game.readings)}. --set changes one."


def _levels_said(people: Sequence[Person], lineups: Sequence[Lineup]) -> Iterator[str]:
    for each in people:
        mean, low, high = each.level
        yield f"{each.name} plays like level {mean}, and could be from {low} to {high}."
    if any((each.level.high or 0) - (each.level.low or 0) >= _WIDE for each in people):
        step = lineups[0].setup.game.terms.step
        column = "" if any(each.has_length for each in lineups) else f", and a column of {step}s,"
        yield (
            "Scores show the gaps between people better than where they all stand, so the "
            f"intervals tend to move together. More games{column} would narrow them."
        )


def _pace_said(game: Game, sheet: PlaytestSheet, pace: Estimate | None) -> Iterator[str]:
    if pace:
        minutes = [each.minutes for each in sheet.games if each.minutes]
        sealed = ", with sealed choices counted once" * game.kernel.has_sealed_choices
        yield (
            f"A game took {np.mean(minutes):.3g} minutes, which is {format_estimate(*pace)} "
            f"seconds for each decision{sealed}."
        )


def _next_steps(
    lineups: Sequence[Lineup], people: Sequence[Person], table: Setup, fits: bool
) -> Iterator[tuple[str, str]]:
    names = [people[index].name for index in sorted(_regulars(lineups).people)]
    yield f"To seat {in_words(names)}", command_line(*_flags(table))
    if fits and table.game.handicaps:
        weakest, fair = min(table.lineup, key=lambda each: each.level), 1 / table.players
        target = f"{fair - _NEAR_FAIR:.2g}<win_share[{weakest.name}]<{fair + _NEAR_FAIR:.2g}"
        name = names[table.lineup.index(weakest)]
        yield f"To give {name} a fair chance", table.command("suggest", "--target", target)
