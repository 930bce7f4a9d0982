"""Text, tables and TOML, and their limits."""

import pytest

from analyzer import InputError
from analyzer.common.sheets import column_names, read_tables
from analyzer.common.text_files import decode, parse_toml
from tests.support.card_sheets import as_workbook


def tables(content):
    return read_tables(content, lambda row: "date" in row, lambda row: "won" in row)[1]


@pytest.mark.parametrize(
    ("word", "encoding"),
    [
        ("pièces", "cp1252"),
        ("größer", "cp1252"),
        *((word, "cp932") for word in ("ハエ", "蝿", "6枚", "ｳﾝﾁ")),
        *((word, "utf-8") for word in ("\N{MINUS SIGN}1", "▲1", "✓", "€5", "\u200b1")),
        *(("うんち", name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32")),
    ],
)
def test_one_word_is_enough_to_tell_the_encoding(word, encoding):
    text = "kind,value,count,notes\n" + "poop,3,6,\npoop,-2,4,\n" * 5 + f"poop,1,1,{word}\n"
    assert decode(text.encode(encoding))[0] == text


def test_a_table_of_japanese_counts_is_not_taken_for_western_text():
    text = "value|kind|#\n" + "".join(f"{n}|poop|{n}枚\n" for n in range(9))
    assert decode(text.encode("cp932")) == (text, "cp932")


def test_tables_are_found_whatever_they_hold():
    title, table = tables(b"March games\n\ndate;Ann;;Ann\n1 March;won;x\n")
    assert [row.place for row in title + table] == ["line 1", "line 3", "line 4"]
    assert table[1].cells == {0: "1 March", 1: "won", 2: "x"}
    assert column_names(table) == {0: "date", 1: "B", 2: "C", 3: "D"}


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
        tables(content)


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
