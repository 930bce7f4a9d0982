"""Run folders: resuming, growing, and what is never overwritten."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from itertools import pairwise
from pathlib import Path

import pandas as pd
import pytest

import analyzer
from analyzer.runs import checkpoints, database, folders
from tests.support.places import ANALYZER, INPUTS

pytestmark = pytest.mark.usefixtures("no_charts")
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX limits")


def stored_games(folder):
    with (
        suppress(sqlite3.Error),
        closing(sqlite3.connect(f"file:{folder}/run.sqlite?mode=ro", uri=True)) as database,
    ):
        return database.execute("SELECT max(games) FROM tallies").fetchone()[0] or 0
    return 0


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_more_games_plays_only_the_new_ones_and_fewer_still_gives_their_numbers(document, played):
    command = "compare unchibasami basic reduction --players 2 --games"
    fresh = {games: document(command, games) for games in (100, 500, 800)}
    assert document(command, 500, "--out", "run") == fresh[500]
    played.clear()
    assert document(command, 800, "--out", "run") == fresh[800]
    assert (min(each.start for each in played), sum(map(len, played))) == (500, 2 * 300)
    played.clear()
    assert document(command, 500, "--out", "run") == fresh[500]
    assert played == []
    assert document(command, 100, "--out", "run") == fresh[100]


def test_a_killed_run_resumes_to_the_same_numbers_and_rows(document, played):
    command = "simulate unchibasami --strategy expert --games 1M --workers 1"
    words = [*command.split(), "--out", "run", "--save-games"]
    with subprocess.Popen([*ANALYZER, *words], stderr=subprocess.DEVNULL) as run:
        while not stored_games("run") and run.poll() is None:
            time.sleep(0.05)
        run.kill()
    kept = stored_games("run")
    assert 0 < kept < 10**6
    resumed = document("", *words)
    assert played[0].start == kept
    assert resumed == document(command)
    games = pd.read_parquet("run/games")
    assert list(games["game"]) == list(range(10**6))
    assert games["comeback"].mean() == pytest.approx(resumed["metrics"]["comeback"]["mean"])


@pytest.mark.parametrize(
    "command",
    [
        "sweep unchibasami --vary doubles=2,1 --vary players=2,3 --games 3k",
        "tune unchibasami --generations 2 --games 20",
        "balance three-line --players 2 --games 20",
        "suggest three-line --target unfinished<0.2 --vary lines_to_win=1,2 --games 200",
    ],
    ids=lambda command: command.split()[0],
)
def test_every_kind_of_run_resumes_after_ctrl_c(cli, document, played, monkeypatch, command):
    whole = document(command, "--out", "whole")
    games, note = sum(map(len, played)), checkpoints.Checkpoints.note

    def interrupt(self, key, tallies, finished):
        note(self, key, tallies, finished)
        if finished:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(checkpoints, "_SECONDS_BETWEEN_WRITES", 0)
        patch.setattr(checkpoints.Checkpoints, "note", interrupt)
        stopped = cli(command, "--out", "run", "--workers", 1)
    assert (stopped.exit_code, "The same command resumes it" in stopped.stderr) == (130, True)
    assert "no finished result" in cli("report run").stderr
    played.clear()
    assert document(command, "--out", "run") | {"report": 0} == whole | {"report": 0}
    assert sum(map(len, played)) < games


@posix_only
@pytest.mark.parametrize("most_bytes", [2000, 60_000])
def test_a_full_disk_is_one_message_and_the_run_then_resumes(document, most_bytes):
    command = "simulate unchibasami --games 50k --save-games --out run"
    expected = document("simulate unchibasami --games 50k")
    limit = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({most_bytes},) * 2)"
    program = f"{limit}; from analyzer.cli import main; main()"
    full = subprocess.run(
        [sys.executable, "-B", "-c", program, *command.split()], capture_output=True, text=True
    )
    assert (full.returncode, full.stderr.count("\n"), "cannot write" in full.stderr) == (1, 1, True)
    assert document(command) == expected
    assert list(pd.read_parquet("run/games")["game"]) == list(range(50_000))


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        ("simulate unchibasami --seed 1", "another seed"),
        ("simulate unchibasami --set doubles=1", "other rules"),
        ("simulate unchibasami --strategy novice", "other strategies"),
        ("simulate unchibasami --deck deck.csv", "other cards"),
        ("compare unchibasami basic reduction", "another command"),
    ],
)
def test_another_experiment_is_refused_and_nothing_changes(cli, other, cause):
    shutil.copy(INPUTS / "deck.csv", ".")
    cli("simulate unchibasami --games 9 --out run")
    before, result = contents("run"), cli(other, "--out", "run")
    assert (result.exit_code, cause in result.stderr, contents("run")) == (2, True, before)


def test_an_edited_strategy_file_is_another_experiment(cli):
    for weight, status in [(1, 0), (1, 0), (2, 2)]:
        Path("mine.toml").write_text(f"[weights]\ncaution = {weight}")
        assert (
            cli("simulate unchibasami --games 9 --strategy mine.toml --out run").exit_code == status
        )
    assert (
        json.loads(Path("run/manifest.json").read_text())["strategies"][0]["weights"]["caution"]
        == 1
    )


def test_a_live_run_is_left_alone(cli):
    cli("simulate unchibasami --games 9 --out run")
    with folders.locked(Path("run")):
        for command in ("simulate unchibasami --games 99 --out run", "report run"):
            result = cli(command)
            assert (result.exit_code, "another run is using" in result.stderr) == (2, True)


def test_a_damaged_database_and_a_later_format_are_named(cli):
    cli("simulate unchibasami --games 9 --out run")
    Path("run/run.sqlite").write_bytes(b"rubbish" * 999)
    assert "is damaged" in cli("report run").stderr
    Path("run/manifest.json").write_text('{"format_version": 2, "play_version": 1}')
    assert "Upgrade the analyzer" in cli("report run").stderr


@pytest.mark.parametrize("command", ["report run", "simulate unchibasami --games 99 --out run"])
def test_a_damaged_manifest_is_named_and_nothing_changes(cli, command):
    cli("simulate unchibasami --games 9 --out run")
    path = Path("run/manifest.json")
    text = path.read_text()
    whole = json.loads(text)
    damaged = ["", text[:20], text[:-9], "[]", "\0" * 99, json.dumps(whole | {"tables": [{}]})]
    for key in whole.keys() - {"versions"}:
        damaged += [json.dumps(whole | {key: 0.5}), text.replace(f'"{key}"', '"other"')]
    for content in damaged:
        path.write_text(content)
        before, result = contents("run"), cli(command)
        assert (result.exit_code, contents("run")) == (2, before)
        assert "manifest.json is damaged" in result.stderr
    path.unlink()
    assert "manifest.json is missing" in cli(command).stderr


def test_another_programs_manifest_is_not_called_damaged(cli):
    Path("site").mkdir()
    Path("site/manifest.json").write_text('{"name": "My site"}')
    for command in ("report site", "simulate unchibasami --games 9 --out site"):
        assert "not a run folder" in cli(command).stderr


def test_an_outside_reader_does_not_stop_a_run_and_a_writer_is_named(cli, document, monkeypatch):
    monkeypatch.setattr(database, "_PATIENCE_SECONDS", 0)
    command = "simulate unchibasami --out run --games"
    cli(command, 9)
    with closing(sqlite3.connect("run/run.sqlite", isolation_level=None)) as other:
        other.execute("BEGIN")
        other.execute("SELECT * FROM tallies").fetchall()
        assert document(command, 99) == document("report run")
        other.execute("COMMIT")
        other.execute("BEGIN IMMEDIATE")
        result = cli(command, 999)
        assert (result.exit_code, "another program has locked" in result.stderr) == (2, True)
    assert document("report run")["games"] == 99


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("tune unchibasami --games 20 --generations", "weights.toml"),
        ("suggest unchibasami --vary specials --target length<4 --games", "suggestion-1.csv"),
    ],
)
def test_an_edited_file_is_left_alone(cli, command, name):
    path, sizes = Path("run", name), (1, 2) if "tune" in command else (200, 300)
    ours = path.with_stem(f"{path.stem}-unedited")
    for size in sizes:
        assert cli(command, size, "--out", "run").exit_code == 0
    assert not ours.exists()
    written = path.read_text()
    path.write_text("mine")
    for again in ("report run", f"{command} {sizes[1]} --out run"):
        result = cli(again)
        assert (path.read_text(), ours.read_text()) == ("mine", written)
        assert f"{name} has been edited" in result.stderr
        assert f"Wrote {ours}" in result.stdout
    path.unlink()
    assert analyzer.report("run").files[name] == path.read_text() == written


@posix_only
def test_a_folder_is_synced_after_each_rename(cli, monkeypatch):
    steps, fsync, replace = [], os.fsync, Path.replace
    monkeypatch.setattr(
        os, "fsync", lambda file: (steps.append(os.fstat(file).st_ino), fsync(file))
    )
    monkeypatch.setattr(Path, "replace", lambda old, new: (steps.append(new), replace(old, new)))
    cli("simulate unchibasami --games 9 --save-games --out run")
    renames = [(path, after) for path, after in pairwise([*steps, 0]) if isinstance(path, Path)]
    assert {path.parent.name for path, _ in renames} == {"run", "games"}
    assert all(after == path.parent.stat().st_ino for path, after in renames)


def test_saved_games_are_the_replayed_ones_for_every_cell(cli, document):
    cli(
        "sweep three-line --vary players=2,3 --vary ball=true,false --games 7 --save-games --out "
        "run"
    )
    rows = pd.read_parquet("run/games")
    assert rows.groupby("cell")["game"].apply(list).tolist() == [list(range(7))] * 4
    games = document("replay three-line --players 3 --set ball=false --count 7")["games"]
    last = rows.query("cell == 3")
    assert last[["score_0", "score_1", "score_2"]].to_numpy().tolist() == [
        game["scores"] for game in games
    ]
    assert rows.query("cell == 0")["score_2"].isna().all()
    assert not rows.isna().all().any()


def test_a_folder_of_replays_has_nothing_to_draw(cli):
    cli("replay unchibasami --count 2 --out run")
    assert len(json.loads(Path("run/result.json").read_text())["games"]) == 2
    assert "holds replayed games" in cli("report run").stderr
