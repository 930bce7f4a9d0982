"""What the rest of the analyzer needs from a game that a user has written as a file."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from analyzer.model.rules import Rules
from kernels.compiler.records import Record

if TYPE_CHECKING:
    from kernels.compiler.user_players import Observation


class Flaw(NamedTuple):
    """A mistake in a game file, and the game of seed 0 among random players that shows it."""

    message: str
    game: int


class GameFile(NamedTuple):
    """Where a game comes from. A file is run anew for each table, so much goes by that.

    The defaults are those of a built-in game, which has no text to keep and no mistakes to find.
    """

    path: str = ""
    source: str = ""
    text: object = None  # what a worker makes the same Game from
    fingerprint_at: Callable[[Rules], str] = lambda rules: ""  # of all that the source hides
    version_at: Callable[[Rules], str] = lambda rules: ""  # of the rules, whatever the comments
    # A network suits only tables of its own shape.
    shape_at: Callable[[Rules], str | None] = lambda rules: None
    observation_at: Callable[[Rules], "Observation | None"] = lambda rules: None
    flaw_at: Callable[[Rules], Flaw | None] = lambda rules: None  # what a short check finds
    # (rules, the state after a game, whether a person is shown it) -> what Python finds wrong
    follow: Callable[[Rules, Record, bool], str | None] | None = None
    explain: Callable[[Rules, Record], str] = lambda rules, state: ""  # why the kernel stopped
    last_moves: Callable[[Rules, Record], str] = lambda rules, state: ""  # of a state
