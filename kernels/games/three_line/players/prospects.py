"""What a Three-Line board holds for whoever acts next, kind by kind.

A prospect is four counts in the bytes of one integer, so prospects add up over kinds.
"""

import numpy as np

from kernels.compiler.intrinsics import lowest_bit
from kernels.compiler.jit import Record, inline, record, subroutine
from kernels.games.three_line.grid import NOWHERE, STAR, STAR_SIZE
from kernels.games.three_line.players.sight import (
    AROUND_OWN_TILES,
    beside_any,
    completing,
    corner_hole,
    free_chart,
    hole_chart,
    lying,
    partners,
    reaching,
)
from kernels.games.three_line.state import COPIES, KINDS, NO_KIND

LUCKY_TILE = 1  # A face-down tile that would fill a gap.
TWO_PULLS = 1 << 8  # A line that two actions are sure to make.
ONE_PULL = 1 << 16
LINE = 1 << 24

SURVEY = record(
    total=np.int64,
    within_reach=np.int64,  # a mask of the kinds with a line at most two pulls away
    by_kind=(np.int32, NO_KIND + 1),
)


@inline
def count(prospects: int, unit: int) -> int:
    return prospects // unit & 0xFF


@inline
def sure_lines(prospects: int, actions: int) -> int:
    quick = min(count(prospects, ONE_PULL), actions)
    return quick + min(count(prospects, TWO_PULLS), (actions - quick) >> 1)


@subroutine
def prospect(board: Record, rules: Record, kind: int) -> int:
    placed = lying(board, rules, kind)
    holes = hole_chart(board, rules, kind)
    pulled = reaching(board, rules, kind, holes)
    gaps = beside_any(placed) & free_chart(board, rules, kind) & AROUND_OWN_TILES
    gaps_of_twins = partners(placed[0] | placed[1]) & gaps
    luck = board.hidden[kind] * (gaps != 0) + board.hidden[rules.ditto] * (gaps_of_twins != 0)
    if completing(placed, placed):
        return luck + LINE
    if completing(placed, pulled):
        return luck + ONE_PULL
    if completing(pulled, pulled):
        return luck + TWO_PULLS
    gaps &= holes * (board.pairs >> kind & 1)
    if gaps and corner_hole(board, rules, kind, gaps) != NOWHERE:
        return luck + TWO_PULLS
    return luck


@inline
def kinds_in_play(board: Record, rules: Record) -> int:
    """The kinds that can have a prospect: those with two showing, or with one near a Ditto."""
    kinds = board.pairs
    for copy in range(COPIES):
        ditto = board.cells[rules.ditto, copy]
        for bit in range(STAR_SIZE):
            kinds |= 1 << board.tiles[STAR[ditto, bit]]
    return kinds & ((1 << KINDS) - 1) & ~(1 << rules.ditto)


@subroutine
def take_survey(board: Record, rules: Record, survey: Record) -> None:
    survey.total = survey.within_reach = 0
    for kind in range(NO_KIND + 1):
        survey.by_kind[kind] = 0
    kinds = kinds_in_play(board, rules)
    while kinds:
        kind = lowest_bit(kinds)
        found = prospect(board, rules, kind)
        survey.by_kind[kind] = found
        survey.total += found
        survey.within_reach |= (found >= TWO_PULLS) << kind
        kinds &= kinds - 1
