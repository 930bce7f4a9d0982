"""Hints and `search` go by worlds that could be true."""

from collections import defaultdict

import numpy as np
import pytest
from rich.console import Console

import analyzer
from analyzer.displays.replay import explained, hint_table
from analyzer.engine.chunks import seat_for
from analyzer.engine.scheduler import Engine
from analyzer.inputs.strategy_files import find_strategy
from analyzer.inputs.table_spec import read_table
from analyzer.studies import hints
from analyzer.studies.play import legal_moves, scripted
from analyzer.studies.replay import prepare_for_replay, replay
from kernels.core.positions import choices_of
from tests.support.places import INPUTS

pytestmark = pytest.mark.usefixtures("no_charts", "examples")

GAMES = INPUTS / "games"


def table(game, strategies="random", **more):
    setup = read_table(game, strategies=strategies, players=2, fixed_seats=True, **more).setup()
    return prepare_for_replay(setup, Engine())


def worths(setup, scripts, number=0):
    found = hints.Adviser(setup, Engine()).hints(scripted(setup, 0, number, scripts))
    return {each.move: each.worth for each in found}


def holds(estimate, value):
    """Whether the value is within twice the interval's reach, which must be narrow."""
    return abs(estimate.mean - value) <= estimate.high - estimate.low < 0.15


def searched(position, name, tries):
    setup = position.setup
    seat = seat_for(setup, find_strategy(setup.game, name))
    return tuple(choices_of(setup.game.kernel, position.state.known, seat, tries))


def test_it_pays_to_switch_doors():
    found = worths(table(GAMES / "beliefs/three_doors.py"), {0: [0]})
    stay, [switch] = found.pop("red"), found.values()
    assert (holds(stay, 1 / 3), holds(switch, 2 / 3)) == (True, True)


def test_the_other_card_is_known():
    setup = table(GAMES / "beliefs/other_card.py")
    for number in range(3):
        shown = scripted(setup, 0, number, {0: []}).document()["deal"]["shown"]
        found = worths(setup, {0: []}, number)
        assert [found[name].mean for name in ("low", "high")] == [shown, 1 - shown]


def test_a_card_that_the_spy_saw_is_a_sure_win():
    setup = table(GAMES / "prototypes/whispers.py")
    start = scripted(setup, 0, 172, {0: []})
    spy = legal_moves(start)["Spy on seat 1"]
    found = worths(setup, {0: [spy]}, 172)
    assert found.pop("Sentry on seat 1 naming Widow").mean == 1
    assert max(each.high for each in found.values()) < 0.9


def test_the_hint_for_calling_with_a_queen_agrees_with_replays():
    setup = table("kuhn.py", "master")
    calls, called_in = [], []
    for number in range(2000):
        played = scripted(setup, 0, number, {1: [1]})
        record = played.document()
        if record["deal"]["hand"][1][1] and record["moves"][0]["action"] == "bet":
            calls.append(played.scores[1])
            called_in.append(number)
    hint = worths(setup, {1: []}, called_in[0])["bet"]
    error = 2 * np.std(calls) / len(calls) ** 0.5
    assert hint.low - error < np.mean(calls) < hint.high + error < -0.3
    # A random bet says nothing, and then the jack is as likely as the king.
    unread = table("kuhn.py")
    assert holds(worths(unread, {0: [1], 1: []}, called_in[0])["bet"], 0)


# No deal at random would ever agree with seat 0, which sees its ten cards and four more.
LARGE_DEAL = """
    DECK = dict.fromkeys(range(30), 1)
    class State:
        deck = cards(DECK, seen="nobody", full=True)
        hand = cards(DECK, per_seat=True, seen="owner")
        shown = cards(DECK)
    def setup(s):
        for _ in range(10):
            for seat in (1, 0):
                s.hand[seat][draw(s, s.deck)] += 1
    def play(s, move):
        if sum(s.shown) < 4:
            s.shown[draw(s, s.hand[1])] += 1
        else:
            lowest = min(card for card in range(30) if s.hand[1][card] or s.deck[card])
            win(s, 0 if s.hand[1][lowest] == move else 1)
"""


def test_a_large_deal_is_found_with_the_right_odds(write):
    found = worths(table(write(LARGE_DEAL)), {0: [0] * 4})
    assert (holds(found["a"], 10 / 16), holds(found["b"], 6 / 16)) == (True, True)


# Only the very dice that were thrown give the numbers that are shown, and a near miss is no guide.
CIPHER = """
    class State:
        secret = number(1, 30000, size=3, seen="nobody")
        digits = number(0, 30000, size=3)
    def setup(s):
        code = 0
        for place in range(3):
            s.secret[place] = roll(s, 30000)
            code = (code * 7919 + s.secret[place]) * 104729 % 1000000007
        for place in range(3):
            s.digits[place] = code % (29989 - place)
    def play(s, move):
        win(s, 0 if move else 1)
"""


def test_without_a_good_sample_no_chance_is_shown_and_search_plays_on(write):
    setup = table(write(CIPHER))
    adviser, position = hints.Adviser(setup, Engine()), scripted(setup, 0, 0, {0: []})
    with (console := Console()).capture() as shown:
        console.print(hint_table(adviser.hints(position), adviser))
    assert "of the time" in shown.get()
    assert "No move is rated" in shown.get()
    assert "chance of winning" not in shown.get()
    keys, words = explained(next(replay(setup, 0, range(1))), adviser)
    assert keys == {"explained": [], "unweighed": 1}
    assert any("1 choice went unrated" in line for line in words)
    assert searched(position, "search:20", 2) == (1, 1)


def test_an_interval_counts_how_far_samples_of_worlds_differ():
    luck = np.random.default_rng(0)
    noise = luck.normal(size=(16, 250, 1))
    alone, shifted, alike = (
        hints._pooled(["a"], list(noise + size * luck.normal(size=(16, 1, 1))))
        for size in (0, 0.2, 3)
    )
    assert alike == {}
    assert holds(hints._mean(alone["a"]), 0)
    assert np.ptp(hints._mean(shifted["a"])) > 2 * np.ptp(hints._mean(alone["a"]))


@pytest.mark.parametrize("game", ["kuhn.py", "goofspiel.py"])
def test_hidden_cards_and_sealed_moves_change_no_choice_of_search(game):
    setup, choices, secrets = table(game), defaultdict(set), defaultdict(set)
    for number in range(60):
        position = scripted(setup, 0, number, {1: []})
        sight = setup.game.screen.situation(setup.rules, position.state, position.events)
        choices[sight].add(searched(position, "search:4", 20))
        secrets[sight].add(position.state.secrets.cells.tobytes())
    assert {len(each) for each in choices.values()} == {1}
    assert max(map(len, secrets.values())) > 1
    assert any(len(set(made)) > 1 for [made] in choices.values())


def test_a_play_out_that_faults_is_no_loss(write):
    file = write("""
        class State:
            made = number(0, 1)
        def play(s, move):
            if move == 0:
                assert roll(s, 4) == 1
                win(s, 0)
            else:
                win(s, roll(s, 2) - 1)
    """)
    setup = read_table(file, strategies="random").setup()
    assert set(searched(scripted(setup, 0, 0, {0: []}), "search:400", 10)) == {0}


def test_search_needs_no_learning_and_plays_well_on_any_workers(practised):
    def won(game, workers=1, **more):
        played = analyzer.simulate(game, strategy=["search:200", "random"], workers=workers, **more)
        return played.document["strategies"][0]["win_share"]

    assert won("tic-tac-toe.py", games=200)["low"] > 0.85
    assert won("goofspiel.py", games=200)["low"] > 0.65
    whispers = GAMES / "prototypes/whispers.py"
    assert won(whispers, games=300) == won(whispers, 2, games=300)
    assert won(whispers, games=300)["low"] > 0.55
    assert practised == []


def test_search_counts_on_its_partner_and_not_on_a_rival(write):
    """Seat 0 may tie, or leave it to seat 1, which can make either side win."""
    file = write("""
        PLAYERS = 3
        class State:
            side = teams(["us", "them"])
        def setup(s):
            s.side[1], s.side[2] = roll(s, 2) - 1, 1
        def play(s, move):
            if s.turn == 1:
                win(s, 2 * move)
            elif move == 0:
                tie(s)
            s.turn = 1
    """)
    games = analyzer.replay(file, strategy="search:100", count=12).document["games"]
    assert {(each["deal"]["side"][1], each["moves"][0]["action"]) for each in games} == {
        (0, "b"),
        (1, "a"),
    }
