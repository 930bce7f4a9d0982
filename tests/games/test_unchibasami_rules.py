"""Worked positions. Every expected value comes from the rules."""

import pytest

from tests.support.positions import SPARE_PILE, cards

POT_OF_15 = "1 2 3 4 5" + SPARE_PILE
PASS = None


def test_a_round_asks_for_entry_then_upgrade_then_pinch():
    table = cards(POT_OF_15, "M1 F2 F3", "F1 M2", "M3 M4 M1")
    asked = []
    for action in ["M1", "F1", "M3", PASS, PASS, PASS, PASS]:
        asked.append((*table.asked, table.view.pot.total))
        table.play(action)
    # Seat 1 entered a fly and seat 2 holds none, so only seat 0 may upgrade.
    assert asked == [
        (0, "entry", 6),
        (1, "entry", 6),
        (2, "entry", 6),
        (0, "upgrade", 10),
        (0, "pinch", 15),
        (1, "pinch", 15),
        (2, "pinch", 15),
    ]


@pytest.mark.parametrize(
    ("pinches", "scores"),
    [
        (["F2", "F3", "M4"], [15, 0, 0]),  # the lowest
        (["F2", "F2", "M4"], [0, 0, 15]),  # ties drop out
        (["F2", "F3", "M2"], [0, 15, 0]),  # across species too
        (["F2", "F2", "M2"], [0, 0, 0]),  # with no forced auction to follow
        (["M2", "F2", PASS], [0, 15, 0]),  # a mismatch ties with nothing
        ([PASS, PASS, PASS], [0, 15, 0]),  # forced auction: the 1s tie
        (["M2", PASS, PASS], [0, 15, 0]),  # a mismatch does not prevent it
    ],
)
def test_who_takes_the_pot(pinches, scores):
    table = cards(POT_OF_15, "F1 F2 M2", "F4 F2 F3", "M1 M2 M4")
    assert table.play("F1", "F4", "M1", *pinches).scores == scores


@pytest.mark.parametrize(
    ("entries", "scores"),
    [(["F4", "F3", "F2"], [15, 0, 0]), (["F4", "F4", "F2"], [0, 0, 15]), (["F4"] * 3, [0, 0, 0])],
)
def test_a_forced_auction_goes_to_the_highest_untied_entry(entries, scores):
    table = cards(POT_OF_15, "F4", "F4 F3", "F4 F2")
    assert table.play(*entries, PASS, PASS, PASS).scores == scores


@pytest.mark.parametrize(
    ("mismatch", "pinch", "scores"),
    [("forces", "M1", [15, 0]), ("carries", "M1", [0, 0]), ("carries", PASS, [15, 0])],
)
def test_mismatch(mismatch, pinch, scores):
    table = cards(POT_OF_15, "F4 M1", "F1", mismatch=mismatch)
    assert table.play("F4", "F1", pinch, PASS).scores == scores


def test_an_upgrade_replaces_the_entry_and_its_species():
    table = cards(POT_OF_15, "M4 F1 M1 F2", "F3").play("M4", "F3")
    assert table.legal() == ["F1", PASS]
    assert table.play("F1", "M1", PASS).scores == [0, 15]
    table = cards(POT_OF_15, "M4 F1 M1 F2", "F3")
    assert table.play("M4", "F3", "F1", "F2", PASS).scores == [15, 0]


def test_a_pot_that_nobody_takes_grows_by_five_cards_and_keeps_its_double():
    table = cards("1 D 2 3 4 -5" + SPARE_PILE, "F1", "F1").play(PASS, PASS)
    assert table.play("F1", PASS, PASS).scores == [2 * (15 + 5), 0]


@pytest.mark.parametrize(
    ("pile", "options", "score"),
    [
        ("-1 -2 3 -4 -5", {}, -9),
        ("-1 D -2 3 -4 -5", {}, 30),
        ("D -1 -2 3 -4 -5", {}, 30),
        ("-1 -2 3 -4 -5 D", {}, 30),
        ("-1 -2 3 -4 -5 D", {"specials": "on_draw"}, -9),
        ("-1 -2 3 -4 D -5", {"specials": "on_draw"}, 30),
        ("-1 D -2 D 3 -4 -5", {}, 30),
        ("-1 D -2 D 3 -4 -5", {"second_double": "cancel"}, -9),
        ("-1 D D -2 D 3 -4 -5", {"second_double": "cancel"}, 30),
        ("-1 D -2 3 -4", {"doubles": 0}, 3),  # The DOUBLE's face is 7.
        ("-1 D -2 D 3 -4", {"doubles": 1}, 34),
        ("-1 T -2 3 -4", {"toilets": 0}, 5),  # The toilet's face is 9.
        ("8 D 8 T -1 -2 3 -4 -5", {}, -9),
        ("8 T D -1 -2 3 -4 -5", {}, 30),
        ("D T -1 -2 3 -4 -5", {}, -9),
        ("8 8 8 T -1 -2 3 -4 -5", {}, -9),
        ("8 8 T D -1 -2 3 -4 -5", {"specials": "on_draw"}, 30),
    ],
)
def test_what_the_first_pot_scores(pile, options, score):
    table = cards(pile + SPARE_PILE, "F1", "F1", **options)
    assert table.play("F1", PASS, PASS).scores == [score, 0]


def test_a_double_goes_with_its_pot():
    table = cards("D 1 1 1 1 1" + SPARE_PILE, "F1 F2", "F1").play("F1", PASS, PASS)
    assert table.play("F2", PASS, PASS).scores == [10 + 5, 0]


@pytest.mark.parametrize(
    ("pile", "specials"),
    [("1 2 3 4 T", "on_show"), ("1 2 3 4 5 T", "on_show"), ("1 2 3 T", "on_draw")],
)
def test_a_toilet_flushes_the_bid_cards_and_ends_a_round_that_still_counts(pile, specials):
    table = cards(pile + SPARE_PILE, "F1 F2 F3", "F1", specials=specials).play("F1", "F1")
    assert (table.asked, table.legal()) == ((0, "entry"), ["F2", "F3", PASS])
    assert (table.view.pot.total, table.scores, table.state.history.steps) == (3, [0, 0], 1)


def test_on_draw_a_toilet_under_the_fifth_card_does_not_touch_the_pot():
    table = cards("1 2 3 4 5 T" + SPARE_PILE, "F1", "F1", specials="on_draw")
    assert table.play("F1", PASS, PASS).scores == [15, 0]


def test_mandatory_entry_forbids_passing_at_entry_only():
    table = cards(POT_OF_15, "F1 F2", "F1 F2", entry="mandatory")
    assert table.legal() == ["F1", "F2"]
    assert PASS in table.play("F1", "F1").legal()


def test_the_game_ends_when_the_pile_is_down_to_one_card_and_no_bid_card_is_out():
    assert cards("1 2 3 4", "", "").over
    assert cards("1 2 3 D 4", "", "").over
    assert not cards("1 2 3 4 D", "", "").over
    table = cards("1 2 3 4 5", "", "").play(PASS, PASS)
    assert (table.over, table.scores, table.winners) == (True, [0, 0], [0, 1])


def test_with_bid_cards_out_a_flip_from_an_empty_pile_is_skipped():
    table = cards("1 2 3 4 D", "F1", "").play("F1", PASS, PASS)
    assert (table.over, table.scores) == (True, [20, 0])


def test_short_round_play_bids_for_what_is_left():
    pile = "1 2 3 4 5 6 7"
    assert cards(pile, "F1", "").play("F1", PASS, PASS).over
    table = cards(pile, "F1", "F1", short_round="play").play("F1", PASS, PASS)
    assert table.play(PASS, "F1", PASS).scores == [15, 13]


@pytest.mark.parametrize(
    ("left", "default", "custom"),
    [("F1", 1, 11), ("M1", 2, 22), ("F1 F2", 0, 33), ("F1 M1", 5, 44), ("M1 M2", 10, 55),
     ("M1 M2 M3", 0, 0)],
)  # fmt: skip
def test_the_bonus_for_cards_left(left, default, custom):
    played = left[0] + "9"
    bid_cards = [played, *left.split()]
    for options, bonus in [({}, default), ({"bonus": "11,22,33,44,55"}, custom)]:
        table = cards("0 0 0 0 0", played, played, bid_cards=bid_cards, **options)
        table.play(played, played)
        while not table.over:
            table.play(PASS)
        assert table.scores == [bonus, bonus]


def test_one_fly_and_one_maggot_cannot_enter_but_an_entrant_plays_on():
    bid_cards = ["M1", "M2", "F3"]
    table = cards(POT_OF_15, "M1", "M1", bid_cards=bid_cards).play("M1", PASS)
    assert table.asked == (0, "upgrade")
    assert table.play(PASS).asked == (0, "pinch")
    assert table.play(PASS).asked == (1, "entry")


def test_the_game_ends_when_nobody_can_enter():
    table = cards(POT_OF_15, "F1 F2", "F2 F1", bid_cards=["F1", "F2"])
    table.play("F1", "F2", "F2", PASS)
    assert (table.over, table.scores, table.winners) == (True, [15, 1], [0])
