"""The one kernel of all games that users write as a file. It calls their rules by address."""

from kernels.core.loop import GameKernel
from kernels.game_files import chances, learner, players, rules, search, state, worlds

KERNEL = GameKernel(
    state=state.STATE,
    capacity=state.CAPACITY,
    action_count=state.MOST_MOVES,
    deal=rules.deal,
    start=rules.start,
    is_legal=rules.is_legal,
    advance=rules.advance,
    chooses_last=rules.starts_moment,
    cell=rules.cell_value,
    payoff=rules.payoff,
    players={
        "random": players.random,
        "master": chances.master,
        "solved": chances.solved,
        "search": search.search,
        "search_with": search.search_with,
    },
    learner=learner.LEARNER,
    workspace=search.workspace,
    read_rivals=worlds.read_rivals,
    weigh=search.weigh,
)
