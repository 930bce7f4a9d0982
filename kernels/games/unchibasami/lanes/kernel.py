"""All that the loop in lanes needs of the game."""

from kernels.compiler.intrinsics import local, select
from kernels.compiler.jit import Record, inline
from kernels.compiler.lane_records import LaneRecord
from kernels.compiler.lanes import SHORT
from kernels.compiler.records import SeatView
from kernels.core.lane_loop import LaneKernel
from kernels.core.lane_outcomes import MOST_STEPS
from kernels.games.unchibasami.lanes import rules
from kernels.games.unchibasami.players import expert, features, master, simple
from kernels.games.unchibasami.state import CAPACITY, PASS
from kernels.learning.lane_choices import make_choose_in_lanes

assert CAPACITY.steps <= MOST_STEPS

_TRUE_VIEW = LaneRecord("Unchibasami's view by true seat", **rules.VIEW.members | {"seat": SHORT})


@inline
def _describe(view: SeatView, position: Record, moves: Record) -> None:
    """Describe the position by true seats, since the rivals' features depend on their order."""
    true = local(_TRUE_VIEW)
    true.rules, true.phase, true.seat = view.rules, view.phase, view.true_seats[view.seat]
    true.hand, true.legal = view.hand, select(view.asked, view.legal, 0)
    true.pile_left, true.top_back = view.pile_left, view.top_back
    true.pot, true.unseen = view.pot, view.unseen
    for true_seat in range(view.rules.players):
        seat = 0
        for each in range(view.rules.players):
            seat = select(view.true_seats[each] == true_seat, each, seat)
        true.scores[true_seat], true.entries[true_seat] = view.scores[seat], view.entries[seat]
        true.cards_left[true_seat] = view.cards_left[seat]
    features.describe(true, position, moves)


_choose = make_choose_in_lanes(master.NETWORK, features.POSITION, features.MOVES, _describe, PASS)

LANES = LaneKernel(
    state=rules.STATE,
    play_to_end=rules.play_to_end,
    players={
        simple.random: simple.random,
        simple.novice: simple.novice,
        simple.casual: simple.casual,
        expert.expert: expert.expert_by_any_rules,
        master.master: master.with_dial("master_in_lanes", choose=_choose),
    },
)
