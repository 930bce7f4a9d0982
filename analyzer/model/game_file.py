"""What the rest of the analyzer needs from a game that a user has written as a file."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from analyzer.model.rules import Rules
from kernels.compiler.records import Record
from kernels.core.events import RulesError

if TYPE_CHECKING:
    from kernels.compiler.user_players import Observation


class Flaw(NamedTuple):
    """A mistake in a game file, and the game of seed 0 among random players that shows it."""

    message: str
    game: int


class GameFile(NamedTuple):
    """Where a user's own game comes from. It is run anew for each table, so much goes by that."""

    path: str
    source: str
    fingerprint: str  # at the default table
    fingerprint_at: Callable[[Rules], str]  # of all that the source does not show
    shape_at: Callable[[Rules], str]  # A network suits only tables of its own shape.
    observation_at: Callable[[Rules], "Observation"]
    flaw_at: Callable[[Rules], Flaw | None]  # what a short check finds
    explain: Callable[[Rules, RulesError], str]
    last_moves: Callable[[Rules, Record], str]  # of a state
