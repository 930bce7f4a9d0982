"""What a balance report plays: which tables, with which players, and how many games."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from analyzer.engine.chunks import Group
from analyzer.inputs.shipped_masters import shipped_master
from analyzer.model.game import Game
from analyzer.model.options import Options
from analyzer.model.setup import Setup
from analyzer.model.strategy import CASUAL, EXPERT, MASTER, NOVICE, Strategy
from analyzer.stats.tallies import Extra

QUICK, DEFAULT, THOROUGH = SIZES = "quick", "default", "thorough"
LEVELS = NOVICE, CASUAL, EXPERT, MASTER
RANDOM = "random"
# The decks, and the games on each. They are alike at two sizes, so those cannot disagree on them.
DECKS = {QUICK: (40, 4000), DEFAULT: (40, 4000), THOROUGH: (100, 20_000)}
_TIMES_AS_THOROUGH = 4
_CARDS_SHARE, _QUICK_CURE_SHARE, _NO_LUCK_SHARE = 6, 6, 10
_SEARCH_BUDGET, _SEARCH_SHARE = 200, 100


class Batch(NamedTuple):
    """One table under the rules as given, and then under each of any variants."""

    purpose: Literal["level", "reading", "deck", "ladder", "style", "cards", "chance", "board"]
    label: str  # the kind of player, the reading or the deck
    group: Group
    games: int
    extra: Extra = Extra.NOTHING

    @property
    def players(self) -> int:
        return self.group[0].players

    @property
    def is_mixed(self) -> bool:
        """Whether one player sits among others of another kind."""
        return len(self.group[0].strategies) > 1


@dataclass(frozen=True)
class Plan:
    """One game's report, before anything is played."""

    tables: Sequence[Setup]  # one for each player count
    size: str
    seed: int
    margin: float
    asked_games: int | None = None  # at each main table
    has_asked_counts: bool = False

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
    def master_tables(self) -> Sequence[Setup]:
        """The tables at which masters play. Where they must learn, a quick report has only one."""
        may_shorten = self.size == QUICK and self.has_rivals and not self.has_asked_counts
        return [self.focus] if may_shorten and not shipped_master(self.focus) else self.tables

    @property
    def variants(self) -> dict[str, Options]:
        """The variants that are compared with the rules as given."""
        if not (self.game.advises_on_variants or self.size == THOROUGH):
            return {}
        return {name: each for name, each in self.game.variants.items() if each}

    @property
    def decks(self) -> int:
        """How many plausible decks are tried. A deck file is taken to be the real one."""
        return DECKS[self.size][0] if self.game.claims and not self.focus.deck.path else 0

    @property
    def deck_games(self) -> int:
        return min(DECKS[self.size][1], self.games_of(EXPERT))

    def games_of(self, level: str) -> int:
        """Count the games at each table of one kind of player."""
        sizes = self.game.balance_games
        usual = sizes.quick if self.size == QUICK else sizes.default
        usual = usual if level == MASTER else sizes.others
        if self.focus.has_no_luck:  # Its masters are slow, and more games would only repeat.
            usual //= _NO_LUCK_SHARE
        return self.asked_games or usual * (_TIMES_AS_THOROUGH if self.size == THOROUGH else 1)

    @property
    def cure_games(self) -> int:
        """Count the games of the search for a cure, which keep in step with the experts'."""
        sizes = self.game.balance_games
        games = sizes.cure * self.games_of(EXPERT) // sizes.others
        return games // _QUICK_CURE_SHARE if self.size == QUICK else games

    def table(self, players: int, level: str, among: str = "") -> Setup:
        """Seat one kind of player at the table of this size, or one of them among another kind."""
        [table] = (each for each in self.tables if each.players == players)
        return table.one_among(self.game.strategies[level], self.game.strategies[among or level])

    def with_variants(self, table: Setup) -> Group:
        """A table, and the same under each variant if those are compared at its size."""
        if not (self.game.claims or self.size == THOROUGH or table.players == self.focus.players):
            return (table,)
        varied = map(table.varied, self.variants.values())
        # A variant that changes nothing needs no masters of its own.
        return table, *(table if each.plays_like(table) else each for each in varied)

    def batches(self) -> Iterator[Batch]:
        """List all that is played, but for the steps of skill and the cure."""
        yield from self._levels()
        yield from self._probes()
        focus, games = self.focus, self.games_of(EXPERT)
        for style in self._styles():
            count = max(games // _SEARCH_SHARE, 1) if style.budget else games
            yield Batch("style", style.name, (focus.one_among(style, self.game.expert),), count)
        if self.game.cards:
            count = max(self.games_of(MASTER) // _CARDS_SHARE, min(games, 1000))
            group = (self.table(focus.players, MASTER),)
            yield Batch("cards", MASTER, group, count, Extra.CARD_RATES)
        if focus.counted.moves:  # Random play shows which moves are forced.
            yield Batch("chance", RANDOM, (self.table(focus.players, RANDOM),), games, Extra.MOVES)
        if self.size == THOROUGH and self.game.event_rates and self.game.event_rates.of_cells:
            yield Batch("board", EXPERT, (focus,), games, Extra.CELL_RATES)

    def _levels(self) -> Iterator[Batch]:
        """Each kind of player at each count: among its like, and alone among novices."""
        for level in (RANDOM, *LEVELS):
            is_learned = self.game.strategies[level].player == MASTER
            for table in self.master_tables if is_learned else self.tables:
                yield from self._of_level(level, table.players, self.games_of(level))

    def _of_level(self, level: str, players: int, games: int) -> Iterator[Batch]:
        alike, mixed = self.table(players, level), self.table(players, level, NOVICE)
        if level == RANDOM:
            if not self.has_rivals:
                yield Batch("level", level, (alike,), games, Extra.DETAILS)
            elif any(each.players == players for each in self.master_tables):
                yield Batch("ladder", level, (mixed,), games)
            return
        extra = Extra.detailed(self.game) if level == MASTER else Extra.DETAILS
        yield Batch("level", level, self.with_variants(alike), games, extra)
        if self.has_rivals and level != NOVICE:
            yield Batch("level", level, self.with_variants(mixed), games)

    def _probes(self) -> Iterator[Batch]:
        """The variants among experts, under each other reading and on each plausible deck."""
        if not (claims := self.game.claims):
            return
        for table in self.master_tables:
            is_read = self.size == THOROUGH or table is self.focus
            for name, option in self.game.readings.items() if is_read else ():
                word = option.other if table.options[name] == option.default else option.default
                probe = table.varied(Options({name: word}))
                yield from self._probe("reading", f"{name}={word}", probe, self.games_of(EXPERT))
            for number in range(self.decks):
                rules = claims.on_plausible_deck(number, table.rules)
                probe = replace(table, options=rules.options, deck=rules.deck)
                yield from self._probe("deck", f"deck {number + 1}", probe, self.deck_games)

    def _probe(
        self, purpose: Literal["reading", "deck"], label: str, table: Setup, games: int
    ) -> Iterator[Batch]:
        yield Batch(purpose, label, self.with_variants(table), games, Extra.DETAILS)
        yield Batch(purpose, label, self.with_variants(table.skill_table()), games)

    def _styles(self) -> Iterator[Strategy]:
        """The hand-written players that might beat a table of experts."""
        if self.game.expert.player == MASTER or not self.has_rivals:
            return
        for each in self.game.strategies.values():
            if each.budget and self.size == THOROUGH:
                name = f"{each.name}:{_SEARCH_BUDGET}"
                yield replace(each, name=name, typed=name, budget=_SEARCH_BUDGET)
            elif not each.budget and each.name not in (RANDOM, EXPERT, MASTER):
                yield each
