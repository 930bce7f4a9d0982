"""Whatever is typed or saved, the outcome is a result or our own error."""

from contextlib import contextmanager
from itertools import product
from pathlib import Path

import openpyxl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from analyzer import InputError
from analyzer.api.experiment_files import read_experiment
from analyzer.common.numbers import game_count, games_for_precision, precision_share, seed_number
from analyzer.games import GAMES, load_game
from analyzer.inputs.grids import read_axes, read_cells
from analyzer.inputs.strategy_files import find_strategy
from analyzer.inputs.table_spec import read_table
from analyzer.studies.suggest.space import read_space, split_vary
from analyzer.studies.suggest.targets import read_targets
from tests.support.card_sheets import read_deck
from tests.support.driver import setup_of
from tests.support.places import FIXTURES, INPUTS

ODD = [
    "",
    " ",
    "\n",
    "\0",
    '"',
    ",",
    ";",
    "=",
    "-",
    ".",
    "..",
    "[",
    "]",
    ":",
    "+",
    "%",
    "<",
    ">=",
    "²",
    "٣",
    "\ud800",
]
NUMBERS = ["0", "1", "2", "-1", "99", "1e999", "nan", "inf", "9" * 5000, "1_0", "true"]
VALUES = [
    *NUMBERS,
    "'x'",
    "''",
    "[]",
    "[[1], 2]",
    "{a = 1}",
    "[{a = 1}]",
    "1979-05-27",
    "[1, 'all']",
    "1.5",
]
pieces = st.sampled_from(ODD + NUMBERS) | st.text(max_size=3)


def phrases(*words):
    return st.lists(st.sampled_from(words) | pieces, max_size=6).map("".join)


@st.composite
def damaged(draw, path):
    content = path.read_bytes()
    for _ in range(draw(st.integers(1, 3))):
        if path.suffix == ".toml" and draw(st.booleans()):
            lines = content.split(b"\n")
            at = draw(st.integers(0, len(lines) - 1))
            keys = [
                lines[at].split(b"=")[0],
                b"strategy",
                b"handicap",
                b"variant",
                b"match",
                b"bonus",
                b"deck",
            ]
            lines[at] = (
                draw(st.sampled_from(keys)) + b" = " + draw(st.sampled_from(VALUES)).encode()
            )
            content = b"\n".join(lines)
        else:
            at, cut = draw(st.integers(0, len(content))), draw(st.integers(0, 12))
            new = draw(
                pieces.map(lambda text: text.encode(errors="replace")) | st.binary(max_size=4)
            )
            content = content[:at] + new + content[at + cut :]
    return content


READERS = {
    **dict.fromkeys(
        (
            INPUTS / name
            for name in ("deck.csv", "deck.toml", "deck-spreadsheet.csv", "deck-japanese.csv")
        ),
        lambda path: read_deck(str(path)),
    ),
    INPUTS / "experiment.toml": lambda path: read_experiment(path, {}),
    FIXTURES / "weights-1.toml": lambda path: find_strategy(load_game("unchibasami"), str(path)),
}


@pytest.mark.parametrize("sample", READERS, ids=lambda path: path.name)
def test_damaged_files(tmp_path, sample):
    (tmp_path / "deck.csv").write_bytes((INPUTS / "deck.csv").read_bytes())
    path, outcomes = tmp_path / f"fuzzed{sample.suffix}", set()

    @settings(max_examples=250)
    @given(damaged(sample))
    def read(content):
        path.write_bytes(content)
        try:
            READERS[sample](path)
        except InputError as error:
            outcomes.add(
                "named" if path.name in str(error) or "experiment" in sample.name else str(error)
            )
        else:
            outcomes.add("read")

    read()
    assert outcomes == {"read", "named"}


@contextmanager
def noting(outcomes, reader):
    """A reader that refused everything would pass these tests, so each must read something too."""
    try:
        yield
    except InputError:
        outcomes.add((reader, "refused"))
    else:
        outcomes.add((reader, "read"))


def both_outcomes(*readers):
    return set(product(readers, ["read", "refused"]))


def test_odd_workbooks():
    cells = st.sampled_from(["poop", "fly", None, True, 2.5, 3, -1, "=A1", " "])
    outcomes = set()

    @settings(max_examples=40)
    @given(st.lists(st.lists(cells, max_size=4), max_size=6))
    def read(rows):
        book = openpyxl.Workbook()
        for row in [["kind", "value", "count"], ["poop", 1, 9], *rows]:
            book.active.append(row)
        book.save("deck.xlsx")
        with noting(outcomes, "deck"):
            assert len(read_deck("deck.xlsx").deck.poops) >= 9

    read()
    assert outcomes == both_outcomes("deck")


@pytest.mark.parametrize("game", GAMES)
def test_typed_rules(game):
    known, outcomes = load_game(game), set()
    keys = [f"{each.name}=" for each in [*known.options, *known.handicaps]]
    spec = read_table(game, strategies=["casual", "novice"])
    readers = {
        "set": lambda text: read_table(game, settings=[text]).setup().packed_rules,
        "variant": lambda text: read_table(game, text).setup().packed_rules,
        "handicap": lambda text: read_table(game, handicaps=[text]).setup(),
        "strategy": lambda text: read_table(game, strategies=[text]).setup(),
        "axis": lambda text: read_cells(read_table(game), read_axes(known, [text]), Path()),
        "space": lambda text: read_space(split_vary([text]), spec, [spec.setup()], []),
    }

    @settings(max_examples=300)
    @given(phrases(*keys, *known.variants, "casual:", "novice:", "all", "players=", "1,2"))
    @example(f"{keys[0]}1")
    @example(f"casual:{keys[-1]}1")
    @example("casual")
    def read(text):
        for name, reader in readers.items():
            with noting(outcomes, name):
                reader(text)

    read()
    assert outcomes == both_outcomes(*readers)


def test_typed_targets_and_numbers():
    table, outcomes = setup_of("three-line", None, ["casual", "novice"]), set()
    words = ["tie", "length", "win_share[", "novice]", "baseline", "<", ">", "0.5", "5%", "e-", "k"]
    numbers = {
        "games": game_count,
        "precision": lambda text: games_for_precision(precision_share(text)),
        "seed": seed_number,
    }

    @settings(max_examples=600)
    @given(phrases(*words))
    @example("win_share[novice]>baseline+5%")
    def read(text):
        with noting(outcomes, "target"):
            goals = read_targets(text, [table])
            again = [read_targets(goal.text, [table])[0] for goal in goals]
            assert [goal[:2] for goal in again] == [goal[:2] for goal in goals]
        for name, reader in numbers.items():
            with noting(outcomes, name):
                assert 0 <= reader(text) < 2**63

    read()
    assert outcomes == both_outcomes("target", *numbers)
