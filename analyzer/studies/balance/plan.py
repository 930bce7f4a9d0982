"""How much a balance report plays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from analyzer.common.text import plural
from analyzer.inputs.shipped_masters import shipped_master
from analyzer.model.game import Game
from analyzer.model.setup import Setup
from analyzer.model.strategy import Strategy

_SEARCH_BUDGET = 200


class Effort(NamedTuple):
    share: float  # of the game's `report_games`
    decks: int
    deck_games: int
    is_thorough: bool = False  # Readings and decks at every player count, and `search` players.
    learns_little: bool = False


SIZES = {
    "quick": Effort(0.05, 20, 4000, learns_little=True),
    "default": Effort(1, 100, 20_000),
    "thorough": Effort(5, 100, 20_000, is_thorough=True),
}


# A stored report holds only the games at a main table, so its captions rely on these.


def pair_games(games: int) -> int:
    return max(games // 10, 1)


def board_games(games: int) -> int:
    return max(games // 2, 1)


def master_games(games: int) -> int:
    return max(games // 2, 1)


def at_main_tables(games: int) -> str:
    return f"{plural(games, 'game')} at each main table"


@dataclass(frozen=True)
class Plan:
    tables: Sequence[Setup]  # of experts, at each player count
    effort: Effort
    games: int
    seed: int
    margin: float

    @property
    def game(self) -> Game:
        return self.tables[0].game

    @property
    def focus(self) -> Setup:
        """The table of the usual size, or the nearest."""
        return min(self.tables, key=lambda table: abs(table.players - self.game.usual_players))

    @property
    def ladder(self) -> list[Strategy]:
        """From the weakest player to the strongest."""
        known, roster = self.game.strategies, self.game.roster
        names = ["random", roster.novice, roster.casual, roster.expert] if roster else []
        searchers = [
            replace(each, name=name, typed=name, budget=_SEARCH_BUDGET)
            for each in known.values()
            if each.budget and self.effort.is_thorough
            for name in [f"{each.name}:{_SEARCH_BUDGET}"]
        ]
        return [known[name] for name in dict.fromkeys(names)] + searchers

    @property
    def probed(self) -> Sequence[Setup]:
        """The tables at which readings and decks are varied."""
        return self.tables if self.effort.is_thorough else [self.focus]

    @property
    def master_tables(self) -> list[Setup]:
        """A quick report makes do with one player count, where masters would have to learn."""
        if not self.game.learning:
            return []
        learns_one = self.effort.learns_little and not shipped_master(self.focus)
        master, tables = self.game.master, [self.focus] if learns_one else self.tables
        return [table.one_among(master, master) for table in tables]

    @property
    def master_games(self) -> int:
        return master_games(self.games)

    @property
    def decks(self) -> int:
        return 0 if self.focus.deck and self.focus.deck.path else self.effort.decks

    @property
    def deck_games(self) -> int:
        return min(self.effort.deck_games, self.games)

    @property
    def pair_games(self) -> int:
        return pair_games(self.games)

    @property
    def search_games(self) -> int:
        return max(self.games // 100, 1)

    @property
    def board_games(self) -> int:
        return board_games(self.games)

    def command(self, table: Setup, name: str, *more: object, games: int = 0) -> str:
        return table.command(name, *more, "--games", games or self.games, "--seed", self.seed)

    def comparisons(self, variant: str) -> list[str]:
        return [
            self.command(each, "compare", "basic", variant, "--details") for each in self.tables
        ]
