"""A designer's sheet of cards, as people save it."""

import ast
import io
from pathlib import Path

import openpyxl
import pytest

from analyzer.common.errors import InputError
from analyzer.tabletop.card_sheets import read_cards, uses_in

GAME = "card.name, card.cost, card.odds, card.kind"
ROWS = (("Penny", 0, 0.5, ""), ("鍛冶屋", 4, 0.0, "action"), ("Old Hut", -2, 1.25, ""))
PLAIN = "name,cost,odds,kind\nPenny,0,0.5,\n鍛冶屋,4,0,action\nOld Hut,-2,1.25,\n"


def read(content, path="cards.csv", tab=None, game=GAME):
    content = content.encode() if isinstance(content, str) else content
    return read_cards(content, path, tab, uses_in(ast.parse(game)))


def workbook(**tabs):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for name, rows in tabs.items():
        page = book.create_sheet(name)
        for row in rows:
            page.append(row)
    book.save(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.encode("utf-16"),
        PLAIN.replace("鍛冶屋,4", "鍛冶屋,４").encode("cp932"),  # noqa: RUF001
        "\ufeff" + PLAIN.replace("\n", "\r\n\r\n"),
        PLAIN.replace(",", ";").replace(".", ",").replace(";4;", ";4,0;"),
        PLAIN.replace(",", "\t").replace("\t0\t", "\t-\t"),
        "My cards\nDraft, not final\n" + PLAIN,
        PLAIN.replace("name,cost", " Name , COST").replace("0.5", "50%").replace(",4,", ",$4,"),
        PLAIN.replace("0.5", "5E-01"),
        PLAIN.replace("kind\n", "kind,Notes,art\n").replace("action", "action,3,see 2"),
        PLAIN + "Total,2,1.75,\n# to do\n",
        PLAIN + ",2,1.75,\n",
        PLAIN.replace("Old", "name,cost,odds,kind\nOld"),
        workbook(Ideas=[["a", "b"], ["c", "d"]], Cards=[["name", "cost", "odds", "kind"], *ROWS]),
    ],
    ids=lambda content: "",
)
def test_each_form_gives_the_same_cards(content):
    cards = read(content, game=f"{GAME}, card.notes" if "Notes" in str(content) else GAME)
    assert cards.columns[:4] == ("name", "cost", "odds", "kind")
    assert repr([row[:4] for row in cards.rows]) == repr(list(ROWS))
    assert cards.names == ("Penny", "鍛冶屋", "Old_Hut")


def test_toml_gives_them_too():
    keys = "name", "cost", "odds", "kind"
    tables = ("[[card]]\n" + "".join(map("{} = {!r}\n".format, keys, row)) for row in ROWS)
    assert read("".join(tables), "cards.toml").rows == ROWS


def test_headings_become_names_that_python_allows():
    cards = read("Card #,Victory Points,class,2 players,効果\nA,1,2,3,4\n")
    assert cards.columns == ("card", "victory_points", "class_", "column_2_players", "効果")


def test_a_column_is_text_where_the_rules_compare_it_with_text():
    text = "name,rank,wild\nA,2,yes\nB,J,\n"
    assert read(text, game="card.wild").rows == (("A", True), ("B", False))
    game = "card.wild == 'yes', card.rank in ('J', 'Q')"
    assert read(text, game=game).rows == (("A", "2", "yes"), ("B", "J", ""))
    with pytest.raises(InputError, match="line 2 has 'Yes', where the rules look for 'yes'"):
        read(text.replace("yes", "Yes"), game=game)


@pytest.mark.parametrize("marks", ["Y,N,", "TRUE,FALSE,-", "x,,", "はい,いいえ,", "yes,0,no"])
def test_yes_and_no_have_many_spellings(marks):
    rows = "".join(f"{name},1,{mark}\n" for name, mark in zip("ABC", marks.split(","), strict=True))
    cards = read(f"name,cost,wild\n{rows}", game="card.wild")
    assert [row[2] for row in cards.rows] == [True, False, False]


def test_a_stray_word_among_yes_and_no_is_refused_but_a_compass_is_text():
    with pytest.raises(InputError, match="line 4: kind is 'yse', but yes or no"):
        read("name,cost,kind\nA,1,no\nB,1,no\nC,1,yse\n")
    cards = read("name,cost,kind\nA,1,N\nB,1,S\nC,1,W\nD,1,-\n")
    assert [row[2] for row in cards.rows] == ["N", "S", "W", ""]


def test_a_tab_is_chosen_by_name():
    book = workbook(A=[["name", "cost"], ["x", 1]], B=[["name", "cost"], ["y", 2]])
    assert read(book, tab="B").rows == (("y", 2),)
    with pytest.raises(InputError, match="tabs 'A' and 'B'"):
        read(book)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (PLAIN.replace(",4,", ",4x,"), "line 3: cost is '4x'"),
        ("name,cost\nA,0\nB,no\nC,1\nD,2\n", "line 3: cost is 'no', but a number"),
        (PLAIN + "Penny,1,1,\n", "'Penny' is the name on line 2 and line 5"),
        (PLAIN + ",1,1,\n", "line 5 has no name"),
        (PLAIN + "Treasures\n", "line 5 has only 'Treasures'"),
        (PLAIN.replace("odds", "Cost"), "two columns are both called cost"),
        ("name;cost\nA;1.200\n", "thousands or decimals"),
        ("name,cost\nA,12345678901\n", "beyond"),
        ("name,2,3\nA,1,1\nB,x,y\nC,1,1\n", "line 1 has numbers, but comes before the headings"),
        ("A,1\nB,2\n", "headings in words"),
        ("name,cost\n" + "".join(f"c{n},1\n" for n in range(1001)), "1,001 cards"),
        (workbook(A=[["name", "cost", "odds"], ["x", "=1+1", 1]]), "formula"),
    ],
    ids=lambda each: each if len(each) < 50 and isinstance(each, str) else "",
)
def test_what_is_ambiguous_is_named(content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


TOLLS = """
CARDS = sheet("cards.csv")
PILE = {card.name: card.copies for card in CARDS}
class State:
    pile = cards(PILE, full=True)
    purse = number(0, 30)
def play(s, move):
    card = CARDS[draw(s, s.pile)]
    s.purse = 12 // card.cost + card.tip
    win(s, WINNER)
WINNER = 0
"""
SOUND = "name,copies,cost,tip\nA,2,1,\nB,3,2,\nC,2,3,\nD,4,4,\n"


@pytest.mark.parametrize(
    ("row", "cell", "line"),
    [
        ("C,-1,3,", "C.copies is -1", 6),
        ("C,2.5,3,", "C.copies is 2.5, which is not whole", 6),
        ("C,2,,", "C.cost is blank or 0", 10),
        ("C,2,3,99", "C.tip is 99", 10),
        ("C,2,3,two", "C.tip is 'two', which is no number", 10),
    ],
)
def test_a_fault_that_comes_from_a_cell_names_it(cli, write, row, cell, line):
    Path("cards.csv").write_text(SOUND.replace("C,2,3,", row))
    result = cli("simulate --strategy random --games 10", write(TOLLS))
    said = " ".join(result.stderr.split())
    assert (result.exit_code, f"cards.csv: {cell}." in said, f"line {line}" in said) == (2, 1, 1)


def test_an_odd_cell_is_not_blamed_for_a_rule(cli, write):
    Path("cards.csv").write_text(SOUND.replace("C,2,3,", "C,2,3,9"))
    result = cli("simulate --strategy random --games 10", write(TOLLS + "WINNER = 2"))
    assert (result.exit_code, "cards.csv" in result.stderr) == (2, False)
