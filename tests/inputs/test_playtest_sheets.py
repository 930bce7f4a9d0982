"""Playtest sheets as people write them, and as `play --log` adds to them."""

import io

import openpyxl
import pytest

from analyzer import InputError
from analyzer.games import load_game
from analyzer.inputs.playtests.log import with_game
from analyzer.inputs.playtests.sheet import Playtest, read_sheet
from analyzer.inputs.table_spec import read_table

GAMES = [
    ({"母": 12, "たろう": -3}, "母", 5, 11.5),
    ({"母": 0, "たろう": 7, "Zoë": 7}, "Zoë", 4, None),
    ({"たろう": 2, "Zoë": 30}, None, None, 8),
]
WIDE = """date,母,たろう,Zoë,first,rounds,minutes,notes
2026-03-01,12,-3,,母,5,11.5,first
2026-03-01,0,7,7,Zoë,4,,
2026-03-02,,2,30,,,8,"total, at last"
"""
LONG = """game,player,score,first,rounds,minutes
1,母,12,母,5,11.5
1,たろう,-3,母,5,11.5
2,母,0,Zoë,4,
2,たろう,7,Zoë,4,
2,Zoë,7,Zoë,4,
3,たろう,2,,,8
3,Zoë,30,,,8
"""
ALIKE = {
    "wide": WIDE,
    "long": LONG,
    "titles": "Our games, in March\nDate:,2026-03-01\n\n" + WIDE.replace("\n", "\n\n,,,\n"),
    "semicolons": WIDE.replace(",", ";").replace("11.5", "11,5"),
    "scientific": WIDE.replace("12,", "1.20E+01,").replace("11.5", "1.15E+01"),
    "tabs": WIDE.replace(",", "\t"),
    "full width": WIDE.replace("12", "\uff11\uff12").replace("-3", "▲3").replace(",", "\uff0c"),
    "headings in Japanese": WIDE.replace(
        "date,母,たろう,Zoë,first,rounds,minutes,notes", "日付,母,たろう,Zoë,先手,ラウンド,分,備考"
    ),
    "units and dashes": WIDE.replace("12,-3,,", "12 pts,-3.0,-,").replace("11.5", "0:11:30"),
    "totals and remarks": WIDE + "2026-03-03,,,,,,,cancelled\nThanks to all\nTotal,12,6,37\n",
    "other columns": "#,winner,母,たろう,Zoë,first,rounds,minutes,weather\n"
    "1,母,12,-3,,母,5,11.5,rain\n2,tie,0,7,7,zoë,4,,rain\n3,Zoë,,2,30,,,8,sun\n",
    "a second table": "Date:,May 1\n母,たろう,first,rounds,minutes\n12,-3,母,5,11.5\n\n"
    "Zoë,母,たろう,rounds,first,minutes\n7,0,7,4,Zoë\n30,,2,,,8\n",
    "long, written once": "date,Game,Player,Score,first,rounds,minutes\n"
    "May 1,1,母,12,yes,5,11.5\n,,たろう,-3,no\n,,Zoë,\n,2,母,0\n,,たろう,7\n,,Zoë,7,x,4\n"
    "May 2,1,たろう,2\n,,zoë,30,,,8\n",
}


def games_in(content, game="unchibasami"):
    content = content.encode() if isinstance(content, str) else content
    return [each[1:] for each in read_sheet(read_table(game).setup(), content, "games.csv").games]


@pytest.mark.parametrize("form", ALIKE)
def test_forms_read_alike(form):
    assert games_in(ALIKE[form]) == GAMES


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932"])
def test_encodings_read_alike(encoding):
    text = WIDE.replace("Zoë", "花子")
    assert games_in(text.replace("\n", "\r\n").encode(encoding)) == games_in(text)


def test_a_workbook_may_have_a_sheet_for_each_day_and_one_of_other_things():
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    sheets = [
        [["A", "B"], [1, 2]],
        [["Shopping"], [3, 4]],
        [["Day two"], ["B", "A", "minutes"], [5, 6.0, 7.5]],
    ]
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(buffer)
    assert games_in(buffer.getvalue()) == [
        ({"A": 1, "B": 2}, None, None, None),
        ({"A": 6, "B": 5}, None, None, 7.5),
    ]


@pytest.mark.parametrize("name", ["007", "1e5", "NA", "TRUE", "=1+1", "<b>", "Min", "O'Neil"])
def test_a_name_stays_as_it_is(name):
    wide, long = f"date,{name},B\nMay,1,2\n", f"game,player,score\n1,{name},1\n1,B,2\n"
    assert games_in(wide) == games_in(long) == [({name: 1, "B": 2}, None, None, None)]


def test_what_was_ignored_or_assumed_is_said():
    text = b"March\nA,B,weather,rounds\n3,1,rain,20\nTotal,3,1\n"
    assert read_sheet(read_table("three-line").setup(), text, "games.csv").notes == [
        "Ignored in the sheet: line 1, line 4 and the column 'weather'.",
        "The sheet's rounds are taken as turns.",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "games.csv holds no games"),
        ("A,B\nwin,lose\n", "games.csv holds no games"),
        ("1,2\n3,4\n", "games.csv holds no games"),
        ("A,B\n1,2\n3,\n", "games.csv, line 3: this game has 1 score"),
        ("A,B\n1,2\n3,two\n", "line 3: the score of 'B' must be a whole number"),
        ("A,B\n1,2\nwin,lose\n3,4\n", "line 3: the score of 'A' must be a whole number"),
        ("A,B\n1,2\n3,1.200\n", "line 3: 1.200 is ambiguous"),
        ("A,B,C,D,E,F,G\n1,2,3,4,5,6,7\n", "line 2: this game has 7 scores"),
        ("A,a\n1,2\n", "line 1: there are two columns for 'a'"),
        ("A,B\n1,2,3\n", "line 2: '3' is in a column with no heading"),
        ("Ann,Bob,first\n1,2,Anne\n", "line 2: unknown first player 'Anne'. Choose from: Ann"),
        ("A,B,minutes\n1,2,11:30\n", "line 2: the minutes must be a number above 0"),
        ("A,B,minutes\n1,2,0\n", "line 2: the minutes must be a number above 0"),
        ("A,B,rounds\n1,2,-4\n", "line 2: the rounds must be a whole number"),
        ("player,score\nA,1\nB,2\n", "line 1: a sheet with the columns player and score needs"),
        ("game,player,score\n1,A,1\n1,A,2\n", "line 3: 'A' has two scores in one game"),
        ("game,player,score\n1,A,1\n1,,2\n", "line 3: this score has no player"),
        ("game,player,score,rounds\n1,A,1,4\n1,B,2,5\n", "line 3: the length of this game differs"),
    ],
)
def test_a_fault_is_named_with_its_line(text, message):
    with pytest.raises(InputError) as raised:
        games_in(text)
    assert message in str(raised.value)


NEW = Playtest("", {"Zoë": 4, "=casual": -2}, "=casual", 6)


def logged(text, new=NEW, path="games.csv"):
    remarks = {"date": "2026-04-01", "notes": "1 hint, 1 undo"}
    return with_game(load_game("unchibasami"), text.encode(), path, new, remarks)


@pytest.mark.parametrize("form", ALIKE)
def test_a_game_is_added_to_any_form(form):
    assert games_in(logged(ALIKE[form])) == [*GAMES, NEW[1:]]


def test_a_log_keeps_the_layout_and_holds_no_formula():
    assert logged("Ours\r\nZoë;Bob\r\n1;2").decode("utf-8-sig") == (
        "Ours\r\nZoë;Bob;date;'=casual;first;rounds;notes\r\n1;2\r\n"
        "4;;2026-04-01;-2;'=casual;6;1 hint, 1 undo\r\n"
    )
    assert logged("").decode("utf-8-sig").startswith("date,Zoë,'=casual,first,rounds,notes\n2026")


def test_a_log_is_refused_where_it_would_do_harm():
    with pytest.raises(InputError, match="is a workbook"):
        logged("", path="games.xlsx")
    with pytest.raises(InputError, match="this is no playtest sheet"):
        logged("Chapter\n")
    with pytest.raises(InputError, match="would not read back"):
        logged(WIDE, NEW._replace(scores={"minutes": 1, "=casual": 2}))


def test_a_title_may_look_like_a_heading():
    assert games_in("Date:,May 1\nA,B\n1,2\n") == games_in("A,B\n1,2\n")
