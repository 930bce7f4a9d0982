"""Tables for the terminal."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from rich import box
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.segment import Segment
from rich.table import Table
from rich.text import Text

from reports.language import paragraph, tr
from reports.text import printable


def print_report(
    heading: str, tables: Iterable[RenderableType], findings: Sequence[str], notes: Sequence[str]
) -> None:
    console = plain_console()
    console.print(_bold(heading))
    for table in tables:
        console.print()
        console.print(table, crop=False)
    if findings:
        console.print()
        console.print(_bullets(tr("In words"), findings))
    console.print()
    console.print(paragraph(tr("Intervals are 95%."), *notes))


def print_rulebook(title: str, book: Mapping[str, Any]) -> None:
    options, house_rules = (
        [_option_row(each) for each in book["options"] if each["house_rule"] == wanted]
        for wanted in (False, True)
    )
    columns = ["option", "default", "meaning"]
    variants = [(row["variant"], row["options"] or "the defaults") for row in book["variants"]]
    strategies = [(row["strategy"], row["description"]) for row in book["strategies"]]
    handicaps = [(row["handicap"], row["values"], row["meaning"]) for row in book["handicaps"]]
    reading = "* A reading: tables play this rule either way."
    reading *= any(each["reading"] for each in book["options"])
    console = plain_console()
    console.print(_bold(title), f": {book['summary']}", sep="")
    for part in (
        *([text_table("Options (--set KEY=VALUE)", columns, options, reading)] if options else []),
        *(
            [text_table("House rules (--set KEY=VALUE)", columns, house_rules)]
            if house_rules
            else []
        ),
        text_table("Variants (--variant NAME)", ["variant", "options"], variants),
        text_table("Strategies (--strategy NAME)", ["strategy", "how it plays"], strategies),
        *[
            text_table(
                "Handicaps (--handicap NAME:KEY=VALUE)", ["key", "values", "meaning"], handicaps
            )
        ]
        * bool(handicaps),
        *([_card_table("Cards", book["cards"])] if book["cards"] else []),
        *book["notes"],
        *[_bullets("Assumed, where the rulebook is silent", book["assumptions"])]
        * bool(book["assumptions"]),
    ):
        console.print()
        console.print(part)


def _option_row(option: Mapping[str, Any]) -> tuple[str, str, str]:
    name = f"{option['option']}*" if option["reading"] else option["option"]
    return name, option["default"], f"Takes {option['values']}.\n{option['meaning']}"


def print_deck(path: str, cards: Sequence[Mapping[str, Any]], remarks: Sequence[str]) -> None:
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
    """A row of None leaves a gap."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for header in headers:
        table.add_column(header, overflow="fold")
    for row in rows:
        table.add_row(*(row or ()))
    return Group(*([_bold(title)] if title else []), table, *([footer] if footer else []))


def to_paste(title: str, command: str) -> RenderableType:
    """A command stays on one line, however long."""
    return Group(_bold(title), _Unwrapped(printable(command)))


class _Unwrapped(NamedTuple):
    text: str

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield Segment(f"{self.text}\n")


def _bullets(title: str, sentences: Sequence[str]) -> RenderableType:
    grid = Table.grid(padding=(0, 1))
    grid.add_column()
    grid.add_column(overflow="fold")
    for sentence in sentences:
        grid.add_row("-", sentence)
    return Group(_bold(title), grid)


def _bold(text: str) -> Text:
    return Text(printable(text), "bold")


class _PlainConsole(Console):
    def render_str(self, text: str, **options: Any) -> Text:
        """Every string that is printed, in a table or not, comes through here."""
        return super().render_str(printable(text), **options)


def plain_console(stderr: bool = False) -> Console:
    # Users' own words appear in the tables, so nothing is read as markup.
    return _PlainConsole(stderr=stderr, markup=False, emoji=False, highlight=False)
