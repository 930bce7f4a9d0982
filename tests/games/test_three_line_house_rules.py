"""Worked positions under house rules. Every expected value comes from the rules."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings

from analyzer.common.errors import InputError
from analyzer.games.three_line.options import OPTIONS
from analyzer.studies.replay import replay
from analyzer.three_line import COINED, STAY, makes_line
from kernels.compiler.intrinsics import local
from kernels.compiler.jit import uncached
from kernels.games.three_line.observation import BUFFERS, observe
from kernels.games.three_line.state import PLAYER_STATE
from tests.games.test_players import RUNGS, play_turn, win_share
from tests.support.driver import Table, setup_of
from tests.support.generators import THREE_LINE_HOUSE_RULES, seeds, setups
from tests.support.positions import tiles, turn_up
from tests.support.referee import three_line


def coined(table):
    cells = table.view.rules.cells[: table.view.rules.cell_count]
    return [cell for cell in cells if table.view.board.tiles[cell] == COINED]


def dealt(games, **rules):
    setup = setup_of("three-line", 2, ["random"], **rules)
    return [played.document()["deal"]["board"] for played in replay(setup, 0, range(games))]


def test_generated_tables_have_every_house_rule():
    assert set(THREE_LINE_HOUSE_RULES) == {each.name for each in OPTIONS if each.is_house_rule}


def test_a_small_board_keeps_the_numbers_of_its_cells():
    table = tiles("a", rows=4, columns=5, opening="nine")
    up = [0, 2, 4, 18, 20, 22, 27, 29, 31]
    cells = [9 * row + column for row in range(4) for column in range(5)]
    assert table.legal() == [cell for cell in cells if cell not in up]
    assert table.play(10).legal() == [1, 9, 11, 12, 13, 19, 28, None]


@pytest.mark.parametrize(
    ("drawing", "cells"),
    [("a \n . a \n . . a", [0, 10, 20]), (". . a \n . * \n a", [2, 10, 18])],
)
def test_a_diagonal_scores_only_where_the_rules_allow_it(drawing, cells):
    assert coined(turn_up(tiles(drawing), *cells)) == []
    assert coined(turn_up(tiles(drawing, diagonals=True), *cells)) == cells


def test_no_diagonal_runs_over_the_edge():
    drawing = ". . . . . . . a \n . . . . . . . . a \n . \n a"
    assert coined(turn_up(tiles(drawing, diagonals=True), 7, 17, 27)) == []


def test_a_swap_is_never_diagonal():
    assert 10 not in tiles("a", diagonals=True).play(0).legal()


@pytest.mark.parametrize(
    ("drawing", "others", "line"),
    [
        ("a a \n . a \n . a a", [0, 20, 1, 19], [1, 10, 19]),
        ("a . a \n . a \n a . a", [2, 18, 0, 20], [0, 10, 20]),
        (". . a \n a a * \n a", [9, 11, 2, 18], [2, 10, 18]),
    ],
)
def test_the_order_in_which_crossing_lines_score(drawing, others, line):
    assert coined(turn_up(tiles(drawing, diagonals=True, copies=5), *others, 10)) == line


@pytest.mark.parametrize(
    ("drawing", "is_line"),
    [("a a a a", True), ("a * a a", True), ("a * * a", False), ("a a a b", False)],
)
def test_a_line_of_four_has_at_most_one_ditto(drawing, is_line):
    table = turn_up(tiles(drawing, line_length=4, copies=4), 0, 1, 2)
    assert coined(table) == []
    assert coined(turn_up(table, 3)) == [0, 1, 2, 3] * is_line


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ({"dittos": 0}, {0: 4, 1: 4, 2: 4, **dict.fromkeys(range(3, 25), 3), 26: 3}),
        ({"copies": 9, "dittos": 0, "balls": 0}, dict.fromkeys(range(9), 9)),
        ({"rows": 4, "columns": 6}, dict.fromkeys([*range(6), 25, 26], 3)),
    ],
)
def test_a_set_that_just_fills_the_board(rules, expected):
    [board] = dealt(1, **rules)
    assert Counter(kind for kind in board if kind is not None) == expected


def test_every_tile_of_a_larger_set_is_as_likely_to_be_dealt():
    boards = np.array(dealt(1000, rows=4, columns=4, kinds=6, copies=5, dittos=9, balls=1))
    for cell in (0, 30):
        found = Counter(boards[:, cell])
        assert 185 < found[25] < 265
        assert 10 < found[26] < 42
        assert all(92 < found[kind] < 158 for kind in range(6))


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        ({"kinds": 9}, "33 tiles, too few for a board of 81"),
        ({"line_length": 4, "dittos": 0, "rows": 6}, "no line of 4"),
        ({"line_length": 4, "ditto": False}, "no line of 4"),
        ({"rows": 3}, "from 4 to 9"),
    ],
)
def test_impossible_rules_are_refused(rules, reason):
    with pytest.raises(InputError, match=reason):
        setup_of("three-line", **rules)


def test_a_goal_that_the_board_has_no_room_for_is_pointed_out():
    setup = setup_of("three-line", rows=4, columns=4, lines_to_win=6)
    assert "is 5, so no game finishes" in setup.game.terms.caveats(setup.rules)[1]


@pytest.mark.parametrize("strategy", ["casual", "expert"])
@pytest.mark.parametrize(
    ("drawing", "cells", "rules"),
    [
        ("a \n . a \n . . . . . . a", (0, 10, 24), {"diagonals": True}),
        (". . a \n . \n a \n . \n . *", (2, 18, 37), {"diagonals": True}),
        ("a a . a . . a", (0, 1, 3, 6), {"line_length": 4, "copies": 4}),
        (
            "a \n . a \n . . a \n . . . . . *",
            (0, 10, 20, 32),
            {"line_length": 4, "diagonals": True},
        ),
    ],
)
def test_a_sure_line_is_taken(strategy, drawing, cells, rules):
    for seed in range(10):
        table = turn_up(tiles(drawing, actions=1, players=5, **rules), *cells)
        assert play_turn(table, strategy, seed).scores[len(cells)] == 1


@pytest.mark.parametrize(
    "rules", [{"rows": 6, "columns": 6, "diagonals": True}, {"line_length": 4, "copies": 9}]
)
@pytest.mark.parametrize("pair", RUNGS)
def test_the_ladder_holds(rules, pair):
    assert win_share(setup_of("three-line", 2, pair, **rules), 1500).low > 0.5


@uncached
def user_is_told_of_a_line(view, target):
    seen = observe(view, local(PLAYER_STATE), local(BUFFERS))
    return makes_line(seen, seen.mover, target)


@settings(max_examples=15)
@given(setups("three-line", ["novice"]), seeds)
def test_makes_line_agrees_with_the_referee(setup, seed):
    record = next(replay(setup, seed, range(1))).document()
    table, moves = Table(setup, record["deal"]), iter(record["moves"])

    def choose(seat, phase, legal):
        mover = int(table.view.mover)
        for target in legal if phase == "swap" else []:
            other = mover if target is None else target
            referee.exchange(mover, other)
            expected = any({mover, other} & set(line) for line in referee.lines_on_board())
            referee.exchange(mover, other)
            assert user_is_told_of_a_line(table.view, STAY if target is None else other) == expected
        action = next(moves)["action"]
        table.play(action)
        return action

    handicaps = [dict(each.handicap) for each in setup.lineup]
    referee = three_line.Referee(record["deal"], dict(setup.options), handicaps, choose)
    referee.play()
