"""A sweep or a comparison takes more cells or fewer in its folder, and loses nothing."""

import shutil
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest

from analyzer.engine import scheduler
from analyzer.runs import checkpoints, saved_games
from tests.support.places import FIXTURES, INPUTS

pytestmark = pytest.mark.usefixtures("no_charts")
SWEEP = "sweep unchibasami --vary players={} --vary doubles={} --save-games --games {}"


@pytest.fixture
def games_at(monkeypatch):
    """How many games are played, by the players and the doubles of their table."""
    counts, play_chunk = Counter(), scheduler.play_chunk

    def spy(chunk):
        for setup in chunk.group:
            counts[setup.players, setup.options["doubles"]] += len(chunk.games)
        return play_chunk(chunk)

    monkeypatch.setattr(scheduler, "play_chunk", spy)
    return counts


def saved(folder):
    rows = pd.read_parquet(f"{folder}/games").sort_values(["cell", "game"], ignore_index=True)
    return rows.astype(dict.fromkeys(rows.filter(like="strategy"), object))


@pytest.fixture
def check_as_whole(document):
    def check(command):
        assert document("report run") == document(command, "--out", "whole")
        pd.testing.assert_frame_equal(saved("run"), saved("whole"))
        shutil.rmtree("whole")

    return check


def test_only_new_cells_and_their_baselines_are_played(cli, games_at, check_as_whole):
    cli(SWEEP.format("2,4", "2,0", 30), "--out", "run")
    games_at.clear()
    cli(larger := SWEEP.format("2,3,4,6", "2,1,0", 30), "--out", "run")
    new = {(players, doubles) for players in (3, 6) for doubles in (2, 1, 0)}
    assert games_at == dict.fromkeys(new | {(2, 1), (4, 1), (2, 2), (4, 2)}, 30)
    check_as_whole(larger)


def test_fewer_values_lose_nothing(cli, document, games_at, check_as_whole):
    larger, smaller = SWEEP.format("2,3", "2,1,0", 20), SWEEP.format("3", "2,0", 20)
    alone = document(smaller, "--out", "alone")
    cli(larger, "--out", "run")
    games_at.clear()
    assert "keeps the games of 4 cells" in cli(smaller, "--out", "run").stderr
    assert (document("report run"), len(saved("run"))) == (alone, 6 * 20)
    pd.testing.assert_frame_equal(saved("run").query("cell < 2"), saved("alone"), check_dtype=False)
    cli(larger, "--out", "run")
    assert not games_at
    check_as_whole(larger)


@pytest.mark.parametrize("notes", [1, 3, 6])
def test_grown_stopped_and_grown_again_it_equals_a_whole_one(
    cli, monkeypatch, check_as_whole, notes
):
    cli(SWEEP.format("2,4", "2,0", 300), "--out", "run")
    before, note, left = saved("run"), checkpoints.Checkpoints.note, iter(range(notes))

    def stop(self, *arguments):
        if next(left, None) is None:
            raise KeyboardInterrupt
        note(self, *arguments)

    with monkeypatch.context() as patch:
        patch.setattr(checkpoints, "_SECONDS_BETWEEN_WRITES", 0)
        patch.setattr(checkpoints.Checkpoints, "note", stop)
        assert cli(SWEEP.format("2,4,5", "2,1,0", 400), "--out", "run").exit_code == 130
    # The rows still have the numbers of the last finished result.
    kept = saved("run").query("cell < 4 and game < 300").reset_index()[list(before)]
    pd.testing.assert_frame_equal(kept, before)
    cli(largest := SWEEP.format("6,5,4,3,2", "2,0,1", 500), "--out", "run")
    check_as_whole(largest)


@pytest.mark.parametrize("step", ["_copy_part", "sync_folder"])
def test_it_may_be_killed_while_its_rows_are_rewritten(cli, monkeypatch, check_as_whole, step):
    cli(SWEEP.format("2,3", "2,0", 9), "--out", "run")
    work = getattr(saved_games, step)

    def die(*arguments):
        work(*arguments)
        shutil.copytree("run", "killed")
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(saved_games, step, die)
        patch.setattr(saved_games.SavedGames, "_finish_rewriting", lambda self: None)
        cli(larger := SWEEP.format("2,3", "2,1,0", 9), "--out", "run")
    shutil.rmtree("run")
    Path("killed").rename("run")
    cli(larger, "--out", "run")
    check_as_whole(larger)


def test_a_released_sweep_shrinks_and_grows(cli, games_at, check_as_whole):
    shutil.copytree(FIXTURES / "runs-1-grids" / "sweep", "run")
    assert cli(SWEEP.format("3", "2", 6), "--out", "run").exit_code == 0
    cli(larger := SWEEP.format("6,2,3", "2,1", 6), "--out", "run")
    assert games_at == {(6, 2): 6, (6, 1): 6}
    check_as_whole(larger)


def test_a_released_comparison_takes_more_variants_and_counts(cli, games_at, check_as_whole):
    shutil.copytree(FIXTURES / "runs-1-grids" / "compare", "run")
    command = "compare unchibasami basic doubles=1 reduction basic --players 2 --players 3"
    cli(command := f"{command} --games 6 --save-games", "--out", "run")
    assert (games_at[3, 0], games_at[3, 1], games_at[2, 0]) == (0, 2 * 6, 2 * 6)
    check_as_whole(command)


def test_masters_are_neither_learned_nor_played_again(cli, document, games_at, practised):
    command = "sweep unchibasami --strategy master --players 2 --set hand=3 --games 9 --vary"
    cli(command, "doubles=2,1,0", "--out", "run")
    games_at.clear()
    practised.clear()
    fewer = document(command, "doubles=2,0", "--out", "run")
    assert (games_at, practised) == ({}, [])
    assert fewer == document(command, "doubles=2,0")


def test_an_experiment_file_that_gains_a_value_keeps_its_folder(cli, games_at):
    for values, folders, games in [
        ("2, 3", 1, 18),
        ("2, 3, 4", 1, 18),
        ("2", 1, 0),
        ("2, 5", 2, 18),
    ]:
        Path("mine.toml").write_text(f"game = 'unchibasami'\ngames = 9\nvary.players = [{values}]")
        games_at.clear()
        assert cli("run mine.toml").exit_code == 0
        assert (len(list(Path("runs").iterdir())), games_at.total()) == (folders, games)


@pytest.mark.parametrize(
    ("more", "edited", "cause"),
    [
        ("--seed 1", "", "another seed"),
        ("--set entry=mandatory", "", "other rules"),
        ("", "mine.toml", "other strategies"),
        ("", "deck.csv", "other cards"),
        ("", "side.txt", "other values in a strategy"),
    ],
)
def test_another_experiment_is_still_refused(cli, more, edited, cause):
    shutil.copy(INPUTS / "strategies" / "sidefile.py", ".")
    texts = {
        "mine.toml": "[weights]\ncaution = {}",
        "deck.csv": "kind,value,count\npoop,{},20",
        "side.txt": "-{}",
    }
    for name, text in texts.items():
        Path(name).write_text(text.format(0))
    command = "sweep unchibasami --vary deck=built-in,deck.csv --games 2 --out run --vary"
    strategies = "strategy=novice,mine.toml" + ",sidefile.py:f" * (edited == "side.txt")
    for each in ("strategy=novice", strategies):
        assert cli(command, each).exit_code == 0
    if edited:
        Path(edited).write_text(texts[edited].format(1))
    result = cli(f"{command} {strategies},casual {more}")
    assert (result.exit_code, cause in result.stderr) == (2, True)
