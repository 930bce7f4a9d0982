"""What the functions take from Python, besides text."""

import inspect
from decimal import Decimal
from pathlib import Path, PurePath

import numpy as np
import pandas as pd
import pytest

import analyzer
from analyzer.unchibasami import PASS
from tests.support.places import INPUTS

pytestmark = pytest.mark.usefixtures("no_charts")

FUNCTIONS = [name for name in analyzer.__all__ if name.islower()]


def above(limit):
    def play(view):
        return view.legal[-1] if view.pot < limit else view.legal[0]

    return play


def shares(result):
    return result.tables["strategies"].set_index("strategy")["win_share"].to_dict()


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_argument_refuses_a_wrong_type_before_anything_is_done(name):
    function = getattr(analyzer, name)
    parameters = inspect.signature(function).parameters
    needed = {
        key: "x" for key, each in parameters.items() if each.kind == each.POSITIONAL_OR_KEYWORD
    }
    for key in parameters:
        for wrong in (object(), b"bytes", [[None]], {1: 2}):
            is_starred = parameters[key].kind == inspect.Parameter.VAR_POSITIONAL
            given = ["x", wrong] if is_starred else []
            with pytest.raises(analyzer.InputError, match=f"^{key} must be "):
                function(*given, **{} if given else needed | {key: wrong})
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_function_is_documented(name):
    function = getattr(analyzer, name)
    words = [*inspect.signature(function).parameters, "Args", "Returns", "Example"]
    assert [word for word in words if f"{word}:" not in function.__doc__.split()] == []


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        ("simulate", {"game": None}, "game must be text or a path, not None."),
        ("simulate", {"out": 5}, "out must be text, a path or None, not 5."),
        ("simulate", {"fixed_seats": "false"}, "fixed_seats must be True or False, not 'false'."),
        ("simulate", {"games": True}, "games must be a number, text or None, not True."),
        ("simulate", {"games": float("nan")}, "--games must be"),
        ("simulate", {"strategy": print}, "print is not a function of your own"),
        ("simulate", {"strategy": lambda: 0}, "must take one argument"),
        ("balance", {"size": None}, "size must be text, not None."),
    ],
)
def test_the_message_says_what_is_wanted(function, arguments, message):
    with pytest.raises(analyzer.InputError) as refusal:
        getattr(analyzer, function)(**{"game": "unchibasami"} | arguments)
    assert message in str(refusal.value)


def test_numpy_numbers_and_other_stand_ins_give_what_pythons_own_do():
    def sweep(**arguments):
        return analyzer.sweep("unchibasami", **arguments).document

    assert sweep(
        vary={"toilets": np.arange(2), "players": pd.Series([2.0, 3.0])},
        set={"bonus": np.array([1, 2, 0, 5, 9]), "doubles": np.uint8(1)},
        strategy=(name for name in np.array(["novice"])),
        deck=PurePath(INPUTS / "deck.csv"),
        fixed_seats=np.True_,
        precision=np.float32(0.1),
        seed=np.int64(2**62 + 1),
        workers=Decimal(1),
    ) == sweep(
        vary={"toilets": [0, 1], "players": [2, 3]},
        set={"bonus": "1,2,0,5,9", "doubles": 1},
        strategy="novice",
        deck=str(INPUTS / "deck.csv"),
        fixed_seats=True,
        precision=0.1,
        seed=2**62 + 1,
    )


def test_a_function_plays_as_it_would_from_a_file():
    Path("mine.py").write_text(inspect.getsource(above) + "play = above(3)")
    given, filed = (
        shares(analyzer.simulate("unchibasami", strategy=[each, "novice"], games=500))
        for each in (above(3), "mine.py:play")
    )
    assert given == {"play": filed["mine.py:play"], "novice": filed["novice"]}


def test_functions_of_one_name_are_told_apart_from_each_other_and_from_ours():
    def novice(view):
        return PASS if PASS in view.legal else view.legal[0]

    bold, shy = above(3), above(99)
    lineup = [bold, shy, bold, novice, "novice"]
    found = shares(analyzer.simulate("unchibasami", strategy=lineup, games=500))
    assert list(found) == ["play", "play-2", "novice-2", "novice"]
    assert found["play"] > found["play-2"]


def test_a_function_goes_wherever_a_strategy_does():
    play, small = above(3), {"game": "unchibasami", "players": 2, "games": 20}
    for result in (
        analyzer.tournament(strategy=[play, "novice"], **small),
        analyzer.advise(strategy=play, opponent=play, **small),
        analyzer.tune(opponent=[play], generations=1, **small),
        analyzer.sweep(vary={"strategy": [play, [play, "novice"]]}, **small),
        analyzer.sweep(vary={"strategy": play}, **small),
        analyzer.sweep(strategy=[play, "novice"], vary={"play:head_start": [0, 5]}, **small),
    ):
        assert any("play" in table.to_csv(header=False) for table in result.tables.values()) or (
            "play " in result.heading
        )


def test_a_function_is_taken_as_it_stands_at_each_call():
    limits = [3]

    def play(view):
        return view.legal[-1] if view.pot < limits[0] else view.legal[0]

    arguments = {"game": "unchibasami", "strategy": [play, "novice"], "games": 300}
    first = shares(analyzer.simulate(**arguments, out="run"))
    limits[0] = 99
    assert shares(analyzer.simulate(**arguments))["play"] < first["play"]
    with pytest.raises(analyzer.InputError, match="other strategies"):
        analyzer.simulate(**arguments, out="run")


def test_rows_of_games_need_no_folder(cli):
    arguments = {"players": [2, 3], "games": 700, "details": True, "save_games": True}
    result = analyzer.compare("unchibasami", "basic", "reduction", **arguments)
    assert (result.folder, list(Path().iterdir())) == (None, [])
    analyzer.compare("unchibasami", "basic", "reduction", **arguments, out="run")
    saved = pd.read_parquet("run/games").sort_values(["cell", "game"], ignore_index=True)
    pd.testing.assert_frame_equal(result.tables["games"], saved)
    assert len(saved) == 4 * 700
    assert "needs --out" in cli("simulate unchibasami --save-games").stderr


def test_replay_and_rules_give_what_their_commands_print(cli, document):
    told = analyzer.replay("unchibasami", first=7, count=2, strategy="novice", seed=3)
    command = "replay unchibasami --game 7 --count 2 --strategy novice --seed 3"
    assert told.document == document(command)
    assert str(told).startswith(cli(command).stdout)
    assert len(told.tables["moves"]) == sum(len(each["moves"]) for each in told.document["games"])
    book = analyzer.rules("three-line")
    assert (book.document, book.charts) == (document("rules three-line"), [])
    assert "lines_to_win" in list(book.tables["options"]["option"])


def test_replay_and_deck_write_what_their_commands_write(cli):
    assert analyzer.replay("unchibasami", count=2, out="called").folder == Path("called")
    analyzer.deck(INPUTS / "deck.csv", out="called/deck.toml")
    cli("replay unchibasami --count 2 --out typed")
    cli("deck", INPUTS / "deck.csv", "--out", "typed/deck.toml")
    for name in ("result.json", "deck.toml"):
        assert Path("called", name).read_text() == Path("typed", name).read_text()


def test_replay_tells_a_game_up_to_its_fault():
    told = analyzer.replay("unchibasami", count=3, strategy=lambda view: 99)
    [game] = told.document["games"]
    assert "lambda returned 99" in game["fault"]
    assert game["fault"] in str(told)


def test_a_data_frame_is_read_as_its_file_is(document):
    frame, read = pd.read_csv(INPUTS / "deck.csv"), document("deck", INPUTS / "deck.csv")
    assert analyzer.deck(INPUTS / "deck.csv").document == read
    for form in (
        frame,
        frame.set_index("kind"),
        frame.astype({"value": float, "count": "Int64", "kind": "category"})[::-1],
        analyzer.deck(frame).tables["cards"],
    ):
        assert sorted(map(str, analyzer.deck(form).document["cards"])) == sorted(
            map(str, read["cards"])
        )
    given, filed = (
        analyzer.simulate("unchibasami", deck=each, games=300).document["seats"]
        for each in (frame, INPUTS / "deck.csv")
    )
    assert given == filed


def test_a_data_frame_goes_wherever_a_deck_does():
    whole = analyzer.deck().tables["cards"]
    fewer = whole.query("kind != 'toilet'")
    cells = analyzer.sweep("unchibasami", vary={"deck": [whole, fewer]}, games=300).document[
        "cells"
    ]
    assert [cell["values"]["deck"] for cell in cells] == ["DataFrame", "DataFrame-2"]
    assert [cell["rules"]["toilets"] > 0 for cell in cells] == [True, False]
    Path("plan.toml").write_text('game = "unchibasami"\nplayers = 4')
    [cell] = analyzer.run("plan.toml", deck=fewer, games=300).document["cells"]
    assert cell["seats"] == cells[1]["seats"]
    cards = analyzer.rules("unchibasami", deck=fewer).tables["cards"]
    assert "toilet" not in set(cards["kind"])


def test_nothing_in_a_data_frame_is_dropped_in_silence():
    frame = pd.DataFrame({"kind": "poop", "value": [1, 2], "Duplication": [6, 7]})
    with pytest.raises(analyzer.InputError, match="Duplication"):
        analyzer.simulate("unchibasami", deck=frame)
    settled = analyzer.deck(frame, column="count=Duplication").tables["cards"]
    assert list(settled.query("kind == 'poop'")["count"]) == [6, 7]
    backs = pd.DataFrame({"kind": "poop", "value": [1, 2], "count": 6}, index=["plain", "DOUBLE"])
    with pytest.raises(analyzer.InputError):
        analyzer.deck(backs)
