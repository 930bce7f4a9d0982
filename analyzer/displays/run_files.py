"""The files that people read: JSON, tables, charts and the page."""

import sqlite3
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import reports
from analyzer.common.errors import writing_to
from analyzer.displays.privacy import without_private_texts
from analyzer.displays.registry import exhibits
from analyzer.model.result_data import ResultData
from analyzer.runs.database import load_result
from analyzer.runs.files import json_parts, write_whole
from analyzer.runs.folders import read_manifest
from analyzer.runs.manifest import FORMAT_VERSION, digest
from analyzer.runs.migrations import record_outputs
from analyzer.runs.outputs import Outputs, digest_of
from analyzer.runs.pictures import kept_or_drawn
from reports.exhibits import Finding, code_digest
from reports.language import speaking
from reports.tables import csv_parts, parquet_bytes

PAGE = "report.html"
_DOCUMENT = "result.json"
# Tables that can be large enough for CSV to be a burden.
_ALSO_AS_PARQUET = {"cells"}
_MOST_BYTES_EMBEDDED = 4 * 2**20


def write_outputs(
    result: ResultData, folder: Path, database: sqlite3.Connection, workers: int
) -> ResultData:
    """Write a result's files, and return it with where they are and what was left alone."""
    if "report" in result.document:
        result = replace(result, document=result.document | {"report": str(folder / PAGE)})
    document = write_document(folder, json_parts(stamp(result.command) | result.document))
    outputs, shared = Outputs(folder), without_private_texts(result)
    written = [outputs.write(name, [text.encode()]) for name, text in shared.files.items()]
    with speaking(result.language):
        write = partial(
            _write_page, shared, _write_tables(shared, outputs), outputs, database, workers
        )
        # With an unchanged result, not even matplotlib is imported.
        words = [shared.heading, shared.notes, result.paths, result.private_notes]
        code = code_digest(Path(__file__).parents[1], Path(reports.__file__).parent)
        outputs.unless_unchanged([digest_of(document).decode(), digest(words), code], write)
    notices = [*shared.notices, *outputs.notices]
    return replace(result, folder=folder, written=written, notices=notices)


def _write_tables(result: ResultData, outputs: Outputs) -> dict[str, bytes]:
    """Write each table, and return the CSV of those that are small enough to embed."""
    csv_files, notes = {}, " ".join(result.notes)
    for name, table in result.tables.items():
        path = outputs.write(f"{name}.csv", csv_parts(table, notes=notes))
        with writing_to(path):
            if path.stat().st_size <= _MOST_BYTES_EMBEDDED:
                csv_files[name] = path.read_bytes()
        if name in _ALSO_AS_PARQUET:
            outputs.write(f"{name}.parquet", [parquet_bytes(table, notes=notes)])
    return csv_files


def _write_page(
    result: ResultData,
    csv_files: dict[str, bytes],
    outputs: Outputs,
    database: sqlite3.Connection,
    workers: int,
) -> None:
    """Write each chart, and the page that holds them all."""
    from analyzer.displays.balance.charts import first_pages, small_charts
    from reports.charts.processes import draw_all
    from reports.html.page import Page, render_page

    every = exhibits(result, even_if_idle=True)
    shown, draw = (
        [each for each in every if not each.says_nothing],
        partial(draw_all, workers=workers),
    )
    pictures, earlier = kept_or_drawn(database, [*shown, *small_charts(result)], draw)
    for name in (each.name for each in shown):
        outputs.write(f"{name}.png", [pictures[name].png])
        outputs.write(f"{name}.svg", [pictures[name].svg])
    for name in {*earlier, *(each.name for each in every)} - pictures.keys():
        outputs.remove(f"{name}.png", f"{name}.svg")
    document = result.document
    page = Page(
        title=document.get("title"),
        heading=result.heading,
        first_pages=list(first_pages(result, pictures)),
        summary=document.get("summary", ()),
        findings=[Finding(**each) for each in document.get("evidence", ())]
        or [Finding("", text) for text in result.findings],
        notes=result.notes,
        method=document.get("method", {}),
        exhibits=shown,
        pictures=pictures,
        tables=result.tables,
        csv_files=csv_files,
    )
    outputs.write(PAGE, [render_page(page).encode(errors="replace")])


def record_earlier_outputs(folder: Path, database: sqlite3.Connection) -> None:
    """In a folder that has no record of its files, work out what its stored result wrote."""
    outputs = Outputs(folder)
    if outputs.has_record or not (stored := load_result(database, read_manifest(folder))):
        return
    # A sweep's charts may have been named after a path.
    charts = zip(exhibits(replace(stored, paths=()), True), exhibits(stored, True), strict=True)
    record_outputs(outputs, stored, {old.name: new.name for old, new in charts})


def remove_tables(folder: Path, names: Iterable[str]) -> None:
    """Delete the files of tables that a run no longer has, as they would show its old figures."""
    Outputs(folder).remove(*(name + end for name in names for end in (".csv", ".png", ".svg")))


def stamp(command: str) -> dict[str, Any]:
    """The keys by which a saved document is known as ours."""
    return {"command": command, "format_version": FORMAT_VERSION}


def write_document(folder: Path, parts: Iterable[str]) -> Path:
    """Write a folder's result.json from the parts of its text, and return its path."""
    write_whole(folder / _DOCUMENT, map(str.encode, parts))
    return folder / _DOCUMENT
