"""Words and numbers as people write them in a sheet's cells."""

import re

from analyzer.common.numbers import plain

# Exactly three zeros could be a thousand. A triangle is a Japanese accountant's minus.
_NUMBER = re.compile(r"'?(?P<sign>[-+‐-―▲△]?) ?(?P<digits>[0-9]{1,30})(?![.,]000$)([.,]0+)?")  # noqa: RUF001
BRACKETS = re.compile(r"[(\[【](.*?)[)\]】]?$", re.DOTALL)


def word_of(cell: str) -> str:
    """Without case, invisible characters, or a remark in brackets."""
    return BRACKETS.sub("", "".join(filter(str.isprintable, plain(cell)))).strip(" *:.")


def whole_in(cell: str) -> int | None:
    text = re.sub(r"^\(([0-9.,]+)\)$", r"-\1", plain(cell))
    if re.fullmatch(r"[-+]?[0-9](\.[0-9]{1,15})?e\+?0?[0-2]", text) and float(text).is_integer():
        return int(float(text))  # as a spreadsheet's scientific format shows it
    match = _NUMBER.fullmatch(text)
    return int(match["digits"]) * (1 if match["sign"] in "+" else -1) if match else None
