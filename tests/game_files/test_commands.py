"""A game file is a game like the others."""

import json
import shutil
from pathlib import Path

import pytest

import analyzer
from analyzer.displays.wording import SEATS_NOT_ESTABLISHED
from kernels.game_files import solving

pytestmark = pytest.mark.usefixtures("no_charts", "examples")

HOLDER = "def at_six(view):\n    return int(view.pot >= min(6, view.options.goal // 2))"
SHORT_PIG = "pig.py --set goal=20"


def test_options_can_be_compared_swept_and_run(document):
    compared = document("compare pig.py goal=20 goal=10 --strategy random --games 20000")
    [length] = [row for row in compared["differences"] if row["metric"] == "length"]
    assert length["clear"]
    assert length["difference"]["high"] < 0
    swept = document("sweep pig.py --vary goal=20,10 --strategy random --games 20000")
    assert [cell["seats"] for cell in swept["cells"]] == [c["seats"] for c in compared["cells"]]
    Path("lab").mkdir()
    shutil.move("pig.py", "lab")
    Path("lab/try.toml").write_text(
        'game = "pig.py"\nstrategy = "random"\ngames = 20000\n[vary]\ngoal = [20, 10]'
    )
    assert document("run lab/try.toml")["cells"][1]["seats"] == swept["cells"][1]["seats"]


def test_suggest_finds_an_option(document):
    found = document(
        f"suggest {SHORT_PIG} --strategy random --target length<5 --vary goal=18,10,4 --games 20000"
    )
    assert found["suggestions"][0]["meets_targets"]
    assert "goal=10" in found["suggestions"][0]["arguments"]


def test_the_search_of_suggest_has_players_that_have_learned(practised, monkeypatch):
    monkeypatch.setattr(solving, "MOST_POSITIONS", 10)
    table = {"set": {"goal": 20}, "strategy": "master", "games": 20_000}
    found = analyzer.suggest("pig.py", **table, target="length<5", vary={"goal": [18, 4]})
    assert "short lesson" in " ".join(found.notes)
    assert min(practised) > 0
    assert len(practised) >= found.document["tried"] + found.document["finalists"]


def test_a_game_for_points_is_judged_by_them(document):
    Path("mine.py").write_text(
        "def bold(view):\n    return 1\n"
        "def sound(view):\n    return 1 - view.hand[0] if sum(view.bet) else view.hand[2]"
    )
    played = document("tournament kuhn.py --strategy mine.py:bold --strategy mine.py:sound")
    [bold] = [row for row in played["pairs"] if row["strategy"] == "mine.py:bold"]
    assert bold["win_share"]["mean"] >= 0.49
    assert bold["score"]["high"] < 0
    assert played["dominant"] == "mine.py:sound"
    learned = document("learn kuhn.py --games 20000 --out run")
    assert (learned["unit"], learned["against"][0]["gain"]["low"] > 0) == ("chips", True)


def test_the_named_players_are_points_on_the_dial_and_say_so(document):
    named, level = (
        document(f"simulate {SHORT_PIG} --games 500 --strategy {name}")
        for name in ("casual", "level:80")
    )
    assert named["seats"] == level["seats"]
    assert "casual is level:80" in " ".join(named["notes"])


def test_a_metric_that_the_game_cannot_have_is_left_out():
    def played(name):
        return analyzer.simulate(name, strategy="random", games=50, details=True, save_games=True)

    board, poker, race = map(played, ["tic-tac-toe.py", "kuhn.py", "pig.py"])
    assert {"comeback", "deficit", "seat_gap"} <= race.document["metrics"].keys()
    assert "score" not in board.document["seats"][0]
    assert "score_0" not in board.tables["games"]
    assert "score_0" in poker.tables["games"]
    for result in (board, poker):
        for name in ("comeback", "lead_changes", "deficit", "bonus_decides"):
            assert name not in result.document["metrics"]
            assert name not in result.tables["games"]
    with pytest.raises(analyzer.InputError, match="comeback"):
        analyzer.suggest("kuhn.py", target="comeback<0.1")


def test_a_strategy_of_ones_own_sees_only_its_part(cli, document):
    Path("mine.py").write_text(
        "def honest(view):\n    return view.hand[2] * view.sizes.deck * view.sizes.hand[1]\n"
        "def peeker(view):\n    return view.deck[0]"
    )
    games = document("replay kuhn.py --strategy mine.py:honest --count 30")["games"]
    for game in games:
        for move in game["moves"]:
            assert (move["action"] == "bet") == bool(game["deal"]["hand"][move["seat"]][2])
    result = cli("simulate kuhn.py --strategy mine.py:peeker")
    assert (result.exit_code, "the view has no field deck" in result.stderr) == (2, True)


def test_a_sealed_move_cannot_be_seen_before_all_are_made(write):
    file = write("""
        class State:
            coin = number(0, 1, per_seat=True)
        def play_together(s, moves):
            s.coin[0], s.coin[1] = moves[0], moves[1]
            win(s, 1 if moves[0] == moves[1] else 0)
    """)
    assert analyzer.exploit(file, strategy="random").document["gain"]["mean"] == 0


def test_a_run_resumes_keeps_the_text_and_report_never_runs_it(cli, document, played):
    text = Path("kuhn.py").read_text() + "\nopen('ran', 'w').close()\n"
    Path("kuhn.py").write_text(text)
    command = "simulate kuhn.py --out run --games"
    document(command, 200)
    played.clear()
    longer = document(command, 500)
    assert [number for games in played for number in games] == list(range(200, 500))
    assert longer["seats"] == document("simulate kuhn.py --games 500")["seats"]
    assert json.loads(Path("run/manifest.json").read_text())["game_file"] == text

    Path("kuhn.py").write_text(text.replace("1 + s.bet[me]", "1"))
    result = cli(command, 600)
    assert (result.exit_code, "another text of the game file" in result.stderr) == (2, True)
    Path("ran").unlink()
    assert document("report run")["seats"] == longer["seats"]
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    "words",
    [
        "tune pig.py",
        "simulate pig.py --deck cards.csv",
        "simulate pig.py --handicap casual:goal=5",
        "simulate pig.py --players 3",
        "simulate pig.py --set goal=1",
        "simulate tic-tac-toe.py --match 3 --match-by points",
        "suggest kuhn.py --target length<2",
        "simulate missing.py",
    ],
)
def test_what_a_file_lacks_is_refused_in_a_sentence(cli, words):
    result = cli(words)
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.count("\n") == 1, result.stderr


def test_an_edit_is_played_at_once():
    def score():
        seats = analyzer.simulate(Path("kuhn.py"), strategy="random", games=1000).document["seats"]
        return seats[0]["score"]["mean"]

    before = score()
    Path("kuhn.py").write_text(Path("kuhn.py").read_text().replace("(s, you, 1)", "(s, you, 2)"))
    assert score() > before + 0.05


@pytest.mark.parametrize("learn_games", [None, 200], ids=["solved", "learned"])
def test_a_cluster_gives_the_same_numbers(learn_games):
    pytest.importorskip("distributed")
    Path("mine.py").write_text(HOLDER)
    table = {"set": {"goal": 20}, "strategy": ["mine.py:at_six", "master"], "games": 5000}
    table["learn_games"] = learn_games
    on_cluster = analyzer.simulate("pig.py", **table, scheduler="local", workers=1).document
    assert on_cluster == analyzer.simulate("pig.py", **table).document


def test_a_learned_player_suits_only_a_table_of_its_shape(cli, document):
    learned = document(f"learn {SHORT_PIG} --games 20000 --out run")
    assert learned["against"][0]["gain"]["low"] > 0
    assert document(f"simulate {SHORT_PIG} --games 10 --strategy", learned["player"])["games"] == 10
    result = cli("simulate pig.py --strategy", learned["player"])
    assert (result.exit_code, "other fields, ranges" in result.stderr) == (2, True)


def test_a_learned_player_says_when_the_rules_have_changed_since(document):
    player = document(f"learn {SHORT_PIG} --games 200 --out run")["player"]

    def notes_after(old, new):
        Path("pig.py").write_text(Path("pig.py").read_text().replace(old, new))
        return " ".join(document(f"simulate {SHORT_PIG} --games 10 --strategy", player)["notes"])

    assert "changed" not in notes_after("\nclass State", "\n# A comment\nclass State")
    assert "was learned before pig.py changed" in notes_after("roll(s, 6)", "roll(s, 4)")


def test_balance_warns_first_of_a_weak_master():
    result = analyzer.balance("kuhn.py", games=200, learn_games=10, size="quick", out="run")
    [warning], page = result.document["summary"], result.document["by_game"][0]["first_page"]
    assert warning.startswith("The master is weak at 2 players")
    assert [each["headline"] for each in result.document["evidence"]] == [warning]
    assert (page["about"].startswith(warning), page["findings"]) == (True, [])
    assert warning in Path("run/report.html").read_text()
    [weakness] = result.document["by_game"][0]["exploitability"]
    exact = analyzer.exploit("kuhn.py", strategy="master", learn_games=10).document["gain"]
    assert (weakness["exact"], weakness["gain"]) == (True, exact)


def test_a_gain_on_weak_masters_is_still_a_gain():
    result = analyzer.learn("kuhn.py", fresh=True, games=20_000, learn_games=10, out="run")
    assert result.findings[0].startswith("The master is weak")
    assert result.findings[1].endswith(": a clear gain.")


def test_a_report_takes_any_options_name_and_tells_of_seats_that_it_cannot_settle(write):
    file = write("""
        BONUS = option("bonus", 3, 0, 6, "Unchibasami has an option of this name too.")
        class State:
            score = points(0, BONUS)
        def play(s, move):
            s.score[roll(s, 2) - 1] = BONUS
            finish(s)
    """)
    found = analyzer.balance(file, games=200, learn_games=500, size="quick", out="run").document
    assert "do not show whether the seats are fair" in " ".join(found["summary"])


RACE = """
    STEP = option("step", 2, 2, 3)
    class State:
        score = points(0, 12)
    def play(s, move):
        s.score[s.turn] += STEP if move else 1
        if s.score[s.turn] > 8:
            finish(s)
        s.turn = 1 - s.turn
    def coin(view):
        return int(view.chance < 0.5)
    def steady(view):
        return 1
    def slow(view):
        return 0
    def moody(view):
        return coin(view)
    STRATEGIES = [steady, slow, moody]
"""


def test_bots_that_repeat_one_game_prove_nothing(write):
    file = write(RACE)
    for bots in ("steady", ["steady", "slow"], lambda view: view.legal[0]):
        [warning] = analyzer.simulate(file, strategy=bots, games=1000).findings
        assert "plays the same game again and again" in warning
    compared = analyzer.compare(file, ["basic", "step=3"], strategy="steady", games=1000)
    assert compared.findings == [warning]
    assert not compared.tables["differences"]["clear"].any()
    attacked = analyzer.exploit(file, strategy="slow")
    assert (attacked.document["gain"]["mean"], warning in attacked.findings) == (0.5, False)
    for bots in ("moody", ["steady", "moody"], ["steady", "random"]):
        varied = analyzer.simulate(file, strategy=bots, games=1000)
        assert varied.findings[0].startswith("More than the fair share")


def test_a_report_on_a_game_with_a_card_sheet_names_the_card_that_nobody_buys(write):
    Path("cards.csv").write_text("name,worth\nGold,3\nSilver,3\nLead,-3\n")
    file = write("""
        CARDS = sheet("cards.csv")
        MOVES = [card.name for card in CARDS]
        class State:
            score = points(-10, 20)
            bought = tally(MOVES)
        def play(s, move):
            s.score[s.turn] += CARDS[move].worth + roll(s, 3)
            s.bought[s.turn][move] += 1
            if s.turn:
                finish(s)
            s.turn = 1
    """)
    found = analyzer.balance(file, games=2000, size="quick", out="run").document
    assert "seldom or never choose these moves at 2 players: Lead." in " ".join(found["summary"])


def test_only_a_solution_settles_the_seats_of_a_game_without_luck():
    sizes = {"games": 2000, "learn_games": 100}
    found = analyzer.balance("tic-tac-toe.py", size="quick", **sizes).document
    assert not any("simple way" in each["headline"] for each in found["evidence"])
    [seats] = [each for each in found["evidence"] if each["exhibit"] == "tic-tac-toe.py-seats"]
    played = analyzer.simulate("tic-tac-toe.py", strategy="master", **sizes)
    assert played.document["seats"][0]["win_share"]["low"] > 0.5
    assert [seats["headline"]] == played.findings == [SEATS_NOT_ESTABLISHED]


def test_a_game_too_large_to_solve_gets_a_lower_bound(monkeypatch):
    monkeypatch.setattr(solving, "MOST_POSITIONS", 10)
    sizes = {"games": 20_000, "learn_games": 50_000, "search_games": 2000}
    found = analyzer.exploit("kuhn.py", strategy="random", **sizes).document
    assert (found["exact"], "too large to solve" in " ".join(found["notes"])) == (False, True)
    gains = {attack["attack"]: attack["gain"] for attack in found["attacks"]}
    assert {attack["method"] for attack in found["attacks"]} == {"learned", "search"}
    # One that saw the other's card would gain more than the best reply.
    assert all(0 < gain["low"] < 11 / 24 for gain in gains.values()), gains


def test_a_strategy_with_chance_of_its_own_is_not_solved():
    Path("mine.py").write_text("def coin(view):\n    return int(view.chance < 0.5)")
    found = analyzer.exploit("kuhn.py", strategy="mine.py:coin", games=100, search_games=0)
    assert (found.document["exact"], "view.chance" in " ".join(found.notes)) == (False, True)
