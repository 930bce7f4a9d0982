"""All that the loop needs of the game. Importing this brings in the compiler."""

from kernels.compiler.user_players import Observation
from kernels.core.loop import GameKernel
from kernels.games.three_line import observation, rules, state
from kernels.games.three_line.players import expert, hints, master, search, simple

KERNEL = GameKernel(
    state=state.STATE,
    capacity=state.CAPACITY,
    action_count=state.ACTION_COUNT,
    deal=rules.deal,
    start=rules.start,
    is_legal=rules.is_legal,
    advance=rules.advance,
    take_seat=rules.take_seat,
    no_action=state.STAY,
    players={
        "random": simple.random,
        "novice": simple.novice,
        "casual": simple.casual,
        "expert": expert.expert,
        "search": search.search,
        "search_with": search.search_with,
        "master": master.master,
    },
    player_state=state.PLAYER_STATE,
    observation=Observation(observation.BUFFERS, observation.observe),
    learner=master.LEARNER,
    weigh=hints.weigh,
)
