"""Text, tables and TOML, and their limits."""

import pytest

from analyzer import InputError
from analyzer.common import sheet_lines
from analyzer.common.sheets import Column, Columns, Layout, read_sheet
from analyzer.common.text_files import decode, parse_toml
from tests.support.card_sheets import as_workbook

LAYOUT = Layout(
    Columns(Column("date", loose="day"), Column("result", "outcome")),
    is_header=lambda row: "date" in row,
    is_record=lambda row: "won" in row,
    continues=lambda table, line: False,
)


@pytest.mark.parametrize(
    ("word", "encoding"),
    [
        ("pièces", "cp1252"),
        ("größer", "cp1252"),
        *((word, "cp932") for word in ("うんち ダブル", "12枚", "\uff0d2")),
        *((word, "utf-8") for word in ("\N{MINUS SIGN}1", "▲1", "✓", "€5", "\u200b1")),
        *(("うんち", name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32")),
    ],
)
def test_the_encoding_is_found_and_is_said_unless_it_is_utf_8(word, encoding):
    text = "kind,value,count,notes\n" + "poop,3,6,\npoop,-2,4,\n" * 5 + f"poop,1,1,{word}\n"
    assert decode(text.encode(encoding)) == (text, encoding)
    said = [] if "utf-8" in encoding else [f"Not UTF-8, so read as: {encoding.upper()}."]
    assert read_sheet(text.encode(encoding), LAYOUT).sentences(5) == said


def test_tables_are_found_and_every_column_has_a_name_whatever_it_holds():
    sheet = read_sheet(b"March games\n\ndate;Ann;;Ann;Day;Mana cost\n1 March;won;x;;;3\n", LAYOUT)
    [table] = sheet.tables
    [row] = table.rows
    assert [line.place for line in [*sheet.loose, row]] == ["line 1", "line 4"]
    assert list(map(table.name, table.used())) == ["date", "B", "C", "D", "Day", "Mana cost"]
    assert (table.cell(row, "date"), row.cell(table.named("mana cost"))) == ("1 March", "3")
    assert (table.columns("date"), table.column("result")) == ([0, 4], None)


def test_the_users_word_counts_more_than_a_heading():
    [table] = read_sheet(b"date,When\n1,2\n", LAYOUT._replace(given={"when": "date"})).tables
    assert table.column("date") == 1


def test_a_workbook_is_held_to_its_memory_limit_without_the_systems_help(monkeypatch):
    monkeypatch.setattr(sheet_lines, "_WORKBOOK_BYTES", 2**20)
    with pytest.raises(InputError, match="too many, or too far apart"):
        read_sheet(as_workbook([[[1]]]), LAYOUT)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"a\n" * 100_001, "line 100001: the limit is 100,000 rows"),
        (b"a," * 201, "line 1: the limit is 200 columns"),
        (b"date,a\ndate,b\n" * 600, "the limit is 1,000 tables"),
        # Laid out in full, this sheet takes over 3 GB.
        (as_workbook([[[1], *[[]] * 9_999, {9_999: 1}]]), "too far apart"),
    ],
    ids=["rows", "columns", "tables", "workbook"],
)
def test_the_limits_of_a_sheet(content, cause):
    with pytest.raises(InputError, match=cause):
        read_sheet(content, LAYOUT)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n" + "a." * 20_000 + "a = 1", "line 2: .* 16 parts"),
        ("[" + "'a' . \"b\" . " * 9 + "c]", "line 1: .* 16 parts"),
        ("a = 0x" + "f" * 5000, "1,000 digits"),
        ("#" * 500_001, "500,000 characters"),
    ],
    ids=["key", "table", "number", "file"],
)
def test_the_limits_of_toml(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_toml(text)


def test_dots_outside_keys_are_no_limit():
    assert len(parse_toml(f"# {'.' * 99}\na = [{'0.5, ' * 99}]")["a"]) == 99
