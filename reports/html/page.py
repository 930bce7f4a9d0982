"""One self-contained HTML page: any first pages, then findings, charts and tables."""

from base64 import b64encode
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from reports.exhibits import Exhibit, Finding, Pictures
from reports.fonts import japanese_letters, web_font
from reports.language import current_language, paragraph, tr
from reports.tables import as_text
from reports.text import printable

_MOST_ROWS_SHOWN = 300
_MOST_ROWS_BEHIND_FIRST_PAGES = 20  # Their findings have tables of their own.
_MOST_BYTES_UNZIPPED = 100_000


class ChartedFinding(NamedTuple):
    """A finding, beside the small chart that shows it."""

    text: str
    axis: str
    svg: bytes


class DrawnFirstPage(NamedTuple):
    """One game's first page, with its small charts drawn."""

    title: str
    about: str
    points: Sequence[ChartedFinding]
    advice: Sequence[Mapping[str, str]]  # a variant, its rule, and the text
    limits: str
    columns: Collection[str]  # that its charts draw, for their key


class _ShownTable(NamedTuple):
    name: str
    headers: list[str]
    rows: list[list[str]]
    length: int


@dataclass(frozen=True)
class Page:
    """All that the page's template shows."""

    title: str | None
    heading: str
    first_pages: Sequence[DrawnFirstPage]  # Behind them, the rest is folded.
    summary: Sequence[str]
    findings: Sequence[Finding]
    notes: Sequence[str]
    method: Mapping[str, str]  # a term, and what it means
    exhibits: Sequence[Exhibit]
    pictures: Mapping[str, Pictures]
    tables: Mapping[str, pd.DataFrame]
    csv_files: Mapping[str, bytes]  # of those that are small enough to embed


def render_page(page: Page) -> str:
    """Write the page as HTML, in the current language."""
    environment = Environment(
        loader=PackageLoader("reports.html"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"tr": tr, "paragraph": paragraph, "language": current_language()}
    environment.filters["svg"] = partial(_embedded, kind="image/svg+xml")
    environment.filters["download"] = _download
    tables = {
        name: _ShownTable(name, *as_text(table.head(_rows_shown(page, len(table)))), len(table))
        for name, table in page.tables.items()
    }
    table_of = {each.name: each.table or each.name for each in page.exhibits}
    # A table stands under its chart, unless it has several or none.
    uses = Counter(table_of.values())
    parts = dict.fromkeys(
        [each.part for each in page.findings] + [each.part for each in page.exhibits]
    )
    template = environment.get_template("page.html")
    render = partial(
        template.render, page=page, parts=parts, tables=tables, table_of=table_of, uses=uses
    )
    html = render(font="")
    letters = japanese_letters(html)
    return printable(render(font=_embedded(web_font(letters), "font/woff")) if letters else html)


def _rows_shown(page: Page, rows: int) -> int:
    """Count the rows of a table to print. A report offers a long one only as a file."""
    if page.first_pages:
        return rows if rows <= _MOST_ROWS_BEHIND_FIRST_PAGES else 0
    return _MOST_ROWS_SHOWN


def _download(content: bytes, name: str) -> tuple[str, str]:
    """Give the name and the address of a table's file. A long one is zipped."""
    if len(content) <= _MOST_BYTES_UNZIPPED:
        return f"{name}.csv", _embedded(content, "text/csv")
    with ZipFile(zipped := BytesIO(), "w") as archive:
        archive.writestr(ZipInfo(f"{name}.csv"), content, ZIP_DEFLATED)
    return f"{name}.zip", _embedded(zipped.getvalue(), "application/zip")


def _embedded(content: bytes, kind: str) -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"
