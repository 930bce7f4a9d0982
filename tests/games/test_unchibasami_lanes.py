"""The lanes play the very games of the plain loop, which is held to the referee."""

import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from analyzer.engine.chunks import new_state, seat_for
from analyzer.games.unchibasami.deck import MOST_VALUE, Deck
from analyzer.inputs.shipped_masters import starting_network
from kernels.compiler.lanes import HAS_LANES, WIDTH
from kernels.games.unchibasami.kernel import KERNEL
from tests.support.driver import setup_of
from tests.support.generators import seeds, setups
from tests.support.places import AVX2, ROOT

pytestmark = pytest.mark.skipif(not HAS_LANES, reason="lanes need AVX2")

PLAIN = replace(KERNEL, lanes=None)
PLAYERS = ["random", "novice", "casual", "expert", "fighter", "hoarder", "master", "level:40"]


def assert_same_games(setup, seed, games, skipped=0):
    setup = setup.with_network(starting_network(setup.game))
    seats = [seat_for(setup, each) for each in setup.strategies]
    seats[0] = seats[0]._replace(skipped=skipped)
    table = seats, setup.seat_orders, seed, games
    plain = PLAIN.play(new_state(setup), *table, detailed=True)
    np.testing.assert_array_equal(KERNEL.lanes.play(setup.packed_rules, *table, True), plain)
    return plain


@settings(max_examples=300, phases=[Phase.generate])  # A table is too slow to shrink.
@given(
    setup=setups("unchibasami", PLAYERS),
    seed=seeds,
    first=st.integers(0, 2**40),
    skipped=st.sampled_from([0, 0, 0, 0b010, 0b100]),
)
def test_any_table_gives_the_same_outcomes(setup, seed, first, skipped):
    assert_same_games(setup, seed, range(first, first + 203), skipped)


def test_the_largest_deck_does_not_wrap():
    poops = (MOST_VALUE,) * 110 + (-MOST_VALUE,) * 14
    deck = Deck(poops, (MOST_VALUE,) * 4, (), tuple(range(8)), tuple(range(4, 12)))
    rules = {"double_factor": 4, "catch_up": 99, "bonus": "-999,999,999,-999,999"}
    setup = setup_of("unchibasami", None, [*PLAYERS[:5], "master"], deck, **rules)
    assert assert_same_games(setup, 1, range(2000)).max() > 2**16


def test_a_table_in_lanes_never_needs_the_plain_loop(monkeypatch, document):
    monkeypatch.setattr(type(KERNEL), "compiled_loop", None)
    monkeypatch.setattr(type(KERNEL), "compiled", lambda *_: pytest.fail("it was compiled"))
    document("simulate unchibasami --games 100 --details --strategy expert --strategy casual")


@pytest.mark.skipif(WIDTH == 16, reason="the other tests have run in these lanes")
def test_the_narrower_lanes_of_avx2_do_the_same():
    command = [sys.executable, "-m", "pytest", "-n0", "-x", __file__]
    run = subprocess.run(command, cwd=ROOT, env=os.environ | AVX2, capture_output=True, text=True)
    assert "3 passed" in run.stdout, run.stdout
