"""Unchibasami: a sealed-bid card game for a pot of poop cards."""

from kernels.loop import Machine
from kernels.unchibasami import expert, players, rules, state

MACHINE = Machine(
    state=state.STATE,
    weights=expert.WEIGHTS,
    mind=state.MIND,
    deal=rules.deal,
    start=rules.start,
    is_legal=rules.is_legal,
    advance=rules.advance,
    players={
        "random": players.random,
        "novice": players.novice,
        "casual": players.casual,
        "expert": expert.expert,
    },
)
