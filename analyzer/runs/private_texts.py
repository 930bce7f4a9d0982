"""Finds the paths and the private notes in a result that was stored without a list of them."""

import re
import shlex
from collections.abc import Iterator, Mapping
from typing import Any

from analyzer.model.result_data import ResultData

# As those releases wrote them. A balance report of two games puts the game's title first.
_NOTE_ON_A_FILE = re.compile(r"""In ['"].*""", re.DOTALL)


def private_notes_in(result: ResultData) -> list[str]:
    found = map(_NOTE_ON_A_FILE.search, result.notes)
    return [each[0] for each in found if each]


def paths_in(result: ResultData, manifest: Mapping[str, Any]) -> list[str]:
    """Every name and word that may be a path."""
    document, cells = result.document, result.tables.get("cells")
    return [
        *(strategy["name"] for strategy in manifest["strategies"]),
        document.get("strategy", "").removeprefix("a rough "),
        *(cells["deck"].unique() if cells is not None and "deck" in cells else ()),
        *(word for command in _commands(document) for word in _words(command)),
    ]


def _commands(document: Mapping[str, Any]) -> Iterator[str]:
    for finding in document.get("evidence", ()):
        yield from (*finding["commands"], finding.get("cure", ""))
    if "player" in document:  # The last finding of `learn` says how to play it.
        yield document["findings"][-1]


def _words(command: str) -> list[str]:
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.escape = True, ""  # A backslash is part of a Windows path.
    return list(words)
