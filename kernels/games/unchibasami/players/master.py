"""Unchibasami's learned player: an actor-critic, since sealed bids call for mixed play."""

from kernels.core.learners import Learner, Schedule
from kernels.games.unchibasami import features
from kernels.games.unchibasami.players.simple import random
from kernels.learning.actor_critic import make_actor_critic
from kernels.learning.dial import make_master
from kernels.learning.network import make_network

_CARE_BY_TENTH = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)

NETWORK = make_network(features.INPUTS.count, 64, 32, features.HEADS.count)
_choose, _recipe = make_actor_critic(
    NETWORK, features.POSITION, features.MOVES, features.describe, features.VALUE
)

LEARNER = Learner(
    layout=features.LAYOUT,
    weights=NETWORK.weights,
    first_weights=NETWORK.first_weights,
    recipe=_recipe,
    fresh=Schedule(batch=256, rate=0.003, first_entropy=0.04, last_entropy=0.003),
    warm=Schedule(batch=256, rate=0.001, first_entropy=0.008, last_entropy=0.003),
    reply=Schedule(batch=256, rate=0.001, first_entropy=0.008, last_entropy=0.0005),
)

master = make_master("master_unchibasami", NETWORK.weights, _choose, random, _CARE_BY_TENTH)
