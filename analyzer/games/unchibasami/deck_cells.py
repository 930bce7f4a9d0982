"""The words and numbers of a deck file, as people write them."""

import re
from collections.abc import Collection
from difflib import get_close_matches
from functools import lru_cache

from analyzer.common import sheets
from analyzer.common.errors import InputError, one_of, quoted
from analyzer.common.numbers import whole_number
from analyzer.common.sheets import NOTES, Column, Columns, whole_in, word_of
from analyzer.games.unchibasami.deck import BID_KINDS, KINDS, MOST_NUMBER, MOST_VALUE, Cards
from kernels.games.unchibasami.state import MAX_BID_CARDS, MAX_PILE


def _by_word(**words: str) -> dict[str, str]:
    return {word: meaning for meaning, text in words.items() for word in [meaning, *text.split()]}


def _any_of(words: str) -> re.Pattern[str]:
    """A pattern for any of these words: whole ones in English, and anywhere in Japanese."""
    longest_first = sorted(words.split(), key=len, reverse=True)
    return re.compile(f"(?<![a-z])(?:{'|'.join(longest_first)})(?![a-z])")


_KINDS = _by_word(
    poop="poops plain うんち ウンチ うんこ ウンコ",
    double="doubles ダブル 2倍",
    toilet="toilets トイレ",
    fly="flies flys ハエ はえ 蝿 蠅",
    maggot="maggots ウジ うじ 蛆 ウジムシ ウジ虫 うじ虫",
)
_KIND = _any_of(" ".join(_KINDS))
_FILLER = _any_of("cards? of the in per player deck face カード の")
COLUMNS = Columns(
    Column("kind", "kinds types? 種類 種別", "category タイプ bidcards?"),
    Column("value", "values points? 点数 得点 値 数字", "pts score vp points?value ポイント 点"),
    Column(
        "count",
        "counts copies quantity qty 枚数 個数",
        "amount 数量 枚 (#|no|num|number)(of)?(cards|copies|indeck)(indeck)?",
    ),
    Column("back", "backs special subtype 裏 裏面"),
    Column("label", "name title id index 名前 番号"),
    NOTES,
    filler=_FILLER,
)
_PADDING = _any_of("back side png jpg x grand pile bid all number count copies 裏 枚数?")
EXCLUDES = _any_of("excluded? disabled? cut removed? skip unused 除外")
INCLUDES = _any_of(
    "^in included? used? active enabled? keep status play(?:able)? deck 採用 使用 有効"
)
DROPPED = {"cut", "removed", "unused", "dropped", "excluded", "deleted", "没", "ボツ", "不採用"}
NO = DROPPED | sheets.NO
# What marks a card in Japanese: kana, a counter, a sign, a full-width digit, or a heading.
JAPANESE = re.compile(
    r"[ぁ-ヶ]{2}|[ｦ-ﾟ]{3}|[枚個点倍裏○▲△\xd7\u2212\uff0d-\uff19]|[採使]用|有効|除外"
)
COPIES = re.compile(r"(?<!\w)([x*]|[^\0-~]) ?[0-9]+$|^[0-9]+ ?(x|枚|copies|cards)$", re.I)
_UNITS = {"value": r" ?(点|pts?|points?|vp)$", "count": r"^[x×] ?| ?(x|×|枚|個|copies|cards?|pcs)$"}  # noqa: RUF001


def kinds_in(cell: str) -> set[str]:
    """Every kind of card that a cell mentions."""
    return {_KINDS[word] for word in _KIND.findall(cell.lower())}


@lru_cache(maxsize=4096)
def _other_words(cell: str) -> str:
    """The letters that are left without the kinds, and the words that go with them."""
    return re.sub(r"[\W\d_]", "", _PADDING.sub("", _FILLER.sub("", _KIND.sub("", cell.lower()))))


def kinds_named(cell: str) -> set[str]:
    """The kinds in a cell that says nothing else, as `DOUBLE back` and `Fly 1` do."""
    return kinds if (kinds := kinds_in(cell)) and not _other_words(cell) else set()


@lru_cache(maxsize=4096)
def kind_of(cell: str) -> str:
    """The kind of `Flies`, `Poop card` or `Double poop`, and nothing for any other words."""
    word = word_of(cell)
    kinds = kinds_in(word) - {"poop"} or kinds_in(word)
    if len(kinds) != 1 or not word[0].isalnum():
        return ""
    return "" if _FILLER.sub("", _KIND.sub("", word)).strip(" /:・-") else kinds.pop()


def nearest_kinds(cell: str) -> list[str]:
    """The kind that a cell may be a misspelling of, if there is one."""
    first_word = re.split(r"[\W\d]+", word_of(cell))[0]
    return [_KINDS[each] for each in get_close_matches(first_word, _KINDS, n=1, cutoff=0.75)]


def is_total(cell: str) -> bool:
    """Whether the cell labels a total, as `Total cards` and `Poop (total)` do."""
    return any(sheets.is_total(_other_words(form)) for form in (word_of(cell), cell))


def number_in(cell: str, role: str = "count") -> int | None:
    """The cell's whole number, which may have a unit that suits the role, as `x3` does."""
    return whole_in(cell, _UNITS[role])


def is_number(cell: str) -> bool:
    return number_in(cell) is not None or number_in(cell, "value") is not None


def is_card(row: Collection[str]) -> bool:
    """Whether the cells of a row hold both a kind and a number."""
    return any(map(kind_of, row)) and any(map(is_number, row))


def read_kind(cell: str) -> str:
    """Reads the kind of a card, or refuses it with the nearest that there is."""
    if not cell:
        raise InputError(f"the kind is missing. Choose from: {', '.join(KINDS)}.")
    return kind_of(cell) or one_of(cell, KINDS, "kind", nearest_kinds(cell))


def read_cards(kind: str, value: str, count: str) -> Cards:
    """Reads a row's value and count, within the limits of its kind."""
    is_bid = kind in BID_KINDS
    copies = _read_number(count or "1", "count", 0, MAX_BID_CARDS if is_bid else MAX_PILE)
    if copies and not value:
        raise InputError(f"this {kind} has no value. Every card needs the number on its face.")
    bounds = (0, MOST_NUMBER) if is_bid else (-MOST_VALUE, MOST_VALUE)
    return Cards(kind, _read_number(value or "0", "value", *bounds), copies)


def _read_number(cell: str, role: str, low: int, high: int) -> int:
    number = number_in(cell, role)
    if re.fullmatch(r".?[0-9]+[.,]000", cell):
        raise InputError(f"the {role} {quoted(cell)} is ambiguous. Write it with no separator.")
    return whole_number(cell if number is None else number, f"the {role}", low, high)
