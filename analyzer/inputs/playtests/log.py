"""The log that `play --log` keeps: a playtest sheet whose rows name their title and rules.

A file is only ever added to. A game goes in the long layout, under a header of its own where the
file's last table is of another kind, so a new person needs no new column.
"""

import codecs
import csv
import hashlib
import io
import os
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from analyzer.common.errors import InputError, RunError, blaming, quoted, writing_to
from analyzer.common.numbers import plain
from analyzer.common.sheet_lines import LONGEST_CELL, Line
from analyzer.common.sheets import Sheet, SheetTable, is_total, read_sheet
from analyzer.common.text import command_line, readable
from analyzer.common.text_files import read_bytes
from analyzer.inputs.playtests import cells
from analyzer.inputs.playtests.seats import doubtful_columns, named_seats, number_columns
from analyzer.inputs.table_spec import TableSpec
from analyzer.model.options import as_typed
from analyzer.model.setup import Setup

_LOGGED = re.compile(r"game \d+ of seed \d+")
# In flags: an option or a handicap, and the name of a deck's file.
_RULE = re.compile(r"""\w+=[^\s"']*[^\s"',]|[^\s"'/\\]+\.(?:csv|tsv|txt|toml|xlsx?|ods)""", re.I)
_LOCK_SECONDS = 30


class LoggedRules(NamedTuple):
    """What a logged row says was played. Logs of format 1 have no title, and flags for rules."""

    title: str
    rules: str

    def __str__(self) -> str:
        return f"{self.title} {self.rules}".strip()

    def matches(self, setup: Setup, names: Sequence[str]) -> bool:
        """Whether these are the rules of that table, with those people at it."""
        if self.title:
            return plain(self.rules) == plain(_rules_of(setup, names))
        return plain(self.rules) == plain(_rules_in(command_line(*setup.rule_arguments())))


def logged_rules(table: SheetTable, row: Line) -> LoggedRules | None:
    """The row's title and rules, if `play` wrote it."""
    title, rules = (cells.name_in(table.cell(row, role)) for role in ("title", "rules"))
    if title and rules and "turn order" in map(plain, table.headings.values()):
        return LoggedRules(title, rules)
    notes = table.cell(row, "notes")
    return LoggedRules("", _rules_in(notes)) if _LOGGED.match(notes) else None


def _rules_in(flags: str) -> str:
    """The rules that some flags give, in a form that can be compared."""
    return " ".join(sorted(set(_RULE.findall(flags)))) or "basic"


def _rules_of(setup: Setup, names: Sequence[str]) -> str:
    """The options and handicaps, and a digest of any deck or game file, as one cell."""
    words = [f"{key}={as_typed(value)}" for key, value in setup.changed_options.items()]
    seats = zip(names, setup.lineup, strict=True)
    words += sorted(f"{name}:{k}={v}" for name, seat in seats for k, v in seat.handicap.items())
    if setup.game.decks and setup.deck != setup.game.decks.built_in:
        words.append(f"deck:{_digest([tuple(row.values()) for row in setup.deck.records()])}")
    if version := setup.game.origin.version_at(setup.rules):
        words.append(f"file:{version[:8]}")
    text = " ".join(words) or "basic"
    return text if len(text) < LONGEST_CELL else f"rules:{_digest(plain(text))}"


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:8]


def seated(table: TableSpec, names: Sequence[str], fixed_seats: bool = False) -> Setup:
    """The table with a master for each of these people. Its handicaps go by their names."""
    lineup = {name.casefold(): replace(table.game.master, name=name) for name in names}
    for handicap in table.handicaps:
        if (name := cells.name_in(handicap.strategy).casefold()) in lineup:
            lineup[name] = lineup[name].with_handicap(handicap)
    people = tuple(lineup.values())
    return replace(table, strategies=people, handicaps=(), fixed_seats=fixed_seats).setup()


class GameLog:
    """Adds a game to a file. Making one tries that out, so that no game is played in vain."""

    def __init__(self, path: Path, setup: Setup, seat: int, name: str) -> None:
        setup.require_rivals("--log keeps a playtest sheet, which rates people")
        self.path, self._setup, self._names = path, setup, list[str]()
        used = Counter[str]()
        for place, strategy in enumerate(setup.lineup):
            # A strategy from a file goes without its folder, which may show the user's name.
            typed = name if place == seat else re.split(r"[/\\]", strategy.name)[-1]
            called = cells.name_in(readable(typed))
            used[called.casefold()] += 1
            count = used[called.casefold()]
            self._names.append(f"{called} {count}" if count > 1 else called)
        if not self._names[seat] or is_total(self._names[seat]):
            raise InputError(
                f"{quoted(name)} would not read back as a person. Give another --name."
            )
        if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
            raise InputError(
                f"--log writes only text sheets, such as CSV, and {path} is a workbook."
            )
        self._addition(self._rows([0] * setup.players, 1, "game 0 of seed 0"))
        with writing_to(path, InputError):
            path.parent.mkdir(parents=True, exist_ok=True)
            with self._lock():
                if path.exists():
                    path.open("ab").close()

    def add(self, scores: Sequence[int], length: int, notes: str) -> None:
        """Appends a game. If that fails, the file is as it was, and the error shows the rows."""
        rows = self._rows(scores, length, notes)
        try:
            with self._lock():
                _append(self.path, self._addition(rows))
        except (OSError, InputError) as error:
            cause = str(getattr(error, "strerror", None) or error).rstrip(".")
            lines = _as_text([list(rows[0]), *(list(row.values()) for row in rows)], ",", "\n")
            raise RunError(
                f"the game was not added to {self.path}: {cause}. Here it is:\n{lines.strip()}"
            ) from None

    def _lock(self) -> FileLock:
        target = self.path.resolve()
        return FileLock(target.with_name(f".{target.name}.lock"), timeout=_LOCK_SECONDS)

    def _rows(self, scores: Sequence[int], length: int, notes: str) -> list[dict[str, str]]:
        """A game's rows by heading, one for each seat. Simulated players take no minutes."""
        game, rules = self._setup.game, _rules_of(self._setup, self._names)
        return [
            {"date": date.today().isoformat(), "game": "1", "player": cells.as_cell(name)}
            | {"score": str(score), "turn order": str(order), f"{game.terms.step}s": str(length)}
            | {"title": cells.as_cell(game.name), "rules": cells.as_cell(rules), "notes": notes}
            for order, (name, score) in enumerate(zip(self._names, scores, strict=True), 1)
        ]

    def _addition(self, rows: list[dict[str, str]]) -> bytes:
        """The bytes to append, in the file's own encoding, delimiter and line ends."""
        content = read_bytes(self.path) if self.path.exists() else b""
        with blaming(self.path):
            before = read_sheet(content, cells.LAYOUT)
            self._check(before)
            lines, headings = [], dict(enumerate(rows[0]))
            last = before.tables[-1] if before.tables else None
            if last and {*rows[0]} <= {*last.headings.values()}:
                numbers = (cells.number_in(last.cell(row, "game")) or 0 for row in last.rows)
                number = str(int(max(numbers, default=0)) + 1)
                rows, headings = [row | {"game": number} for row in rows], last.headings
            else:
                lines = [[], list(rows[0])] if last else [list(rows[0])]
            columns = [headings.get(at, "") for at in range(max(headings) + 1)]
            lines += ([row.get(heading, "") for heading in columns] for row in rows)

            encoding, delimiter = _encoding_to_append(before, content), before.file.delimiter
            if not last and self.path.suffix.lower() == ".tsv":
                delimiter = "\t"
            end = "\r\n" if "\r\n".encode(encoding) in content else "\n"
            text = _as_text(lines, delimiter, end)
            if not content:
                text = "\ufeff" + text  # A spreadsheet needs this mark to read Japanese.
            elif not content.endswith("\n".encode(encoding)):
                text = end + text
            added = text.encode(encoding, "replace")
            old, new = map(_lines_of, (before, read_sheet(content + added, cells.LAYOUT)))
            written = [[cell for cell in line if cell] for line in lines if line]
            if new != [*old, *written]:
                raise InputError(
                    f"this game would not read back from it, as {encoding.upper()} text. Save it "
                    "as UTF-8, or give --log a new file."
                )
        return added

    def _check(self, sheet: Sheet) -> None:
        """Refuses a workbook, and text that is mostly something other than games."""
        if not sheet.file.delimiter:
            raise InputError("--log writes only text sheets, such as CSV, and this is a workbook.")
        ours = 0
        for table in sheet.tables:
            people = {*number_columns(table, table.rows)}
            people -= {*doubtful_columns(table, table.rows, self._setup.game, by_range=False)}
            is_begun = (
                len(sheet.tables) == 1 and not table.rows and table.column("date") is not None
            )
            if named_seats(table) or is_begun:
                ours += 1 + len(table.rows)
            elif len(people) > 1 and not self._are_amounts(table, people):
                numbers = ([row.cell(at) for at in people] for row in table.rows)
                ours += 1 + sum(sum(map(cells.is_numeric, each)) > 1 for each in numbers)
        if len(_lines_of(sheet)) > 3 * ours:
            raise InputError("this is no playtest sheet. Give --log a new name.")

    def _are_amounts(self, table: SheetTable, columns: Collection[int]) -> bool:
        """Whether every row is beyond the game's scores, in columns that are unlike people's."""
        limits = self._setup.limits
        most = max(-limits.lowest_score, limits.highest_score, self._setup.game.players[-1])
        rows = [row for row in table.rows if any(cells.is_numeric(row.cell(at)) for at in columns)]
        for row in rows:
            numbers = [n for at in columns if (n := cells.number_in(row.cell(at))) is not None]
            if logged_rules(table, row) or (len(numbers) > 1 and max(map(abs, numbers)) <= most):
                return False
        # It may be a real sheet of another game, whose people have capitals or take turns to lead.
        leaders = {max(columns, key=lambda at: cells.number_in(row.cell(at)) or 0) for row in rows}
        has_capitals = not all(table.headings[at].islower() for at in columns)
        return len(leaders) == 1 and (len(rows) > 5 or not has_capitals)


def _lines_of(sheet: Sheet) -> list[list[str]]:
    in_tables = (line for table in sheet.tables for line in [table.header, *table.rows])
    return [list(line.cells.values()) for line in [*sheet.loose, *in_tables]]


def _encoding_to_append(sheet: Sheet, content: bytes) -> str:
    """The file's encoding, in a form that writes no second byte-order mark."""
    encoding = sheet.file.encoding
    if encoding in ("utf-16", "utf-32"):
        return f"{encoding}-{'le' if content.startswith(codecs.BOM_UTF16_LE) else 'be'}"
    return "utf-8" if encoding in ("ascii", "utf-8-sig") else encoding


def _as_text(lines: list[list[str]], delimiter: str, end: str) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter, lineterminator=end).writerows(lines)
    return buffer.getvalue()


def _append(path: Path, added: bytes) -> None:
    """Adds all of these bytes to the end of a file, or none."""
    with path.open("ab", buffering=0) as file:
        size = file.tell()
        try:
            while added:
                added = added[file.write(added) :]
            os.fsync(file.fileno())
        except OSError:
            file.truncate(size)  # Half a game, on a full disk, would spoil the sheet.
            raise
