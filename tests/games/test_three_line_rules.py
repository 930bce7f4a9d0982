"""Worked positions. Every expected value comes from the rules."""

import pytest

from kernels.games.three_line.state import COINED, FACE_DOWN
from tests.support.positions import KINDS, tiles, turn_up

STAY = None


def showing(table, tile):
    return [cell for cell in range(81) if table.view.board.tiles[cell] == tile]


def test_the_opening_turns_up_nine_tiles_and_a_ball_there_does_nothing():
    table = tiles("o", opening="nine")
    assert sorted(set(range(81)) - set(table.legal())) == [0, 4, 8, 36, 40, 44, 72, 76, 80]
    assert table.asked == (0, "flip")
    assert len(tiles("o", opening="none").legal()) == 81


@pytest.mark.parametrize(
    ("options", "seats"),
    [
        ({}, [0, 0, 1, 1, 2, 2, 0]),
        ({"actions": 1}, [0, 1, 2, 0, 1, 2, 0]),
        ({"actions": 3}, [0, 0, 0, 1, 1, 1, 2]),
        ({"first_turn_actions": 1}, [0, 1, 1, 2, 2, 0, 0]),
        ({"actions": 1, "first_turn_actions": 4}, [0, 0, 0, 0, 1, 2, 0]),
    ],
)
def test_whose_action_it_is(options, seats):
    table = tiles(".", players=3, **options)
    assert [(table.asked[0], turn_up(table, cell))[0] for cell in range(7)] == seats


def test_a_swap_reaches_the_whole_row_and_column_and_tiles_keep_their_facing():
    table = tiles("a b").play(0)
    assert table.legal() == [1, 2, 3, 4, 5, 6, 7, 8, 9, 18, 27, 36, 45, 54, 63, 72, STAY]
    table.play(1)
    assert (showing(table, KINDS["a"]), table.view.board.tiles[0]) == ([1], FACE_DOWN)
    assert showing(table.play(0), KINDS["b"]) == [0]


@pytest.mark.parametrize(
    ("drawing", "cells", "options", "lines"),
    [
        ("a a a", (0, 1, 2), {}, 1),
        ("a \n a \n a", (0, 9, 18), {}, 1),
        ("a . . \n . a . \n . . a", (0, 10, 20), {}, 0),
        ("a a . a", (0, 1, 3), {}, 0),
        (". . . . . . . a a \n a", (7, 8, 9), {}, 0),
        ("* a a", (0, 1, 2), {}, 1),
        ("a * a", (0, 2, 1), {}, 1),
        ("a a *", (2, 1, 0), {}, 1),
        ("a * b", (0, 1, 2), {}, 0),
        ("a * *", (0, 1, 2), {}, 0),
        ("* * *", (0, 1, 2), {}, 0),
        ("o o o", (0, 1, 2), {}, 1),
        ("o * o", (0, 1, 2), {}, 1),
        ("a a o", (0, 1, 2), {}, 0),
        ("a a *", (0, 1, 2), {"ditto": False}, 0),
        ("* * *", (0, 1, 2), {"ditto": False}, 1),
        ("o o o", (0, 1, 2), {"ball": False}, 1),
    ],
)
def test_what_makes_a_line_and_that_it_goes_to_whoever_acts(drawing, cells, options, lines):
    assert turn_up(tiles(drawing, **options), *cells).scores == [0, lines]


def test_a_tile_pulled_into_the_flipped_cell_makes_a_line():
    table = turn_up(tiles("a a b . . . a"), 0, 1, 6).play(2, 6)
    assert (table.scores, showing(table, COINED)) == ([0, 1], [0, 1, 2])


def test_coined_tiles_never_move_and_do_not_block():
    table = turn_up(tiles("b a a a"), 1, 2, 3).play(0)
    assert [cell for cell in table.legal()[:-1] if cell < 9] == [4, 5, 6, 7, 8]


def test_a_coined_ditto_serves_in_no_other_line():
    assert turn_up(tiles("a a * b b"), 0, 1, 2, 3, 4).scores == [0, 1]


@pytest.mark.parametrize(
    ("drawing", "cells", "coined"),
    [
        ("* a a a", (0, 1, 3, 2), [1, 2, 3]),
        ("b \n b \n * a a", (0, 9, 19, 20, 18), [18, 19, 20]),
        ("a a * b b", (0, 1, 3, 4, 2), [0, 1, 2]),
    ],
    ids=["no Ditto first", "then horizontal", "then the lowest cell"],
)
def test_the_order_of_scoring(drawing, cells, coined):
    assert showing(turn_up(tiles(drawing), *cells), COINED) == coined


@pytest.mark.parametrize(
    ("lines_to_win", "lines", "over"), [(1, 1, True), (2, 2, True), (3, 2, False)]
)
def test_one_swap_makes_two_lines_unless_the_first_wins(lines_to_win, lines, over):
    table = turn_up(tiles("a a b a b b", lines_to_win=lines_to_win), 0, 1, 3, 4, 5).play(2, 3)
    assert (table.scores, table.over) == ([lines, 0], over)
    assert table.winners == [0] * over


def test_a_ball_warps_anywhere_and_then_swaps_from_there():
    table = tiles("o").play(0)
    assert (table.asked, table.legal()) == ((0, "warp"), [*range(1, 81), STAY])
    assert table.play(80).legal() == [8, 17, 26, 35, 44, 53, 62, 71, *range(72, 80), STAY]
    assert tiles("o", ball=False).play(0).asked == (0, "swap")


def test_a_line_that_a_warp_makes_is_scored_only_if_the_swap_leaves_it():
    def warped():
        return turn_up(tiles("o o . \n . . . o"), 0, 1).play(12, 2)

    assert warped().scores == [0, 0]
    assert warped().play(STAY).scores == [0, 1]
    assert warped().play(8).scores == [0, 0]


def test_a_warp_brings_any_tile_to_the_flipped_cell():
    table = turn_up(tiles("a a o \n . . . . a"), 0, 1, 13)
    assert table.play(2, 13, 17).scores == [0, 1]


def test_any_face_up_tile_may_be_picked_to_move():
    table = turn_up(tiles("a a . . a", mover="any_face_up"), 0, 1, 4).play(30)
    assert (table.asked, table.legal()) == ((1, "pick"), [0, 1, 4, 30])
    assert table.play(4, 2).scores == [0, 1]


@pytest.mark.parametrize(("exhausted", "winners"), [("most_lines", [1]), ("draw", [0, 1, 2])])
def test_when_the_tiles_run_out(exhausted, winners):
    table = tiles("a a a", players=3, exhausted=exhausted, ditto=False)
    turn_up(table, *range(81))
    assert (table.scores, table.winners) == ([0, 1, 0], winners)
    assert (table.state.history.unfinished, table.state.history.steps) == (True, 41)


def test_a_win_on_the_last_tile_is_not_unfinished():
    table = turn_up(tiles("a a a", lines_to_win=1, ditto=False), *range(80, -1, -1))
    assert (table.winners, table.state.history.unfinished) == ([0], False)
