"""Rules that are made up at random give what Python gives, or stop at the same line."""

import re
from collections import Counter

import numpy as np
import pytest

from analyzer.tabletop.declaration import declare
from analyzer.tabletop.faults import fault_in
from analyzer.tabletop.tables import stop_in, table_of
from analyzer.tabletop.texts import GameText
from kernels.core.events import RulesError
from kernels.core.seats import Seat
from kernels.game_files import KERNEL
from tests.support.made_up_rules import game_of


def endings(text, games):
    """How each game went, with what was wrong where Python and the compiled rules differ."""
    game = declare(GameText("made_up.py", text), {}, None)
    seats = [Seat(KERNEL.player("random"), np.empty(0))]
    for number in range(games):
        state = KERNEL.new_state(table_of(game).rules)
        try:
            KERNEL.play(state, seats, [[0, 0]], 0, range(number, number + 1))
        except RulesError:
            yield how_it_stopped(game, state)
        else:
            yield fault_in(game, state.secrets) or "the same"


def how_it_stopped(game, state):
    stop = stop_in(game, state)
    if stop and stop.limit:
        return "at a limit"
    in_python = fault_in(game, state.secrets) or ""
    line = re.match(r"made_up.py, line (\d+)", in_python)
    is_alike = line and (stop is None or stop.line == int(line[1]))
    return "as Python stops" if is_alike else f"compiled: {stop}. Python: {in_python}"


@pytest.mark.parametrize("seed", range(3))
def test_compiled_and_plain_agree(seed):
    found = Counter(endings(game_of(seed, 12), 600))
    assert found.keys() <= {"the same", "as Python stops", "at a limit"}
    assert found["the same"] > 200
    assert found["as Python stops"] > 0
