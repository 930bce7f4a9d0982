"""How much a balance report plays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from analyzer.inputs.shipped_masters import shipped_master
from analyzer.model.description import Claim
from analyzer.model.game import Game
from analyzer.model.options import Options
from analyzer.model.setup import Setup
from analyzer.model.strategy import CASUAL, EXPERT, NOVICE, Strategy
from analyzer.stats.metrics import SKILL_EDGE
from reports.language import tr_count

_SEARCH_BUDGET = 200
_MOST_GROWTH = 40
# A stored report holds only the games at a main table, so its captions rely on these.
_SHARES = {"masters": 2, "board": 2, "cards": 4, "omissions": 8, "pairs": 10, "search": 100}
_LEAST_PILOT_GAMES, _LEAST_DIAL_GAMES = 4000, 200


class Effort(NamedTuple):
    """How much a report of one --size plays."""

    share: float  # of the game's `report_games`
    decks: int
    deck_games: int
    finest: float = 0.3  # A doubtful change is measured to within this share of the margin.
    is_thorough: bool = False  # Readings and decks at every player count, and `search` players.
    learns_little: bool = False


SIZES = {
    "quick": Effort(0.05, 20, 4000, finest=0.45, learns_little=True),
    "default": Effort(1, 100, 20_000),
    "thorough": Effort(5, 100, 20_000, finest=0.2, is_thorough=True),
}


def share_of(games: int, study: str) -> int:
    """How many games a smaller study gets, where each main table has this many."""
    return max(games // _SHARES[study], 1)


def at_main_tables(games: int) -> str:
    """Say how many games each main table played."""
    return tr_count(
        "{count:,} game at each main table", "{count:,} games at each main table", games
    )


@dataclass(frozen=True)
class Plan:
    """The tables of one game's report, and the games that each part of it gets."""

    tables: Sequence[Setup]  # of experts, at each player count
    effort: Effort
    games: int
    seed: int
    margin: float
    may_grow: bool = False  # No number of games was asked for.

    @property
    def game(self) -> Game:
        return self.tables[0].game

    @property
    def focus(self) -> Setup:
        """The table of the usual size, or the nearest."""
        return min(self.tables, key=lambda table: abs(table.players - self.game.usual_players))

    @property
    def has_rivals(self) -> bool:
        """Whether its players play against each other. All its tables are alike in that."""
        return self.game.has_rivals(self.focus.players)

    @property
    def ladder(self) -> list[Strategy]:
        """The players, from the weakest to the strongest."""
        known = self.game.strategies
        rungs = [known[name] for name in ("random", NOVICE, CASUAL, EXPERT)]
        for each in known.values():
            if each.budget and each.weights and self.effort.is_thorough:  # It builds on the expert.
                name = f"{each.name}:{_SEARCH_BUDGET}"
                rungs.append(replace(each, name=name, typed=name, budget=_SEARCH_BUDGET))
        return rungs

    @property
    def probed(self) -> Sequence[Setup]:
        """The tables at which readings and decks are varied."""
        return self.tables if self.effort.is_thorough else [self.focus]

    @property
    def master_tables(self) -> list[Setup]:
        """The tables of masters. A quick report has only one, where they would have to learn."""
        learns_one = (
            self.effort.learns_little and self.has_rivals and not shipped_master(self.focus)
        )
        master, tables = self.game.master, [self.focus] if learns_one else self.tables
        return [table.one_among(master, master) for table in tables]

    def master_skill_table(self, table: Setup) -> Setup:
        """Seat one master among novices at this table."""
        return table.one_among(self.game.master, self.game.strategies[NOVICE])

    @property
    def claims(self) -> dict[str, Claim]:
        return {each.name: each for each in self.game.claims.claims} if self.game.claims else {}

    def claims_at(self, is_mixed: bool) -> list[Claim]:
        """The claims that one kind of table tests. Only a mixed one shows skill."""
        return [each for each in self.claims.values() if (each.metric == SKILL_EDGE) == is_mixed]

    @property
    def claimed(self) -> dict[str, Options]:
        """The variants that the claims are about, by name."""
        names = self.game.claims.variants if self.game.claims else ()
        return {name: self.game.variants[name] for name in names}

    @property
    def advised_omissions(self) -> dict[str, Options]:
        """The omissions that need no learning, by the name of the variant."""
        return {
            self.game.name_variant(variant): variant
            for variant in self.game.omissions.values()
            if shipped_master(table := self.focus.varied(variant))
            and not table.plays_like(self.focus)
        }

    @property
    def dial_tables(self) -> dict[str, Setup]:
        """By variant, the smallest tables whose masters the report has anyway."""
        if self.game.for_points or not self.game.fair_share(self.focus.players):
            return {}
        given = min(self.master_tables, key=lambda table: table.players)
        tables = {"basic": given}
        for name, variant in self.game.variants.items():
            table = given.varied(variant)
            is_new = not any(map(table.plays_like, tables.values()))
            if is_new and (name in self.claimed or shipped_master(table)):
                tables[name] = table
        return tables

    def games_for(self, study: str) -> int:
        """Count the games of one of the smaller studies."""
        return share_of(self.games, study)

    @property
    def pilot_games(self) -> int:
        return max(self.games // 10, min(self.games, _LEAST_PILOT_GAMES))

    @property
    def most_games(self) -> int:
        return _MOST_GROWTH * self.games

    @property
    def dial_games(self) -> int:
        return max(self.games // 20, min(self.games, _LEAST_DIAL_GAMES))

    @property
    def decks(self) -> int:
        return 0 if self.focus.deck and self.focus.deck.path else self.effort.decks

    @property
    def deck_games(self) -> int:
        return min(self.effort.deck_games, self.games)

    def command(self, table: Setup, name: str, *more: object, games: int = 0) -> str:
        """Write a command that plays this table on the report's deals."""
        return table.command(name, *more, "--games", games or self.games, "--seed", self.seed)
