"""What a study returns. Each has its own subclass, whose fields become the keys of its JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any

import pandas as pd

from analyzer.model.metrics import Metric
from analyzer.model.setup import Setup
from analyzer.stats.estimates import Estimate

# Marks a field that is no key. One whose default is None is a key only while it has a value.
NOT_IN_JSON = {"in_json": False}


@dataclass(frozen=True, kw_only=True)
class StudyResult:
    """A study's numbers and typed findings, which its display puts into words."""

    setups: Sequence[Setup] = field(metadata=NOT_IN_JSON)  # that it tells of, the main one first
    rules_name: str = field(default="", metadata=NOT_IN_JSON)  # as the user typed them
    tables: Mapping[str, pd.DataFrame] = field(metadata=NOT_IN_JSON)
    files: Mapping[str, str] = field(default_factory=dict, metadata=NOT_IN_JSON)
    # Besides the Setups' paths and their decks' notes, what no file that is sent on may show.
    private_notes: Sequence[str] = field(default=(), metadata=NOT_IN_JSON)
    seed: int


def as_json(value: Any) -> Any:
    """Turn a result, or any part of one, into plain dictionaries and lists."""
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
    """List a table's rows, each estimate as one object. A row that is of no seat names none."""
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
