"""Pieces of a game's screen. Each can be read without colour."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from reports.text import printable


def styled(text: object, style: str = "") -> Text:
    return Text(printable(text), style)


def frame(title: str, *parts: RenderableType) -> RenderableType:
    heading = styled(title, "bold")
    return Panel(Group(*parts), box.ROUNDED, title=heading, title_align="left", width=80)


def cards(faces: Iterable[Text]) -> RenderableType:
    return Columns([Panel(face, box.ROUNDED, expand=False) for face in faces], padding=0)


def labelled(rows: Iterable[tuple[str, RenderableType]]) -> RenderableType:
    grid = Table.grid(padding=(0, 2))
    grid.add_column(style="bold", vertical="middle", overflow="fold")
    grid.add_column(overflow="fold")
    for row in rows:
        grid.add_row(*row)
    return grid


def seat_table(
    names: Sequence[str], to_move: int, columns: dict[str, Sequence[RenderableType]]
) -> RenderableType:
    table = Table(box=None, header_style="dim", pad_edge=False)
    for header in ("seat", *columns):
        table.add_column(header, overflow="fold")
    for seat, (name, *cells) in enumerate(zip(names, *columns.values(), strict=True)):
        table.add_row(f"{seat} {name}", *cells, style="bold" if seat == to_move else "")
    return table
