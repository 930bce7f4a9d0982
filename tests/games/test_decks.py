"""Deck files, as people really save them."""

import openpyxl
import pytest

from analyzer import InputError
from analyzer.games.unchibasami.deck import BUILT_IN, Deck
from analyzer.games.unchibasami.other_decks import plausible_deck
from tests.support.card_sheets import read_deck
from tests.support.places import INPUTS

CLEAN = "kind,value,count\npoop,-2,2\npoop,3,3\ndouble,1,1\ntoilet,-1,1\nfly,1,2\nmaggot,4,1\n"
DECK = Deck((-2, -2, 3, 3, 3), (1,), (-1,), (1, 1), (4,))


def read(tmp_path, content, name="deck.csv"):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_deck(str(tmp_path / name)).deck


@pytest.mark.parametrize(
    "name", ["deck.csv", "deck.toml", "deck-spreadsheet.csv", "deck-japanese.csv"]
)
def test_the_sample_files_are_one_deck(document, name):
    deck = read_deck(str(INPUTS / name)).deck
    assert (len(deck.poops), len(deck.doubles), len(deck.toilets)) == (24, 3, 2)
    assert (len(deck.bid_card_names), len(set(deck.bid_card_names))) == (8, 7)
    ours, clean = (
        document("simulate unchibasami --games 500 --deck", INPUTS / each)
        for each in (name, "deck.csv")
    )
    assert ours | {"notes": []} == clean
    assert bool(ours["notes"]) == (name in ("deck-spreadsheet.csv", "deck-japanese.csv"))
    assert (clean["notes"], ours["rules"]["doubles"]) == ([], 3)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("fraction.csv", "whole number"),
        ("huge-count.csv", "from 0 to 128"),
        ("no-value-column.csv", "no value column"),
        ("unknown-kind.csv", "Did you mean"),
    ],
)
def test_the_refused_samples(cli, name, cause):
    result = cli("simulate unchibasami --deck", INPUTS / "refused" / name)
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1)
    assert f"{name}, line " in result.stderr
    assert cause in result.stderr


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\r\r\n", "\n\n", ",,\n")),
        *(CLEAN.replace(",", between) for between in ("\t", ";", " , ", "  ")),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "My deck, second draft\n\n" + CLEAN + "Total,,10\n",
        CLEAN.upper(),
        CLEAN.replace("-", "\N{MINUS SIGN}"),
        CLEAN.replace("poop,", "Poops,").replace("fly", "flies"),
        CLEAN.replace("3,3", "3.0,3.00"),
        CLEAN.replace("-2,2", "-2E+00,2.00E+00"),
        CLEAN + "poop,9,0\n",
        "kind,value\npoop,3\npoop,-2\npoop,-2\npoop,3\npoop,3\ndouble,1\ntoilet,-1\nfly,1\nfly,1\nmaggot,4",
        # The only sign of the encoding comes after a long stretch of ASCII.
        (CLEAN.replace("maggot,4,1\n", "") + "poop,1,0\n" * 25_000 + "ウジ,4,1\n").encode(),
    ],
    ids=lambda content: repr(content[:30]),
)
def test_other_ways_to_save_a_deck(tmp_path, content):
    assert read(tmp_path, content, "DECK.TXT") == DECK


def test_a_workbook_with_a_cover_sheet_and_a_margin(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes on the game"])
    sheet = book.create_sheet("Cards")
    sheet.append([])
    for line in CLEAN.splitlines():
        sheet.append([None, *(cell if cell.isalpha() else float(cell) for cell in line.split(","))])
    book.save(tmp_path / "DECK.XLSX")
    assert read_deck(str(tmp_path / "DECK.XLSX")).deck == DECK


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN.replace("toilet", "toliet"), "line 5: unknown kind 'toliet'. Did you mean 'toilet'"),
        (CLEAN.replace("3,3", "3,5,3"), "line 3: the column 'D' has '3'. It has no heading"),
        (CLEAN.replace("3,3", "1.000,3"), "line 3: .* ambiguous"),
        (CLEAN.replace("3,3", "1000,3"), "line 3: .* -999 to 999"),
        (CLEAN.replace("3,3", ",3"), "line 3: this poop has no value"),
        (CLEAN.replace("3,3", '"3,3'), "line 3: .* quotation mark"),
        (CLEAN.replace("fly,1", "fly,-1"), "line 6: .* 0 to 99"),
        (CLEAN.replace("count", "cuont"), "Did you mean 'count'"),
        (CLEAN.replace("3,3", "3,127"), "line 3: .* most is 128"),
        (CLEAN.replace("fly,1,2", "fly,1,1"), "no round can be bid"),
        (CLEAN.replace("3,3", "3,1"), "no round can be bid"),
        ("kind,value,count\npoop,1,0\n", "no cards"),
        ("", "no header"),
        (b"PK\3\4 cut off", "workbook cannot be read"),
        (b"#" * (5 * 2**20 + 1), "5 MB"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_a_wrong_or_ambiguous_deck_is_refused(tmp_path, content, cause):
    with pytest.raises(InputError, match=f"deck.csv.*{cause}"):
        read(tmp_path, content)


def test_a_part_that_is_not_listed_is_the_built_in_one_and_is_called_assumed(tmp_path, document):
    pile, bids = CLEAN.split("fly")
    assert read(tmp_path, pile).bid_card_names == BUILT_IN.bid_card_names
    assert read(tmp_path, f"kind,value,count\nfly{bids}").poops == BUILT_IN.poops
    assert "assumed" in document("simulate unchibasami --games 1 --deck deck.csv")["notes"][0]


@pytest.mark.parametrize("name", ["my デッキ.csv", "d.tsv", "d.txt", "d.xlsx", "d.toml"])
def test_the_written_deck_plays_like_the_built_in_one(cli, document, name):
    assert cli("deck --out", name).exit_code == 0
    command = "simulate unchibasami --games 300"
    assert document(command, "--deck", name)["seats"] == document(command)["seats"]
    assert "-5 -4 -3 -3" in cli("deck", name).stdout
    assert "already exists" in cli("deck --out", name).stderr


def test_the_plausible_decks_are_the_documented_family():
    decks = [plausible_deck(number) for number in range(100)]
    piles = [deck.poops + deck.doubles + deck.toilets for deck in decks]
    assert len(set(decks)) == 100
    assert {
        (len(pile), len(deck.bid_card_names)) for pile, deck in zip(piles, decks, strict=True)
    } == {(29, 8)}
    assert {len(deck.doubles) for deck in decks} == {2, 3, 4}
    assert {len(deck.toilets) for deck in decks} == {1, 2, 3}
    assert {sum(value < 0 for value in pile) for pile in piles} == set(range(5, 14))
    assert max(max(map(abs, pile)) for pile in piles) == 10
