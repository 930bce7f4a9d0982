"""That each player does what its description says."""

from collections import Counter

import pytest

from analyzer.engine.scheduler import Engine
from analyzer.engine.threads import Threads
from analyzer.games import GAMES
from analyzer.games.unchibasami.deck import BUILT_IN, Deck
from analyzer.stats.metrics import wins_of
from analyzer.studies.replay import replay
from tests.support.driver import Table, setup_of
from tests.support.positions import SPARE_PILE, cards, tiles, turn_up
from tests.support.referee import three_line

PEOPLE = ["novice", "casual", "expert"]
RUNGS = [("novice", "random"), ("casual", "novice"), ("expert", "casual")]


def win_share(setup, games):
    [[sample]] = Engine(Threads(2)).play([(setup,)], games, 11)
    return sample.estimate(wins_of(setup.lineup[0]))


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("pair", RUNGS)
def test_each_strategy_beats_the_one_below(game, pair):
    assert win_share(setup_of(game, 2, pair), 3000).low > 0.55


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("unchibasami", {"doubles": 0, "toilets": 0}),
        ("unchibasami", {"second_double": "cancel", "specials": "on_draw"}),
        ("unchibasami", {"entry": "mandatory"}),
        ("unchibasami", {"mismatch": "carries", "short_round": "play"}),
        ("unchibasami", {"bonus": "2,1,10,5,0"}),
        (
            "unchibasami",
            {"deck": Deck((-60, 10, 20, 30, 80) * 6, (5,), (5,), (1, 3, 5, 7), (2, 4, 4, 6))},
        ),
        ("three-line", {"mover": "any_face_up"}),
        ("three-line", {"actions": 1}),
        ("three-line", {"actions": 4, "opening": "none"}),
        ("three-line", {"ditto": False, "ball": False}),
    ],
)
@pytest.mark.parametrize("pair", RUNGS)
def test_the_ladder_holds_under_other_rules(game, options, pair):
    games = 20_000 if game == "unchibasami" else 1500
    assert win_share(setup_of(game, 2, pair, **options), games).low > 0.5


@pytest.mark.parametrize("strategy", PEOPLE)
def test_no_card_value_is_built_in(strategy):
    def times_eight(values):
        return tuple(8 * value for value in values)

    kinds = BUILT_IN.poops, BUILT_IN.doubles, BUILT_IN.toilets, BUILT_IN.flies, BUILT_IN.maggots
    scaled = setup_of(
        "unchibasami", 3, [strategy], Deck(*map(times_eight, kinds)), bonus="8,16,0,40,80"
    )
    plain = setup_of("unchibasami", 3, [strategy])
    for small, large in zip(
        replay(plain, 3, range(200)), replay(scaled, 3, range(200)), strict=True
    ):
        assert times_eight(small.scores) == tuple(large.scores)


@pytest.mark.parametrize(
    "position",
    [
        lambda: cards("1 1 1" + SPARE_PILE, "", ""),
        lambda: turn_up(tiles("a a a"), 0, 1, 2).play(4),
        lambda: turn_up(tiles("a a a o"), 0, 1, 2).play(3),
        lambda: turn_up(tiles("a a a", mover="any_face_up"), 0, 1, 2, 20, 30).play(4),
    ],
)
def test_random_picks_evenly_among_the_legal_actions(position):
    table = position()
    player_state, legal = table.new_player_state(5), table.legal()
    counts = Counter(table.choice("random", player_state) for _ in range(400 * len(legal)))
    assert set(counts) == set(legal)
    assert all(320 < count < 480 for count in counts.values())


@pytest.mark.parametrize("strategy", PEOPLE)
def test_people_fight_for_a_good_pot_and_not_for_a_bad_one(strategy):
    assert None not in cards("5 5 5" + SPARE_PILE, "F1 F2", "").choices(strategy)
    assert None not in cards("-5 D -5 -5" + SPARE_PILE, "F1 F2", "").choices(strategy)
    assert cards("-9 -9 -9" + SPARE_PILE, "F3 F4", "").choices(strategy) == {None}
    table = cards("5 5 5 -30 -30" + SPARE_PILE, "F2 F1 F3", "F4").play("F2", "F4")
    assert table.choices(strategy) == {None}


def test_the_expert_counts_the_cards_that_a_rival_has_left():
    table = cards("9 9 9 9 9 1", "F9 F1 F2", "F1", bid_cards=["F1", "F2", "F9"])
    # Against a 2 and a 9, only the 1 is sure to win.
    assert table.play("F9", "F1").choices("expert") == {"F1"}


def test_the_expert_keeps_two_maggots_rather_than_chase_a_small_last_pot():
    assert cards("1 1 0 0 0", "", "", bid_cards=["M1", "M2"]).choices("expert") == {None}


def test_two_experts_with_the_same_cards_do_not_tie_by_construction():
    setup, mixed = setup_of("unchibasami", 2, ["expert"]), 0
    for played in replay(setup, 0, range(200)):
        deal = played.document()["deal"]
        table = Table(setup, deal | {"stocks": deal["stocks"][:1] * 2})
        mixed += len(table.choices("expert")) > 1
    assert mixed > 40


def play_turn(table, strategy, seed):
    seat, player_state = table.asked[0], table.new_player_state(seed)
    while table.asked and table.asked[0] == seat:
        table.play(table.choice(strategy, player_state))
    return table


@pytest.mark.parametrize("strategy", PEOPLE)
def test_people_take_the_line_that_the_flipped_tile_gives(strategy):
    assert turn_up(tiles("a a . . . . a"), 0, 1).play(6).choices(strategy) == {2}
    assert turn_up(tiles("a . a \n . \n . *"), 0, 2).play(19).choices(strategy) == {1}


@pytest.mark.parametrize("mover", ["flipped", "any_face_up"])
def test_casual_players_and_experts_pull_a_tile_into_a_sure_line(mover):
    def lines(strategy, seed):
        table = turn_up(tiles("a a . . . . a", actions=1, players=4, mover=mover), 0, 1, 6)
        return play_turn(table, strategy, seed).scores[3]

    assert all(lines(strategy, seed) for strategy in ("casual", "expert") for seed in range(10))
    assert not all(lines("novice", seed) for seed in range(10))


@pytest.mark.parametrize(
    ("drawing", "cells"),
    [("a a . \n . \n . . . . . a", (0, 1, 23)), ("a \n . a \n . . *", (0, 10, 20))],
)
def test_the_expert_makes_a_line_that_takes_both_actions(drawing, cells):
    for seed in range(10):
        table = turn_up(tiles(drawing, first_turn_actions=3), *cells)
        assert play_turn(table, "expert", seed).scores[1] >= 1


def test_the_expert_warps_a_ball_to_bring_a_far_tile_into_line():
    table = turn_up(tiles("a a o \n . . . . a"), 0, 1, 13).play(2)
    assert play_turn(table, "expert", 0).scores == [0, 1]


def sure_lines(setup, games):
    """For each turn that begins with a sure line: its strategy, and whether it scored."""
    return [turn for played in replay(setup, 2, range(games)) for turn in _sure_lines_in(played)]


@pytest.mark.parametrize(
    "rules",
    [
        {},
        {"diagonals": True},
        {"line_length": 4, "copies": 6},
        {"line_length": 4, "copies": 9, "diagonals": True, "dittos": 6},
        {"rows": 5, "columns": 7, "copies": 5, "diagonals": True},
    ],
)
@pytest.mark.parametrize("strategy", ["casual", "expert"])
def test_no_line_that_one_action_is_sure_to_make_is_missed(strategy, rules):
    turns = sure_lines(setup_of("three-line", 2, [strategy, "novice"], actions=1, **rules), 16)
    assert turns.count((strategy, True)) >= 6
    assert (strategy, False) not in turns


def test_the_expert_seldom_leaves_a_sure_line_to_the_next_player():
    casual, expert = (
        len(sure_lines(setup_of("three-line", 2, [strategy], actions=1), 50))
        for strategy in ("casual", "expert")
    )
    assert casual > 40
    assert expert < casual / 10


def _sure_lines_in(played):
    record = played.document()
    moves, chances = iter(record["moves"]), []

    def choose(seat, phase, legal):
        if phase == "flip" and _has_sure_line(referee):
            chances.append((len(referee.standings), seat))
        return next(moves)["action"]

    referee = three_line.Referee(record["deal"], played.setup.options, [{}, {}], choose)
    lines = referee.play().standings
    return [(record["lineup"][seat], lines[n][seat] > lines[n - 1][seat]) for n, seat in chances]


def _has_sure_line(referee):
    board = referee.board
    for window in referee.places:
        holes = [cell for cell in window if not board[cell].face_up]
        if len(holes) == 1:
            rest = set(window) - set(holes)
            for cell in set(board) - set(window):
                if three_line.in_row_or_column(cell, holes[0]) and referee.is_line([*rest, cell]):
                    return True
    return False
