"""What is taken from a game, in the same way from a real one and a simulated one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import groupby

import numpy as np

from analyzer.common.errors import one_of
from analyzer.inputs.playtests.cells import name_in
from analyzer.inputs.playtests.sheet import Playtest, Sheet
from analyzer.inputs.table_spec import TableSpec
from analyzer.model.setup import Setup
from analyzer.stats.profiles import Array
from analyzer.stats.tallies import Outcomes
from kernels.core.details import Detail
from kernels.core.records import Row


class Figure(IntEnum):
    """Figures go by game, player and this. From TOP on, a game's players all have the same."""

    SCORE = 0
    WIN = 1  # a share of the top score, since a sheet does not say who won
    TOP = 2
    MARGIN = 3  # over the second
    TIE = 4
    LENGTH = 5
    MOMENTS = 6  # of decision, which only a simulation knows


OWN, SHARED = slice(Figure.TOP), slice(Figure.TOP, Figure.MOMENTS)


@dataclass(frozen=True)
class Lineup:
    """Those of a sheet's games that are alike to a simulation."""

    people: tuple[int, ...]  # in the order of the seats, if that is known
    setup: Setup  # with a master for each of them
    has_length: bool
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
    return masters.setup(table.game.players[0])


def lineups_of(sheet: Sheet, table: TableSpec) -> list[Lineup]:
    """The table's handicaps go by people's names."""
    seats = {name: replace(table.game.master, name=name) for name in sheet.people}
    for handicap in table.handicaps:
        typed = name_in(handicap.strategy)
        name = next((each for each in seats if each.casefold() == typed.casefold()), typed)
        name = one_of(name, seats, "person in the sheet:")
        seats[name] = seats[name].with_handicap(handicap)

    def kind(game: Playtest) -> tuple[list[str], bool, bool]:
        """Play goes round in the order of the columns."""
        names = list(game.scores)
        first = names.index(game.first) if game.first else 0
        return names[first:] + names[:first], bool(game.first), game.length is not None

    lineups = []
    for (names, is_fixed, has_length), alike in groupby(sorted(sheet.games, key=kind), kind):
        games, seated = list(alike), tuple(seats[name] for name in names)
        setup = replace(table, strategies=seated, handicaps=(), fixed_seats=is_fixed).setup()
        scores = np.array([[game.scores[name] for name in names] for game in games], float)
        figures = _figures(setup, scores, np.array([game.length or 0 for game in games]))
        people = tuple(map(sheet.people.index, names))
        lineups.append(Lineup(people, setup, has_length, games, figures))
    return lineups


def simulated_figures(setup: Setup, outcomes: Outcomes) -> Array:
    first = Row.STRATEGY_WIN if "score" in setup.game.lacks else Row.STRATEGY_SCORE
    figures = _figures(setup, outcomes[first : first + setup.players].T, outcomes[Row.LENGTH])
    figures[..., Figure.MOMENTS] = outcomes[Detail.MOMENTS, :, None]
    return figures


def _figures(setup: Setup, scores: Array | Outcomes, lengths: Outcomes) -> Array:
    ranked, figures = np.sort(scores), np.zeros((*scores.shape, len(Figure)))
    is_top = scores == ranked[:, -1:]
    figures[..., Figure.WIN] = is_top / is_top.sum(1, keepdims=True)
    figures[..., Figure.TIE] = is_top.sum(1, keepdims=True) > 1
    figures[..., Figure.LENGTH] = lengths[:, None]
    # In a game with no points, a sheet's numbers only say who won.
    if "score" not in setup.game.lacks:
        figures[..., Figure.SCORE], figures[..., Figure.TOP] = scores, ranked[:, -1:]
        figures[..., Figure.MARGIN] = ranked[:, -1:] - ranked[:, -2:-1]
    return figures


def totals_map(lineup: Lineup, people: int) -> Array:
    """By player, figure and total: what one game adds to the sheet's totals.

    Those are each person's OWN figures in turn, and then the SHARED ones.
    """
    own, shared = OWN.stop, SHARED.stop - SHARED.start
    weights = np.zeros((len(lineup.people), len(Figure), own * people + shared))
    for place, person in enumerate(lineup.people):
        weights[place, OWN, own * person : own * (person + 1)] = np.eye(own)
    weights[:, SHARED, own * people :] = np.eye(shared) / len(lineup.people)
    weights[:, Figure.LENGTH] *= lineup.has_length
    return weights
