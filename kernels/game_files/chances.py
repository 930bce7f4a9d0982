"""The solved player, and the chance with which any master makes each of its moves."""

from typing import Any

import numpy as np

from kernels.compiler.intrinsics import local, record_at
from kernels.compiler.jit import Record, inline, record, subroutine
from kernels.core.records import TOP_LEVEL
from kernels.game_files.players import CARE_BY_TENTH, WEIGHTS, random, rate_moves
from kernels.game_files.rules import known_key
from kernels.game_files.state import MOST_MOVES
from kernels.learning.actor_critic import pick
from kernels.learning.dial import make_master
from kernels.solving.solutions import SOLUTION, WORD_BITS, weight_of

BY_PLACE = record(chances=(np.float64, MOST_MOVES))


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
def _choose(view: Record, solution: Record, stream: Record) -> int:
    chances = local(BY_PLACE).chances
    _look_up(view, solution, chances)
    return view.legal.moves[pick(chances, view.legal.count, stream)]


solved = make_master("solved_game_file", SOLUTION, _choose, random, CARE_BY_TENTH)


@subroutine
def move_chances(view: Record, config: Record, chances: Any) -> None:
    """The chance that this master makes each legal move. At level 0 it may be `random`."""
    count, care = view.legal.count, config.level / TOP_LEVEL
    if care and config.is_solved:
        _look_up(view, record_at(config.parameters, SOLUTION), chances)
    elif care:
        rate_moves(view, record_at(config.parameters, WEIGHTS), chances)
    for place in range(count):
        chances[place] = (1 - care) / count + (care * chances[place] if care else 0.0)
