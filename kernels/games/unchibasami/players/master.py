"""Unchibasami's learned player: an actor-critic, since sealed bids call for mixed play."""

from functools import partial

from kernels.core.learners import Learner, Schedule
from kernels.games.unchibasami.players import features
from kernels.games.unchibasami.players.simple import random
from kernels.games.unchibasami.state import CAPACITY
from kernels.learning.actor_critic import make_actor_critic, make_choose
from kernels.learning.dial import make_master
from kernels.learning.network import make_network

# Fitted so that each tenth wins about 56% against the one below, at two players.
_CARE = (0.0, 0.15, 0.29, 0.42, 0.53, 0.63, 0.72, 0.8, 0.87, 0.94, 1.0)

NETWORK = make_network(features.INPUTS.count, 64, 64, features.HEADS.count, features.BANKS)
_choose = make_choose(NETWORK, CAPACITY.actions, features.describe)
RECIPE = make_actor_critic(
    NETWORK, features.POSITION, features.MOVES, features.describe, features.VALUE
)

LEARNER = Learner(
    layout=features.LAYOUT,
    weights=NETWORK.weights,
    first_weights=NETWORK.first_weights,
    recipe=RECIPE,
    fresh=Schedule(batch=512, rate=0.005, first_entropy=0.08, last_entropy=0.003),
    warm=Schedule(batch=1024, rate=0.0012, first_entropy=0.008, last_entropy=0.001, polishes=True),
    reply=Schedule(batch=512, rate=0.001, first_entropy=0.008, last_entropy=0.0005),
)

with_dial = partial(make_master, weights_type=NETWORK.weights, random=random, care_by_tenth=_CARE)
master = with_dial("master_unchibasami", choose=_choose)
