"""Keeps what is private out of the files that people send on: pages, charts, tables and weights.

A full path shows the user's name and folders, and the notes on how a sheet was read quote cells
and sheets that were never meant to be seen. The terminal and the JSON keep both.
"""

import re
from collections.abc import Callable, Collection
from dataclasses import replace
from itertools import chain, count
from pathlib import PureWindowsPath
from typing import Any

import pandas as pd

from analyzer.common.text import command_line, readable
from analyzer.model.result_data import ResultData
from reports.language import speaking, tr


def without_private_texts(result: ResultData) -> ResultData:
    """The same result, with a stand-in wherever it has a full path or a private note."""
    with speaking(result.language):
        remark = tr("Parts of a file were ignored or assumed.")
    stand_ins, notices = dict.fromkeys(result.private_notes, remark), list(result.notices)
    for path, name in _file_names(result.paths).items():
        stand_ins |= {form(path): form(name) for form in (str, readable, command_line)}
        if not path.endswith(name):
            notices.append(f"In the page, charts and tables, {name} stands for {path}.")
    if not stand_ins:
        return result
    longest_first = sorted(stand_ins, key=len, reverse=True)
    private = re.compile("|".join(map(re.escape, longest_first)))

    def hide(text: str) -> str:
        return private.sub(lambda found: stand_ins[found[0]], text)

    return replace(
        result,
        heading=hide(result.heading),
        document=_with_texts_changed(result.document, hide),
        tables={name: _with_cells_changed(table, hide) for name, table in result.tables.items()},
        files=_with_texts_changed(dict(result.files), hide),
        notices=notices,
        paths=(),
        private_notes=(),
    )


def _file_names(paths: Collection[str]) -> dict[str, str]:
    """The name of each file that is outside the working folder, with a number if it is taken."""
    names: dict[str, str] = {}
    for path in sorted(set(paths), key=lambda path: (len(path), path)):
        parsed = PureWindowsPath(path)  # It reads either system's separators.
        if parsed.name and (parsed.anchor or path.startswith("~") or ".." in parsed.parts):
            numbered = (f"{parsed.stem}-{number}{parsed.suffix}" for number in count(2))
            taken = {*paths, *names.values()}
            names[path] = next(each for each in chain([parsed.name], numbered) if each not in taken)
    return names


def _with_texts_changed(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, str):
        return change(value)
    if isinstance(value, list):
        return [_with_texts_changed(each, change) for each in value]
    if isinstance(value, dict):
        return {change(key): _with_texts_changed(each, change) for key, each in value.items()}
    return value


def _with_cells_changed(table: pd.DataFrame, change: Callable[[str], str]) -> pd.DataFrame:
    changed = table.copy(deep=False)
    for name in (name for name in table if table[name].dtype.kind == "O"):
        texts = (each for each in table[name].unique() if isinstance(each, str))
        if new := {text: change(text) for text in texts if change(text) != text}:
            changed[name] = table[name].replace(new)
    return changed.rename(columns=change)
