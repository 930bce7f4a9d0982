"""What a study returns. Each has its own subclass, whose fields become the keys of its JSON."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any

import pandas as pd

from analyzer.model.result_data import ResultData
from analyzer.model.setup import Setup
from analyzer.stats.estimates import Estimate
from analyzer.stats.metrics import Metric

# Marks a field that is no key. One whose default is None is a key only while it has a value.
NOT_IN_JSON = {"in_json": False}


@dataclass(frozen=True, kw_only=True)
class StudyResult:
    heading: str = field(metadata=NOT_IN_JSON)
    tables: Mapping[str, pd.DataFrame] = field(metadata=NOT_IN_JSON)
    files: Mapping[str, str] = field(default_factory=dict, metadata=NOT_IN_JSON)
    # The tables that it tells of. Their paths and their decks' notes are private, as are these.
    setups: Sequence[Setup] = field(default=(), metadata=NOT_IN_JSON)
    private_notes: Sequence[str] = field(default=(), metadata=NOT_IN_JSON)
    findings: list[str]
    notes: list[str]


def result_data(command: str, result: StudyResult) -> ResultData:
    document = as_json(result)
    document |= {key: document.pop(key) for key in ("findings", "notes")}  # The words come last.
    paths = {path for setup in result.setups for path in _paths(setup)}
    notes = {note for setup in result.setups if setup.deck for note in setup.deck.notes}
    private = sorted(paths), sorted(notes.union(result.private_notes))
    return ResultData(command, result.heading, document, result.tables, result.files, *private)


def _paths(setup: Setup) -> Iterator[str]:
    """Each name in a Setup that a user may have given as a path."""
    yield setup.game.typed
    if setup.deck:
        yield setup.deck.path
    for strategy in setup.strategies:
        yield from (strategy.name, strategy.typed)


def as_json(value: Any) -> Any:
    """This is the only place where results become dictionaries."""
    if value is None or isinstance(value, (int, float, str)):
        return value
    if isinstance(value, Estimate):
        return value._asdict()
    if isinstance(value, Metric):
        return str(value)
    if isinstance(value, pd.DataFrame):
        return _records(value)
    if isinstance(value, list):
        return list(map(as_json, value))
    if isinstance(value, Mapping):
        return {str(key): as_json(each) for key, each in value.items()}
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        return as_json(value._asdict())
    if not is_dataclass(value):
        return value
    return {
        each.name: as_json(getattr(value, each.name))
        for each in fields(value)
        if each.metadata.get("in_json", True)
        and not (each.default is None and getattr(value, each.name) is None)
    }


def _records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """Each estimate's three columns become one object. A row that is of no seat names none."""
    names = [name for name in table if f"{name}_low" in table]
    rows: list[Any] = table.astype(object).where(table.notna(), None).to_dict("records")
    for row in rows:
        for name in names:
            row[name] = Estimate(
                row[name], row.pop(f"{name}_low"), row.pop(f"{name}_high")
            )._asdict()
        if row.get("seat", 0) is None:
            del row["seat"]
    return rows
