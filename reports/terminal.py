"""What the terminal shows: tables, and pieces of a game's screen. None needs colour to be read."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from rich import box
from rich.columns import Columns
from rich.console import Console, Group, RenderableType
from rich.panel import Panel
from rich.segment import Segment, Segments
from rich.table import Table
from rich.text import Text

from reports.language import paragraph, tr
from reports.text import printable


def print_report(
    heading: str, tables: Iterable[RenderableType], findings: Sequence[str], notes: Sequence[str]
) -> None:
    """Print a result: its heading and tables, and then its findings and notes."""
    console = plain_console()
    console.print(styled(heading, "bold"))
    for table in tables:
        console.print()
        console.print(table, crop=False)
    if findings:
        console.print()
        console.print(_bullets(tr("In words"), findings))
    console.print()
    console.print(paragraph(tr("Intervals are 95%."), *notes))


def print_rulebook(title: str, book: Mapping[str, Any]) -> None:
    """Print the JSON of `rules` as tables."""
    console = plain_console()
    console.print(styled(title, "bold"), f": {book['summary']}", sep="")
    for part in _rulebook_parts(book):
        console.print()
        console.print(part)


def _rulebook_parts(book: Mapping[str, Any]) -> Iterator[RenderableType]:
    for title, are_house_rules in (("Options", False), ("House rules", True)):
        if options := [each for each in book["options"] if each["house_rule"] == are_house_rules]:
            has_reading = any(each["reading"] for each in options)
            footer = "* A reading: tables play this rule either way." if has_reading else ""
            headers, rows = ["option", "default", "meaning"], map(_option_row, options)
            yield text_table(f"{title} (--set KEY=VALUE)", headers, rows, footer)
    variants = [(row["variant"], row["options"] or "the defaults") for row in book["variants"]]
    yield text_table("Variants (--variant NAME)", ["variant", "options"], variants)
    strategies = [(row["strategy"], row["description"]) for row in book["strategies"]]
    yield text_table("Strategies (--strategy NAME)", ["strategy", "how it plays"], strategies)
    if handicaps := [(row["handicap"], row["values"], row["meaning"]) for row in book["handicaps"]]:
        yield text_table(
            "Handicaps (--handicap NAME:KEY=VALUE)", ["key", "values", "meaning"], handicaps
        )
    if book["is_sheet"]:
        for columns, cards in groupby(book["cards"], list):
            texts = ([str(cell) for cell in card.values()] for card in cards)
            yield text_table("Cards (--set ROW.COLUMN=NUMBER)", columns, texts)
    elif book["cards"]:
        yield _card_table("Cards", book["cards"])
    yield from book["notes"]
    if book["assumptions"]:
        yield _bullets("Assumed, where the rulebook is silent", book["assumptions"])


def _option_row(option: Mapping[str, Any]) -> tuple[str, str, str]:
    name = f"{option['option']}*" if option["reading"] else option["option"]
    return name, option["default"], f"Takes {option['values']}.\n{option['meaning']}"


def print_deck(path: str, cards: Sequence[Mapping[str, Any]], remarks: Sequence[str]) -> None:
    """Print a deck's cards by kind, and the remarks on how it was read."""
    plain_console().print(_card_table(path, cards), "", *remarks, sep="\n")


def _card_table(title: str, cards: Sequence[Mapping[str, Any]]) -> RenderableType:
    rows = []
    for kind, group in groupby(cards, lambda row: row["kind"]):
        values = [str(row["value"]) for row in group for _ in range(row["count"])]
        rows.append([kind, str(len(values)), " ".join(values)])
    return text_table(title, ["kind", "cards", "values"], rows)


def text_table(
    title: str,
    headers: Sequence[str],
    rows: Iterable[Sequence[str] | None],
    footer: str = "",
) -> RenderableType:
    """Make a table of texts. A row of None leaves a gap."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for header in headers:
        table.add_column(header, overflow="fold")
    for row in rows:
        table.add_row(*(row or ()))
    return Group(*([styled(title, "bold")] if title else []), table, *([footer] if footer else []))


def frame_table(
    title: str, frame: Any, headers: Mapping[str, str], footer: str = ""
) -> RenderableType:
    """Show some columns of a tidy table, each under its header. One that it lacks is left out."""
    from reports.tables import cell_text  # It imports pandas, which `rules` does without.

    names = [name for name in headers if name in frame]
    rows = [[cell_text(row, name) for name in names] for row in frame.to_dict("records")]
    return text_table(title, [headers[name] for name in names], rows, footer)


def to_paste(title: str, command: str) -> RenderableType:
    """Show a command on one line, however long, so that it can be copied."""
    return Group(styled(title, "bold"), Segments([Segment(printable(command))], new_lines=True))


def _bullets(title: str, sentences: Sequence[str]) -> RenderableType:
    grid = Table.grid(padding=(0, 1))
    grid.add_column()
    grid.add_column(overflow="fold")
    for sentence in sentences:
        grid.add_row("-", sentence)
    return Group(styled(title, "bold"), grid)


class _PlainConsole(Console):
    def render_str(self, text: str, **options: Any) -> Text:
        """Make a string printable. Rich calls this for every string, in a table or not."""
        return super().render_str(printable(text), **options)


def plain_console(stderr: bool = False) -> Console:
    """Make a console that prints users' words as they are, but harmless."""
    # Users' own words appear in the tables, so nothing is read as markup.
    return _PlainConsole(stderr=stderr, markup=False, emoji=False, highlight=False)


def styled(text: object, style: str = "") -> Text:
    """Make a harmless text in a style of rich's, such as `bold red`."""
    return Text(printable(text), style)


def framed(title: str, *parts: RenderableType) -> RenderableType:
    """Put the parts of a screen in a frame, under a title."""
    heading = styled(title, "bold")
    return Panel(Group(*parts), box.ROUNDED, title=heading, title_align="left", width=80)


def card_row(faces: Iterable[Text]) -> RenderableType:
    """Draw cards side by side."""
    return Columns([Panel(face, box.ROUNDED, expand=False) for face in faces], padding=0)


def labelled(rows: Iterable[tuple[str, RenderableType]]) -> RenderableType:
    """Set some parts one under another, each beside its label."""
    grid = Table.grid(padding=(0, 2))
    grid.add_column(style="bold", vertical="middle", overflow="fold")
    grid.add_column(overflow="fold")
    for row in rows:
        grid.add_row(*row)
    return grid


def seat_table(
    names: Sequence[str], to_move: int, columns: dict[str, Sequence[RenderableType]]
) -> RenderableType:
    """Tabulate the seats, with the one to move in bold."""
    table = Table(box=None, header_style="dim", pad_edge=False)
    for header in ("seat", *columns):
        table.add_column(header, overflow="fold")
    for seat, (name, *cells) in enumerate(zip(names, *columns.values(), strict=True)):
        table.add_row(f"{seat} {name}", *cells, style="bold" if seat == to_move else "")
    return table
