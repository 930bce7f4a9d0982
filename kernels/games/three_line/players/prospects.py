"""What a Three-Line board holds for whoever acts next, kind by kind.

A prospect is four counts in the quarters of one integer, so prospects add up over kinds.
"""

import numpy as np

from kernels.compiler.intrinsics import as_int64, clear, lowest_bit
from kernels.compiler.jit import Record, inline, record, subroutine
from kernels.games.three_line.grid import NOWHERE, RAY_CENTRE, RAYS, SHORT_LINE
from kernels.games.three_line.players.choices import corner_hole
from kernels.games.three_line.players.sight import Sight, holes_of, look
from kernels.games.three_line.state import KINDS, NO_KIND

LUCKY_TILE = 1  # A hidden tile that would fill a gap.
TWO_PULLS = 1 << 16  # A line that two actions are sure to make.
ONE_PULL = 1 << 32
LINE = 1 << 48

SURVEY = record(
    total=np.int64,
    within_reach=np.int64,  # a mask of the kinds with a line at most two pulls away
    by_kind=(np.int64, NO_KIND + 1),
)


@inline
def count(prospects: int, unit: int) -> int:
    return prospects // unit & 0xFFFF


@inline
def sure_lines(prospects: int, actions: int) -> int:
    quick = min(count(prospects, ONE_PULL), actions)
    return quick + min(count(prospects, TWO_PULLS), (actions - quick) >> 1)


@inline
def _luck(board: Record, rules: Record, kind: int, sight: Sight) -> int:
    own = as_int64(board.hidden[np.uint64(kind)]) * bool(sight.gaps)
    return own + as_int64(board.hidden[rules.ditto]) * bool(sight.ditto_gaps)


@inline
def prospect(board: Record, rules: Record, kind: int) -> int:
    holes = holes_of(board, rules)
    if board.showing[np.uint64(kind)] + (board.showing[rules.ditto] > 0) < SHORT_LINE:
        # Too few for a line, so the compiler leaves out all but the gaps.
        return _luck(board, rules, kind, look(board, rules, kind, holes, NOWHERE))
    sight = look(board, rules, kind, holes, NOWHERE)
    luck = _luck(board, rules, kind, sight)
    if sight.lines:
        return luck + LINE
    if sight.fills & holes:
        return luck + ONE_PULL
    if sight.later_fills & holes:
        return luck + TWO_PULLS
    gaps = sight.gaps & holes
    if gaps and board.pairs >> kind & 1 and corner_hole(board, rules, kind, gaps, gaps) != NOWHERE:
        return luck + TWO_PULLS
    return luck


@inline
def kinds_in_play(board: Record, rules: Record) -> int:
    """The kinds that can have a prospect: those with two showing, or with one near a Ditto."""
    kinds = board.pairs
    for copy in range(board.showing[rules.ditto]):
        rays = RAYS[board.cells[rules.ditto, copy]]
        for direction in range(2 + 2 * as_int64(rules.diagonals)):
            for distance in (-2, -1, 1, 2):
                kinds |= 1 << board.tiles[rays[direction, RAY_CENTRE + distance]]
    return kinds & ((1 << KINDS) - 1) & ~(1 << rules.ditto)


@subroutine
def take_survey(board: Record, rules: Record, survey: Record) -> None:
    clear(survey)
    kinds = kinds_in_play(board, rules)
    while kinds:
        kind = lowest_bit(kinds)
        found = prospect(board, rules, kind)
        survey.by_kind[kind] = found
        survey.total += found
        survey.within_reach |= (found >= TWO_PULLS) << kind
        kinds &= kinds - 1
