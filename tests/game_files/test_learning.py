"""What a game file's lesson learns, when it stops, and where it starts from."""

import shutil
from dataclasses import replace
from math import inf

import numpy as np
import pytest

import analyzer
from analyzer.engine import teacher
from analyzer.engine.chunks import new_state
from analyzer.engine.practice import Practice, practise
from analyzer.engine.scheduler import Engine
from analyzer.inputs.table_spec import read_table
from analyzer.model.setup import Lesson
from analyzer.runs import networks
from kernels.core.records import WHOLE_WIN, Row
from kernels.core.seats import Seat
from kernels.learning.training import Course, Table, begin, master_parameters, train

# A lock of twelve wheels, which random play opens once in 17 million tries.
LOCK = """
MOVES, {kind} = 4, True
class State:
    wheel = number(0, 12)
    won = points(0, 1, running=False)
def play(s, move):
    is_right = move == s.wheel * s.wheel % 7 % 4
    s.wheel += is_right
    if s.wheel == 12:
        s.won[0] = s.won[1] = 1
    if s.wheel == 12 or not is_right:
        {ending}
"""
TOGETHER = LOCK.format(kind="COOPERATIVE", ending="win(s, EVERYONE) if is_right else lose(s)")
FOR_POINTS = LOCK.format(kind="FOR_POINTS", ending="finish(s)")

# With `roomy`, the rules are the same but every range, place and move's number is another.
DICE = """
PLAYERS = 3
GOAL, ROOMY = option("goal", 20, 10, 30), option("roomy", False)
MOVES = ["never"] * ROOMY + ["roll", "hold"]
class State:
    spare = number(0, 5 * ROOMY)
    rolls = number(-2 * ROOMY, 9)
    pot = number(0, 44 + 55 * ROOMY)
    score = points(0, 77)
def legal(s, move):
    return move >= ROOMY
def play(s, move):
    if move == ROOMY and s.rolls < 7:
        face = roll(s, 6)
        s.pot, s.rolls = (s.pot + face) * (face > 1), s.rolls + 1
        if face > 1:
            return
    s.score[s.turn] += s.pot
    if s.score[s.turn] >= GOAL:
        win(s, s.turn)
    s.pot, s.rolls, s.turn = 0, 0, (s.turn + 1) % PLAYERS
"""
# It is too large to solve, and too long to check by search.
WALK = """
class State:
    secret = number(0, 99, size=4, seen="nobody")
    steps = number(0, 1500, seen="nobody")
def play(s, move):
    s.secret[s.steps % 4] = roll(s, 99)
    s.steps += 1
    s.turn = 1 - s.turn
    if s.steps == 1500:
        win(s, roll(s, 2) - 1)
"""


def table(path, rules="basic"):
    return read_table(path, rules, strategies="master").setup().self_play


def trained(setup, course, start=None):
    kernel, rules = setup.game.kernel, setup.packed_rules
    training = begin(kernel, rules, start, course, seed=0)
    train(kernel, training, [Table(rules, [()] * setup.players)])
    return training


def outcomes(setup, weights):
    kernel = setup.game.kernel
    seat = Seat(kernel.player("master"), master_parameters(kernel, setup.packed_rules, weights))
    return kernel.play(new_state(setup), [seat], [[0] * setup.players], 0, range(500))


def share_alike(one, other):
    return (one == other).all(axis=0).mean()


@pytest.mark.parametrize("text", [TOGETHER, FOR_POINTS], ids=["co-operative", "for points"])
def test_a_win_that_random_play_never_sees_is_learned_and_then_it_stops(write, text):
    setup = table(write(text))
    ends = [300_000 * 2**stage for stage in range(6)]
    training = trained(setup, Course(ends, least=ends[1], counts_decisions=True))
    assert (outcomes(setup, training.weights)[Row.SEAT_SCORE] > 0).mean() > 0.95
    assert ends[1] <= training.decisions < ends[-2]
    assert not training.is_still_improving


def test_a_long_game_credits_a_move_that_pays_only_later(write):
    # No field shows what is growing, so only the harvest itself can speak for planting.
    orchard = """
        PLAYERS, FOR_POINTS, MOVES = 1, True, ["gather", "plant"]
        class State:
            growing = number(0, 1, size=8, seen="nobody")
            day = number(0, 400, seen="nobody")
            fruit = points(0, 1200)
        def play(s, move):
            s.fruit[0] += 3 * s.growing[s.day % 8] + (move == 0)
            s.growing[s.day % 8] = move
            s.day += 1
            if s.day == 400:
                finish(s)
    """
    setup = table(write(orchard))
    training = trained(setup, Course([3000]))
    at_random = 400 / 2 + 3 * 392 / 2
    assert outcomes(setup, training.weights)[Row.SEAT_SCORE].mean() > at_random + 50


def test_masters_that_met_no_plain_player_say_so(write):
    def says_so(text):
        result = analyzer.simulate(write(text), strategy="master", games=10).document
        assert result["masters"][0]["trust"] == "sound"
        return any("No plain player checked" in each for each in result["notes"])

    assert says_so(WALK)
    [report] = analyzer.balance(write(WALK), size="quick", games=20).document["by_game"]
    assert "No plain player checked" in report["first_page"]["limits"]
    assert not says_so(f"{WALK}def first(view):\n    return 0\nSTRATEGIES = [first]\n")


def test_a_lesson_ends_where_nobody_has_a_choice(write):
    war = """
        class State:
            unused = number(0, 1)
        def legal(s, move):
            return move == 0
        def play_together(s, moves):
            win(s, roll(s, 2) - 1)
    """
    setup = table(write(war))
    kernel, rules = setup.game.kernel, setup.packed_rules
    training = begin(kernel, rules, None, Course([500, 1000], counts_decisions=True), seed=0)
    train(kernel, training, [Table(rules, [(), ()])], until=2000)
    assert (training.is_finished, training.played) == (True, 500)


def test_a_lesson_that_is_cut_off_in_its_climb_is_still_improving(write):
    setup = table(write(DICE))
    training = trained(setup, Course([1, 8000], least=8000))
    assert (training.played, training.is_still_improving) == (8000, True)

    kernel, rules = setup.game.kernel, setup.packed_rules
    first = begin(kernel, rules, None, Course([0]), seed=0).weights
    both = (training.weights, first)
    seats = [Seat(kernel.player("master"), master_parameters(kernel, rules, each)) for each in both]
    rows = kernel.play(new_state(setup), seats, 1 - np.eye(3, dtype=int), 0, range(3000))
    lead = rows[Row.STRATEGY_WIN].mean() / WHOLE_WIN - 1 / 3
    assert training.last_gain.mean == pytest.approx(lead, abs=0.07)


def test_an_open_lesson_is_the_same_in_any_pieces_and_says_how_it_ended(write):
    lesson = Lesson("open", table(write(DICE)), None, None)
    whole = practise(Practice(lesson, None, inf))
    pieces = [practise(Practice(lesson, None, 0))]
    while pieces[-1].network is None:
        assert pieces[-1].games_left > 0
        pieces.append(practise(Practice(lesson, pieces[-1].training, 0, threads=2)))
    assert len(pieces) > 1
    assert (pieces[-1].network, pieces[-1].games_left) == (whole.network, 0)
    assert {"decisions", "last_gain", "still_improving"} <= whole.network.learned_for.keys()
    fixed = practise(Practice(replace(lesson, games=77), None, inf)).network.learned_for
    assert (fixed["games"], "still_improving" in fixed) == (77, False)


def test_a_network_plays_alike_when_carried_to_other_ranges_and_moves(write):
    usual, roomy = table(write(DICE)), table("game.py", "roomy=true")
    weights = trained(usual, Course([8000])).weights
    carry_over, expected = usual.game.origin.carry_over, outcomes(usual, weights)
    assert np.array_equal(outcomes(usual, carry_over(weights, usual.rules, usual.rules)), expected)
    carried = carry_over(weights, usual.rules, roomy.rules)
    # The wider pot has coarser buckets, so a few choices differ.
    assert share_alike(outcomes(roomy, carried), expected) > 0.6
    assert share_alike(outcomes(roomy, weights), expected) < 0.1


def test_learning_on_from_a_network_that_uses_its_lowest_buckets_keeps_its_play(write):
    setup = table(write(DICE))
    size = len(trained(setup, Course([0])).weights)
    stored = np.random.default_rng(0).normal(0, 0.2, size).astype(np.float16)
    after = trained(setup, Course([1]), stored).weights
    assert not np.allclose(after, stored, atol=0.1)
    assert share_alike(outcomes(setup, after), outcomes(setup, stored)) > 0.9


def test_other_rules_start_from_the_default_rules_whatever_is_cached(write, cache, monkeypatch):
    def masters(*rules):
        setups = Engine().teacher.with_masters([table("game.py", each) for each in rules])
        return setups[-1].lineup[0].network

    write(DICE)
    lessons = []
    monkeypatch.setattr(teacher, "practise", lambda p: lessons.append(p.lesson) or practise(p))
    alone = masters("goal=15")
    starts = {(each.setup.options["goal"], each.seed): each.start for each in lessons}
    assert {key for key, start in starts.items() if start is None} == {(20, 0), (20, 1), (15, 2)}
    assert [starts[15, seed].learned_for["rules"] for seed in (0, 1)] == [{}, {}]
    assert starts[15, 0] != starts[15, 1]
    shutil.rmtree(cache)
    masters("goal=16")
    assert masters("basic", "goal=15") == alone


def test_a_sweep_learns_the_default_rules_once(write, monkeypatch):
    lessons = set()
    monkeypatch.setattr(teacher, "practise", lambda p: lessons.add(p.lesson) or practise(p))
    analyzer.sweep(write(DICE), vary="goal=15,16,20", strategy="master", games=10)
    assert sorted(each.seed for each in lessons if each.setup.options["goal"] == 20) == [0, 1, 2]


def test_warm_starts_are_the_same_on_a_cluster_and_after_ctrl_c(
    write, cli, document, cache, monkeypatch
):
    command = f"simulate {write(DICE)} --strategy master --set goal=15 --games 300"
    expected, keep = document(command, "--workers", 1), networks.NetworkStore.keep_unfinished
    shutil.rmtree(cache)

    def interrupt(self, lesson, training):
        keep(self, lesson, training)
        if lesson.start_table:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(teacher, "_PRACTICE_SECONDS", 0)
        patch.setattr(networks.NetworkStore, "keep_unfinished", interrupt)
        assert cli(command).exit_code == 130
    assert document(command, "--workers", 3) == expected
    shutil.rmtree(cache)
    assert document(command, "--scheduler", "local", "--workers", 2) == expected
