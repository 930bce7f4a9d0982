"""Playtest sheets as people write them."""

import io
import shlex
from itertools import product

import openpyxl
import pytest
from openpyxl.styles import Font

from analyzer import InputError
from analyzer.inputs.playtests.sheet import Answers, read_playtests
from analyzer.inputs.table_spec import read_table
from tests.support.places import INPUTS

SAMPLES = INPUTS / "playtests"
AKI = [31, 22, 8, 40, 26, 19, 35, 28, -4, 33, 27, 24]
BEN = [12, 9, 17, -3, 14, 21, 6, 11, 24, 15, 2, 18]
TWELVE = [{"Aki": aki, "Ben": ben} for aki, ben in zip(AKI, BEN, strict=True)]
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
    "pairs": "Timestamp,Name,Player 1,Score,Player 2,Score,Player 3,Score,first,rounds,minutes\n"
    "3/1/2026 10:00:00,Zoë,母,12,たろう,-3,,,母,5,11.5\n"
    "3/1/2026 11:00:00,母,Zoë,7,母,0,たろう,7,Zoë,4\n"
    "3/2/2026 10:00:00,母,,,たろう,2,Zoë,30,,,8\n",
    "a sum with no label": WIDE + ",12,6,37\n",
    "long, written once": "date,Game,Player,Score,first,rounds,minutes\n"
    "May 1,1,母,12,yes,5,11.5\n,,たろう,-3,no\n,,Zoë,\n,2,母,0\n,,たろう,7\n,,Zoë,7,x,4\n"
    "May 2,1,たろう,2\n,,zoë,30,,,8\n",
}


def read(content, game="unchibasami", **answers):
    content = content.encode() if isinstance(content, str) else content
    return read_playtests(read_table(game), content, "games.csv", Answers(**answers))


def games_in(content, game="unchibasami"):
    return [each[1:5] for each in read(content, game).games]


def sample(name, game="unchibasami", **answers):
    return read((SAMPLES / name).read_bytes(), game, **answers).games


def scores_of(games):
    return [each.scores for each in games]


def with_column(heading, numbers):
    rows = zip(AKI, BEN, numbers, strict=False)
    return f"Aki,Ben,{heading}\n" + "".join("{},{},{}\n".format(*row) for row in rows)


@pytest.mark.parametrize("form", ALIKE)
def test_forms_read_alike(form):
    assert games_in(ALIKE[form]) == GAMES


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932"])
def test_encodings_read_alike(encoding):
    text = WIDE.replace("Zoë", "花子")
    assert games_in(text.replace("\n", "\r\n").encode(encoding)) == games_in(text)


@pytest.mark.parametrize(
    ("names", "encoding", "people"),
    [
        ("ﾀﾛｳ,ﾊﾅｺ", "cp932", ["タロウ", "ハナコ"]),
        ("太郎,花子", "cp932", ["太郎", "花子"]),
        ("田中,さくら", "cp932", ["田中", "さくら"]),
        ("Renée,Jürgen", "cp1252", ["Renée", "Jürgen"]),
    ],
)
def test_two_names_tell_the_encoding_and_are_shown_for_checking(names, encoding, people):
    sheet = read(f"date,{names}\n2026/3/1,5,2\n2026/3/2,6,3\n".encode(encoding))
    assert sheet.people == people
    assert "as UTF-8 and run this again: '{}' and '{}'.".format(*people) in sheet.notes[0]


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
    assert read(text, "three-line").notes == (
        "In 'games.csv': Ignored: line 1 ('March') and line 4 ('Total 3 1'). Ignored columns: "
        "'weather'. Assumed: the sheet's rounds are turns.",
    )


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
        ("Ann,Bob,winner\n1,1,Anne\n", "line 2: unknown winner 'Anne'"),
        ("game,player,win\n1,A,no\n1,B,no\n", "line 2: this game has no scores and no winner"),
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


@pytest.mark.parametrize("name", ["plain.csv", "read/bgg_export.csv", "read/name_score_pairs.csv"])
def test_the_samples_that_are_read(name):
    games = sample(name)
    assert scores_of(games) == TWELVE
    assert [each.first for each in games] == (
        [None] * 12 if "pairs" in name else ["Aki", "Ben"] * 6
    )


@pytest.mark.parametrize(
    ("name", "column", "flags", "games"),
    [
        ("read-or-ask/fun_rating.csv", "fun", "--person Aki --person Ben", TWELVE),
        ("read-or-ask/many_titles.csv", "game", "--only game=Unchibasami", TWELVE),
        ("two_versions.csv", "Version", "--only Version=v2", TWELVE[6:]),
    ],
)
def test_the_flags_in_a_question_settle_it(name, column, flags, games):
    with pytest.raises(InputError, match=f"the column '{column}'.*: {flags}$"):
        sample(name)
    answer = {"people" if "--person" in flags else "only": shlex.split(flags)[1::2]}
    assert scores_of(sample(name, **answer)) == games


def test_a_designers_log_is_asked_about_twice_and_its_versions_may_be_pooled():
    name, people = "read-or-ask/designer_log.csv", ["Aki", "ben"]
    with pytest.raises(InputError, match=r"'Lead changes' a person.*--person Aki --person Ben$"):
        sample(name)
    with pytest.raises(InputError, match="'Version' has 'v1' and 'v2'"):
        sample(name, people=people)
    assert scores_of(sample(name, people=people, only=["Version=v1", "version=V2"])) == TWELVE


def test_a_half_point_is_refused_and_drops_nobody():
    with pytest.raises(InputError, match=r"line 2: the score of 'Cy' .* not '30\.5'"):
        sample("half.csv")


@pytest.mark.parametrize(
    ("heading", "numbers"),
    [
        ("Fun (1-10)", BEN),
        ("spass", BEN),
        ("Cards left", BEN),
        ("Won", BEN),
        ("Spass", [6, 7, 8, 9, 10] * 3),
        ("楽しさ", BEN),
        ("Partie", range(1, 13)),
        ("Dauer", [90 + 3 * each for each in BEN]),
        ("notes,Cy", [f",{each}" for each in BEN]),
    ],
)
def test_a_column_unlike_a_person_is_asked_about_and_may_be_one(heading, numbers):
    text, name = with_column(heading, numbers), heading.split(",")[-1]
    with pytest.raises(InputError, match=r"a person\? .*: --person Aki --person Ben$"):
        read(text)
    assert scores_of(read(text, people=["Aki", "Ben"]).games) == TWELVE
    assert read(text, people=["Aki", "Ben", name]).people == ["Aki", "Ben", name]


@pytest.mark.parametrize("name", ["Cy", "花子", "Mary Ann", "casual 2", "level:40", "P3"])
def test_a_third_person_is_no_question(name):
    assert read(with_column(name, BEN[::-1])).people == ["Aki", "Ben", name]


def test_a_flag_that_names_nothing_in_the_sheet_is_refused():
    with pytest.raises(InputError, match="unknown person 'Bem'"):
        read(with_column("Cy", BEN), people=["Aki", "Bem", "Cy"])
    with pytest.raises(InputError, match=r"unknown column 'verison'\. Did you mean 'version'"):
        sample("two_versions.csv", only=["Verison=v1"])
    with pytest.raises(InputError, match="no row has 'v3' under 'version'"):
        sample("two_versions.csv", only=["Version=v3"])


def test_a_version_that_is_written_once_holds_for_the_rows_below():
    text = "version,A,B\nv1,5,3\n,6,3\nv2,7,3\n,8,3\n"
    assert [each.scores["A"] for each in read(text, only=["version=v2"]).games] == [7, 8]


def test_a_sheet_of_another_title_is_asked_about():
    with pytest.raises(InputError, match="'game name' has 'Unchibasami'"):
        sample("read/bgg_export.csv", "three-line")


@pytest.mark.parametrize(
    ("one", "other"), [("Aki", "Akii"), ("Zoë", "Zoe"), ("Mum", "Mom"), ("Al", "Al-Tanaka")]
)
def test_names_that_nearly_match_are_asked_about_unless_they_have_met(one, other):
    text = f"game,player,score\n1,{one},9\n1,Ben,4\n2,{other},8\n2,Ben,3\n"
    with pytest.raises(InputError, match=f"one person.*--person {one} --person Ben --person"):
        read(text)
    assert len(read(text, people=[one, other]).people) == 3
    assert len(read(text + f"3,{one},1\n3,{other},5\n").people) == 3


@pytest.mark.parametrize(
    ("name", "game", "first", "has_points"),
    [
        ("places.csv", SAMPLES / "race.py", {"Aki": -1, "Ben": -2}, False),
        ("places.csv", "unchibasami", {"Aki": -1, "Ben": -2}, False),
        ("penalties.csv", SAMPLES / "fewest.py", {"Aki": -9, "Ben": -12}, True),
    ],
)
def test_places_and_penalties_are_asked_about(name, game, first, has_points):
    with pytest.raises(InputError, match="--lowest-wins or --highest-wins"):
        sample(name, game)
    games = sample(name, game, lowest_wins=True)
    assert (games[0].scores, games[0].has_points) == (first, has_points)
    assert sum(each.scores["Aki"] > each.scores["Ben"] for each in games) == 20
    assert sample(name, game, lowest_wins=False)[0].scores["Aki"] == -first["Aki"]


def test_a_winner_breaks_a_tie_and_is_checked_against_the_scores():
    assert [each.winners for each in sample("read/tie_broken.csv")].count(("Ben",)) == 3
    text = "Ann,Ann B,Cy,winner\n5,5,5,Ann B & cy\n9,3,4,Ann\n8,3,4,Ann\n7,3,4,Cy\n5,5,1,tie\n"
    sheet = read(text)
    assert [each.winners for each in sheet.games] == [("Ann B", "Cy"), ("Ann",), ("Ann",), (), ()]
    assert "Went by the scores, and not the winner: line 5." in sheet.notes[0]
    with pytest.raises(InputError, match=r"winners mostly have the lowest.*--lowest-wins"):
        read("A,B,winner\n9,12,A\n14,8,B\n")


@pytest.mark.parametrize(
    "text",
    [
        "Player 1,Player 2,Winner\nAki,Ben,Ben\nBen,Aki,draw\n",
        "game,player,win\n1,Aki,0.0\n1.0,Ben,1.0\n2,Aki,Tie\n2,Ben,tie\n",
        "game,player,win\n1,Aki,no\n1,Ben,yes\n2,Aki,tie\n2,Ben,tie\n",
    ],
)
def test_a_sheet_may_say_only_who_won(text):
    games = read(text).games
    assert scores_of(games) == [{"Aki": 0, "Ben": 1}, {"Aki": 0, "Ben": 0}]
    assert not any(each.has_points for each in games)


def test_struck_and_hidden_games_are_left_out_and_reported():
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for row in [["A", "B"], [5, 3], [6, 3], [7, 3]]:
        book.active.append(row)
    book.active["A2"].font = book.active["B2"].font = Font(strike=True)
    book.active.row_dimensions[3].hidden = True
    book.save(buffer)
    sheet = read(buffer.getvalue())
    assert scores_of(sheet.games) == [{"A": 7, "B": 3}]
    assert "row 2 ('5 3') and sheet 'Sheet', row 3 ('6 3')" in sheet.notes[0]


@pytest.mark.parametrize("last", ["place", "result", "winner"])
def test_a_wide_table_may_have_headings_of_the_other_layouts(last):
    assert games_in(f"name,A,B,{last}\nOpening night,2,2,2-2\n") == games_in("A,B\n2,2\n")


def test_a_title_may_look_like_a_heading():
    assert games_in("Date:,May 1\nA,B\n1,2\n") == games_in("A,B\n1,2\n")


def as_tabs(*names):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for score, name in enumerate(names, 5):
        sheet = book.create_sheet(name)
        sheet.append(["Aki", "Ben"])
        sheet.append([score, 3])
    book.save(buffer)
    return buffer.getvalue()


def as_titles(*names):
    return "".join(
        f"{name}\ndate,Aki,Ben\nMay 1,{score},3\n\n" for score, name in enumerate(names, 5)
    )


def as_dividers(*names):
    return "Aki,Ben\n" + "".join(f"{name}\n{score},3\n" for score, name in enumerate(names, 5))


def as_column(*names):
    return "What,Aki,Ben\n" + "".join(f"{name},{score},3\n" for score, name in enumerate(names, 5))


@pytest.mark.parametrize(
    ("save", "names"),
    [
        *product(
            [as_tabs, as_titles, as_dividers, as_column],
            [("Version 1", "Version 2"), ("Catan", "Unchibasami"), ("v1.1", "v1.2")],
        ),
        *product(
            [as_tabs, as_titles], [("Old rules", "New rules"), ("March", "March with 2 flies")]
        ),
        (as_tabs, ("1.0", "1.1")),
        (as_titles, ("Version:,1", "Version:,2")),
        (as_titles, ("# Version 1", "# Version 2")),
        (as_titles, ("Version 1\nAt home", "Version 2\nAt home")),
    ],
)
def test_titles_and_versions_are_asked_about_wherever_they_stand(save, names):
    with pytest.raises(InputError, match="Which rows are games of unchibasami") as asked:
        read(save(*names))
    answer = shlex.split(str(asked.value).partition("to keep: ")[2])[1:]
    assert scores_of(read(save(*names), only=answer).games) == [{"Aki": 6, "Ben": 3}]


@pytest.mark.parametrize("save", [as_tabs, as_titles, as_dividers])
@pytest.mark.parametrize(
    "names",
    [
        ("March", "April"),
        ("Friday evening", "Week 2"),
        ("3月", "4月"),
        ("2026-03-01", "2026-03-08"),
    ],
)
def test_months_and_evenings_are_pooled_and_that_is_said(save, names):
    sheet = read(save(*names))
    assert len(sheet.games) == 2
    assert "Pooled: '{}' and '{}'.".format(*names) in sheet.notes[0]


def test_a_remark_between_games_starts_no_section():
    assert len(read("Our family\n" + as_dividers("At home", "Ben was tired")).games) == 2


@pytest.mark.parametrize("label", ["High score", "Games won", "Best", "Top 3", "Games", "最高点"])
@pytest.mark.parametrize(
    ("heading", "own"), [("date", "2026-03-0{}"), ("#", "{}"), ("When", "May {}"), ("", "")]
)
def test_a_summary_row_is_no_game_whatever_its_label(heading, own, label):
    rows = "".join(f"{own.format(at + 1)},{AKI[at]},{BEN[at]}\n" for at in range(3))
    sheet = read(f"{heading},Aki,Ben\n{rows}{label},31,17\n")
    assert scores_of(sheet.games) == TWELVE[:3]
    assert f"a date or a number: line 5 ('{label} 31 17')" in sheet.notes[0]


@pytest.mark.parametrize("date", ["", "?", "yesterday", "Tuesday", "1 März", "2026-03-02 late"])
def test_a_game_may_be_dated_loosely(date):
    assert len(read(f"date,A,B\n2026-03-01,5,3\n2026-03-01,6,3\n{date},7,3\n").games) == 3


def test_a_hidden_column_is_left_out_and_reported_unless_the_rest_depends_on_it():
    def saved(heading):
        book, buffer = openpyxl.Workbook(), io.BytesIO()
        for row in [["Aki", "Ben", heading, "Di", "Ed"], [5, 3, 9, 8, 4]]:
            book.active.append(row)
        book.active.column_dimensions.group("C", "D", hidden=True)
        book.save(buffer)
        return buffer.getvalue()

    sheet = read(saved("Cy"))
    assert scores_of(sheet.games) == [{"Aki": 5, "Ben": 3, "Ed": 4}]
    assert "hidden or struck through: column 'Cy' (sheet 'Sheet', row 1) and" in sheet.notes[0]
    with pytest.raises(InputError, match="the column 'Version' is hidden"):
        read(saved("Version"))


@pytest.mark.parametrize(
    "text",
    [
        "Winner,Winner score,Loser,Loser score\nAki,31,Ben,12\nBen,9,Aki,9\n",
        "Loser,Score,Winner,Score\nBen,12,Aki,31\nAki,9,Ben,9\n",
        "Loser,Winner,Losing score,Winning score\nBen,Aki,12,31\nAki,Ben,9,9\n",
    ],
)
def test_a_winner_and_a_loser_are_a_pair(text):
    assert [(each.scores, each.winners) for each in read(text).games] == [
        ({"Aki": 31, "Ben": 12}, ("Aki",)),
        ({"Aki": 9, "Ben": 9}, ("Ben",)),
    ]


@pytest.mark.parametrize(
    "header", ["Player,Game 1,Game 2", ",G1,G2", "Name,1,2", "名前,1回目,2回目"]
)
def test_games_as_columns_get_a_message_that_says_what_to_do(header):
    with pytest.raises(InputError, match=r"look like games.*paste it transposed"):
        read(f"{header}\nAki,31,22\nBen,12,9\n")
