"""A chart with its words and its table. Nothing is drawn until a picture is asked for."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from reports.language import ENGLISH, phrase

WHISKERS = phrase("Whiskers are 95% intervals, and may be too short to see.")


class Pictures(NamedTuple):
    """Two files that stand alone, and two bare SVGs for the page, which has its own words."""

    png: bytes
    svg: bytes
    wide: bytes
    narrow: bytes


@dataclass(frozen=True)
class Exhibit:
    name: str
    title: str
    caption: str  # how to read it
    draw: Callable[[Any], None]  # on a Canvas
    table: str = ""  # the name of the table behind it, if that is not its own
    part: str = ""  # of the page
    source: str = ""  # what was played, and what is assumed
    heading: str = ""  # the user's title for the whole run
    language: str = ENGLISH
