"""All that the loop needs of the game. Importing this brings in the compiler."""

from kernels.compiler.user_players import Observation
from kernels.core.loop import GameKernel, Phases
from kernels.games.unchibasami import observation, rules, state
from kernels.games.unchibasami.lanes.kernel import LANES
from kernels.games.unchibasami.players import beliefs, expert, master, search, simple

KERNEL = GameKernel(
    state=state.STATE,
    capacity=state.CAPACITY,
    action_count=state.ACTION_COUNT,
    deal=rules.deal,
    start=rules.start,
    is_legal=rules.is_legal,
    advance=rules.advance,
    take_seat=rules.take_seat,
    no_action=state.PASS,
    chooses_last=rules.chooses_last,
    phases=Phases(rules.waiting_seats, rules.ask_first, rules.seal, rules.reveal),
    inlined=(simple.random, simple.novice, simple.casual),
    vectorises_loops=False,
    lanes=LANES,
    players={
        "random": simple.random,
        "novice": simple.novice,
        "casual": simple.casual,
        "expert": expert.expert,
        "search": search.search,
        "search_with": search.search_with,
        "master": master.master,
    },
    observation=Observation(observation.BUFFERS, observation.observe),
    learner=master.LEARNER,
    workspace=beliefs.workspace,
    read_rivals=beliefs.read_rivals,
    weigh=search.weigh,
)
