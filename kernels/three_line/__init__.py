"""Three-Line: a tile game of flipping and swapping on a 9 x 9 board."""

from kernels.loop import Machine
from kernels.three_line import expert, guest, players, rules, search, state

MACHINE = Machine(
    state=state.STATE,
    weights=expert.WEIGHTS,
    mind=state.MIND,
    no_action=state.STAY,
    take_seat=rules.take_seat,
    deal=rules.deal,
    start=rules.start,
    is_legal=rules.is_legal,
    advance=rules.advance,
    players={
        "random": players.random,
        "novice": players.novice,
        "casual": players.casual,
        "expert": expert.expert,
        "search": search.search,
    },
    guest_notes=guest.NOTES,
    show_guest=guest.show,
)
