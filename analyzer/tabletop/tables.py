"""A game file at one table, compiled and tried out."""

import threading
from dataclasses import dataclass
from math import sqrt

import numpy as np

from analyzer.common.errors import blaming
from analyzer.model.game import Flaw
from analyzer.tabletop.compiling import LinkedRules, link_rules
from analyzer.tabletop.declaration import Declaration
from analyzer.tabletop.faults import explain_fault, follow
from analyzer.tabletop.layout import lay_out
from kernels.compiler.guards import Stop
from kernels.compiler.records import Record, blank
from kernels.core.events import RulesError
from kernels.core.records import Row
from kernels.core.seats import Seat
from kernels.game_files import KERNEL, lookahead
from kernels.game_files.state import LONGEST, RULES

# Where only numbers have been changed, the short trial will do. A table is measured by that one.
_TRIAL_GAMES, _SHORT_TRIAL_GAMES = 2000, 200
_FOLLOWED_GAMES, _FOLLOWED_MOVES = 100, 1000  # in plain Python: whichever is reached first

_tables: dict[tuple[str, ...], "CompiledTable"] = {}
_lock = threading.Lock()


@dataclass
class CompiledTable:
    """A table that the kernel can play. It owns the memory that `rules` points to."""

    rules: Record
    layout: Record
    code: LinkedRules
    flaw: Flaw | None = None
    decisions: float = 1  # in a random game, on average
    has_no_luck: bool = False  # Nothing is hidden or sealed, and no trial game drew on chance.
    is_always_shared: bool = False  # The win was, in every random game that ended.


def table_of(game: Declaration) -> CompiledTable:
    """Compile this table and try it out, once. Options that make no difference share one."""
    key = repr(game.text.sources), game.fingerprint, game.bytecode
    with _lock:
        if key not in _tables:
            with blaming(game.path):
                layout = lay_out(game)
            # First, as helpers that it shares with the file would else keep the file's checks.
            KERNEL.compiled_loop(), KERNEL.player("random")
            code, rules = link_rules(game), blank(RULES)
            layout.code, rules.layout = code.linked.address, layout.base.ctypes.data
            rules.players, rules.moves, rules.rows = game.players, len(game.moves), layout.rows
            rules.is_guessing = game.is_open and layout.has_sealed
            table = CompiledTable(rules, layout, code)
            table.flaw = _try_out(game, table)
            _tables[key] = table
        return _tables[key]


def _try_out(game: Declaration, table: CompiledTable) -> Flaw | None:
    """Play the first games of seed 0 at random, and some of them in plain Python too."""
    state, seats = KERNEL.new_state(table.rules), [Seat(KERNEL.player("random"), np.empty(0))]

    def play(numbers: range) -> np.ndarray:
        return KERNEL.play(state, seats, [[0] * game.players], 0, numbers)

    try:
        followed, table.has_no_luck = 0, game.is_open and not table.layout.has_sealed
        offered = 0
        for number in range(_FOLLOWED_GAMES):
            followed += play(range(number, number + 1))[Row.DECISIONS, 0]
            offered += state.secrets.offered
            table.has_no_luck &= bool(state.secrets["_stream"].state == state.secrets.first_stream)
            if not game.has_other_numbers and (fault := follow(game, state.secrets)):
                return Flaw(fault, number)
            if followed > _FOLLOWED_MOVES:
                break
        outcomes = play(range(_SHORT_TRIAL_GAMES if game.has_other_numbers else _TRIAL_GAMES))
    except RulesError:
        stop = table.code.stops.get(int(state.secrets.stop))
        return Flaw(explain_fault(game, state.secrets, stop), int(state.events.game_number))
    if game.limit is None and outcomes[Row.UNFINISHED].any():
        fault = (
            f"{game.path}: a game is still going after {LONGEST:,} moves. End it with win, tie or "
            "finish, or say at how many moves it is cut off, as in LONGEST = 500."
        )
        return Flaw(fault, int(outcomes[Row.UNFINISHED].argmax()))
    ties = outcomes[Row.TIE, outcomes[Row.UNFINISHED] == 0]
    table.is_always_shared = 2 * len(ties) > outcomes.shape[1] and bool(ties.all())
    outcomes = outcomes[:, :_SHORT_TRIAL_GAMES]
    table.decisions = max(int(outcomes[Row.DECISIONS].sum()) / _SHORT_TRIAL_GAMES, 1)
    table.layout.decisions = table.decisions
    if table.has_no_luck and table.layout.rows <= lookahead.MOST_ROWS:
        table.layout.looks = offered / max(followed, 1)
    if game.is_open:
        table.layout.longest_opening = int(table.decisions) - 1
    points = outcomes[Row.SEAT_SCORE : Row.SEAT_SCORE + game.players]
    mean, mean_square = int(points.sum()) / points.size, int((points * points).sum()) / points.size
    table.layout.usual_points = mean
    # Where points are rare, their spread is luck. So one point never counts for more than a win.
    table.layout.per_point = 0.5 / sqrt(max(mean_square - mean * mean, 0.25))
    return None


def stop_in(game: Declaration, state: Record) -> Stop | None:
    """Where the compiled rules stopped in this game, if they did."""
    return table_of(game).code.stops.get(int(state.secrets.stop))
