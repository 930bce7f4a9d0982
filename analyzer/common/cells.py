"""Words and numbers as people write them in a sheet's cells."""

import re
from functools import lru_cache

from analyzer.common.numbers import plain

YES = {"yes", "y", "true", "1", "x", "○", "✓", "✔", "はい"}
NO = {"", "no", "n", "false", "0", "off", "-", "いいえ", "なし", "×", "✗", "☐"}  # noqa: RUF001
BRACKETS = re.compile(r"[(\[【](.*?)[)\]】]?$", re.DOTALL)
# Exactly three zeros could be a thousand. A triangle is a Japanese accountant's minus.
_NUMBER = re.compile(r"'?(?P<sign>[-+‐-―▲△]?) ?(?P<digits>[0-9]{1,30})(?![.,]000$)([.,]0+)?")  # noqa: RUF001
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}([, '][0-9]{3})+")
_TOTAL = re.compile(
    r"(grand |sub)?(totals?|sum|averages?|avg|median|wins)( \w+)?|mean( score| points)?"
    r"|合計|小計|総計|総数|計|平均"
)


@lru_cache(maxsize=4096)
def word_of(cell: str) -> str:
    """The cell's words, without case, invisible characters, or a remark in brackets."""
    return BRACKETS.sub("", "".join(filter(str.isprintable, plain(cell)))).strip(" *:.")


def is_total(cell: str) -> bool:
    """Whether the cell labels a total or an average."""
    return bool(_TOTAL.fullmatch(word_of(cell)))


@lru_cache(maxsize=4096)
def whole_in(cell: str, units: str) -> int | None:
    """The cell's whole number, if it is one. `units` is a pattern for what may stand beside it."""
    text = re.sub(r"^\(([0-9.,]+)\)$", r"-\1", re.sub(units, "", plain(cell)))
    if _THOUSANDS.fullmatch(text):
        text = re.sub("[, ']", "", text)
    if re.fullmatch(r"[-+]?[0-9](\.[0-9]{1,15})?e\+?0?[0-2]", text) and float(text).is_integer():
        return int(float(text))  # as a spreadsheet's scientific format shows it
    match = _NUMBER.fullmatch(text)
    return int(match["digits"]) * (1 if match["sign"] in "+" else -1) if match else None
