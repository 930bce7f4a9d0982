"""Solved masters, against values that are known from outside."""

import shutil
from functools import reduce
from itertools import product
from operator import xor
from pathlib import Path

import numpy as np
import pytest

import analyzer
from analyzer.engine import teacher
from analyzer.engine.chunks import new_logs, new_state, seat_for
from analyzer.engine.scheduler import Engine
from analyzer.inputs.player_files import pack_arrays, read_arrays
from analyzer.inputs.table_spec import read_table
from analyzer.studies.exploit import Unsolved, exact_gain
from analyzer.tabletop import assembly
from benchmarks.references import optimal_pig
from kernels.game_files import solving
from kernels.solving.graphs import CHANCE, KINDS, OVER, Graph, UnsolvableError, best_moves
from tests.support.places import FIXTURES, INPUTS

pytestmark = pytest.mark.usefixtures("no_charts", "examples", "known")


@pytest.fixture
def known():
    shutil.copytree(INPUTS / "games" / "known", ".", dirs_exist_ok=True)


@pytest.fixture
def worths(monkeypatch):
    """The exact payoffs of each best reply and of the strategy, by the seat that replies."""
    found, reply = {}, solving.reply

    def spy(*arguments):
        found[arguments[-1]] = reply(*arguments)
        return found[arguments[-1]]

    monkeypatch.setattr(assembly.solving, "reply", spy)
    return found


def masters(game, **arguments):
    return analyzer.simulate(game, **{"strategy": "master", "games": 2000} | arguments).document


def trust(game, **arguments):
    return masters(game, **arguments)["masters"][0]["trust"]


def replays(game, strategy, games, **arguments):
    return analyzer.replay(game, strategy=strategy, count=games, **arguments).document["games"]


@pytest.mark.parametrize(
    ("game", "rules", "value", "most_gain"),
    [
        ("kuhn.py", {}, -1 / 18, 1e-4),
        ("leduc.py", {}, -0.085606, 1e-3),
        ("leduc.py", {"memory": False}, -0.085606, 1e-3),
        ("goofspiel.py", {"cards": 3}, 0.5, 1e-4),
        ("tic-tac-toe.py", {}, 0.5, 0),
        ("nim.py", {}, 0, 0),
        ("pig.py", {"goal": 12}, optimal_pig(12)[0], 0),
        ("orchard.py", {}, 0.631357, 0),
    ],
)
def test_the_first_seat_gets_the_known_value(game, rules, value, most_gain, worths, practised):
    found = analyzer.exploit(game, set=rules, strategy="master").document
    assert (found["masters"][0]["trust"], found["exact"], practised) == ("solved", True, [])
    assert 0 <= found["gain"]["mean"] <= most_gain
    assert worths[0].of_strategy == pytest.approx(value, abs=max(most_gain, 1e-6))


def test_the_best_reply_to_random_leduc_poker():
    assert analyzer.exploit("leduc.py", strategy="random").document["gain"]["mean"] == 2.373611


@pytest.mark.parametrize("strategy", ["master", "level:50"])
def test_a_player_that_remembers_plays_as_its_best_reply_takes_it_to(strategy, worths):
    table = {"set": {"memory": False}, "strategy": strategy}
    analyzer.exploit("leduc.py", **table)
    chips = masters("leduc.py", **table, games=400_000)["seats"][0]["score"]
    assert abs(chips["mean"] - worths[0].of_strategy) < chips["high"] - chips["low"]


def test_wherever_a_random_rival_leads_it_takes_a_win_at_nim():
    checked = set()
    for game in replays("nim.py", ["random", "master"], 60, fixed_seats=True):
        piles = [1, 3, 5, 7]
        for move in game["moves"]:
            count, *_, pile = move["action"].split()
            piles[int(pile)] -= int(count)
            if move["seat"] == 1:
                assert reduce(xor, piles) == (max(piles) < 2), game
                checked.add(tuple(piles))
    assert len(checked) > 30


def test_it_varies_among_equally_good_moves():
    games = replays("tic-tac-toe.py", "master", 60)
    assert len({game["moves"][0]["action"] for game in games}) == 9
    assert all(len(game["winners"]) == 2 for game in games)


def graph_of(*nodes):
    """Each node is its seat, its payoff and its targets, which are equally likely."""
    seats, payoffs, targets = zip(*nodes, strict=True)
    firsts = np.cumsum([0, *map(len, targets)])
    chances = [1 / len(each) for each in targets for _ in each]
    parts = seats, [], payoffs, firsts, [target for each in targets for target in each], chances
    return Graph(*map(np.array, parts, KINDS))


RIVALS, WON, LOST = np.array([1, -1]), (OVER, 1, []), (OVER, 0, [])


def test_a_winner_makes_progress_and_a_loser_resists():
    graph = graph_of((0, 0.5, [0, 1, 2, 3]), (1, 0.5, [0, 3]), (CHANCE, 0.5, [0, 3]), WON)
    assert best_moves(graph, RIVALS, 0.5)[:6].tolist() == [0, 0, 0, 1, 1, 0]


def test_a_seat_that_would_lose_goes_round_for_a_draw():
    graph = graph_of((0, 0.5, [1, 2]), (1, 0.5, [0, 3]), LOST, WON)
    assert best_moves(graph, RIVALS, 0.5).tolist() == [1, 0, 1, 0]


def test_a_game_in_which_the_leader_would_stall_is_not_solved():
    with pytest.raises(UnsolvableError):
        best_moves(graph_of((0, 1, [0, 1]), (CHANCE, 1, [2, 2, 3]), WON, LOST), RIVALS, 0.5)


def test_a_game_for_points_is_solved_only_if_one_loses_what_the_other_gains(write):
    file = write("""
        FOR_POINTS = True
        BONUS = option("bonus", 0, 0, 1, "For agreeing.")
        class State:
            score = points(-1, 2)
        def play_together(s, moves):
            s.score[0] = 1 + BONUS * moves[0] if moves[0] == moves[1] else -1
            s.score[1] = -1 if moves[0] == moves[1] else 1
            finish(s)
    """)
    assert trust(file) == "solved"
    assert trust(file, set={"bonus": 1}) != "solved"


def test_throws_are_not_merged_where_a_local_variable_tells_them_apart(write, worths):
    file = write("""
        LONGEST = option("longest", 1, 1, 2, "Where the game is cut off.")
        class State:
            unused = number(0, 1)
        def play(s, move):
            if move == 1 and LONGEST == 2:
                return
            sixes, die = 0, roll(s, 6)
            while die > 1 and sixes < 2:
                sixes, die = sixes + (die == 6), roll(s, 6)
            win(s, int(sixes == 2))
    """)
    assert analyzer.exploit(file, strategy="master").document["masters"][0]["trust"] == "solved"
    assert worths[0].of_strategy == pytest.approx(3 / 4)
    # The cut-off is a draw, which is less than the throws give.
    analyzer.exploit(file, set={"longest": 2}, strategy="master")
    assert worths[0].of_strategy == pytest.approx(3 / 4)


def test_a_large_game_is_given_up_before_it_is_written_out(monkeypatch):
    monkeypatch.setattr(solving, "write_out", pytest.fail)
    assert trust("goofspiel.py", set={"cards": 5}) != "solved"


def test_other_rules_are_solved_without_solving_the_default_ones(monkeypatch):
    goals, solve = [], teacher.solved_master
    monkeypatch.setattr(
        teacher, "solved_master", lambda table: goals.append(table.options["goal"]) or solve(table)
    )
    assert (trust("pig.py", set={"goal": 20}), goals) == ("solved", [20])


def test_a_number_of_games_asks_for_a_network(practised):
    assert trust("kuhn.py", learn_games=500) != "solved"
    assert practised


def test_a_solution_is_cached_and_pinned(cache, monkeypatch):
    first = masters("kuhn.py", out="run", workers=1)
    monkeypatch.setattr(teacher, "solved_master", pytest.fail)
    assert masters("kuhn.py", workers=2)["seats"] == first["seats"]
    whole = masters("kuhn.py", games=4000)
    shutil.rmtree(cache)
    extended = masters("kuhn.py", out="run", games=4000)
    assert (extended["seats"], extended["masters"]) == (whole["seats"], whole["masters"])


def test_a_solution_plays_from_its_file_at_its_own_rules_alone(cli):
    solved = masters("kuhn.py", out="run")
    [file] = Path("run/networks").glob("*.npz")
    assert masters("kuhn.py", strategy=str(file))["seats"] == solved["seats"]

    def refusal(command):
        result = cli(f"{command} kuhn.py --strategy", file)
        assert result.exit_code == 2
        return " ".join(result.stderr.split())

    assert "no network to go on from" in refusal("learn")
    Path("kuhn.py").write_text(Path("kuhn.py").read_text().replace("you, 1)", "you, 2)"))
    assert "solves other rules" in refusal("simulate")
    arrays = read_arrays(file)
    file.write_bytes(pack_arrays({**arrays, "weights": arrays["weights"][:-1]}))
    assert "is damaged" in refusal("simulate")


def test_hidden_cards_change_no_choice():
    """Each game of Leduc poker is played with every deal, and the players' own luck the same."""
    table = read_table("leduc.py", "memory=false", strategies="master").setup(2)
    [setup] = Engine().teacher.with_masters([table])
    seats, state, logs = [seat_for(setup, setup.lineup[0])], new_state(setup), new_logs(setup, 1)
    state.secrets._is_scripted, choices = True, {}
    for number, throws in product(range(8), product(range(6), range(5), range(4))):
        state.secrets._throws, state.secrets._script[:3] = 0, throws
        setup.game.kernel.play(state, seats, [[0, 0]], 0, range(number, number + 1), logs)
        deck = list("JJQQKK")
        *hands, board = (deck.pop(throw) for throw in throws)
        moves, seat, shown = state.secrets.moves[: state.history.decisions].tolist(), 0, None
        for made, move in enumerate(moves):
            known = number, hands[seat], shown, *moves[:made]
            assert choices.setdefault(known, move) == move
            turns_up = shown is None and made > 0 and move == 1
            seat, shown = (0, board) if turns_up else (1 - seat, shown)
    assert len({move for known, move in choices.items() if len(known) == 3}) > 1


def test_a_files_own_strategy_that_takes_chances_gets_no_exact_reply():
    coin = "def coin(view):\n    return int(view.chance < 0.5)\nSTRATEGIES = [coin]\n"
    Path("kuhn.py").write_text(Path("kuhn.py").read_text() + coin)
    table = read_table("kuhn.py", strategies="coin").setup()
    assert exact_gain(table, Engine()) == Unsolved.UNKNOWN_CHANCES


@pytest.mark.parametrize(
    ("game", "rules", "value"),
    [("nim", {}, 0), ("leduc", {}, -0.085606), ("goofspiel", {"cards": 3}, 0.5)],
)
def test_a_stored_solution_still_finds_its_positions(game, rules, value, worths):
    """It is keyed by hashes of the cells, and under other hashes it would play at random."""
    shutil.copy(FIXTURES / "runs-1-masters" / "goofspiel.py", ".")
    stored = str(FIXTURES / "solutions-1" / f"{game}.npz")
    found = analyzer.exploit(f"{game}.py", set=rules, strategy=stored).document
    assert (found["exact"], found["gain"]["mean"] < 1e-3) == (True, True)
    assert worths[0].of_strategy == pytest.approx(value, abs=1e-3)
