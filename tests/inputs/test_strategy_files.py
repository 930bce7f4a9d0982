"""Users' own functions and weights files."""

import json
import shlex
from textwrap import dedent

import pytest

from analyzer.engine.chunks import compile_for
from analyzer.games import load_game
from analyzer.inputs.strategy_files import find_strategy
from kernels.compiler.jit import compiled
from tests.games.test_every_strategy import EXAMPLES
from tests.support.driver import setup_of
from tests.support.places import FIXTURES

HEADER = "import numpy as np\nfrom analyzer.unchibasami import PASS, Back, Phase\n"


@pytest.fixture
def own(tmp_path):
    def write(source, header=HEADER):
        path = tmp_path / "my strategy.py"
        path.write_text(header + dedent(source).lstrip(), encoding="utf-8")
        return f"{path}:mine"

    return write


def body(line):
    return f"def mine(view):\n    {line}\n"


@pytest.mark.parametrize("game", EXAMPLES)
def test_the_examples_beat_random_play(document, game):
    run = document(f"simulate {game} --games 2k --strategy", EXAMPLES[game], "--strategy", "random")
    assert run["strategies"][0]["win_share"]["low"] > 0.55


def test_the_game_is_not_compiled_again_for_it(own):
    compile_for([setup_of("unchibasami", 2, ["random"])])
    before = compiled.cache_info().misses
    compile_for([setup_of("unchibasami", 2, ["random", own(body("return PASS"))])])
    assert compiled.cache_info().misses == before


def test_it_sees_the_house_rules(own, document):
    source = """
        def mine(view):
            numbers = view.hand_size, view.round_flips, view.double_factor, view.catch_up
            ways = view.may_upgrade, view.highest_pinch_wins, view.highest_entry_wins
            if numbers != (4, 7, 3, 5) or ways != (False, True, False):
                raise ValueError("other rules")
            if view.flips_to_come != (4 if view.phase == Phase.ENTRY else 0):
                raise ValueError("other flips")
            if len(view.hand) != min(4, view.cards_left[view.seat].sum()):
                raise ValueError("another hand")
            return view.hand[-1]
    """
    rules = "hand=4,pinch_flips=3,double_factor=3,catch_up=5,upgrade=false"
    rules += ",pinch_wins=highest,forced_wins=lowest"
    command = f"simulate unchibasami --players 6 --games 50 --variant {rules} --strategy"
    assert document(command, own(source))["games"] == 50


def test_it_sees_the_true_position_and_a_memory_that_lasts_one_game(own, document):
    strategy = own("""
        def check(fact):
            if not fact:
                raise ValueError("the view is wrong")

        def mine(view):
            if view.memory[0] == 0:
                check(view.cards_left.sum() == 8 * 3 and view.phase == Phase.ENTRY)
                check(view.scores.sum() == 0 and view.entries.min() == PASS)
            view.memory[0] = 1
            check(view.number.sum() == 20 and view.is_fly.sum() == 4 and view.bonus[0, 2] == 10)
            check(view.doubles_left + view.toilets_left <= min(4, view.pile_size))
            check(view.top_back == Back.PLAIN and 0 <= view.chance < 1)
            check(view.pot >= 0 or not view.doubled)
            for card in view.hand:
                check(view.cards_left[view.seat, card])
            return view.legal[int(view.chance * len(view.legal))]
    """)
    run = document("simulate unchibasami --players 3 --games 20k --strategy", strategy)
    built_in = document("simulate unchibasami --players 3 --games 20k --strategy random")
    # The same stream gives the same choices, so this is the built-in player over again.
    assert run["seats"] == built_in["seats"]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def mine(view:\n", "SyntaxError"),
        ("import nothing_of_the_kind\n", "at line 3: ModuleNotFoundError"),
        ("raise SystemExit\n", "SystemExit"),
        ("def mane(view):\n    return PASS\n", "Did you mean 'mane'?"),
        ("def mine(view, other):\n    return PASS\n", "one argument"),
        (body("return view.pile"), "at line 4: the view has no field pile"),
        (body("return open('x').read()"), "does not compile at line 4"),
        (body("view.scores[0] = 99; return PASS"), "read-only"),
        (body("view.pot = 99; return PASS"), "read-only"),
        (body("return 1.5"), "whole number"),
        (body("if view.pot > 0: return PASS"), "on every path"),
        (body("return view.legal[np.random.randint(len(view.legal))]"), "view.chance"),
        (body("return mine(view)"), "recursion"),
        (body("return PASS if view.phase is Phase.ENTRY else view.legal[0]"), "in place of `is`"),
        (body("return view.scores.flat[10**9]"), "may not use flat"),
    ],
)
def test_a_function_that_cannot_play_is_refused(cli, own, source, cause):
    result = cli("simulate unchibasami --games 1e12 --strategy", own(source))
    assert (result.exit_code, result.stderr.splitlines()[-1].startswith("Error: ")) == (2, True)
    assert "my strategy.py" in result.stderr
    assert cause in result.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        ("view.scores[view.pot]", "raised IndexError"),
        ("helper(view.scores, -view.pot)", "raised IndexError"),
        ("view.memory[view.pot]", "raised IndexError"),
        ("1 // (view.pot - view.pot)", "raised ZeroDivisionError"),
        ("complain(view.pot)", "raised ValueError: too rich"),
        ("-1", "returned -1, which is not a legal action"),
        ("2**40", "returned 1099511627776"),
    ],
)
def test_a_fault_in_play_names_the_game_to_replay(cli, own, action, cause):
    strategy = own(f"""
        def helper(numbers, index):
            return numbers[index]

        def complain(pot):
            if pot:
                raise ValueError("too rich")
            return PASS

        def mine(view):
            if view.pot > 70:
                return {action}
            return view.legal[-1]
    """)
    command = "simulate unchibasami --seed 3 --set toilets=1 --strategy novice --strategy"
    first, second = (cli(command, strategy, "--workers", workers) for workers in (1, 3))
    message = first.stderr.splitlines()[-1]
    assert (first.exit_code, first.stdout, second.stderr.splitlines()[-1]) == (2, "", message)
    assert f"{strategy} {cause}" in message

    replayed = cli("", *shlex.split(message.split("To see it: analyzer ")[1]))
    assert (replayed.exit_code, replayed.stderr.splitlines()[-1]) == (2, message)
    assert "Pot: " in replayed.stdout


def test_a_helper_may_have_the_name_of_a_field(own, document):
    strategy = own(
        "def pot(view):\n    return view.pot\n" + body("return view.legal[-(pot(view) < 0)]")
    )
    assert document("simulate unchibasami --games 5 --strategy", strategy)["games"] == 5


def test_what_it_prints_stays_out_of_the_json(own, cli):
    strategy = own("print('loaded')\n" + body("print('asked'); return view.legal[0]"))
    result = cli("simulate unchibasami --games 2 --json --strategy", strategy)
    assert json.loads(result.stdout)["games"] == 2
    assert "loaded" in result.stderr
    assert "asked" in result.stderr


def test_no_replay_is_offered_for_a_game_that_no_command_can_play(own, cli):
    result = cli("tune unchibasami --generations 1 --opponent", own(body("return 99")))
    assert (result.exit_code, "returned 99" in result.stderr) == (2, True)
    assert "To see it" not in result.stderr


def test_a_three_line_helper_refuses_a_cell_off_the_board(cli, own):
    source = body("return view.legal[makes_line(view, 81, 3) + 0]")
    strategy = own(source, "from analyzer.three_line import makes_line\n")
    assert "raised IndexError" in cli("simulate three-line --strategy", strategy).stderr


def test_weights_of_format_1_open_and_the_rest_are_the_experts():
    game = load_game("unchibasami")
    found = dict(find_strategy(game, str(FIXTURES / "weights-1.toml")).weights)
    expert = dict(find_strategy(game, "expert").weights)
    assert found == expert | {"bonus_appetite": 3.0, "entry_bias": -0.5}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_weights_as_windows_saves_them(tmp_path, encoding):
    path = tmp_path / "MINE.TOML"
    path.write_bytes("# 重み\r\n[weights]\r\ncaution = 7\r\n".encode(encoding))
    assert dict(find_strategy(load_game("unchibasami"), str(path)).weights)["caution"] == 7


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[weights]\ncauton = 1", "Did you mean 'caution'?"),
        ("[weights]\ncaution = 1,5", "line 2"),
        ("[weights]\ncaution = nan", "from 0 to 20"),
        ("[weights]\ncaution = true", "from 0 to 20"),
        ("[weights]\ncaution = '1'", "the text '1'"),
        ("caution = 1", "[weights]"),
        ("", "no [weights]"),
        ("game = 'three-line'\n[weights]", "for three-line"),
        ("format_version = 2\n[weights]", "format_version 1"),
    ],
)
def test_bad_weights_are_refused(cli, tmp_path, text, cause):
    (tmp_path / "bad.toml").write_text(text)
    result = cli("simulate unchibasami --strategy", tmp_path / "bad.toml")
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1)
    assert "bad.toml" in result.stderr
    assert cause in result.stderr
