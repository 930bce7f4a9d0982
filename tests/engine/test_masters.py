"""Several masters at one table: how they take turns, and what their check finds."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from analyzer.engine import teacher
from analyzer.engine.checks import check_masters
from analyzer.engine.chunks import Chunk, play_chunk
from analyzer.engine.scheduler import Engine
from analyzer.inputs.shipped_masters import shipped_master
from analyzer.inputs.table_spec import read_table
from analyzer.model.setup import Lesson
from analyzer.model.turns import turns_in
from analyzer.stats.metrics import LENGTH
from analyzer.stats.tallies import Extra

pytestmark = pytest.mark.usefixtures("no_charts")

TABLE = "unchibasami --players 2 --strategy master --set doubles=1 --learn-games 600"
# Whoever names their own secret number scores.
GUESS = """from analyzer.tabletop import *
PLAYERS, MOVES = 3, 4
class State:
    secret = number(0, 3, per_seat=True, seen="owner")
    score = points(0, 1)
def setup(s):
    for seat in range(PLAYERS):
        s.secret[seat] = roll(s, 4) - 1
def play_together(s, moves):
    for seat in range(PLAYERS):
        s.score[seat] = moves[seat] == s.secret[seat]
    finish(s)
"""


def table(**parts):
    return read_table("unchibasami", strategies="master", **parts).setup(2)


@pytest.fixture
def good_and_bad():
    """The shipped master, and a network that has learned next to nothing."""
    good = shipped_master(table())
    [bad] = Engine().teacher.learn([Lesson("bad", table(), 1, None)])
    return replace(good, learned_for={"games": 40_000}), bad


def test_turns_depend_only_on_the_number_and_share_the_games_out():
    whole = {number: turn for turn, games in turns_in(range(5000)) for number in games}
    assert all(next(turns_in(range(n, n + 1)))[0] == whole[n] for n in range(5000))
    for games in (24, 1000, 10**6):
        shares = Counter()
        for turn, own in turns_in(range(games)):
            shares[turn % 3] += len(own) / games
        assert all(0.27 < shares[master] < 0.4 for master in range(3))


def test_each_master_has_the_tally_of_its_own_games():
    engine = Engine()
    [seated] = engine.teacher.with_masters([table(settings="doubles=1", learn_games=600)])
    [[sample]] = engine.play([(seated,)], 12, 0)
    chunks = (
        Chunk((seated.with_master(turn),), 0, range(4 * turn, 4 * turn + 4), Extra.NOTHING)
        for turn in range(3)
    )
    lengths = [play_chunk(chunk).tallies[0].sums for chunk in chunks]
    assert len({seated.with_master(turn) for turn in range(3)}) == 3
    assert [sample.tally.by_master[turn].sums for turn in range(3)] == lengths
    assert sample.tally.sums[LENGTH] == sum(each[LENGTH] for each in lengths)


def test_a_replay_and_a_saved_game_are_those_of_the_run(document):
    document(f"simulate {TABLE} --games 70 --save-games --out run")
    longer = document(f"simulate {TABLE} --games 200 --save-games --out run")
    assert longer == document(f"simulate {TABLE} --games 200 --workers 1")
    told = document(f"replay {TABLE} --count 200")
    saved = pd.read_parquet("run/games").sort_values("game")
    assert [game["scores"][0] for game in told["games"]] == list(saved["score_0"])
    assert told["masters"] == longer["masters"]
    assert [(row["trust"], row["seeds"]) for row in longer["masters"]] == [("sound", 3)]


def test_another_learning_seed_gives_other_masters_even_where_one_is_shipped(cli, document):
    command = "simulate unchibasami --players 2 --strategy master --games 300 --learn-games 600"
    results = [document(command, "--learn-seed", seed) for seed in range(3)]
    assert len({str(each["seats"]) for each in results}) == 3
    assert [each["masters"][0]["seeds"] for each in results] == [1, 3, 3]
    cli(command, "--out", "run")
    assert "a different experiment" in cli(command, "--learn-seed", 1, "--out", "run").stderr
    assert "--learn-seed 2" in table(learn_seed=2).replay_command(0, 0)


def test_a_master_that_clearly_loses_is_dropped(good_and_bad):
    good, bad = good_and_bad
    check = check_masters(table(), [good, bad, good], Engine().play)
    assert (check.trust, check.kept, check.rivals) == ("sound", [0, 2], ["expert"])


def test_a_spare_is_learned_where_only_one_is_left(good_and_bad, monkeypatch):
    good, bad = good_and_bad
    found = {"seed-0": bad, "seed-1": bad, "seed-2": good, "more-3": good}
    monkeypatch.setattr(teacher.Teacher, "learn", lambda _, due: [found[n.label] for n in due])
    [seated] = Engine().teacher.with_masters([table(learn_seed=1)])
    assert (seated.check.kept, seated.check.learned, seated.master_count) == ([2, 3], 4, 2)


def test_a_master_that_loses_gets_a_rematch_before_it_is_dropped(monkeypatch):
    Path("game.py").write_text(GUESS)
    seated = read_table("game.py", strategies="master").setup(3)
    learn, labels = teacher.Teacher.learn, []

    def with_a_poor_seed(self, lessons):
        labels.extend(each.label for each in lessons)
        return learn(self, [replace(e, games=1) if e.label == "seed-1" else e for e in lessons])

    monkeypatch.setattr(teacher.Teacher, "learn", with_a_poor_seed)
    monkeypatch.setattr(seated.game.learning.__class__, "games_at", lambda *_: 400_000)
    [seated] = Engine().teacher.with_masters([seated])
    assert labels == ["seed-0", "seed-1", "seed-2", "rematch-1", "more-1"]
    assert seated.check.kept == [0, 1, 2]


def test_masters_that_were_still_improving_are_weak(good_and_bad):
    done = good_and_bad[0]
    going = replace(done, learned_for={"games": 100, "still_improving": True})
    assert check_masters(table(), [going, done, done], Engine().play).trust == "sound"
    assert check_masters(table(), [going, going, done], Engine().play).weakness == "still improving"


def test_every_command_says_first_that_a_master_is_weak(cli, document, good_and_bad, monkeypatch):
    bad = replace(good_and_bad[1], learned_for={"games": 4000})
    monkeypatch.setattr(teacher.Teacher, "learn", lambda _, lessons: [bad] * len(lessons))
    flags = "--players 2 --strategy master --learn-seed 1"
    for command in ("simulate", "advise", "sweep --vary doubles=2,0", "compare basic hand=3"):
        name, *words = command.split()
        result = document(f"{name} unchibasami {' '.join(words)} {flags} --games 2000")
        [finding] = result["findings"]
        assert finding.startswith("The master is weak at 2 players")
        assert "It loses to expert. Give a larger --learn-games" in finding
        assert {row["trust"] for row in result["masters"]} == {"weak"}
    assert any(abs(row["difference"]["low"]) > 0.2 for row in result["differences"])
    clear = {row["metric"] for row in result["differences"] if row["clear"]}
    assert clear == {"skill_edge"}  # That is measured with no master.
    lines = cli(f"simulate unchibasami {flags} --games 20").stdout.splitlines()
    assert lines[1].startswith("The master is weak")
    assert cli(f"replay unchibasami {flags} --explain").stderr.count("The master is weak") == 1


def test_a_check_is_kept_with_its_masters(cli, document, played):
    first = document(f"simulate {TABLE} --games 10 --out run")
    played.clear()
    assert document(f"simulate {TABLE} --games 10") == first
    assert sum(map(len, played)) == 10
    [path] = Path("run/networks").glob("check-*.json")
    path.write_text(path.read_text().replace("sound", "fine"))
    result = cli(f"simulate {TABLE} --games 20 --out run")
    assert (result.exit_code, f"{path} is damaged" in result.stderr) == (2, True)
