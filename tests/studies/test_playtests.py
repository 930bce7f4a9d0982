"""`playtests` on sheets whose truth is known. benchmarks/playtests.py measures it on many more."""

import json
import shlex
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import analyzer
from analyzer.inputs.table_spec import read_table
from analyzer.stats.profiles import profile
from analyzer.studies.playtests import survey
from benchmarks import playtests as benchmark
from benchmarks.playtests import PACE, simulated_sheets
from tests.support.places import INPUTS, ROOT


def sheet(levels, games, game="unchibasami", variant="basic", **table):
    [content] = simulated_sheets(read_table(game, variant, **table), levels, games, 1, 99, True)
    Path("games.csv").write_bytes(content)
    return "games.csv"


@pytest.fixture(autouse=True)
def _few_tables(monkeypatch):
    monkeypatch.setattr(survey, "_TABLES", 60)


def covers(estimate, truth, slack=0):
    return estimate["low"] - slack <= truth <= estimate["high"] + slack


def test_a_profile_allows_for_the_other_number_and_for_the_ends():
    def residuals(points):
        first, second = points.T
        return np.stack([(first - second - 20) / 2, (second - 10) / 10], 1)

    found = profile(residuals, np.array([50.0, 50.0]), 100)
    # The first is 30 with a standard error of 10.2, and the second is cut off at 0.
    assert (found.lows, found.highs) == ([17, 0], [49, 29])
    assert found.least == pytest.approx(0, abs=0.01)


@pytest.mark.usefixtures("no_charts")
def test_it_finds_levels_and_pace_and_its_flags_seat_those_people(document):
    found = document("playtests unchibasami --games 40k", sheet([95, 15], 400))
    strong, weak = (each["level"] for each in found["players"])
    assert (found["games"], [each["name"] for each in found["players"]]) == (400, ["P0", "P1"])
    assert covers(strong, 95, slack=5)
    assert covers(weak, 15, slack=5)
    assert weak["high"] < 50 < strong["low"]
    assert found["pace"]["low"] < found["pace"]["mean"] == pytest.approx(PACE, rel=0.08)

    played = document("simulate unchibasami --games 4000", *found["arguments"])
    wins = played["strategies"][0]["win_share"]["mean"]
    assert wins == pytest.approx(found["players"][0]["wins"], abs=0.06)
    assert played["pace"] == pytest.approx(PACE, rel=0.1)
    command = shlex.split(found["evidence"][1]["commands"][0])[1:]
    assert document(" ".join(command[:2]), *command[2:], "--games", 200, "--vary", "toilets=1")[
        "suggestions"
    ]


def test_intervals_cover_the_truth_and_true_sheets_fit():
    case = benchmark.Case("unchibasami", (85, 25))
    found = benchmark.measure(case, 30, 30, benchmark.RememberingEngine(), simulated=8000)
    assert min(found.covered, found.paced) >= 0.8
    assert found.refused <= 0.15
    assert found.width < 90


@pytest.mark.usefixtures("no_charts")
def test_another_deck_does_not_fit_and_the_difference_is_named(document):
    Path("rich.csv").write_text("kind,value,count\npoop,9,20\npoop,-2,5\ndouble,1,2\ntoilet,1,2\n")
    file = sheet([70, 40], 100, deck="rich.csv", learn_games=0)
    found = document("playtests unchibasami --games 20k", file)
    assert not found["fits"]
    assert "the deck or a reading" in found["summary"][0]
    # The levels are not bent to the wrong deck.
    assert all(each["level"]["high"] - each["level"]["low"] > 30 for each in found["players"])
    assert not any(each["differs"] for each in found["figures"] if "top scores" in each["figure"])
    [top] = [each for each in found["figures"] if each["figure"] == "the top score"]
    assert top["differs"]
    assert top["real"] > top["simulated"]["high"]
    right = document("playtests unchibasami --games 20k --deck rich.csv --learn-games 0", file)
    assert right["chance"] > 0.001 > found["chance"]


@pytest.mark.usefixtures("no_charts")
def test_a_result_that_the_rules_cannot_give_is_named(document):
    Path("games.csv").write_text("A,B,turns\n3,1,20\n30,1,22\n")
    found = document("playtests three-line games.csv --games 200")
    assert not found["fits"]
    assert "These rules cannot give a score of 30 (line 3)." in found["summary"]
    assert found["pace"] is None


@pytest.mark.usefixtures("no_charts")
def test_people_may_sit_out_begin_or_have_a_handicap():
    rows = [[60, 10, None, "Ann"], [None, 12, 3, "Cy"], [55, 3, 9, None]] * 8
    frame = pd.DataFrame(rows, columns=["Ann", "Bo", "Cy", "first"])
    options = {"games": 5000, "learn_games": 0}
    plain = analyzer.playtests("unchibasami", frame, **options).document
    helped = analyzer.playtests("unchibasami", frame, handicap="Ann:head_start=40", **options)
    assert [each["games"] for each in plain["players"]] == [16, 24, 16]
    expected = [
        next(row for row in each["figures"] if row["figure"] == "the score of Ann")["simulated"]
        for each in (plain, helped.document)
    ]
    assert expected[0]["high"] < 45 < expected[1]["mean"]
    with pytest.raises(analyzer.InputError, match="Choose from: Ann, Bo"):
        analyzer.playtests("unchibasami", frame, handicap="Anne:head_start=4")


@pytest.mark.usefixtures("no_charts")
def test_one_game_says_next_to_nothing(document):
    Path("games.csv").write_text("A,B,minutes\n12,10,6\n")
    found = document("playtests unchibasami games.csv --games 5000")
    assert all(each["level"]["high"] - each["level"]["low"] > 80 for each in found["players"])
    assert (found["fits"], found["pace"]["low"]) == (True, None)


@pytest.mark.usefixtures("no_charts")
def test_a_game_file_with_no_points_goes_by_who_won(document):
    file = document("new noughts --from tic-tac-toe")["file"]
    Path("games.csv").write_text("A,B\n" + "1,0\n" * 30 + "0.5,0.5\n" * 5 + "0,1\n" * 5)
    found = document("playtests", file, "games.csv", "--games", 5000, "--learn-games", "40k")
    first, second = found["players"]
    assert first["wins"] == 32.5 / 40
    assert first["level"]["mean"] > second["level"]["mean"]
    assert not any("the score" in each["figure"] for each in found["figures"])


def test_a_name_stays_text_in_the_terminal_the_tables_and_the_page(cli):
    names = ["=1+1 [red]<b>$x$", "たろう\x1b[2J"]
    Path("games.csv").write_text(f"date,{names[0]},{names[1]}\n" + "May,9,4\n" * 5, "utf-8")
    result = cli("playtests unchibasami games.csv --games 500 --out run")
    assert names[0] in result.stdout
    assert "\x1b" not in result.stdout
    stored = json.loads(Path("run/result.json").read_text())
    assert [each["name"] for each in stored["players"]] == names
    assert f"'{names[0]}" in Path("run/players.csv").read_text("utf-8")
    assert "<b>$x$" not in Path("run/report.html").read_text("utf-8")
    # A sheet grows, and keeps its folder.
    Path("games.csv").write_text("A,B,C\n1,2,3\n")
    assert cli("playtests unchibasami games.csv --games 500 --out run").exit_code == 0


@pytest.mark.usefixtures("no_charts")
def test_a_winner_column_settles_equal_scores(document):
    found = document("playtests unchibasami --games 2000", INPUTS / "playtests/read/tie_broken.csv")
    assert [each["wins"] for each in found["players"]] == [9 / 12, 3 / 12]


@pytest.mark.usefixtures("no_charts")
@pytest.mark.parametrize(
    ("game", "file", "is_scored"),
    [
        ("race.py", "places.csv", False),
        ("fewest.py", "penalties.csv", True),
        ("", "places.csv", False),
    ],
)
def test_with_lowest_wins_the_lowest_is_the_better_player(document, game, file, is_scored):
    game = INPUTS / "playtests" / game if game else "unchibasami"
    words = "playtests --lowest-wins --games 4000 --learn-games 40k"
    found = document(words, game, INPUTS / "playtests" / file)
    aki, ben = found["players"]
    assert (aki["wins"], ben["wins"]) == (20 / 24, 4 / 24)
    assert aki["level"]["mean"] > ben["level"]["mean"]
    assert any(each["figure"] == "the score of Aki" for each in found["figures"]) == is_scored


@pytest.mark.usefixtures("no_charts")
def test_two_sheets_with_one_name_get_a_folder_each():
    def folder(path, text):
        Path(path).parent.mkdir(exist_ok=True)
        Path(path).write_text(text)
        return analyzer.playtests("unchibasami", path, games=200).folder

    ours, theirs = folder("a/games.csv", "A,B\n9,4\n"), folder("b/games.csv", "C,D\n9,4\n")
    assert ours != theirs
    assert folder("b/../a/games.csv", "A,B\n9,4\n3,7\n") == ours


def test_private_notes_hidden_sheets_and_full_paths_stay_in_the_terminal(cli, tmp_path):
    book = openpyxl.Workbook()
    for row in [["Ask Zebedee for money"], ["A", "B", "Bribes"], [9, 4, "x"], [3, 7]]:
        book.active.append(row)
    book.create_sheet("Salaries").sheet_state = "hidden"
    book.save(sheet := tmp_path / "games.xlsx")
    deck = INPUTS / "sheets" / "private.xlsx"
    words = "playtests unchibasami --games 200 --learn-games 0 --out run"
    secrets = ["Zebedee", "Bribes", "Salaries", "royalty", "contract"]
    printed = cli(words, sheet, "--deck", deck).stdout
    assert all(each in printed for each in secrets)
    for _ in ("as written", "as drawn again"):
        sent = [each for each in Path("run").iterdir() if each.suffix in (".html", ".svg", ".csv")]
        assert len(sent) == 6
        text = "".join(each.read_text("utf-8") for each in sent)
        assert not [each for each in [*secrets, str(tmp_path), str(INPUTS)] if each in text]
        assert cli("report run").exit_code == 0


def test_the_example_says_that_it_is_simulated():
    assert "simulated" in (ROOT / "examples" / "playtests.csv").read_text().splitlines()[0]
