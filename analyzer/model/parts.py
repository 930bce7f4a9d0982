"""The parts that a Game may leave out. A study that needs one says so."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from numpy.typing import NDArray

from analyzer.common.text import phrase
from analyzer.model.events import Event, EventTable
from analyzer.model.figures import Figure
from analyzer.model.options import Options
from analyzer.model.rules import ChangeAxis, Rules
from analyzer.model.strategy import Strategy
from kernels.compiler.records import Record
from kernels.core.records import Weight

if TYPE_CHECKING:
    from kernels.core.seats import Seat


class Roster(NamedTuple):
    """Hand-written players. NOVICE, CASUAL and EXPERT stand for weak to strong people."""

    strategies: Sequence[Strategy]
    weights: Sequence[Weight] = ()  # the expert's
    # (weights, players) -> the parameters that the kernel's player reads
    pack_weights: Callable[[Mapping[str, float], Rules], NDArray[Any]] | None = None
    origin: str = phrase("The expert was fitted to the printed rules and the built-in deck.")


class Learning(NamedTuple):
    """What `master` needs, besides the kernel's learner."""

    folder: Path | None  # of the shipped networks. With none, a master learns from nothing.
    first_use_games: int  # for a master that is not stored
    reply_games: int  # for a learned attack
    search_games: int  # to measure an attack by search on, at two players
    search_budget: int
    effort: Callable[[Rules], float] = lambda rules: 1  # what those numbers of games are times
    # (rules, a strategy's seat, whether it is on the dial, the attacker's seat) -> exact payoffs
    # of the best reply, and of the strategy. It raises UnsolvableError beyond its size.
    best_reply: Callable[[Rules, "Seat", bool, int], tuple[float, float]] | None = None
    solve: Callable[[Rules], NDArray[Any] | None] | None = None  # the solution, if there is one

    @property
    def has_start(self) -> bool:
        """Whether a network is shipped that plays well before it has learned a table."""
        return self.folder is not None

    def games_at(self, rules: Rules, usual: int) -> int:
        """Scale one of the usual numbers of games to these rules, in two figures."""
        effort = self.effort(rules)
        return usual if effort == 1 else max(int(float(f"{usual * effort:.2g}")), 1)


class Decks(NamedTuple):
    """How a game's decks are read, written and changed.

    A deck has `records()` as JSON, `notes` on its reading, and a `path` (empty for the game's own).
    """

    built_in: Any
    read: Callable[[bytes, str], Any]  # (content, path)
    write: Callable[[Any], bytes] | None = None
    # Other decks that `suggest` may try, by the name that --vary takes.
    changes: Callable[[Any], Mapping[str, Sequence[ChangeAxis]]] = lambda deck: {}
    # Where a deck's cards and numbers are moves and options: the game as it is with that deck,
    # and the defaults of some options on it.
    game_with: Callable[[Any], Any] | None = None
    defaults: Callable[[Options, Any], Options] = lambda options, deck: options


class Narration(NamedTuple):
    """The functions that `replay` uses to give a game as JSON and in words."""

    read_deal: Callable[[Rules, Record], dict[str, Any]]
    read_action: Callable[[Rules, int], Any]
    narrate: Callable[[Rules, Record, Sequence[Event]], Iterator[str]]
    read_rounds: Callable[[Rules, Sequence[Event]], Iterator[dict[str, Any]]] | None = None


class Screen(NamedTuple):
    """The functions that show a game to a person who is playing it.

    None may show what that seat does not know.
    The middle three are given (rules, state, events), and the last three are for the seat to move.
    """

    name_action: Callable[[Rules, int], str]  # as it is typed
    # What a seat has seen happen. The lines of a later position begin with those of an earlier one.
    tell: Callable[[Rules, Record, Sequence[Event], int], Iterator[str]]
    situation: Callable[[Rules, Record, Sequence[Event]], str]  # in a few words
    # For rich. It is also given the players' names and the legal actions.
    draw: Callable[[Rules, Record, Sequence[Event], Sequence[str], Sequence[int]], Any]
    # Where that marks the legal moves: given their names, a line that stands for their list.
    ask: Callable[[Sequence[str]], str] | None = None


class EventRates(NamedTuple):
    """The functions that measure how often a player does each thing, for advice on play."""

    of_player: Callable[[Rules, EventTable], Iterator[Figure]]
    dispensable: Callable[[Rules], Mapping[str, str]]
    # For a game with a board: how often each cell is part of a score, row by row.
    of_cells: Callable[[Rules, EventTable], Iterator[Figure]] | None = None
    row_stride: int = 1  # A cell's number is this times its row, plus its column.
