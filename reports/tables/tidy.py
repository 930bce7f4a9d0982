"""Any tidy table, as CSV and as text."""

from typing import Any

import pandas as pd

from reports.language import tr
from reports.number_format import format_columns

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_NOT_RATES = ("score", "rating")


def table_bytes(table: pd.DataFrame) -> bytes:
    """Safe to open in a spreadsheet, which needs a byte-order mark to read Japanese."""
    texts = {name: table[name].map(_inert) for name in table if table[name].dtype.kind == "O"}
    safe = table.assign(**{str(name): column for name, column in texts.items()})
    text = safe.rename(columns=_inert).to_csv(index=False, lineterminator="\n")
    return text.encode("utf-8" if text.isascii() else "utf-8-sig", "replace")


def _inert(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value


def as_text(table: pd.DataFrame) -> tuple[list[str], list[list[str]]]:
    """Headers and rows, with each estimate's three columns as one."""
    estimates = {name for name in table if f"{name}_low" in table}
    bounds = {f"{name}_{side}" for name in estimates for side in ("low", "high")}
    names = [str(name) for name in table if name not in bounds]

    def cell(row: Any, name: str) -> str:
        if pd.isna(row[name]):
            return ""
        if name in estimates:
            unit = "count" if name in _NOT_RATES else row.get("unit", "rate")
            return format_columns(row, name, unit, signed=name.endswith("difference"))
        if isinstance(row[name], bool):
            return tr("yes") if row[name] else tr("no")
        return f"{row[name]:.4g}" if isinstance(row[name], float) else str(row[name])

    rows = [[cell(row, name) for name in names] for row in table.to_dict("records")]
    return [name.replace("_", " ") for name in names], rows
