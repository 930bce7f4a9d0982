"""Player files hold only numbers, and whatever is wrong with one is named."""

import io
import json
import random
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest

from analyzer import InputError
from analyzer.games import load_game
from analyzer.inputs.player_files import player_bytes, read_arrays, read_player
from analyzer.inputs.shipped_masters import shipped_path
from tests.support.places import FIXTURES

GAME = load_game("unchibasami")
PLAY = "simulate unchibasami --players 2 --games 200 --strategy"


@pytest.fixture
def arrays():
    shutil.copy(shipped_path(GAME, "basic-2"), "p.npz")
    with np.load("p.npz") as file:
        return dict(file)


def test_it_holds_numbers_and_the_rules_and_plays_as_its_master(document, arrays):
    assert {array.dtype.kind for array in arrays.values()} == {"i", "u", "f"}
    table = json.loads(arrays["learned_for"].tobytes())
    assert (table["game"], table["players"], table["rules"]) == ("unchibasami", 2, {})
    played = document(PLAY, "p.npz")
    for ours, masters in zip(played["seats"], document(PLAY, "master")["seats"], strict=True):
        # Only the master's interval allows for how other masters would play.
        assert ours["score"]["mean"] == masters["score"]["mean"]
        assert ours["score"]["low"] > masters["score"]["low"]
    assert played["notes"] == document(PLAY, "expert")["notes"]


def test_at_another_table_it_plays_with_a_note(document, arrays):
    notes = document(
        "simulate unchibasami --players 3 --variant reduction --games 9 --strategy p.npz"
    )["notes"]
    assert notes[-2].startswith("p.npz was learned for another number of players")
    assert notes[-1].startswith("p.npz was learned for other rules")


def test_a_changed_file_is_another_experiment(cli, arrays):
    assert cli(PLAY, "p.npz", "--out", "run").exit_code == 0
    shutil.copy(shipped_path(GAME, "reduction-2"), "p.npz")
    assert "other strategies" in cli(PLAY, "p.npz", "--out", "run").stderr


class Touches:
    def __reduce__(self):
        return Path("touched").touch, ()


def numbers(text):
    return np.frombuffer(text.encode(), np.uint8)


@pytest.mark.parametrize(
    ("key", "change", "cause"),
    [
        ("format_version", lambda _: np.array(2), "format version 2"),
        ("format_version", lambda _: np.array([1, 1]), "not a player file"),
        ("layout", lambda _: numbers('"newer"'), "a kind of network that this analyzer lacks"),
        ("learned_for", lambda _: numbers('{"game": "three-line"}'), "learned for 'three-line'"),
        ("learned_for", lambda _: numbers("[1]"), "not a player file"),
        ("weights", lambda weights: weights[1:], "damaged"),
        ("weights", lambda weights: weights * np.float16("nan"), "damaged"),
        ("weights", lambda weights: weights.astype(str), "damaged"),
        ("weights", lambda _: np.array([Touches()]), "damaged"),
        ("extra", lambda _: np.zeros(11_000_000), "over 80 MB"),
    ],
)
def test_a_wrong_file_is_refused(cli, arrays, key, change, cause):
    np.savez_compressed("p.npz", **arrays | {key: change(arrays.get(key))})
    result = cli(PLAY, "p.npz")
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1)
    assert cause in result.stderr
    assert "p.npz" in result.stderr
    assert not Path("touched").exists()


def test_an_earlier_layout_is_written_back_as_it_was_and_must_match_its_weights():
    game = load_game("three-line")
    [released] = (FIXTURES / "runs-1-masters/three-line-master/networks").glob("*.npz")
    old, new = read_arrays(released), read_arrays(shipped_path(game, "basic-2"))
    Path("p.npz").write_bytes(player_bytes(game, read_player(game, released)))
    assert all(np.array_equal(each, old[key]) for key, each in read_arrays(Path("p.npz")).items())
    for one, other in ((old, new), (new, old)):
        np.savez("p.npz", **one | {"layout": other["layout"]})
        with pytest.raises(InputError, match="damaged"):
            read_player(game, Path("p.npz"))


def test_a_header_that_promises_too_much_is_refused():
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        header, {"descr": "<f2", "fortran_order": False, "shape": (10**14,)}
    )
    with zipfile.ZipFile("p.npz", "w") as archive:
        archive.writestr("weights.npy", header.getvalue())
    with pytest.raises(InputError, match="damaged"):
        read_player(GAME, Path("p.npz"))


def test_no_damage_gives_another_player(arrays):
    path, chance = Path("p.npz"), random.Random(0)
    whole, network, refused = path.read_bytes(), read_player(GAME, path), 0
    for _ in range(200):
        at = chance.choice([chance.randrange(len(whole)), chance.randrange(-300, 300)])
        flipped = bytearray(whole)
        flipped[at] ^= 1 << chance.randrange(8)
        path.write_bytes(chance.choice([whole[:at], flipped]))
        try:
            assert read_player(GAME, path) == network
        except InputError:
            refused += 1
    assert refused > 100


def test_a_missing_file_is_named(cli):
    assert "cannot read none.npz" in cli(PLAY, "none.npz").stderr
