"""The masters, learned and solved, and the chance with which any of them makes each move."""

from typing import Any

import numpy as np

from kernels.compiler.intrinsics import address_of_record, local, record_at
from kernels.compiler.jit import Record, inline, record, subroutine
from kernels.core.records import TOP_LEVEL
from kernels.game_files import lookahead
from kernels.game_files.players import WEIGHTS, random, rate_moves
from kernels.game_files.rules import known_key
from kernels.game_files.state import MOST_MOVES
from kernels.learning.actor_critic import pick
from kernels.learning.dial import make_master
from kernels.solving.solutions import SOLUTION, WORD_BITS, weight_of

BY_PLACE = record(chances=(np.float64, MOST_MOVES))
# Level N makes N in 100 of its choices as the master would.
_CARE_BY_TENTH = [tenth / 10 for tenth in range(11)]


@inline
def _rate(view: Record, weights: Record, chances: Any) -> None:
    """The chance of each legal move, by a network of either kind."""
    if lookahead.looks_ahead(weights.middle[0]):
        lookahead.rate_moves(
            view, record_at(address_of_record(weights), lookahead.WEIGHTS), chances
        )
    else:
        rate_moves(view, weights, chances)


@inline
def _choose(view: Record, weights: Record, stream: Record) -> int:
    chances = local(BY_PLACE).chances
    chances[0] = 1.0
    if view.legal.count > 1:
        _rate(view, weights, chances)
    return view.legal.moves[pick(chances, view.legal.count, stream)]


@inline
def _look_up(view: Record, solution: Record, chances: Any) -> None:
    """The solution's chance of each legal move. Only one that remembers mixes them unevenly."""
    key, count, total = known_key(view, solution.bits == WORD_BITS), view.legal.count, 0.0
    for place in range(count):
        chances[place] = weight_of(solution, key, place)
        total += chances[place]
    for place in range(count):
        chances[place] = chances[place] / total if total else 1 / count


@inline
def _choose_solved(view: Record, solution: Record, stream: Record) -> int:
    chances = local(BY_PLACE).chances
    _look_up(view, solution, chances)
    return view.legal.moves[pick(chances, view.legal.count, stream)]


master = make_master("master_game_file", WEIGHTS, _choose, random, _CARE_BY_TENTH)
solved = make_master("solved_game_file", SOLUTION, _choose_solved, random, _CARE_BY_TENTH)


@subroutine
def move_chances(view: Record, config: Record, chances: Any) -> None:
    """The chance that this master makes each legal move. At level 0 it may be `random`."""
    count, care = view.legal.count, config.level / TOP_LEVEL
    if care and config.is_solved:
        _look_up(view, record_at(config.parameters, SOLUTION), chances)
    elif care:
        _rate(view, record_at(config.parameters, WEIGHTS), chances)
    for place in range(count):
        chances[place] = (1 - care) / count + (care * chances[place] if care else 0.0)
