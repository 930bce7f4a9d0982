"""Worked positions under house rules. Every expected value comes from the rules."""

import pytest

from analyzer.common.errors import InputError
from analyzer.games.unchibasami.deck import Deck
from analyzer.games.unchibasami.options import OPTIONS
from tests.games.test_against_referee import totals
from tests.games.test_players import RUNGS, win_share
from tests.support.driver import setup_of
from tests.support.generators import UNCHIBASAMI_HOUSE_RULES
from tests.support.positions import SPARE_PILE, cards

POT_OF_15 = "1 2 3 4 5" + SPARE_PILE
PASS = None
ONLY_FLIES = Deck((1, 2, 3) * 5, (), (), (1, 2, 3), ())


def test_generated_tables_have_every_house_rule():
    assert set(UNCHIBASAMI_HOUSE_RULES) == {each.name for each in OPTIONS if each.is_house_rule}


@pytest.mark.parametrize("hand", [1, 2, 3, 4])
def test_a_hand_is_drawn_back_up_to_its_size(hand):
    stock = ["F1", "F2", "F3", "F4", "M1"]
    table = cards(POT_OF_15, " ".join(stock), "", hand=hand)
    assert table.legal() == [*stock[:hand], PASS]
    assert table.play("F1", PASS).legal() == [*stock[1 : hand + 1], PASS]


@pytest.mark.parametrize(("flips", "pots"), [((1, 0, 0), [1, 1, 1]), ((2, 3, 1), [3, 15, 16])])
def test_the_flips_before_each_choice(flips, pots):
    options = dict(zip(["entry_flips", "upgrade_flips", "pinch_flips"], flips, strict=True))
    table, found = cards(POT_OF_15, "M1 F1", "", **options), []
    for actions in [["M1", PASS], [PASS], [PASS]]:
        found.append(table.view.pot.total)
        table.play(*actions)
    assert (found, table.scores) == (pots, [pots[-1], 0])


def test_without_the_upgrade_the_flips_stay():
    table = cards(POT_OF_15, "M1 F1", "", upgrade=False).play("M1", PASS)
    assert (table.asked, table.view.pot.total) == ((0, "pinch"), 15)


@pytest.mark.parametrize(("pinch_wins", "pinch_taker"), [("lowest", 0), ("highest", 1)])
@pytest.mark.parametrize(("forced_wins", "forced_taker"), [("lowest", 1), ("highest", 0)])
def test_which_number_wins(pinch_wins, pinch_taker, forced_wins, forced_taker):
    for pinches, taker in [(["F1", "F3"], pinch_taker), ([PASS, PASS], forced_taker)]:
        table = cards(POT_OF_15, "F4 F1", "F2 F3", pinch_wins=pinch_wins, forced_wins=forced_wins)
        assert table.play("F4", "F2", *pinches).scores[taker] == 15


@pytest.mark.parametrize("factor", [1, 3, 4])
def test_the_double_factor(factor):
    table = cards("-1 D -2 3 -4 -5" + SPARE_PILE, "F1", "", double_factor=factor)
    assert table.play("F1", PASS, PASS).scores == [15 * factor, 0]


def test_only_a_player_who_is_last_alone_catches_up():
    assert cards(POT_OF_15, "F1", "", catch_up=4).play("F1", PASS, PASS).scores == [15, 4]
    table = cards(POT_OF_15, "F1", "", "", catch_up=4)
    assert table.play("F1", PASS, PASS, PASS).scores == [15, 0, 0]


@pytest.mark.parametrize(
    ("rest", "second"), [("1 1 1 1 T 1 1 1 1 1", 8), ("1 1 1 1 1", 8), ("1 T 1 1", 4)]
)
def test_a_round_gives_a_catch_up_if_it_reached_its_entry(rest, second):
    table = cards(f"1 2 3 4 5 {rest}", "F1", "", catch_up=4).play("F1", PASS, PASS)
    if not table.over:
        table.play(PASS, PASS)
    assert table.scores == [15, second]


def test_catch_up_points_leave_a_player_empty_handed():
    deck, behind = Deck((0,) * 25, (), (), (1, 2), (1, 2)), ["novice:head_start=50"]
    setup = setup_of("unchibasami", None, ["novice", "random"], deck, handicaps=behind, catch_up=5)
    found = totals(setup)
    assert (found["empty_handed"], found["score[random]"] >= 5 * 500) == (500, True)


@pytest.mark.parametrize(
    ("deck", "one", "other"),
    [
        (None, {"doubles": 0, "double_factor": 4}, {"doubles": 0}),
        (None, {"upgrade": False, "upgrade_flips": 2, "pinch_flips": 0}, {"upgrade": False}),
        (ONLY_FLIES, {"upgrade": False}, {}),
        (ONLY_FLIES, {"hand": 4}, {"hand": 3}),
    ],
)
def test_settings_that_are_the_same_game(deck, one, other):
    one, other = (setup_of("unchibasami", 2, deck=deck, **each) for each in (one, other))
    assert one.plays_like(other)


def test_flips_that_would_end_the_game_before_any_bid_are_refused():
    deck = Deck((1,) * 7, (), (), (1, 2), (1, 2))
    with pytest.raises(InputError, match="entry_flips=6 the game would end before any bid"):
        setup_of("unchibasami", 2, deck=deck, entry_flips=6)
    for playable in [{"entry_flips": 5}, {"entry_flips": 6, "short_round": "play"}]:
        assert totals(setup_of("unchibasami", 2, deck=deck, **playable))["length"] >= 500


@pytest.mark.parametrize("strategy", ["casual", "expert"])
@pytest.mark.parametrize(("pinch_wins", "best"), [("lowest", "F1"), ("highest", "F9")])
def test_players_find_the_sure_pinch_in_a_hand_of_four(strategy, pinch_wins, best):
    flies, rules = ["F1", "F4", "F5", "F6", "F9"], {"hand": 4, "pinch_wins": pinch_wins}
    table = cards("9 9 9 9 9 1", "F5", best, bid_cards=flies, **rules).play("F5", best)
    assert table.choices(strategy) == {best}


@pytest.mark.parametrize("strategy", ["novice", "casual", "expert"])
@pytest.mark.parametrize(("forced_wins", "safest"), [("highest", "F1"), ("lowest", "F4")])
def test_players_who_must_enter_dodge_a_bad_pot(strategy, forced_wins, safest):
    rules = {"hand": 3, "entry": "mandatory", "forced_wins": forced_wins}
    assert cards("-9 -9 -9 -9 -9 1", "F1 F3 F4", "", **rules).choices(strategy) == {safest}


@pytest.mark.parametrize(("catch_up", "choice"), [(0, "F1"), (20, PASS)])
def test_the_expert_leaves_a_last_pot_that_is_worth_less_than_the_catch_up(catch_up, choice):
    flies, rules = ["F1", "F2", "F9"], {"catch_up": catch_up, "bonus": "0,0,0,0,0"}
    table = cards("2 2 2 2 2 1", "F2 F1", "F9", bid_cards=flies, **rules).play("F2", "F9")
    assert table.choices("expert") == {choice}


@pytest.mark.parametrize("pair", RUNGS)
@pytest.mark.parametrize(
    "options",
    [{key: values[-1]} for key, values in UNCHIBASAMI_HOUSE_RULES.items()] + [{"hand": 1}],
    ids=str,
)
def test_the_ladder_holds(options, pair):
    assert win_share(setup_of("unchibasami", 2, pair, **options), 10_000).low > 0.5


def test_casual_keeps_cards_for_many_short_rounds():
    """Shedding them as in the rulebook's few rounds, it won 45%."""
    rules = {"hand": 1, "entry_flips": 1, "upgrade": False, "catch_up": 5}
    assert win_share(setup_of("unchibasami", 2, ["casual", "novice"], **rules), 10_000).low > 0.5


def test_a_crowd_of_experts_with_large_hands_does_not_tie_itself_out():
    """Experts who all picked the same card left 41% of the games to one casual player."""
    setup = setup_of("unchibasami", None, ["casual", *["expert"] * 3], hand=4)
    assert win_share(setup, 10_000).high < 0.28


def test_the_story_follows_the_house_rules(cli):
    rules = "hand=3,pinch_wins=highest,double_factor=3,catch_up=2"
    commands = (f"replay unchibasami --players 2 --variant {rules} --game {n}" for n in range(3))
    story = "".join(cli(command).stdout for command in commands)
    for words in ["Highest untied pinch", "counts three times", "the fewest points, and gains 2"]:
        assert words in story
    assert "Lowest" not in story
