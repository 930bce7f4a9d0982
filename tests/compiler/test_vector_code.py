"""The network's arithmetic stays in vector instructions. Nothing else would notice, but a clock."""

import re

import numba
import pytest
from numba import types

from kernels.compiler.jit import uncached
from kernels.games.three_line.players import networks
from kernels.games.three_line.players.features import AFTERSTATE
from kernels.games.unchibasami.kernel import KERNEL
from kernels.games.unchibasami.players import features, master
from kernels.learning import adam

_WEIGHTS, _ACTIVATIONS = map(numba.from_dtype, master.NETWORK[:2])
_POSITION, _ROW = numba.from_dtype(features.POSITION), types.float32[::1]


def arithmetic(function, *arguments, operation="fmul"):
    """How many such operations on float32 are on vectors, and how many on single numbers."""
    code = uncached(function, arguments).inspect_llvm(arguments)
    return tuple(
        len(re.findall(rf"= {operation} {kind}", code))
        for kind in (r"<(?:vscale x )?\d+ x float>", "float")
    )


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        (master.NETWORK.forward, (_WEIGHTS, _POSITION, _ACTIVATIONS)),
        (master.NETWORK.blame, (_WEIGHTS, _ACTIVATIONS, _POSITION, types.float64, _WEIGHTS)),
        (master.NETWORK.backward, (_WEIGHTS, _POSITION, _ACTIVATIONS, _WEIGHTS)),
        (KERNEL.players["master"], KERNEL.player_signature.args),
        (
            networks.win_chances,
            (*map(numba.from_dtype, (networks.JUDGE.weights, AFTERSTATE)), types.float64[::1]),
        ),
    ],
    ids=["forward", "blame", "backward", "Unchibasami's master", "Three-Line's judge"],
)
def test_weights_are_multiplied_a_row_at_a_time(function, arguments):
    """A few single numbers are the values of features."""
    on_vectors, on_numbers = arithmetic(function, *arguments)
    assert on_vectors > 10 * on_numbers


def test_the_compiler_vectorises_adams_loop():
    arguments = _ROW, _ROW, _ROW, types.float32[:, ::1], types.float32
    assert arithmetic(adam._update, *arguments, operation="fdiv")[0] > 0


def test_a_loop_that_cannot_be_vectorised_is_noticed():
    def dot(first, second):
        whole = numba.float32(0)
        for index in range(len(first)):
            whole += first[index] * second[index]
        return whole

    on_vectors, on_numbers = arithmetic(dot, _ROW, _ROW)
    assert on_vectors < on_numbers
