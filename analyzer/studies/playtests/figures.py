"""What is taken from a game, in the same way from a real one and a simulated one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from analyzer.common.errors import one_of
from analyzer.inputs.playtests.cells import name_in
from analyzer.inputs.playtests.entries import Playtest
from analyzer.inputs.playtests.log import seated
from analyzer.inputs.playtests.sheet import PlaytestSheet
from analyzer.inputs.table_spec import TableSpec
from analyzer.model.metrics import Outcomes
from analyzer.model.setup import Setup
from analyzer.stats.profiles import Array
from kernels.core.details import Detail
from kernels.core.records import Row


class Figure(IntEnum):
    """What is measured of a player in a game. From TOP on, its players all have the same.

    It is the last axis of an array of figures, after the game and the player.
    """

    SCORE = 0
    WIN = 1  # a share of the top score. Where a sheet names winners, they break its ties.
    TOP = 2
    MARGIN = 3  # over the second
    TIE = 4
    LENGTH = 5
    MOMENTS = 6  # of decision, which only a simulation knows


OWN, SHARED = slice(Figure.TOP), slice(Figure.TOP, Figure.MOMENTS)


@dataclass(frozen=True)
class Lineup:
    """A group of a sheet's games that one simulated table can stand for."""

    people: tuple[int, ...]  # in the order of the seats, if that is known
    setup: Setup  # with a master for each of them
    has_length: bool
    has_points: bool
    has_winners: bool
    games: Sequence[Playtest]
    figures: Array

    def at(self, levels: Sequence[int]) -> Setup:
        """The table with these levels, one for each of its players."""
        seats = zip(self.setup.lineup, levels, strict=True)
        lineup = (replace(each, level=level, typed=f"level:{level}") for each, level in seats)
        return replace(self.setup, lineup=tuple(lineup))


def bare_table(table: TableSpec) -> Setup:
    """The rules, with nobody in particular at the table."""
    masters = replace(table, strategies=(table.game.master,), handicaps=())
    setup = masters.setup(min(max(table.game.players[0], 2), table.game.players[-1]))
    setup.require_rivals("a playtest sheet rates people")
    return setup


def lineups_of(sheet: PlaytestSheet, table: TableSpec) -> list[Lineup]:
    """Groups a sheet's games by who sat where, and by what was written down."""
    people = {name.casefold(): name for name in sheet.people}
    for typed in (name_in(handicap.strategy) for handicap in table.handicaps):
        one_of(people.get(typed.casefold(), typed), sheet.people, "person in the sheet:")

    def kind(game: Playtest) -> tuple[list[str], bool, bool, bool, bool]:
        names = list(game.scores)
        first = names.index(game.first) if game.first else 0
        known = game.length is not None, game.has_points, bool(game.winners)
        return names[first:] + names[:first], bool(game.first), *known

    lineups = []
    for (names, is_fixed, *known), alike in groupby(sorted(sheet.games, key=kind), kind):
        games, setup = list(alike), seated(table, names, is_fixed)
        setup.require_rivals("a playtest sheet rates people")
        scores = np.array([[game.scores[name] for name in names] for game in games], float)
        won = np.array([[name in game.winners for name in names] for game in games])
        figures = _figures(setup, scores, won, np.array([game.length or 0 for game in games]))
        has_length, has_points, has_winners = known
        seats = tuple(map(sheet.people.index, names))
        lineups.append(Lineup(seats, setup, has_length, has_points, has_winners, games, figures))
    return lineups


def simulated_figures(setup: Setup, outcomes: Outcomes, has_winners: bool = False) -> Array:
    """The figures of simulated games, as a sheet that does or does not name winners has them."""
    wins, points = (
        outcomes[first : first + setup.players].T
        for first in (Row.STRATEGY_WIN, Row.STRATEGY_SCORE)
    )
    scores = wins if "score" in setup.game.lacks else points
    figures = _figures(setup, scores, (wins > 0) & has_winners, outcomes[Row.LENGTH])
    figures[..., Figure.MOMENTS] = outcomes[Detail.MOMENTS, :, None]
    return figures


def _figures(
    setup: Setup, scores: Array | Outcomes, won: NDArray[np.bool_], lengths: Outcomes
) -> Array:
    """Works out the figures from scores and winners, which go by game and player."""
    ranked, figures = np.sort(scores), np.zeros((*scores.shape, len(Figure)))
    is_top = scores == ranked[:, -1:]
    is_best = np.where((is_top & won).any(1, keepdims=True), is_top & won, is_top)
    figures[..., Figure.WIN] = is_best / is_best.sum(1, keepdims=True)
    figures[..., Figure.TIE] = is_top.sum(1, keepdims=True) > 1
    figures[..., Figure.LENGTH] = lengths[:, None]
    # In a game with no points, a sheet's numbers only say who won.
    if "score" not in setup.game.lacks:
        figures[..., Figure.SCORE], figures[..., Figure.TOP] = scores, ranked[:, -1:]
        figures[..., Figure.MARGIN] = ranked[:, -1:] - ranked[:, -2:-1]
    return figures


def totals_map(lineup: Lineup, people: int) -> Array:
    """The weights with which a game's figures add to the sheet's totals.

    They go by player, figure and total: each person's OWN figures in turn, then the SHARED ones.
    """
    own, shared = OWN.stop, SHARED.stop - SHARED.start
    weights = np.zeros((len(lineup.people), len(Figure), own * people + shared))
    for place, person in enumerate(lineup.people):
        weights[place, OWN, own * person : own * (person + 1)] = np.eye(own)
    weights[:, SHARED, own * people :] = np.eye(shared) / len(lineup.people)
    weights[:, Figure.LENGTH] *= lineup.has_length
    weights[:, [Figure.SCORE, Figure.TOP, Figure.MARGIN]] *= lineup.has_points
    return weights
