"""The master adds its features up as it goes, which must come to what it learned from lists."""

import functools

import numpy as np
from hypothesis import given, settings

from kernels.compiler.intrinsics import local, record_at
from kernels.compiler.jit import uncached
from kernels.games.unchibasami.kernel import KERNEL
from tests.support.generators import seeds, setups
from tests.support.learning import master, short_training

_WEIGHTS, (_STEP, _decide, _) = KERNEL.learner.weights, KERNEL.learner.recipe


@functools.cache
def learner():
    def choose(view, config, player_state):
        weights = record_at(config.parameters, _WEIGHTS)
        return _decide(view, weights, player_state.stream, local(_STEP))

    return uncached(choose, KERNEL.player_signature)


@settings(max_examples=40)
@given(setup=setups("unchibasami", ["casual"]), seed=seeds)
def test_it_plays_as_it_does_while_learning(setup, seed):
    playing = master("unchibasami", short_training("unchibasami"))
    outcomes = [
        KERNEL.play(
            KERNEL.new_state(setup.packed_rules), [seat], [[0] * setup.players], seed, range(50)
        )
        for seat in (playing, playing._replace(player=learner()))
    ]
    assert np.array_equal(*outcomes)
