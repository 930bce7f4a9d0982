"""What a page shows: findings, and charts that are not drawn until a picture is asked for."""

import functools
import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path
from typing import Any, NamedTuple

from reports.language import ENGLISH, paragraph, phrase, tr

WHISKERS = phrase("Whiskers are 95% intervals, and may be too short to see.")
# A finding's small table: by a row's label, its figure at each player count.
Figures = Mapping[str, Mapping[str, str]]


@dataclass(frozen=True)
class Finding:
    """Something that the numbers show, in words."""

    headline: str
    text: str
    figures: Figures = field(default_factory=dict)
    exhibit: str = ""
    commands: Sequence[str] = ()  # that reproduce it
    cure: str = ""  # the command that looks for one, if this is a flaw
    part: str = ""  # of the page

    def as_text(self) -> str:
        """Write the finding as one paragraph, with its figures."""
        lines = []
        for label, cells in self.figures.items():
            placed = (
                tr("{value} at {counts}", value=cells[at], counts=at) for at in cells if cells[at]
            )
            lines.append(tr("{label}: {figures}.", label=label, figures=tr(", ").join(placed)))
        return paragraph(self.headline, self.text, *lines)


class TooSmall(ValueError):
    """A chart does not fit the size that was asked for."""


class Pictures(NamedTuple):
    """Two files that stand alone, and two bare SVGs for the page, which has its own words."""

    png: bytes
    svg: bytes
    wide: bytes
    narrow: bytes


@dataclass(frozen=True)
class Exhibit:
    """A chart, with its words and its table."""

    name: str
    title: str
    caption: str  # how to read it
    draw: Callable[[Any], None]  # on a Canvas
    table: str = ""  # the name of the table behind it, if that is not its own
    part: str = ""  # of the page
    source: str = ""  # what was played, and what is assumed
    heading: str = ""  # the user's title for the whole run
    language: str = ENGLISH
    subtitle: str = ""
    warning: str = ""  # under those
    is_small: bool = False  # It stands beside a sentence, and is no file of its own.
    says_nothing: bool = False  # Then it is drawn only for someone who asks for it by name.

    def fingerprint(self) -> str:
        """A digest of all that decides its pictures: its words, its numbers and the code."""
        content = json.dumps([vars(self), code_digest(Path(__file__).parent)], default=_in_plain)
        return hashlib.sha256(content.encode()).hexdigest()


def _in_plain(value: Any) -> Any:
    """What JSON cannot hold of an exhibit. A pickle would differ with how a table is in memory."""
    if isinstance(value, functools.partial):
        return [value.func.__module__, value.func.__qualname__, value.args, value.keywords]
    if hasattr(value, "to_csv"):
        orders = [list(each.cat.categories) for _, each in value.select_dtypes("category").items()]
        return [value.to_csv(index=False), orders]
    return value.item()  # a number of NumPy's


@functools.cache
def code_digest(*packages: Path) -> str:
    """A digest of some packages' source, templates and catalogues, and of matplotlib's version."""
    digest = hashlib.sha256(metadata.version("matplotlib").encode())
    for path in sorted(path for package in packages for path in package.rglob("*")):
        if path.suffix in (".py", ".po", ".html", ".css"):
            digest.update(path.read_bytes())
    return digest.hexdigest()
