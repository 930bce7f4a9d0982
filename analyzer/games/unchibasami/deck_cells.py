"""The words and numbers of a deck file, as people write them."""

import re
from difflib import get_close_matches

from analyzer.common.errors import InputError, one_of, quoted
from analyzer.common.numbers import plain, whole_number
from analyzer.games.unchibasami.deck import BID_KINDS, KINDS, MOST_NUMBER, MOST_VALUE, Cards
from kernels.games.unchibasami.state import MAX_BID_CARDS, MAX_PILE


def _by_word(**words: str) -> dict[str, str]:
    return {word: meaning for meaning, text in words.items() for word in [meaning, *text.split()]}


_KINDS = _by_word(
    poop="poops plain うんち ウンチ うんこ ウンコ",
    double="doubles ダブル",
    toilet="toilets トイレ",
    fly="flies flys ハエ はえ 蝿 蠅",
    maggot="maggots ウジ うじ 蛆 ウジムシ ウジ虫 うじ虫",
)
COLUMNS = _by_word(
    kind="kinds type types 種類 種別",
    value="values point points 点数 得点 値 数字",
    count="counts copies quantity qty 枚数 個数",
    notes="note comment comments name title id no # index 備考 メモ 名前 番号",
)
_TOTALS = ("total", "totals", "sum", "合計", "計")
# Exactly three zeros could be a thousand. A triangle is a Japanese accountant's minus.
_NUMBER = re.compile(r"'?(?P<sign>[-+‐-―▲△]?) ?(?P<digits>[0-9]{1,30})(?![.,]000$)([.,]0+)?")  # noqa: RUF001


def word_of(cell: str) -> str:
    """Without case, invisible characters, or a remark in brackets."""
    visible = "".join(letter for letter in plain(cell[:200]) if letter.isprintable())
    return re.sub(r"[(\[].*", "", visible).strip(" *:.")


def is_number(cell: str) -> bool:
    return re.fullmatch(r"\W?[0-9][0-9.,]*", plain(cell)) is not None


def is_total(kind: str) -> bool:
    return word_of(kind) in _TOTALS


def mentions_kind(cell: str) -> bool:
    first_word = re.split(r"[\W\d]+", word_of(cell))[0]
    return bool(get_close_matches(first_word, _KINDS, cutoff=0.75))


def read_cards(kind_cell: str, value_cell: str, count_cell: str) -> Cards:
    word = word_of(kind_cell).removesuffix(" cards").removesuffix(" card")
    if not word:
        raise InputError(f"the kind is missing. Choose from: {', '.join(KINDS)}.")
    nearest = [_KINDS[each] for each in get_close_matches(word, _KINDS, n=1)]
    kind = _KINDS.get(word) or one_of(kind_cell, KINDS, "kind", nearest)
    is_bid = kind in BID_KINDS
    copies = _number(count_cell or "1", "count", 0, MAX_BID_CARDS if is_bid else MAX_PILE)
    if not value_cell and not copies:
        return Cards(kind, 0, 0)
    if not value_cell:
        raise InputError(f"this {kind} has no value. Every card needs the number on its face.")
    bounds = (0, MOST_NUMBER) if is_bid else (-MOST_VALUE, MOST_VALUE)
    return Cards(kind, _number(value_cell, "value", *bounds), copies)


def _number(cell: str, name: str, low: int, high: int) -> int:
    text = re.sub(r"^\(([0-9.,]+)\)$", r"-\1", plain(cell))
    if re.fullmatch(r"[-+]?[0-9](\.[0-9]{1,15})?e\+?0?[0-2]", text) and float(text).is_integer():
        text = str(int(float(text)))  # as a spreadsheet's scientific format shows it
    if match := _NUMBER.fullmatch(text):
        number = int(match["digits"]) * (1 if match["sign"] in "+" else -1)
        return whole_number(number, f"the {name}", low, high)
    if re.fullmatch(r".?[0-9]+[.,]000", text):
        raise InputError(f"the {name} {quoted(cell)} is ambiguous. Write it with no separator.")
    return whole_number(cell, f"the {name}", low, high)
