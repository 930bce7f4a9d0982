"""Any tidy table, as CSV, as Parquet and as text."""

import codecs
import io
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any

import pandas as pd

from reports.language import phrase, tr, translated
from reports.number_format import format_columns

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
# Any other estimate is in its row's `unit`, and with none it is a rate.
_COLUMN_UNITS = {"win_share": "rate", "tie": "rate", "unfinished": "rate"} | dict.fromkeys(
    ("score", "opponent_score", "rating"), "count"
)
_ROWS_IN_SLICE = 20_000
# A page translates the cells of these columns, which hold our own words and not a user's.
_WORDED_COLUMNS = (
    *("claim", "verdict", "main_verdict", "doubt", "depends_on"),
    *("strategy", "opponent", "variant", "kind", "unit"),
)
_CELL_WORDS = (
    *(phrase("no_effect"), phrase("fewer_comebacks"), phrase("favours_skill"), phrase("decks")),
    *(phrase("deck"), phrase("level"), phrase("reading"), phrase("rate"), phrase("count")),
    *(phrase("change"), phrase("prize"), phrase("special"), phrase("bid")),
)


def csv_parts(table: pd.DataFrame, **shared: str) -> Iterator[bytes]:
    """Write a table as CSV that is safe to open in a spreadsheet, and legible there in Japanese.

    What is `shared` becomes a column with that text in every row.
    """
    texts = (table[name].astype(str).unique() for name in table if table[name].dtype.kind == "O")
    if not all(str(text).isascii() for text in chain(table, shared.values(), *texts)):
        yield codecs.BOM_UTF8
    for number, part in enumerate(_slices(table, shared)):
        inert = {name: part[name].map(_inert) for name in part if part[name].dtype.kind == "O"}
        safe = part.assign(**{str(name): column for name, column in inert.items()})
        text = safe.rename(columns=_inert).to_csv(
            index=False, header=not number, lineterminator="\n"
        )
        yield text.encode(errors="replace")


def parquet_bytes(table: pd.DataFrame, **shared: str) -> bytes:
    import pyarrow as pa
    from pyarrow import parquet

    parts = (pa.Table.from_pandas(part, preserve_index=False) for part in _slices(table, shared))
    first, content = next(parts), io.BytesIO()
    with parquet.ParquetWriter(content, first.schema) as writer:
        for part in chain([first], parts):
            writer.write_table(part)
    return content.getvalue()


def _slices(table: pd.DataFrame, shared: Mapping[str, str]) -> Iterator[pd.DataFrame]:
    """Cut a table into slices, as millions of rows take many times their own memory as text."""
    for first in range(0, max(len(table), 1), _ROWS_IN_SLICE):
        yield table.iloc[first : first + _ROWS_IN_SLICE].assign(**shared)


def _inert(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value


def as_text(table: pd.DataFrame) -> tuple[list[str], list[list[str]]]:
    """Give a table's headers and rows as text, with each estimate's three columns as one."""
    bounds = {f"{name}_{side}" for name in table for side in ("low", "high")}
    names = [str(name) for name in table if name not in bounds]
    rows = [[cell_text(row, name) for name in names] for row in table.to_dict("records")]
    return [name.replace("_", " ") for name in names], rows


def cell_text(row: Any, name: str) -> str:
    """Give one value of a row as text, with its interval if it is an estimate."""
    if pd.isna(row[name]):
        return ""
    if f"{name}_low" in row:
        unit = _COLUMN_UNITS.get(name, row.get("unit", "rate"))
        is_signed = unit == "change" or name.endswith(("difference", "gain", "rating"))
        return format_columns(row, name, "rate" if unit == "change" else unit, is_signed)
    if isinstance(row[name], bool):
        return tr("yes") if row[name] else tr("no")
    if name in _WORDED_COLUMNS:
        return "; ".join(map(translated, str(row[name]).split("; ")))
    return f"{row[name]:.4g}" if isinstance(row[name], float) else str(row[name])
