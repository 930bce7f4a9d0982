"""Users' words, made safe to show."""

import re

# What a terminal would obey, or XML forbids.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")


def printable(text: object) -> str:
    """Make a text harmless: a tab becomes a space, and other control characters are written out."""
    spaced = str(text).replace("\r\n", "\n").replace("\t", " ")
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], spaced)
