"""The best single change for a flaw, and for whom it works."""

import json
from importlib import resources
from pathlib import Path
from types import SimpleNamespace

import pytest

from analyzer.displays.wording import rule_sentence
from analyzer.engine.scheduler import Engine
from analyzer.inputs.table_spec import read_table
from analyzer.stats.estimates import Estimate
from analyzer.studies.results import as_json
from analyzer.studies.suggest.cure import find_cure
from analyzer.studies.suggest.for_whom import _verdict, for_whom, masters_of
from analyzer.studies.suggest.targets import Goal, read_targets
from reports.language import speaking
from tests.support.totals import Totals

# The first seat starts with a lead. With a `lead` of 4 or more, a rare game breaks the rules.
RACE = """
from analyzer.tabletop import *

PLAYERS = 2
MOVES = ["one die", "two dice"]
LEAD = option("lead", 3, 0, 5, "The first seat's points at the start.")
SPARE = option("spare", 1, 1, 3, "The range of a field.")


class State:
    score = points(0, 30)
    spare = number(0, SPARE)
    luck = number(0, 5000, seen="nobody")


def setup(s):
    s.score[0] = LEAD
    s.luck = roll(s, 5000)
    if LEAD > 3 and s.luck < 3:
        s.score[0] = 10 * LEAD


def play(s, move):
    s.score[s.turn] += roll(s, 6) + (roll(s, 6) if move else 0)
    if s.turn == 1:
        finish(s)
    s.turn = 1 - s.turn
"""


def cure_for(table, target, games, engine=None, keys=()):
    return find_cure(table, read_targets(target, [table]), games, 0, engine or Engine(), keys)


def test_a_planted_cure_is_found_within_its_budget_and_plays_as_reported(document):
    """Random players all but never win by lines, so 72 flips take 72 / actions turns."""
    table, totals = read_table("three-line", strategies="random", players=2).setup(), Totals()
    cure = cure_for(table, "length<25", 6000, Engine(watcher=totals), ["actions", "opening"])
    assert (cure.change, cure.meets_target, cure.tried) == (("actions", 3, 2), True, 4)
    assert (totals.changes[0], max(totals.changes[1:])) == (6000, 0)
    assert sum(totals.changes) == totals.done
    command = f"simulate three-line --strategy random --players 2 --games {cure.games}"
    assert document(command, *cure.arguments)["metrics"]["length"] == as_json(cure.after)


def test_a_cure_with_a_new_flaw_is_chosen_only_where_there_is_no_other():
    table = read_table("three-line", strategies="casual", players=4).setup()
    alone = cure_for(table, "unfinished<0.05", 12_000, keys=["lines_to_win"])
    assert (alone.change.option, alone.meets_target) == ("lines_to_win", True)
    assert "empty_handed" in [str(each.metric) for each in alone.price if each.is_new_flaw]
    best = cure_for(table, "unfinished<0.05", 30_000, keys=["lines_to_win", "copies"])
    assert (best.change.option, best.meets_target) == ("copies", True)
    assert not any(each.is_new_flaw for each in best.price)


def test_where_nothing_mends_it_the_most_help_is_given_as_a_deck(document):
    table = read_table("unchibasami", players=5).setup()
    cure = cure_for(table, "empty_handed<0.05", 24_000, keys=["cards", "specials", "bonus"])
    assert (cure.verdict, cure.meets_target, cure.untried) == ("not_enough", False, 0)
    assert cure.change == ("pile", 75, None)
    for name, text in cure.files.items():
        Path(name).write_text(text, encoding="utf-8")
    command = f"simulate unchibasami --players 5 --details --games {cure.games}"
    assert document(command, *cure.arguments)["metrics"]["empty_handed"] == as_json(cure.after)
    stored = json.loads(json.dumps(as_json(cure)))["change"]
    change = table.game, stored["option"], stored["value"]
    assert rule_sentence(*change).startswith("The pile has 75 plain poop cards")
    with speaking("ja"):
        assert "通常のうんちカードを75枚" in rule_sentence(*change)


def test_a_change_that_does_not_help_is_not_offered():
    table = read_table("unchibasami", players=5).setup()
    cure = cure_for(table, "length>9", 3000, keys=["second_double"])
    assert (cure.change, cure.verdict, cure.tried) == (None, "no_clear_help", 1)


def test_a_change_that_ruins_the_game_is_no_cure():
    """With a `worth` of 0 every game is tied, and so the seats are fair."""
    text = RACE.replace("SPARE = option", 'WORTH = option("worth", 1, 0, 1)\nSPARE = option')
    Path("race.py").write_text(text.replace("    finish(s)", "    finish(s) if WORTH else tie(s)"))
    table = read_table("race.py", strategies="random").setup()
    assert cure_for(table, "seat_gap<0.02", 40_000, keys=["worth"]).change is None
    assert cure_for(table, "seat_gap<0.02", 40_000, keys=["worth", "lead"]).change[:2] == (
        "lead",
        0,
    )


def test_a_game_without_options_has_no_cure():
    path = resources.files("analyzer") / "examples" / "kuhn.py"
    cure = cure_for(read_table(path, strategies="random").setup(), "length<0.5", 1000)
    assert (cure.change, cure.tried) == (None, 0)


def test_a_files_masters_play_unpractised_and_a_change_that_breaks_it_is_dropped(
    practised, monkeypatch
):
    monkeypatch.setattr("analyzer.engine.teacher.may_solve", lambda table: False)
    Path("race.py").write_text(RACE)
    table, engine = read_table("race.py", strategies="master").setup(), Engine()
    masters_of(table, engine)
    practised.clear()
    cure = cure_for(table, "seat_gap<0.15", 120_000, engine)
    assert (cure.change, cure.meets_target, cure.unpractised) == (("lead", 0, 3), True, True)
    assert (cure.tried, cure.untried) == (5, 2)
    assert rule_sentence(table.game, *cure.change[:2]) == "Set lead to 0."
    goals, games = read_targets("seat_gap<0.15", [table]), {"novice": 9000, "master": 9000}
    rows = for_whom([table], [cure.setup], goals, games, 0, engine)
    assert [(each.verdict, each.unpractised) for each in rows] == [("mends", True)] * 2
    assert practised == []


@pytest.mark.parametrize("learn", [False, True])
def test_four_actions_do_not_mend_the_game_for_a_family(practised, learn):
    table = read_table("three-line", strategies="expert", players=4).setup()
    goals, changed = read_targets("unfinished<0.1", [table]), table.varied({"actions": 4})
    games = {"novice": 1000, "expert": 500, "master": 20, "nobody": 20}
    novice, expert, master = for_whom([table], [changed], goals, games, 0, Engine(), learn)
    assert (novice.verdict, expert.verdict) == ("no_clear_help", "mends")
    assert (master.unpractised, bool(practised)) == (not learn, learn)


@pytest.mark.parametrize(
    ("before", "after", "verdict"),
    [
        (0.30, 0.02, "mends"),
        (0.30, 0.10, "may_mend"),
        (0.30, 0.20, "not_enough"),
        (0.30, 0.29, "no_clear_help"),
        (0.10, 0.10, "no_clear_help"),
        (0.30, 0.40, "worse"),
        (0.02, 0.20, "worse"),
        (0.02, 0.07, "no_flaw"),
        (0.09, 0.075, "no_flaw"),
    ],
)
def test_each_verdict(before, after, verdict):
    def about(mean):
        return lambda *_: Estimate(mean, mean - 0.02, mean + 0.02)

    figures = SimpleNamespace(
        baseline=about(before), bounded=about(after), difference=about(after - before)
    )
    assert _verdict(Goal("tie", "<", 0.1, False), figures, 0.05) == verdict
