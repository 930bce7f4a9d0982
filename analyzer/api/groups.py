"""The arguments that commands share. A command's own stand beside its function."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from analyzer.api.arguments import Argument, Arguments, Unparsed, optional, positional, switch
from analyzer.api.forms import (
    Counts,
    Number,
    Pairs,
    PathName,
    SheetSource,
    StrategySource,
    StrategySources,
)
from analyzer.common import numbers
from analyzer.common.errors import InputError
from analyzer.common.text import readable
from analyzer.common.text_files import to_path
from analyzer.games import GAMES

if TYPE_CHECKING:
    from analyzer.inputs.table_spec import TableSpec


class OwnDeck(Arguments):
    deck: Unparsed[SheetSource | None] = Argument(
        "FILE",
        "Your own Unchibasami cards, or a game file's sheet: CSV, xlsx, xls, ods or TOML.",
        table_part="deck",
    )


class GameRules(OwnDeck):
    """The game, and the rules that it is played by."""

    game: Unparsed[PathName] = positional(
        "GAME", f"{', '.join(GAMES)} or your own FILE.py.", kw_only=False, table_part="game_name"
    )
    variant: Unparsed[str] = Argument(
        "NAME",
        "Named rules, which `analyzer rules GAME` lists, or options such as doubles=1,toilets=0.",
        default="basic",
        table_part="variant",
    )
    set: Unparsed[Pairs] = Argument(
        "KEY=VALUE",
        "An option on top of the variant, such as doubles=1. Repeatable.",
        table_part="settings",
    )

    def table(self, **other_parts: Any) -> "TableSpec":
        """The table that these arguments describe, with any other parts for `read_table`."""
        from analyzer.inputs.table_spec import read_table

        parts = {
            each.table_part: getattr(self, name)
            for name, each in self.declared.items()
            if each.table_part
        }
        return read_table(**parts | other_parts)


class PlayerCount(Arguments):
    players: Unparsed[Counts] = Argument(
        "N",
        "How many play. Default: one for each of several strategies, or 4.",
        table_part="players",
    )


class PlayerCounts(Arguments):
    """A --players that repeats, for several sizes of table. List it first among the bases."""

    players: Unparsed[Counts] = Argument(
        "N", "How many play. Repeatable. Default: every count that the rulebook allows."
    )


class Handicaps(Arguments):
    handicap: Unparsed[Pairs] = Argument(
        "NAME:KEY=VALUE",
        "For each player of a strategy, such as novice:lines_to_win=2. Repeatable.",
        table_part="handicaps",
    )


class SeatedTable(GameRules, PlayerCount, Handicaps):
    """The rules, and who sits at the table."""

    strategy: Unparsed[StrategySources] = Argument(
        "NAME",
        "A name such as expert, or level:N, FILE.toml, FILE.npz or FILE.py:NAME. Give it once for "
        "all seats, or once for each. Default: casual.",
        table_part="strategies",
    )
    among: Unparsed[StrategySource | None] = Argument(
        "NAME", "Fills the seats that `strategy` leaves, at every player count.", table_part="among"
    )
    fixed_seats: Argument[bool, bool] = switch(
        "Keep the line-up in order, instead of rotating it.", table_part="fixed_seats"
    )


class Pace(Arguments):
    pace: Argument[Number | None, float | None] = Argument(
        "SECONDS",
        "The seconds that one decision takes, for the metric minutes. Default: an assumed pace.",
        optional(numbers.pace_seconds),
        table_part="pace",
    )


class Measures(Pace):
    """What is measured besides the usual metrics."""

    match: Unparsed[Number | None] = Argument(
        "N", "Also count matches of this many games.", table_part="match"
    )
    match_by: Unparsed[str | None] = Argument(
        "points|wins", "What decides a match: points, the default, or wins.", table_part="match_by"
    )
    details: Argument[bool, bool] = switch(
        "Add the balance report's further metrics, as does any `pace`."
    )

    @property
    def has_details(self) -> bool:
        """Whether the further metrics are wanted."""
        return self.details or self.pace is not None


class Title(Arguments):
    title: Argument[str | int | float | None, str | None] = Argument(
        "TEXT", "A title for the charts and the page.", optional(readable)
    )


class Size(Arguments):
    """How many games are played, and which."""

    games: Argument[Number | None, int | None] = Argument(
        "N",
        "How many games to play, such as 500k or 2M. Default: 1M, or 100k for Three-Line, or 200k "
        "for a game file.",
        optional(numbers.game_count),
    )
    precision: Argument[Number | None, float | None] = Argument(
        "P",
        "In place of `games`: play enough to know win shares to within this, such as 0.2%.",
        optional(numbers.precision_share),
    )
    learn_games: Argument[Number | None, int | None] = Argument(
        "N",
        "How many games a master learns from, where none is stored, even in a game that could be "
        "solved. 0 learns nothing.",
        optional(numbers.game_count, "--learn-games", 0),
        table_part="learn_games",
    )
    learn_seed: Argument[Number, int] = Argument(
        "N",
        "Learn the masters from other seeds, even where one is shipped.",
        lambda value: numbers.whole_number(value, "--learn-seed", 0, 2**32),
        default=0,
        table_part="learn_seed",
    )
    seed: Argument[Number, int] = Argument(
        "S", "The same arguments and seed give the same numbers.", numbers.seed_number, default=0
    )

    def game_count(self, default: int, match_games: int = 1) -> int:
        """What `games` or `precision` asks for, with matches of this length."""
        if self.precision is None:
            return self.games or default
        if self.games is not None:
            raise InputError("give --games or --precision, not both.")
        return numbers.games_for_precision(self.precision, match_games)

    @property
    def may_grow(self) -> bool:
        """Whether the study may choose to play more than its default number of games."""
        return self.games is None and self.precision is None


class Running(Arguments):
    """Where a run is played and kept. Neither changes its numbers."""

    workers: Argument[Number | None, int] = Argument(
        "W", "How many cores to use. Default: all.", numbers.worker_count
    )
    scheduler: Argument[str | None, str | None] = Argument(
        "ADDRESS", 'The address of a Dask cluster to play on, or "local" to start one.'
    )
    out: Argument[PathName | None, Path | None] = Argument(
        "DIR",
        "A folder to keep the run in, with its tables, charts and page. A run resumes from it.",
        optional(to_path),
    )


class KeptRunning(Running):
    """The same as `Running`, for a command that always keeps a folder."""

    out = Running.out.meaning("The folder to keep the run in. Default: one under runs/.")


class SavingGames(Running):
    save_games: Argument[bool, bool] = switch("Keep one row for each game, as Parquet under `out`.")
