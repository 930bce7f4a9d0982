"""Card sheets as designers keep them: each cell is used, said to be ignored, or asked about."""

import io
import shlex
from contextlib import suppress
from pathlib import Path
from random import Random

import openpyxl
import pytest
from openpyxl.formatting.rule import FormulaRule
from openpyxl.styles import Font

from analyzer import InputError
from analyzer.games.unchibasami.deck import BUILT_IN, Deck, build_deck
from analyzer.games.unchibasami.deck_files import parse_deck
from tests.support.card_sheets import as_text, as_workbook, random_cards, random_sheets, read_deck
from tests.support.places import INPUTS

SHEETS = INPUTS / "sheets"
POOPS = (-2,) * 4 + (1,) * 5 + (3,) * 6 + (5,) * 2
PILE = Deck(POOPS, (2, 2), (-1,), BUILT_IN.flies, BUILT_IN.maggots)
HEADER = "Type,Value,Qty"
ROWS = ["Poop,3,6", "Poop,-2,4", "Poop,1,5", "Poop,5,2", "DOUBLE,2,2", "Toilet,-1,1"]
ALL_POOP = [*ROWS[:4], "Poop,2,2", "Poop,-1,1"]
UNCOUNTED = [row[:-2] for row in ROWS]
SINGLES = [row[:-2] for row in ROWS for _ in range(int(row[-1]))]
GRID = [line.split(",") for line in [HEADER, *ROWS]]


def sheet(*more, header=HEADER, rows=ROWS):
    return "\n".join([header, *rows, *more]) + "\n"


def with_column(name, cells, header=HEADER, rows=ROWS):
    cells = [*[""] * (len(rows) - len(cells)), *cells]
    return sheet(header=f"{header},{name}", rows=map("{},{}".format, rows, cells))


def parse(content, *columns, name="deck.csv"):
    content = content.encode() if isinstance(content, str) else content
    return parse_deck(content, name, columns).deck


@pytest.mark.parametrize("path", sorted((SHEETS / "read").iterdir()), ids=lambda path: path.name)
def test_the_samples_that_are_read(path):
    with_bids = Deck(POOPS, (2, 2), (-1,), (1, 5, 9), (2, 6, 8))
    assert read_deck(str(path)).deck == (with_bids if "bids" in path.name else PILE)


@pytest.mark.parametrize(
    "name", ["count-duplication", "count-hash", "count-in-brackets", "include-column"]
)
def test_the_command_in_a_question_settles_it(cli, name):
    asked = cli("simulate unchibasami --deck", SHEETS / "read-or-ask" / f"{name}.csv")
    assert (asked.exit_code, asked.stderr.count("\n")) == (2, 1)
    assert cli("deck", *shlex.split(asked.stderr.split("analyzer deck ")[1])).exit_code == 0
    assert read_deck("clean.csv").deck == PILE


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("read-or-ask/side-by-side.csv", "line 2: the column 'Bid card' .* move them under"),
        ("refused/far-row.xlsx", "too far apart"),
        ("refused/unclosed-quote.csv", "line 3: close the quotation mark"),
    ],
)
def test_the_samples_that_are_refused(name, cause):
    with pytest.raises(InputError, match=f"{Path(name).name}.*{cause}"):
        read_deck(str(SHEETS / name))


@pytest.mark.parametrize(
    "content",
    [
        sheet(header="Card,VP,Amount"),
        sheet(rows=[*ROWS[:4], "うんち\uff08ダブル\uff09,2,2", "うんち【トイレ】,-1,1"]),
        sheet(rows=[*ROWS[:4], "Poop total,,17", "DOUBLE (x2),2,2", ROWS[5], "Grand total,31,20"]),
        sheet("", "Type,Count", "Poop,17", "DOUBLE,2"),
        sheet("# Poop,9,9", "---,---,---", "Remember 2 doubles at most", "Draft (v2)"),
        sheet(rows=[*ROWS[:3], HEADER, *ROWS[3:]]),
        "Poop deck,2024\nCard types, point values\n" + sheet(),
        sheet().replace(",", "\uff0c"),
        sheet().replace("Poop,5,2", "Poop\uff0c5\uff0c2"),
        sheet(header=f"Notes,{HEADER}", rows=[f"a\uff0cb,{row}" for row in ROWS]),
        sheet(header="Num,Type,Value", rows=[f"{n},{row}" for n, row in enumerate(SINGLES, 1)]),
        with_column("No", range(20, 0, -1), "Type,Value", SINGLES),
        with_column("Notes", ["x2", "x2", ""], "Type,Value", SINGLES),
        with_column("Notes", ["like a toilet", "flies love it", "", "doubles the pot", ""]),
        with_column("Notes", ['"Big" one', '3" wide', '"x" ', '"open']),
        with_column("Name", ["Total mess", "Average poop", "Double", "Toilet"]),
        with_column("Name", ["Average poop"], rows=[*ROWS[:3], "Poop,5,1", *ROWS[4:], "Poop,5,1"]),
        with_column("Art done", ["yes", "no"] * 3),
        with_column("Card Type", ["a"] * 6),
        with_column("Total value", [18, -8, 5, 10, 4, -1]),
        with_column("Back", ["brown", "double.png", "toilet.png"], rows=ALL_POOP),
    ],
    ids=lambda content: ascii(content[-30:]),
)
def test_ordinary_layouts(content):
    assert parse(content) == PILE


@pytest.mark.parametrize(
    ("content", "answers"),
    [
        (with_column("Name", ["DOUBLE", "Toilet"], rows=ALL_POOP), ["back=Name"]),
        (with_column("Text", ["Doubles the pot", "A toilet!"], rows=ALL_POOP), ["back=Text"]),
        (
            with_column("Double?,Toilet?", ["x,", ",x"], rows=ALL_POOP),
            ["back=Double?", "back=Toilet?"],
        ),
        (with_column("Number", [6, 4, 5, 2, 2, 1], "Type,Value", UNCOUNTED), ["count=Number"]),
        (with_column("", [6, 4, 5, 2, 2, 1], "Type,Value", UNCOUNTED), ["count=C"]),
        (with_column("Qty (4p)", [1] * 6, "Type,Value,Qty (2p)"), ["count=Qty (2p)"]),
        (with_column("Exclude", ["x"], rows=[*ROWS, "Poop,9,3"]), ["include=Exclude"]),
        (with_column("State", ["ok"] * 6 + ["cut"], rows=[*ROWS, "Poop,9,3"]), ["include=State"]),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_a_column_that_may_matter_is_a_question(content, answers):
    for asked in range(len(answers)):
        with pytest.raises(InputError) as question:
            parse(content, *answers[:asked])
        assert all(answer in str(question.value) for answer in answers[: asked + 1])
    assert parse(content, *answers) == PILE


def test_the_user_may_name_any_column():
    content = sheet(header="Sorte,Punkte,Anzahl")
    assert parse(content, "kind=sorte", "value=Punkte", "count=Anzahl") == PILE
    costs = with_column("Cost", [2] * 20, "Type,Value", SINGLES)
    assert parse(costs, "ignore=Cost") == PILE
    with pytest.raises(InputError, match="unknown column 'qyt'"):
        parse(sheet(), "count=Qyt")
    with pytest.raises(InputError, match="unknown role 'cuont'"):
        parse(sheet(), "cuont=Qty")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (sheet("", "Version 2", sheet()), "line 11: an earlier table"),
        (sheet("Cut cards", "Poop,9,3"), "line 8: 'Cut cards'"),
        (sheet("Summary", "Poop,17"), "line 9: this may be a total"),
        (sheet("Sort,Copies made,Worth", "Fly,1,5"), "line 8: unknown kind 'Sort'"),
        (sheet("Type,Worth", "Fly,0", "Fly,20"), "line 8: there is no value column"),
        (sheet(",,21"), "line 8: the kind is missing"),
        (sheet("Poop;9;3"), "line 8: unknown kind"),
        (sheet("Poop (toliet),1,1"), "line 8: .*'toliet'"),
        (sheet("DOUBLE (Toilet),1,1"), "line 8: .* both"),
        (sheet(rows=[*ROWS[:4], "DOUBLE,,", "Poop,2,2"]), "line 6: this double has no value"),
        (with_column(",More,Worth", [",Poop,7"]), "line 7: there are cards beside"),
        (with_column("Notes", ['"', '"', "", ""]), "line 4: close the quotation mark"),
        (as_workbook([GRID, GRID]), "sheet 'S1', row 2: an earlier table"),
        (as_workbook([GRID, [["Fly", 1, 3]]]), "sheet 'S1', row 1: no header"),
        (as_workbook([GRID], merged="C2:C3"), "row 3: the count is merged"),
        (as_workbook([[*GRID, ["Poop", 1, "#REF!"]]]), "row 8: .*'#REF!'"),
        (as_workbook([[*GRID, ["Poop", 1, "=1+1"]]]), "row 8: .*'=1"),
        ('[[card]]\nkind = "poop"\nvalue = 1\ncount = 9\nname = "DOUBLE"', "line 1: .*back=name"),
    ],
    ids=lambda value: value if len(value) < 50 else "",
)
def test_what_would_be_another_deck_is_refused(content, cause):
    with pytest.raises(InputError, match=cause):
        parse(content, name="deck.toml" if content[:2] == "[[" else "deck")


def test_a_hidden_sheet_and_a_summary_are_said_to_be_ignored():
    summary = [["Type", "Count"], ["Poop", 17], ["Mean", "=AVERAGE(B2:B2)"]]
    deck = parse(as_workbook([GRID, GRID, summary], hidden=1))
    assert deck == PILE
    assert "sheet 'S1' ('hidden'), sheet 'S2', row 1" in deck.notes[0]


def test_notes_are_printed_wherever_the_deck_goes_and_leave_its_run_the_same(
    cli, document, no_charts
):
    Path("deck.csv").write_text(sheet())
    assert cli("simulate unchibasami --games 20 --deck deck.csv --out run").exit_code == 0
    manifest = Path("run/manifest.json").read_text()
    Path("deck.csv").write_text(with_column("<b>Art", ["a.png"]) + "\x1b[31m draft\n")
    said = ["Ignored columns: '<b>Art'.", "Ignored: line 8 ('\\x1b[31m draft')."]
    simulate = "simulate unchibasami --games 20 --out run --deck"
    for command in ("deck", "rules unchibasami --deck", simulate):
        notes = document(command, "deck.csv")["notes"]
        assert notes[0] == " ".join(["In 'deck.csv':", *said])
        printed = " ".join(cli(command, "deck.csv").stdout.split())
        assert all(note in printed for note in said)
    assert "b&gt;Art" not in Path("run/report.html").read_text("utf-8")  # A page is passed on.
    assert Path("run/manifest.json").read_text() == manifest


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_struck_and_hidden_rows_are_left_out_and_reported(suffix):
    deck = read_deck(str(SHEETS / f"struck.{suffix}")).deck
    assert deck.poops == (-2,) * 6 + (3,) * 12
    assert deck.notes[0].endswith(
        "Left out as hidden or struck through: sheet 'Sheet', row 6 ('poop 50 3') and "
        "sheet 'Sheet', row 7 ('poop 99 1')."
    )


@pytest.mark.parametrize("suffix", ["xls", "ods"])
def test_a_hidden_column_is_left_out_and_reported(suffix):
    deck = read_deck(str(SHEETS / f"hidden_column.{suffix}")).deck
    assert deck.poops == (-2,) * 6 + (3,) * 12
    assert "Left out as hidden or struck through: column 'Value' (sheet" in deck.notes[0]


def test_a_hidden_count_is_refused():
    book, buffer = openpyxl.load_workbook(io.BytesIO(as_workbook([GRID]))), io.BytesIO()
    book["S0"].column_dimensions["C"].hidden = True
    book.save(buffer)
    with pytest.raises(InputError, match="is hidden, and the others depend on it"):
        parse(buffer.getvalue())


def test_a_row_that_may_be_struck_is_asked_about():
    def saved(change):
        rows = [[*GRID[0], "Notes"], *([*row, "old"] for row in GRID[1:])]
        book, buffer = openpyxl.load_workbook(io.BytesIO(as_workbook([rows]))), io.BytesIO()
        change(book["S0"])
        book.save(buffer)
        return buffer.getvalue()

    struck = Font(strike=True)
    assert parse(saved(lambda cells: setattr(cells["D3"], "font", struck))) == PILE
    with pytest.raises(InputError, match="row 3: 'Poop' is struck through, but not the rest"):
        parse(saved(lambda cells: setattr(cells["A3"], "font", struck)))
    rule = FormulaRule(formula=["$B2<0"], font=struck)
    with pytest.raises(InputError, match="conditional formatting strikes cells through"):
        parse(saved(lambda cells: cells.conditional_formatting.add("A2:C7", rule)))


@pytest.mark.parametrize(
    "bids",
    [
        "Bid card,Number\nFly,1\nFly,5\nMaggot,2\nMaggot,2",
        "Type,Number,Qty\nFly,1,1\nFly,5,1\nMaggot,2,2",
    ],
)
def test_the_number_of_a_bid_card_is_its_value(bids):
    assert parse(sheet("", bids)) == Deck(POOPS, (2, 2), (-1,), (1, 5), (2, 2))
    assert (parse(bids).flies, parse(bids).poops) == ((1, 5), BUILT_IN.poops)
    with pytest.raises(InputError, match="there is no value column"):
        parse(sheet("", "Type,Number", "Fly,4", "Maggot,4"))


@pytest.mark.parametrize(
    "text",
    [
        with_column("", [f"{row[-1]}枚" for row in ROWS], "Type,Value", UNCOUNTED),
        with_column("Back", ["ダブル", "toilet"], rows=ALL_POOP),
        with_column("Back", ["ﾀﾞﾌﾞﾙ", "ﾄｲﾚ"], rows=ALL_POOP),
    ],
    ids=["counts", "kana", "half width"],
)
def test_a_few_japanese_words_are_never_lost_to_another_encoding(text):
    try:
        outcome = parse(text.encode("cp932"))
    except InputError as error:
        outcome = str(error)
    assert outcome == PILE or "(read as CP" in outcome


def test_assumptions_are_said():
    assert parse(sheet(header="Card,Value,Num")).notes == (
        "In 'deck.csv': Assumed: 'Card' is the kind and 'Num' is the count.",
    )
    assert "each row is one card" in parse(sheet(header="Type,Value", rows=SINGLES)).notes[0]
    assert "empty count for 1: line 7." in parse(sheet().replace("-1,1", "-1,")).notes[0]


@pytest.mark.parametrize(("workbook", "trials"), [(False, 1000), (True, 20)])
def test_no_layout_of_a_random_deck_is_read_as_another_deck(workbook, trials):
    read = 0
    for seed in range(trials):
        random = Random(seed)
        cards = random_cards(random)
        sheets = random_sheets(random, cards)
        with suppress(InputError):
            deck = parse(as_workbook(sheets) if workbook else as_text(random, sheets))
            assert deck == build_deck(cards), (seed, sheets)
            read += 1
    assert read > trials / 10
