"""The text of a game file, of its modules and of its sheets, and how they are run together."""

import ast
import builtins
import os
import site
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.util import resolve_name
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple
from uuid import uuid4

from immutabledict import immutabledict

from analyzer.common.text_files import read_bytes, read_text
from analyzer.tabletop.card_sheets import CardSheet, read_cards, uses_in
from analyzer.user_code.copies import is_library
from analyzer.user_code.running import Rewrite, new_module, run_file

_INSTALLED = (sys.prefix, sys.base_prefix, site.getusersitepackages())
_EVERYDAY_WORDS = {"lose", "roles", "sheet", "tally", "teams"}


class SheetName(NamedTuple):
    """A sheet as a game file asks for it."""

    file: str
    tab: str | None


Sheets = immutabledict[SheetName, CardSheet]


@dataclass(eq=False)
class GameText:
    """The source code of a game file and of the user's modules that it imports, and its sheets.

    Each is read when it is first asked for, so every table of a run has the same version.
    """

    path: str
    source: str
    modules: dict[str, tuple[str, str]] = field(default_factory=dict)  # path and source, by name
    sheets: dict[SheetName, CardSheet] = field(default_factory=dict)
    deck_path: str = ""  # of a file that has taken the first sheet's place
    # A worker that is sent the same text by a later run must read any other file again.
    run_id: str = field(default_factory=lambda: uuid4().hex, init=False)

    @property
    def sources(self) -> dict[str, str]:
        """The source code of each file by its path, with the game file first."""
        return {self.path: self.source} | dict(sorted(self.modules.values()))

    def trees(self) -> dict[str, ast.Module]:
        """Each file's syntax tree. They are shared, so they may not be changed."""
        return {path: _parsed(source, path) for path, source in self.sources.items()}

    def sheet(self, name: SheetName) -> CardSheet:
        """The sheet of this name beside the game file."""
        if name not in self.sheets:
            path = str(Path(self.path).parent / name.file)
            self.sheets[name] = self.read_sheet(read_bytes(path), path, name.tab)
        return self.sheets[name]

    def read_sheet(self, content: bytes, path: str, tab: str | None) -> CardSheet:
        """Read a sheet from a file's bytes, for this game's use."""
        return read_cards(content, path, tab, uses_in(_parsed(self.source, self.path)))

    def run(
        self, rewrite_game: Rewrite, rewrite_modules: Rewrite, given: Mapping[str, Any]
    ) -> ModuleType:
        """Rewrite and run the game file and its modules, each with the `given` globals."""
        importer = _Importer(self, rewrite_modules, given)
        return run_file(self.path, self.source, rewrite_game, importer.new_module(""))

    def find_module(self, name: str) -> bool:
        """Read the user's module of this name into `modules`, and return whether there is one.

        It is looked for beside the game file, and then on Python's path.
        """
        if name not in self.modules and not is_library(name):
            own = [each for each in sys.path if not os.path.abspath(each).startswith(_INSTALLED)]  # noqa: PTH100
            stems = [
                Path(folder, *name.split(".")) for folder in (str(Path(self.path).parent), *own)
            ]
            paths = (path for stem in stems for path in (f"{stem}/__init__.py", f"{stem}.py"))
            if found := next(filter(os.path.isfile, paths), None):
                self.modules[name] = found, read_text(found)
        return name in self.modules


@lru_cache(maxsize=64)
def _parsed(source: str, path: str) -> ast.Module:
    return ast.parse(source, path)


class _Importer:
    """The `import` of one run. Python's own would keep an old version, and not rewrite it."""

    def __init__(self, text: GameText, rewrite: Rewrite, given: Mapping[str, Any]) -> None:
        self._text, self._rewrite = text, rewrite
        self._given = {**given, "__builtins__": vars(builtins) | {"__import__": self._import}}
        self._loaded: dict[str, ModuleType] = {}

    def new_module(self, package: str) -> ModuleType:
        return new_module(self._given | {"__package__": package})

    def _import(
        self,
        name: str,
        names: Any = None,
        local_names: Any = None,
        members: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        whole = resolve_name("." * level + name, names["__package__"]) if level else name
        inside = [f"{whole}.{member}" for member in members or () if member != "*"]
        own = [each for each in (whole, *inside) if self._text.find_module(each)]
        if not own:
            module = builtins.__import__(name, names, local_names, members or (), level)
        else:
            for each in own:
                self._load(each)
            module = self._loaded[whole if members else whole.partition(".")[0]]
        return _sparing(names, module) if "*" in (members or ()) else module

    def _load(self, name: str) -> ModuleType:
        """Import a user's module, parents first. A folder with no __init__.py is an empty one."""
        outer, _, last = name.rpartition(".")
        parent = self._load(outer) if outer else None
        if name not in self._loaded:
            path, source = self._text.modules[name] if self._text.find_module(name) else (name, "")
            is_package = path.endswith("__init__.py")
            self._loaded[name] = module = self.new_module(name if is_package else outer)
            run_file(path, source, self._rewrite, module)
            if parent:
                setattr(parent, last, module)
        return self._loaded[name]


def _sparing(own: Mapping[str, Any], module: ModuleType) -> ModuleType:
    """The module for `import *`, without our everyday words where a file has its own."""
    ours = vars(sys.modules["analyzer.tabletop"])
    words = _EVERYDAY_WORDS & own.keys() & vars(module).keys()
    if not (spared := {word for word in words if vars(module)[word] is ours.get(word)}):
        return module
    public = vars(module).get("__all__") or [each for each in vars(module) if each[0] != "_"]
    return new_module({name: vars(module)[name] for name in public if name not in spared})
