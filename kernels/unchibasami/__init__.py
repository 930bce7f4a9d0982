"""Unchibasami: a sealed-bid card game for a pot of poop cards."""

from kernels.loop import Machine
from kernels.unchibasami import expert, guest, players, rules, search, state

MACHINE = Machine(
    state=state.STATE,
    weights=expert.WEIGHTS,
    mind=state.MIND,
    no_action=state.PASS,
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
