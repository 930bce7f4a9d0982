"""Every argument, by its name in Python. Values stay text, so that our own checks word errors."""

from typing import Annotated, Any

import typer

from analyzer.games import EXAMPLES, GAMES


def _flag(name: str, metavar: str, help_text: str, kind: Any = str) -> Any:
    option = typer.Option(name, metavar=metavar, help=help_text, show_default=False)
    return Annotated[kind | None, option]


def _repeating(name: str, metavar: str, help_text: str) -> Any:
    return _flag(name, metavar, help_text, list[str])


def _switch(name: str, help_text: str) -> Any:
    return Annotated[bool, typer.Option(name, help=help_text)]


def _argument(metavar: str, help_text: str, kind: Any = str) -> Any:
    return Annotated[kind, typer.Argument(metavar=metavar, help=help_text, show_default=False)]


FLAGS = {
    "game": _argument("GAME", f"{', '.join(GAMES)} or your own FILE.py."),
    "variants": _argument(
        "VARIANT...", "Two or more: names, or lists such as doubles=1,toilets=0.", list[str]
    ),
    "file": _argument("FILE", "An experiment, in TOML."),
    "folder": _argument("DIR", "A folder that --out named."),
    "players": _repeating("--players", "N", "2 to 6. Default: 4, or one for each strategy given."),
    "strategy": _repeating(
        "--strategy",
        "NAME",
        "A name, level:N, FILE.toml, FILE.npz or FILE.py:NAME. Once for all seats, or once for "
        "each. Default: casual.",
    ),
    "fixed_seats": _switch("--fixed-seats", "Keep the line-up in order, instead of rotating it."),
    "variant": _flag(
        "--variant", "NAME", "A named set of rules. `analyzer rules GAME` lists them."
    ),
    "set": _repeating("--set", "KEY=VALUE", "One option on top of the variant. Repeats."),
    "deck": _flag("--deck", "FILE", "Your own Unchibasami cards: CSV, xlsx, xls, ods or TOML."),
    "handicap": _repeating(
        "--handicap", "NAME:KEY=VALUE", "Such as novice:lines_to_win=1. Repeats."
    ),
    "match": _flag("--match", "N", "Also count matches of N games."),
    "match_by": _flag("--match-by", "points|wins", "What decides a match. Default: points."),
    "details": _switch("--details", "Add the balance report's further metrics."),
    "pace": _flag("--pace", "SECONDS", "The time of one decision, for the metric `minutes`."),
    "vary": _repeating(
        "--vary", "KEY=V1,V2", "An option, players, variant, strategy or deck. Repeats."
    ),
    "title": _flag("--title", "TEXT", "For the charts and the page."),
    "size": _flag("--size", "SIZE", "quick, default or thorough."),
    "lang": _flag("--lang", "en|ja", "The language of the summary, the page and its charts."),
    "margin": _flag("--margin", "P", "The least change of a rate that matters. Default: 1%."),
    "target": _repeating("--target", "METRIC<X", 'Such as "unfinished<0.05". Repeats.'),
    "fresh": _switch("--fresh", "Start from the rough weights that the shipped fit began at."),
    "generations": _flag("--generations", "G", "Of 24 candidates each. Default: 60."),
    "games": _flag("--games", "N", "Such as 500k or 2M. Default: 1M, or 100k for Three-Line."),
    "precision": _flag("--precision", "P", "In place of --games: know win shares to +/- P."),
    "learn_games": _flag(
        "--learn-games", "N", "What a master that is not stored learns from. 0 learns nothing."
    ),
    "search_games": _flag(
        "--search-games", "N", "For the attack by search, which is slow. 0 leaves it out."
    ),
    "seed": _flag("--seed", "S", "The same arguments and seed give the same numbers. Default: 0."),
    "workers": _flag("--workers", "W", "Cores to play on. Default: all."),
    "scheduler": _flag(
        "--scheduler", "ADDRESS", "Play on this Dask cluster, or start a `local` one."
    ),
    "out": _flag(
        "--out", "DIR", "Keep the run here, with its tables, charts and page. It resumes."
    ),
    "save_games": _switch("--save-games", "Write one row for each game to Parquet, under --out."),
    "dry_run": _switch("--dry-run", "List the cells and estimate the time, and stop."),
    "as_json": _switch("--json", "Print one JSON document and nothing else."),
    "first": _flag("--game", "K", "The game's number, counted from 0."),
    "explain": _switch("--explain", "Name the choices that cost and gained each seat most."),
    "count": _flag("--count", "C", "How many games, from K on."),
}

_FEWER_GAMES = _flag("--games", "N", "At each table. Default: 100k, or 10k for Three-Line.")
_SOME_COUNTS = _repeating("--players", "N", "2 to 6. Repeats. Default: 4.")
_EVERY_COUNT = _repeating("--players", "N", "2 to 6. Repeats. Default: 2 to 5.")
_OWN_FOLDER = _flag("--out", "DIR", "Where the run is kept. Default: a folder under runs/.")

# Where a command gives an argument a meaning of its own.
OWN_FLAGS = {
    "balance": {
        "game": _argument(
            "[GAME]", f"{', '.join(GAMES)} or FILE.py. Default: both of ours.", str | None
        ),
        "players": _EVERY_COUNT,
        "games": _flag("--games", "N", "At each main table. Default: set by --size."),
        "out": _OWN_FOLDER,
    },
    "suggest": {
        "players": _SOME_COUNTS,
        "vary": _repeating(
            "--vary",
            "WHAT",
            "An option, KEY=V1,V2, options, readings, house, cards, pile, specials, handicaps or "
            "NAME:KEY. Repeats. Default: the options, or handicaps for a target on a player's win "
            "share.",
        ),
        "games": _flag(
            "--games", "N", "To confirm each. Default: 300k or more, or 36k for Three-Line."
        ),
    },
    "compare": {
        "players": _EVERY_COUNT,
        "variant": _flag("--variant", "NAME", "The rules that each VARIANT starts from."),
    },
    "run": {"games": _flag("--games", "N", "For each cell."), "out": _OWN_FOLDER},
    "tournament": {
        "strategy": _repeating(
            "--strategy", "NAME", "An entrant. Repeats. Default: all but search and master."
        ),
        "games": _FEWER_GAMES,
    },
    "advise": {
        "strategy": _flag("--strategy", "NAME", "Whose play to show. Default: expert."),
        "opponent": _flag("--opponent", "NAME", "The other seats. Default: the same."),
        "games": _FEWER_GAMES,
    },
    "tune": {
        "players": _SOME_COUNTS,
        "strategy": _flag("--strategy", "NAME", "Where to start: expert, a style or FILE.toml."),
        "opponent": _repeating(
            "--opponent", "NAME", "Repeats. `itself` is self-play. Default: expert."
        ),
        "variant": _repeating("--variant", "NAME", "Repeats, for one fit to them all."),
        "games": _flag("--games", "N", "For each candidate and table. Default: 4k, or 400."),
    },
    "learn": {
        "strategy": _flag("--strategy", "FILE.npz", "Go on from this player. Default: the master."),
        "fresh": _switch("--fresh", "Start from nothing."),
        "opponent": _flag("--opponent", "NAME", "Learn a reply to it. Default: self-play."),
        "games": _flag("--games", "N", "To learn from. Default: 2M, or 48k for Three-Line."),
        "out": _OWN_FOLDER,
    },
    "exploit": {
        "strategy": _flag("--strategy", "NAME", "The one to attack. Default: expert."),
        "games": _flag("--games", "N", "For each measurement. Default: 200k, or 24k."),
        "learn_games": _flag("--learn-games", "N", "What each reply learns from."),
    },
    "play": {
        "seat": _flag("--seat", "K", "Yours, counted from 0. Default: 0."),
        "players": _repeating("--players", "N", "With you. Default: 4, or you and each strategy."),
        "strategy": _repeating(
            "--strategy", "NAME", "Once for all the other seats, or once for each. Default: casual."
        ),
        "handicap": _repeating("--handicap", "NAME:KEY=VALUE", "Your NAME is `you`. Repeats."),
        "log": _flag("--log", "FILE", "Add the result to this playtest sheet, or start one."),
        "name": _flag("--name", "NAME", "Yours, in that sheet. Default: You."),
        "seed": _flag("--seed", "S", "Default: a new one at a terminal, and otherwise 0."),
    },
    "playtests": {
        "file": _argument("FILE", "A sheet of real results: CSV, xlsx, xls or ods."),
        "handicap": _repeating(
            "--handicap", "PERSON:KEY=VALUE", "Such as Child:lines_to_win=2. Repeats."
        ),
        "person": _repeating("--person", "NAME", "A column that is a person. Repeats."),
        "only": _repeating("--only", "COLUMN=VALUE", "Read only the rows that have it. Repeats."),
        "lowest_wins": Annotated[
            bool | None,
            typer.Option("--lowest-wins/--highest-wins", help="Lowest for places or penalties."),
        ],
        "games": _flag("--games", "N", "To simulate, at least. Default: 200k, or 24k."),
        "out": _OWN_FOLDER,
    },
    "replay": {
        "games": _flag("--games", "N", "The size of the run. It changes no game."),
        "out": _flag("--out", "DIR", "Write the JSON here."),
        "workers": Annotated[str | None, typer.Option("--workers", hidden=True)],
        "scheduler": Annotated[str | None, typer.Option("--scheduler", hidden=True)],
        "precision": Annotated[str | None, typer.Option("--precision", hidden=True)],
    },
    "new": {
        "name": _argument("NAME", "The file to write is NAME.py."),
        "example": _flag("--from", "EXAMPLE", f"{', '.join(EXAMPLES)}. Default: pig."),
    },
    "deck": {
        "file": _argument("[FILE]", "A deck to read. Default: the built-in one.", str | None),
        "column": _repeating(
            "--column",
            "ROLE=NAME",
            "Say what a column is: kind, value, count, back, include or ignore. Repeats.",
        ),
        "out": _flag(
            "--out", "FILE", "Write the deck to this new .csv, .tsv, .txt, .xlsx or .toml."
        ),
    },
}
