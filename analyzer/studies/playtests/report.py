"""A sheet's three answers: whether the simulation fits, how strong each person is, and the pace."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from math import exp, hypot, sqrt
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from analyzer.engine.scheduler import Engine
from analyzer.inputs.playtests.sheet import PlaytestSheet
from analyzer.model.setup import Setup
from analyzer.stats.estimates import ERROR_RATE, Estimate
from analyzer.studies.playtests.comparison import ComparedFigure, comparisons, histograms
from analyzer.studies.playtests.figures import Figure, Lineup
from analyzer.studies.playtests.levels import Fit, Fitter
from analyzer.studies.results import NOT_IN_JSON, StudyResult
from analyzer.studies.tidy_tables import tidy
from kernels.core.records import TOP_LEVEL


@dataclass(frozen=True, kw_only=True)
class Person:
    name: str
    level: Estimate
    games: int
    wins: float  # the share of their games in which they had the top score
    strategy: str


class Impossible(NamedTuple):
    """A score or a length in the sheet that the rules cannot give."""

    figure: Figure
    value: float
    place: str


@dataclass(frozen=True, kw_only=True)
class Playtests(StudyResult):
    """What a sheet shows. Its first setup seats the `regulars`, who played together most."""

    games: int
    players: list[Person]
    fits: bool
    chance: float
    figures: list[ComparedFigure]
    pace: Estimate | None
    arguments: list[str]  # the flags of that setup
    sheet: PlaytestSheet = field(metadata=NOT_IN_JSON)
    regulars: list[str] = field(metadata=NOT_IN_JSON)
    impossible: list[Impossible] = field(metadata=NOT_IN_JSON)


def playtests(
    sheet: PlaytestSheet,
    lineups: Sequence[Lineup],
    rules_name: str,
    games: int,
    seed: int,
    engine: Engine,
) -> Playtests:
    """Fits a level to each person, and sets the sheet beside simulated ones at those levels."""
    fit = Fitter(lineups, len(sheet.people), games, seed, engine).fit()
    people = [_person(sheet, lineups, fit, index) for index in range(len(sheet.people))]
    compared, pace = list(comparisons(sheet, lineups, fit)), pace_of(lineups, fit)
    impossible, regulars = list(_impossible_values(lineups)), _regulars(lineups)
    usual = _usual_table(regulars, people, pace)
    return Playtests(
        setups=[usual, *(each.setup for each in lineups)],
        rules_name=rules_name,
        private_notes=sheet.notes,
        games=len(sheet.games),
        seed=seed,
        players=people,
        fits=fit.chance >= ERROR_RATE and not impossible,
        chance=fit.chance,
        figures=compared,
        pace=pace,
        arguments=_flags(usual),
        sheet=sheet,
        regulars=[sheet.people[index] for index in sorted(regulars.people)],
        impossible=impossible,
        tables={
            "players": tidy(map(vars, people)),
            "figures": tidy(map(vars, compared)),
            "spreads": tidy(histograms(lineups, fit)),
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


def _impossible_values(lineups: Sequence[Lineup]) -> Iterator[Impossible]:
    for lineup in lineups:
        limits = lineup.setup.limits
        for each in lineup.games:
            for score in each.scores.values() if each.has_points else ():
                if not limits.lowest_score <= score <= limits.highest_score:
                    yield Impossible(Figure.SCORE, score, each.place)
            if each.length and each.length > limits.steps:
                yield Impossible(Figure.LENGTH, each.length, each.place)


def _regulars(lineups: Sequence[Lineup]) -> Lineup:
    """A line-up of the people who played together most."""
    together = Counter[frozenset[int]]()
    for each in lineups:
        together[frozenset(each.people)] += len(each.games)
    return max(lineups, key=lambda each: together[frozenset(each.people)])


def _usual_table(regulars: Lineup, people: Sequence[Person], pace: Estimate | None) -> Setup:
    """Seats the regulars in the sheet's order, each at a level of their own to be told apart by."""
    lineup, taken = [], set[int]()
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


def pace_of(lineups: Sequence[Lineup], fit: Fit) -> Estimate | None:
    """The seconds that a decision took: the sheet's minutes, over simulated decisions.

    The interval has the spread between games, and what is not known of the levels.
    """
    seconds, moments, weights = [], [], []
    for lineup, figures in zip(lineups, fit.rehearsal.figures, strict=True):
        lengths, decisions = figures[:, 0, Figure.LENGTH], figures[:, 0, Figure.MOMENTS]
        slope = 0.0  # A game of known length has so many more decisions for each further step.
        if lineup.has_length and lengths.var() > 0:
            slope = np.polyfit(lengths, decisions, 1)[0]
        timed = [game for game in lineup.games if game.minutes]
        seconds += [60 * (game.minutes or 0) for game in timed]
        moments += [
            decisions.mean() + slope * ((game.length or 0) - lengths.mean()) for game in timed
        ]
        weight = np.zeros((len(lineup.people), len(Figure), 1))
        weight[:, Figure.MOMENTS], weight[:, Figure.LENGTH] = 1, -slope
        weights.append(weight * len(timed) / len(lineup.people))
    if not seconds:
        return None

    best = np.array([level.mean for level in fit.levels])
    levels = np.vstack([fit.rehearsal.levels, best, fit.plausible])
    rehearsed, *totals = fit.rehearsal.expectation.of(weights)(levels)[:, 0]
    paces = sum(seconds) / np.maximum(sum(moments) + np.array(totals) - rehearsed, 1)
    pace, games = float(paces[0]), len(seconds)
    if games == 1:
        return Estimate(pace, None, None)
    # Times are skewed, so the interval is even about the logarithm.
    errors = np.array(seconds) / np.mean(seconds) - np.array(moments) / max(np.mean(moments), 1)
    luck = -stdtrit(games - 1, ERROR_RATE / 2) * errors.std(ddof=1) / sqrt(games)
    down, up = (hypot(luck, np.log(end / pace)) for end in (paces.min(), paces.max()))
    return Estimate(pace, pace * exp(-down), pace * exp(min(up, 10)))
