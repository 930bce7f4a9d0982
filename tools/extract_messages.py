"""Brings the catalogues up to date with the source. A new message gets an empty translation.

python -m tools.extract_messages
"""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

import polib

from reports.language import CATALOGUES

_ROOT = Path(__file__).parent.parent
_MESSAGES_TAKEN = {"tr": 1, "phrase": 1, "tr_count": 2}
_TEMPLATE_CALL = re.compile(r'\btr\("([^"]+)"')


def source_messages() -> Iterator[tuple[str, ...]]:
    """Each with any plural."""
    for path in sorted([*_ROOT.glob("analyzer/**/*.py"), *_ROOT.glob("reports/**/*.py")]):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
                given = node.args[: _MESSAGES_TAKEN.get(node.func.id, 0)]
                if texts := [str(each.value) for each in given if isinstance(each, ast.Constant)]:
                    yield tuple(texts)
    for path in sorted(_ROOT.glob("reports/**/*.html")):
        yield from ((each,) for each in _TEMPLATE_CALL.findall(path.read_text("utf-8")))


def update(path: Path) -> None:
    catalogue = polib.pofile(str(path), wrapwidth=100)
    known = {entry.msgid: entry for entry in catalogue}
    catalogue.clear()
    for message, *plural in dict.fromkeys(source_messages()):
        new = polib.POEntry(msgid=message)
        if plural:
            new.msgid_plural, new.msgstr_plural = plural[0], {0: ""}
        catalogue.append(known.get(message, new))
    catalogue.save()


if __name__ == "__main__":
    for each in CATALOGUES.glob("*.po"):
        update(each)
