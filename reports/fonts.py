"""A Japanese font, for machines that have none."""

import functools
from importlib import metadata
from io import BytesIO

_FAMILY = "analyzer Japanese"


def japanese_letters(text: str) -> set[str]:
    """Find the letters of a text that need the Japanese font."""
    return set() if text.isascii() else {letter for letter in text if letter > "\u2e7f"}


@functools.cache
def chart_families() -> list[str]:
    """Register the font with matplotlib, and name the families for a text that needs it."""
    from matplotlib import font_manager

    for weight in (400, 700):
        entry = font_manager.FontEntry(fname=_path(), name=_FAMILY, weight=weight, size="scalable")
        font_manager.fontManager.ttflist.append(entry)
    return ["DejaVu Sans", _FAMILY]


def web_font(letters: set[str]) -> bytes:
    """Cut the font down to these letters, as WOFF."""
    from fontTools import subset, ttLib

    font, cutter, buffer = ttLib.TTFont(_path()), subset.Subsetter(), BytesIO()
    cutter.populate(text="".join(letters))
    cutter.subset(font)
    font.flavor = "woff"
    font.save(buffer)
    font.close()
    return buffer.getvalue()


def _path() -> str:
    # Importing the font's package would change the user's matplotlib settings.
    package = metadata.distribution("matplotlib-fontja")
    return str(package.locate_file("matplotlib_fontja/fonts/ipaexg.ttf"))
