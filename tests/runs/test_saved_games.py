"""`games/` holds each game once, or the run refuses."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

pytestmark = pytest.mark.usefixtures("no_charts")
RUN = "simulate unchibasami --players 3 --save-games --out run --games"
PARTS = [Path(f"run/games/part-000000{number}.parquet") for number in range(4)]


@pytest.fixture
def three_parts(cli, no_charts):
    for games in (1, 2, 3):
        cli(RUN, games)
    assert sorted(Path("run/games").iterdir()) == PARTS[:3]


def saved(folder="run"):
    return pd.read_parquet(f"{folder}/games")


@pytest.mark.parametrize(
    "command",
    [
        "simulate unchibasami",
        "compare unchibasami basic reduction basic --players 2 --players 3",
        "sweep unchibasami --vary doubles=2,1,0 --vary toilets=2,1,0 --vary "
        "bonus=1,1,1,1,1;0,0,0,0,0;2,2,2,2,2",
    ],
    ids=lambda command: command.split()[0],
)
@pytest.mark.parametrize(("first", "then"), [("", "--details"), ("--details", "")])
def test_details_may_come_and_go_and_the_columns_stay(cli, document, command, first, then):
    cli(f"{command} {first} --save-games --games 30 --out whole")
    cli(f"{command} {first} --save-games --games 20 --out run")
    result = cli(f"{command} {then} --save-games --games 30 --out run")
    assert ("keeps its columns" in result.stderr) == bool(then)
    assert document("report run") == document(f"{command} {then} --games 30")
    rows, whole = (
        saved(name).set_index(["cell", "game"]).sort_index() for name in ("run", "whole")
    )
    pd.testing.assert_frame_equal(rows, whole)
    assert ("deficit" in rows) == bool(first)


def test_rows_have_the_details_and_only_the_seats_played(document):
    run, rows = document(RUN, 200, "--details"), saved()
    expected = {name: each["mean"] for name, each in run["metrics"].items() if name != "seat_gap"}
    expected |= {f"leader_wins_{n}": each["mean"] for n, each in enumerate(run["leader_wins"], 1)}
    assert rows[list(expected)].mean().to_dict() == pytest.approx(expected)
    assert list(rows.filter(like="score")) == ["score_0", "score_1", "score_2"]


@pytest.mark.usefixtures("three_parts")
@pytest.mark.parametrize("games", [1, 3, 9])
def test_the_database_may_be_deleted(cli, games):
    Path("run/run.sqlite").unlink()
    assert cli(RUN, games).exit_code == 0
    assert list(saved()["game"]) == list(range(max(games, 3)))


@pytest.mark.usefixtures("three_parts")
@pytest.mark.parametrize("remove", [PARTS[2].unlink, lambda: shutil.rmtree("run/games")])
def test_games_lost_from_the_end_are_saved_again(cli, remove):
    before = saved()
    remove()
    assert cli(RUN, 3).exit_code == 0
    pd.testing.assert_frame_equal(saved(), before)


@pytest.mark.usefixtures("three_parts")
@pytest.mark.parametrize(
    ("damage", "part", "cause"),
    [
        (PARTS[0].unlink, 0, "is missing"),
        (PARTS[1].unlink, 1, "is missing"),
        (lambda: PARTS[1].write_bytes(PARTS[1].read_bytes()[:-99]), 1, "is cut off"),
        (lambda: PARTS[2].write_bytes(b""), 2, "is cut off"),
        (lambda: shutil.copy(PARTS[0], PARTS[3]), 3, "repeats games"),
        (lambda: PARTS[2].replace(PARTS[1]), 1, "skips games"),
        (lambda: pd.DataFrame({"mine": [1]}).to_parquet(PARTS[1]), 1, "has other columns"),
    ],
)
def test_a_damaged_part_is_refused_and_the_advice_works(cli, damage, part, cause):
    damage()
    before = {path: path.read_bytes() for path in Path("run/games").iterdir()}
    for command in (RUN, RUN.replace("--save-games", "")):
        result = cli(command, 9)
        assert (result.exit_code, f"{PARTS[part]} {cause}" in result.stderr) == (2, True)
    assert {path: path.read_bytes() for path in Path("run/games").iterdir()} == before
    for path in PARTS[part:]:
        path.unlink(missing_ok=True)
    assert cli(RUN, 9).exit_code == 0
    assert list(saved()["game"]) == list(range(9))


@pytest.mark.usefixtures("three_parts")
def test_a_stray_copy_is_refused(cli):
    shutil.copy(PARTS[0], "run/games/part-0000000 copy.parquet")
    assert "copy.parquet is not one of this run's files" in cli(RUN, 9).stderr
