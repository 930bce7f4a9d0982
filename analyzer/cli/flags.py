"""The arguments that commands share. They arrive as text, so our own checks word the errors."""

from pathlib import Path
from typing import Annotated, Any

import typer

from analyzer.games import GAMES


def option(name: str, metavar: str, help_text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help_text)


GameName = Annotated[str, typer.Argument(metavar="GAME", help=" or ".join(GAMES))]
Players = Annotated[
    str | None, option("--players", "N", "2 to 5. Default: 4, or one for each strategy given.")
]
Strategies = Annotated[
    list[str] | None,
    option(
        "--strategy",
        "NAME",
        "A name, FILE.toml or FILE.py:NAME. Once for all seats, or once for each. Default: casual.",
    ),
]
FixedSeats = Annotated[
    bool, typer.Option("--fixed-seats", help="Keep the line-up in order, instead of rotating it.")
]
Variant = Annotated[
    str, option("--variant", "NAME", "A named set of rules. `analyzer rules GAME` lists them.")
]
Settings = Annotated[
    list[str] | None, option("--set", "KEY=VALUE", "One option on top of the variant. Repeats.")
]
Games = Annotated[
    str | None,
    option("--games", "N", "Such as 500k or 2M. Default: 1M for Unchibasami, 100k for Three-Line."),
]
Seed = Annotated[str, option("--seed", "S", "The same arguments and seed give the same numbers.")]
Workers = Annotated[str | None, option("--workers", "W", "Threads to play on. Default: all cores.")]
Out = Annotated[Path | None, option("--out", "DIR", "Write JSON, CSV tables and charts here.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else.")]
