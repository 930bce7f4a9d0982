"""Compiled code reads a constant list, set or dictionary as Python would, or does not compile."""

from collections import namedtuple

import numba
import numpy as np
import pytest

from analyzer.unchibasami import Phase
from kernels.compiler.user_code import UserFunction, careful, checked_indices, jitted

Card = namedtuple("Card", "name cost")
ROWS = [{"cost": 1, "odds": 0.5}, {"odds": 1, "cost": 0}]


def both_ways(value, expression):
    names = {"V": value, "OTHER": [7, 8], "np": np, "Phase": Phase}
    plain = eval(f"lambda i: ({expression})", dict(names))
    compiled = jitted(UserFunction(plain.__code__, names, ()), lambda made, _: careful(made))
    with checked_indices():
        compiled.compile((numba.int64,))
    return plain, compiled


@pytest.mark.parametrize(
    ("value", "expression"),
    [
        ([2, 3, 4], "V[i], V[-i], V[-1], V[i > 0], V[Phase.PINCH], (V if i else OTHER)[0]"),
        ([2, 3, 4], "len(V), sum(V), max(V), min(V), V[i:], V.index(4), V.count(3), V.copy()"),
        ([2, 3, 4], "i + 1 in V, i not in V, [a * b for a, b in enumerate(V)], np.array(V).sum()"),
        ([2, 3, 4], "1 if 3 in V else 0, 1 if 5 in V else 0, 1 if V else 0"),
        ([7, 8], "1 if V == OTHER else 0, 1 if V != OTHER else 0"),
        ([], "len(V), i in V, 1 if V else 0, 1 if not V else 0"),
        (range(5000), "V[i + 4000]"),
        ([[1], [0, 2.5], []], "V[i][0], len(V[i + 1])"),
        (["a", 3], "V[0], V[1]"),
        (([1, 2], [3]), "V[i][0]"),
        ([Card("a", 1), Card("b", 2)], "V[i].cost"),
        (ROWS, "OTHER[V[i]['cost']], V[i]['odds']"),
        ({1, 2}, "i in V, len(V)"),
        ({}, "V.get(i, 2), 1 if V else 0"),
        ({2: 5, 0: 6, 1: 7}, "V[i], V.get(9, 3), V.get(i + 2) is None, [k for k in V]"),
        ({2: 5, 0: 6}, "[k * v for k, v in V.items()], sum(V.values()), sum(V.keys())"),
        ({Phase.ENTRY: [1], Phase.UPGRADE: [3, 4]}, "V[i][-1], V[Phase.ENTRY][0]"),
        ({(0, 1): 3, (1, 1): 4}, "V[i, 1]"),
        ({"a": 1, "b": 0.5}, "V['a' if i else 'b'], 1 if 'a' in V else 0, OTHER[V['a']]"),
        ({"a": 1, "c": "x", "d": [1, 2]}, "V['d'][V['a']], V['c'], V.get('z', 4), V.get('a')"),
    ],
)
def test_it_is_read_as_in_python(value, expression):
    plain, compiled = both_ways(value, expression)
    assert [compiled(0), compiled(1)] == [plain(0), plain(1)]


@pytest.mark.parametrize(
    ("value", "expression", "error"),
    [([2], "V[i]", IndexError), ({0: 2}, "V[i]", KeyError), ({"a": 2}, "V['b']", KeyError)],
)
def test_what_is_not_there_raises(value, expression, error):
    with pytest.raises(error):
        both_ways(value, expression)[1](1)


@pytest.mark.parametrize("expression", ["V + V", "V * 2", "V == OTHER", "V.pop()"])
def test_it_is_never_taken_for_an_array_or_changed(expression):
    with pytest.raises(numba.TypingError):
        both_ways([7, 8], expression)
