"""The commands and their JSON, as scripts and people meet them."""

import json
import re
import signal
import subprocess
import sys

import pandas as pd
import pytest

from analyzer.common.numbers import game_count
from analyzer.games import GAMES, load_game
from analyzer.games.unchibasami.deck import BUILT_IN
from analyzer.games.unchibasami.deck_files import deck_bytes

METRICS = ["length", "decisions", "tie", "unfinished", "comeback", "lead_changes"]


@pytest.mark.parametrize("game", GAMES)
def test_simulate_agrees_with_its_replays(document, game):
    table = f"{game} --strategy casual --strategy random --strategy casual --seed 5"
    run, records = document(f"simulate {table} --games 30"), document(f"replay {table} --count 30")
    assert (run["game"], run["players"], run["games"], run["seed"]) == (game, 3, 30, 5)
    assert list(run["metrics"]) == METRICS
    assert [row["strategy"] for row in run["strategies"]] == ["casual", "random"]
    games = records["games"]
    for seat, row in enumerate(run["seats"]):
        wins = sum((seat in each["winners"]) / len(each["winners"]) for each in games)
        assert (row["seat"], row["win_share"]["mean"]) == (seat, pytest.approx(wins / 30))
        assert row["score"]["mean"] == pytest.approx(
            sum(each["scores"][seat] for each in games) / 30
        )
    assert run["metrics"]["decisions"]["mean"] == sum(len(each["moves"]) for each in games) / 30
    assert document(f"replay {table} --game 17 --count 2 --games 30")["games"] == games[17:19]


def test_defaults_and_resolved_rules(document):
    run = document(
        "simulate unchibasami --variant reduction --set toilets=1 --set bonus=1,1,1,1,-9"
    )
    assert (run["players"], run["games"], run["seed"], run["lineup"][0]) == (4, 10**6, 0, "casual")
    assert run["rules"] == {
        "doubles": 0,
        "toilets": 1,
        "second_double": "discard",
        "entry": "optional",
        "mismatch": "forces",
        "specials": "on_show",
        "short_round": "end",
        "bonus": [1, 1, 1, 1, -9],
        "hand": 2,
        "entry_flips": 3,
        "upgrade_flips": 1,
        "pinch_flips": 1,
        "upgrade": True,
        "pinch_wins": "lowest",
        "forced_wins": "highest",
        "double_factor": 2,
        "catch_up": 0,
    }
    run = document("simulate three-line --set actions=3 --strategy random")
    assert (run["games"], run["rules"]["first_turn_actions"]) == (100_000, 3)


@pytest.mark.parametrize(
    ("game", "variant", "options"),
    [
        ("unchibasami", "reduction", "doubles=0,toilets=0"),
        ("unchibasami", "second-double", "bonus=1,2,0,5,10,second_double=cancel"),
        ("unchibasami", "basic", "basic"),
        ("unchibasami", "basic", "doubles=2"),
        ("unchibasami", "reduction", "reduction,second_double=cancel,specials=on_draw"),
        ("three-line", "no-ditto", "ditto=false"),
        ("three-line", "no-ball", "ball=false"),
        ("three-line", "no-specials", "ditto=false,ball=false"),
        ("three-line", "short-start", "first_turn_actions=1"),
    ],
)
def test_the_same_game_differs_by_exactly_zero(document, game, variant, options):
    run = document(f"compare {game} {variant} {options} --games 100 --players 3")
    assert len(run["differences"]) == 10
    for row in run["differences"]:
        assert (row["variant"], row["difference"]) == (options, {"mean": 0, "low": 0, "high": 0})
        assert row["baseline"] == row["value"]
    assert run["findings"] == [f"{options} is the same game as {variant}."]


def test_seeing_no_difference_is_not_knowing_that_there_is_none(document):
    rows = document("compare unchibasami basic mismatch=carries --games 2 --strategy novice")
    assert all(row["difference"]["mean"] == 0 for row in rows["differences"][:6])
    assert all(row["difference"]["low"] < row["difference"]["high"] for row in rows["differences"])
    assert "no clear change" in rows["findings"][0]


def test_compare_covers_every_player_count_and_matches_simulate(document):
    run = document("compare unchibasami basic reduction second-double --games 20k")
    rows = {(r["variant"], r["players"], r["metric"], r.get("seat")): r for r in run["differences"]}
    assert set(rows) == {
        (variant, players, *key)
        for variant in ("reduction", "second-double")
        for players in (2, 3, 4, 5)
        for key in [(metric, None) for metric in [*METRICS, "skill_edge"]]
        + [("win_share", seat) for seat in range(players)]
    }
    simulate = "simulate unchibasami --games 20k --variant reduction --players 3"
    length = rows["reduction", 3, "length", None]
    assert length["value"] == document(simulate)["metrics"]["length"]
    assert length["difference"]["mean"] == pytest.approx(
        length["value"]["mean"] - length["baseline"]["mean"]
    )
    skill = document(f"{simulate} --strategy expert --strategy novice --strategy novice")
    expert = {key: value - 1 / 3 for key, value in skill["strategies"][0]["win_share"].items()}
    assert rows["reduction", 3, "skill_edge", None]["value"] == pytest.approx(expert)

    paired = rows["second-double", 4, "comeback", None]
    widths = [paired[part]["high"] - paired[part]["low"] for part in ("difference", "value")]
    assert widths[0] < widths[1]
    assert any(line.startswith("reduction gives longer games: +0.") for line in run["findings"])
    assert not any("wins for seat" in line for line in run["findings"])


def test_compare_warns_where_a_setting_undoes_a_variant(document):
    run = document("compare unchibasami basic reduction --set toilets=1 --games 10 --players 2")
    assert [cell["rules"]["toilets"] for cell in run["cells"]] == [1, 1]
    assert "toilets is set otherwise than in reduction." in run["notes"]


def test_one_game_gives_null_where_nothing_can_be_known(document, cli, tmp_path):
    run = document("simulate three-line --games 1")
    assert run["metrics"]["length"]["low"] is None
    assert run["metrics"]["tie"]["high"] > run["metrics"]["tie"]["low"]
    shown = cli("compare three-line basic no-ball --games 1 --players 2 --out", tmp_path)
    assert (shown.exit_code, "nan" in shown.stdout) == (0, False)


@pytest.mark.parametrize(
    "command",
    [
        "simulate unchibasami --games 9",
        "compare unchibasami basic reduction --games 9",
        "replay unchibasami",
    ],
)
def test_results_on_the_built_in_deck_say_that_it_is_assumed(cli, document, command):
    assert "deck is assumed" in cli(command).stdout
    assert "deck is assumed" in document(command)["notes"][0]


def test_simulate_names_the_favoured_seats(cli):
    shown = " ".join(cli("simulate three-line --games 20k --strategy random").stdout.split())
    assert re.search(r"More than the fair share of 25% goes to .*seat 3", shown)
    assert "Tied 6" in shown
    assert "Unfinished " in shown


@pytest.mark.parametrize(
    ("command", "charts"),
    [
        ("simulate unchibasami", ["lengths", "scores", "seats"]),
        (
            "compare unchibasami basic reduction --players 4",
            ["differences", "lengths", "scores", "seat-differences", "seats", "skill"],
        ),
    ],
)
def test_out_writes_files_that_agree(document, tmp_path, command, charts):
    folder = tmp_path / "a new" / "結果"
    run = document(command, "--games", 500, "--out", folder)
    assert json.loads((folder / "result.json").read_text()).items() >= run.items()
    assert sorted(path.stem for path in folder.glob("*.png")) == charts
    for chart in charts:
        assert (folder / f"{chart}.png").read_bytes().startswith(b"\x89PNG")
        lines = re.findall("<!-- (.*) -->", (folder / f"{chart}.svg").read_text(encoding="utf-8"))
        assert "The built-in deck is assumed" in " ".join(lines)
    seats = pd.read_csv(folder / "seats.csv").query("variant == 'basic'")
    cell = run.get("cells", [run])[0]
    assert list(seats["win_share_low"]) == pytest.approx(
        [s["win_share"]["low"] for s in cell["seats"]]
    )
    assert seats["win_share"].sum() == pytest.approx(1)
    assert pd.read_csv(folder / "scores.csv").query("variant == 'basic'")["count"].sum() == 2000


@pytest.mark.parametrize("name", ["seats.csv", "result.json"])
def test_out_never_replaces_a_file_that_is_not_ours(cli, tmp_path, name):
    (tmp_path / name).write_text("mine")
    result = cli("simulate unchibasami --games 1e12 --out", tmp_path)
    assert (result.exit_code, name in result.stderr) == (2, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_out_must_be_a_folder(cli, tmp_path):
    (tmp_path / "file").touch()
    for out, cause in [("file", "is a file"), ("file/below", "cannot write")]:
        result = cli("simulate unchibasami --games 1e12 --out", tmp_path / out)
        assert (result.exit_code, cause in result.stderr) == (2, True)


@pytest.mark.parametrize("text", ["1e6", "1_000_000", "1,000,000", "1000k", "1M", "0.001e9", "１M"])  # noqa: RUF001
def test_ways_to_write_a_million(text):
    assert game_count(text) == 10**6


@pytest.mark.parametrize("text", ["100.000", "1.500", "1.000.000"])
def test_a_point_that_may_mark_thousands_is_refused(cli, text):
    result = cli("simulate unchibasami --games", text)
    assert (result.exit_code, text.replace(".", "") in result.stderr) == (2, True)
    assert list(map(game_count, [100.0, "100.00", "1.500k", "1.000e3"])) == [100, 100, 1500, 1000]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        *(
            (f"simulate unchibasami --games={n}", "--games")
            for n in ["0", "-5", "2.5", "abc", "1e30", "1,5", "", "nan"]
        ),
        *((f"simulate unchibasami --players {n}", "from 2 to 6") for n in ["1", "7", "two"]),
        *((f"simulate unchibasami --seed {n}", "--seed") for n in [-1, 2**63]),
        ("simulate unchibasami --workers 0", "--workers"),
        ("simulate unchibasame", "Did you mean 'unchibasami'?"),
        ("rules threeline", "Did you mean 'three-line'?"),
        ("simulate unchibasami --variant reducton", "Did you mean 'reduction'?"),
        ("simulate unchibasami --strategy exprt", "Did you mean 'expert'?"),
        ("simulate unchibasami --set double=1", "Did you mean 'doubles'?"),
        ("simulate unchibasami --set entry=mandatry", "Did you mean 'mandatory'?"),
        ("simulate unchibasami --set doubles=3", "more than the 2 in the deck"),
        ("simulate unchibasami --set doubles=-1", "'all' or a whole number"),
        ("simulate unchibasami --set doubles", "KEY=VALUE"),
        ("simulate unchibasami --set bonus=1,2", "takes 5 numbers"),
        ("simulate unchibasami --set bonus=1,2,3,4,1000", "from -999 to 999"),
        ("simulate three-line --set actions=5", "from 1 to 4"),
        ("simulate three-line --set ball=maybe", "true, false"),
        (
            "simulate three-line --players 4" + " --strategy novice" * 3,
            "3 strategies were given for 4",
        ),
        ("simulate three-line" + " --strategy novice" * 7, "at most 6"),
        ("simulate three-line --strategy search:0", "budget"),
        ("simulate three-line --strategy missing.toml", "cannot read missing.toml"),
        ("simulate three-line --strategy mine.py", "mine.py:NAME"),
        ("tournament three-line --strategy expert --strategy expert", "two or more"),
        ("tune three-line --strategy casual", "no weights"),
        ("tune three-line --generations 0", "--generations"),
        ("advise three-line --opponent exprt", "Did you mean 'expert'?"),
        ("compare three-line basic", "at least one other"),
        ("compare three-line basic reduction", "unknown Three-Line variant"),
        ("replay three-line --game -1", "--game"),
        ("replay three-line --game 5 --games 5", "beyond"),
        ("replay three-line --count 0", "--count"),
        ("simulate three-line --games 9 --precision 1%", "not both"),
        *((f"simulate three-line --precision={p}", "0.2%") for p in ["0", "2", "-1%", "x", "1e-9"]),
        ("simulate three-line --deck deck.csv", "kinds, copies, dittos and balls"),
        ("simulate three-line --save-games", "needs --out"),
        ("simulate three-line --players 2 --players 3", "one --players"),
        ("compare three-line basic no-ball" + " --strategy novice" * 7, "at most 6"),
        ("simulate three-line --match 0", "--match"),
        ("simulate three-line --match-by wins", "needs --match"),
        ("simulate three-line --match 3 --match-by point", "Did you mean 'points'?"),
        ("simulate three-line --handicap actions=3", "STRATEGY:KEY=VALUE"),
        ("simulate three-line --handicap novice:actions=3", "strategy at this table"),
        ("simulate three-line --handicap casual:actions=5", "from 1 to 4"),
        ("simulate three-line --handicap casual:head_start=5", "Three-Line handicap"),
        ("sweep three-line", "something to vary"),
        ("sweep three-line --vary actions", "KEY=V1,V2"),
        ("sweep three-line --vary action=1,2", "Did you mean 'actions'?"),
        ("sweep three-line --vary actions=1,1", "twice"),
        ("sweep three-line --vary actions=1,2 --set actions=3", "both fixed and varied"),
        ("sweep unchibasami --games 1e12 --vary doubles=1,2,3", "at doubles=3"),
        ("sweep unchibasami --vary doubles=0..999 --vary toilets=0..999", "1,000,000 cells"),
        ("run missing.toml", "cannot read missing.toml"),
        ("report missing", "not a run folder"),
        ("balance --size huge", "quick, default, thorough"),
        ("balance --set action=1", "Did you mean 'actions'?"),
        ("balance --margin 5", "--margin"),
        ("suggest three-line", "needs a --target"),
        ("suggest three-line --target unfinished", '"unfinished<0.05"'),
        ("suggest three-line --target unfinished=0.05", '"unfinished<0.05"'),
        ("suggest three-line --target unfinshed<0.05", "Did you mean 'unfinished'?"),
        ("suggest three-line --target unfinished<5", "Did you mean 5%?"),
        ("suggest three-line --target tie<0.1 --vary cards", "thing to vary"),
        ("suggest three-line --target tie<0.1 --vary actions=2", "nothing to change"),
        ("suggest three-line --target tie<0.1 --vary handicaps", "mixed line-up"),
    ],
)
def test_bad_input_gets_one_message_and_status_2(cli, command, cause):
    result = cli(command)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert cause in result.stderr


@pytest.mark.parametrize("game", GAMES)
def test_rules_lists_everything(cli, game):
    shown, known = cli(f"rules {game}").stdout, load_game(game)
    names = [*(each.name for each in [*known.options, *known.strategies.values()]), *known.variants]
    assert all(name in shown for name in names)
    assert "Tied winners share" in shown


def test_replay_tells_every_decision_and_draws_the_pot(cli, document):
    command = "replay unchibasami --count 40 --strategy random --set second_double=cancel"
    told, games = cli(command).stdout, document(command)["games"]
    actions = [move["action"] or "passes" for game in games for move in game["moves"]]
    assert re.findall(r"holds .* and .*?(passes|\w\d(?=$|,))", told, re.MULTILINE) == actions
    pots = re.findall(r"Pot: (\S+)( DOUBLE)?, worth (-?\d+)", told)
    assert len(pots) > 300
    for drawn, doubled, worth in pots:
        values = [int(value) for value in re.findall(r"[+-]\d+", drawn)]
        assert int(worth) == (2 * sum(map(abs, values)) if doubled else sum(values))


def test_replay_draws_the_board_with_its_coined_lines(cli, document):
    command = "replay three-line --strategy expert --set mover=any_face_up"
    told, [game] = cli(command).stdout, document(command)["games"]
    last_board = "".join([line for line in told.splitlines() if "|" in line][-9:])
    assert told.count("LINE:") == sum(game["scores"]) == last_board.count("[") / 3 > 0
    for names in re.findall(r"LINE: (.*) in cells", told):
        assert len(set(names.split()) - {"Di"}) == 1


@pytest.mark.parametrize(
    ("words", "needed"),
    [
        ("--help", []),
        ("sweep --help", []),
        ("new duel", []),
        ("deck --out cards.csv", ["numpy"]),
        ("deck one.csv", ["numpy"]),
        ("rules unchibasami --deck one.csv", ["numpy"]),
        ("rules three-line", ["numpy"]),
    ],
)
def test_a_command_that_plays_nothing_imports_nothing_heavy(words, needed, tmp_path):
    (tmp_path / "one.csv").write_bytes(deck_bytes(BUILT_IN))
    program = """
import sys
from analyzer.__main__ import main
main()
heavy = ["matplotlib", "numba", "numpy", "pandas", "scipy"]
print([name for name in heavy if name in sys.modules])
"""
    ran = subprocess.run(
        [sys.executable, "-c", program, *words.split()],
        capture_output=True,
        text=True,
        cwd=tmp_path,
        check=True,
    )
    *shown, imported = ran.stdout.splitlines()
    assert shown
    assert imported == str(needed)


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_a_long_run_reports_progress_and_ctrl_c_ends_it():
    program = (
        "from analyzer import __main__; from analyzer.cli import progress_bar\n"
        "progress_bar._SECONDS_BETWEEN_LINES /= 20; __main__.main()"
    )
    words = "simulate unchibasami --games 1e12 --strategy search:50 --json"
    command = [sys.executable, "-c", program, *words.split()]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as run:
        try:
            assert any(line.startswith("Played ") for line in run.stderr)
            run.send_signal(signal.SIGINT)
            message = "Interrupted. With --out DIR, a run is kept and can be resumed.\n"
            assert run.communicate(timeout=60) == ("", message)
        finally:
            run.kill()
    assert run.returncode == 130


def test_a_simulation_starts_without_the_optimisers():
    program = (
        "import sys, analyzer; analyzer.simulate('unchibasami', games=1)\n"
        "print([name for name in ('cmaes', 'scipy.stats') if name in sys.modules])"
    )
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert ran.stdout == "[]\n", ran.stderr
