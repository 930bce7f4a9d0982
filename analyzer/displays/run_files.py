"""The files that people read: JSON, tables, charts and the page."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from analyzer.displays.registry import exhibits
from analyzer.model.result_data import ResultData
from analyzer.runs.files import json_parts, write_whole, writing_to
from analyzer.runs.manifest import FORMAT_VERSION
from reports.language import speaking

PAGE = "report.html"
_DOCUMENT = "result.json"
# Tables that can be large enough for CSV to be a burden.
_ALSO_AS_PARQUET = {"cells"}
_MOST_BYTES_EMBEDDED = 4 * 2**20


def write_outputs(
    result: ResultData, folder: Path, earlier_files: Mapping[str, str], workers: int
) -> ResultData:
    """The same result, knowing where it is. `earlier_files` are the last result's `files`."""
    from analyzer.displays.first_pages import first_pages
    from reports.charts.processes import draw_all
    from reports.html.page import Finding, Page, render_page
    from reports.tables.tidy import csv_parts, parquet_bytes

    if "report" in result.document:
        result = replace(result, document=result.document | {"report": str(folder / PAGE)})
    write_document(folder, json_parts(stamp(result.command) | result.document))
    result = _write_editable_files(result, folder, earlier_files)
    csv_files, notes = {}, " ".join(result.notes)
    for name, table in result.tables.items():
        write_whole(path := folder / f"{name}.csv", csv_parts(table, notes=notes))
        with writing_to(path):
            if path.stat().st_size <= _MOST_BYTES_EMBEDDED:
                csv_files[name] = path.read_bytes()
        if name in _ALSO_AS_PARQUET:
            write_whole(folder / f"{name}.parquet", [parquet_bytes(table, notes=notes)])

    shown = exhibits(result)
    pictures = draw_all(shown, workers)
    for name, drawn in pictures.items():
        write_whole(folder / f"{name}.png", [drawn.png])
        write_whole(folder / f"{name}.svg", [drawn.svg])
    document = result.document
    with speaking(result.language):
        sheets = list(first_pages(result))
    page = Page(
        title=document.get("title"),
        heading=result.heading,
        language=result.language,
        first_pages=sheets,
        summary=document.get("summary", ()),
        findings=[Finding(**each) for each in document.get("evidence", ())]
        or list(map(Finding, result.findings)),
        notes=result.notes,
        method=document.get("method", {}),
        exhibits=shown,
        pictures=pictures,
        tables=result.tables,
        csv_files=csv_files,
    )
    write_whole(folder / PAGE, [render_page(page).encode(errors="replace")])
    return replace(result, folder=folder)


def _write_editable_files(
    result: ResultData, folder: Path, earlier_files: Mapping[str, str]
) -> ResultData:
    """Weights and decks are there to be edited. An edited one stays, and ours goes beside it."""
    written, notices = [], list(result.notices)
    for name, text in result.files.items():
        path, ours = folder / name, {text.encode(), earlier_files.get(name, text).encode()}
        with writing_to(path):
            while path.exists() and path.read_bytes() not in ours:
                path = path.with_stem(f"{path.stem}-unedited")
        write_whole(path, [text.encode()])
        written.append(path)
        if path.name != name:
            notices.append(
                f"{folder / name} has been edited, and was left alone. The figures are for {path}."
            )
    return replace(result, written=written, notices=notices)


def stamp(command: str) -> dict[str, Any]:
    """The keys by which a saved document is known as ours."""
    return {"command": command, "format_version": FORMAT_VERSION}


def write_document(folder: Path, parts: Iterable[str]) -> Path:
    write_whole(folder / _DOCUMENT, map(str.encode, parts))
    return folder / _DOCUMENT
