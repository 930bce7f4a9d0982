"""What the Three-Line master foresees at a glance, against trying every move by the real rules."""

from collections import Counter

import numpy as np
import pytest

from analyzer.studies.replay import replay
from kernels.compiler.bitsets import load_bits
from kernels.compiler.intrinsics import as_int64, local, overwrite
from kernels.compiler.jit import subroutine, uncached
from kernels.games.three_line.players.counts import one_of_two
from kernels.games.three_line.players.outlooks import SCAN, take_scan
from kernels.games.three_line.players.prospects import SURVEY, sure_lines, take_survey
from kernels.games.three_line.players.spoils import SPOILS, find_spoils, must_spoil
from kernels.games.three_line.rules import advance, is_legal
from kernels.games.three_line.state import ACTION_COUNT, BALL, DITTO, STATE
from tests.support.driver import Table, setup_of


def flips(strategy, games):
    """The table at each flip of some games."""
    setup = setup_of("three-line", 2, [strategy])
    for game in replay(setup, 0, range(games)):
        record = game.document()
        table = Table(setup, record["deal"])
        for move in record["moves"]:
            if move["phase"] == "flip":
                yield table
            table.play(move["action"])


@subroutine
def flip(state, cell, kind, flipped):
    overwrite(flipped, state)
    flipped.secrets.kinds[state.known.down_places[cell]] = kind
    advance(flipped, cell)


@subroutine
def lines_in_hand(view):
    survey = local(SURVEY)
    take_survey(view.board, view.rules, survey)
    return sure_lines(survey.total, min(as_int64(view.actions_left), view.down_count))


@subroutine
def best_swap(state):
    """The most lines that a swap makes or is sure of, less those that it leaves to the rival."""
    swapped, seat, best = local(STATE), state.known.seat, -9
    for action in range(ACTION_COUNT):
        if is_legal(state.known, action):
            overwrite(swapped, state)
            advance(swapped, action)
            lines = swapped.known.scores[seat] - state.known.scores[seat]
            if not swapped.history.winners:
                lines += lines_in_hand(swapped.known) * (1 if swapped.known.seat == seat else -1)
            best = max(best, lines)
    return best


@uncached
def ball_is_lucky(state, cell):
    """Whether it is foreseen to be, and whether it is."""
    view, scan, flipped, warped = state.known, local(SCAN), local(STATE), local(STATE)
    take_scan(view.board, view.rules, scan)
    foreseen = one_of_two(load_bits(scan.full.of_ball), view.actions_left > 1, cell)
    flip(state, cell, BALL, flipped)
    for action in range(ACTION_COUNT):
        if is_legal(flipped.known, action):
            overwrite(warped, flipped)
            advance(warped, action)
            if best_swap(warped) > 0:
                return foreseen, True
    return foreseen, False


@uncached
def spoils(state, cell, useless_kind):
    """Whether there is a line to spoil, whether this flip is foreseen to, and whether it can."""
    view, scan, found, flipped = state.known, local(SCAN), local(SPOILS), local(STATE)
    take_scan(view.board, view.rules, scan)
    if not must_spoil(view, scan.outlook):
        return False, False, False
    find_spoils(view, scan.outlook, found)
    flip(state, cell, useless_kind, flipped)
    return True, found.by_cell[cell] == 1, best_swap(flipped) >= 0


@uncached
def has_line_in_hand(view):
    return lines_in_hand(view) > 0


def holes(table):
    return table.view.down_cells[: table.view.down_count].tolist()


@pytest.mark.parametrize("actions", [1, 2])
def test_it_foresees_where_a_ball_would_give_a_line(actions):
    counts = Counter()
    for table in flips("expert", 30):
        view = table.view
        may_show_ball = view.board.hidden[BALL] and view.down_count > 1
        if view.actions_left == actions and may_show_ball and not has_line_in_hand(view):
            counts.update(ball_is_lucky(table.state, cell) for cell in holes(table)[::8])
    found, missed, false = counts[True, True], counts[False, True], counts[True, False]
    assert min(found, counts[False, False]) > 100
    assert found / (found + missed) > 0.85  # It overlooks some rare ways.
    assert found / (found + false) > 0.99


def test_it_foresees_which_flips_can_spoil_a_line():
    counts = Counter()
    for table in flips("casual", 60):
        board = table.view.board
        unseen = np.flatnonzero(board.hidden[:DITTO] == 3)
        if len(unseen) and table.view.down_count > 2:
            counts.update(spoils(table.state, cell, unseen[0]) for cell in holes(table))
    right, wrong = (counts[True, True, really] for really in (True, False))
    assert min(right, counts[True, False, False]) > 500
    assert wrong + counts[True, False, True] < 0.02 * right
