"""The check of a game file's masters, against its own strategies and against search."""

from dataclasses import replace

import pytest

import analyzer
from analyzer.engine.checks import check_masters
from analyzer.engine.scheduler import Engine
from analyzer.inputs.table_spec import read_table
from analyzer.model.setup import Lesson

GOAL = """
    NEEDED = option("needed", 3, 1, 4, "How many of the three moves must be a.")
    {kind}
    class State:
        made = number(0, 3)
        score = points(0, 3)
    def play(s, move):
        s.score[s.turn] += move == 0
        s.made += s.turn
        s.turn = 1 - s.turn
        if s.made == 3:
            {ending}
    def eager(view):
        return 0
    STRATEGIES = [eager]
"""
RACE = GOAL.format(kind="", ending="finish(s)")
TOGETHER = GOAL.format(
    kind="COOPERATIVE = True", ending="win(s, EVERYONE) if s.score[0] >= NEEDED else lose(s)"
)


@pytest.mark.parametrize("text", [RACE, TOGETHER], ids=["race", "together"])
def test_a_master_that_loses_to_a_plain_player_is_weak(write, text):
    table, engine = read_table(write(text), strategies="master").setup(), Engine()
    blank, taught = (
        replace(network, learned_for={**network.learned_for, "games": 60_000})
        for network in engine.teacher.learn([Lesson(f"{n}", table, n, None) for n in (0, 100_000)])
    )
    weak, sound = (check_masters(table, [each], engine.play) for each in (blank, taught))
    assert (weak.trust, weak.weakness, {*weak.rivals}) == ("weak", "loses", {"eager", "search"})
    assert (sound.trust, {*sound.rivals}) == ("sound", {"eager", "search"})


@pytest.mark.parametrize(("needed", "trust"), [(1, "sound"), (4, "weak")])
def test_the_master_of_a_game_that_cannot_be_won_is_weak(write, needed, trust):
    file, rules = write(TOGETHER), {"needed": needed}
    result = analyzer.simulate(file, set=rules, strategy="master", games=50, learn_games=30_000)
    [row] = result.document["masters"]
    assert (row["trust"], "never scored" in result.findings[0]) == (trust, trust == "weak")
