"""Games that people played."""

from functools import partial
from pathlib import PurePath

from analyzer.api import groups
from analyzer.api.arguments import Argument, Unparsed, positional
from analyzer.api.forms import SheetSource, Texts
from analyzer.api.public import public
from analyzer.common.text import listed
from analyzer.common.text_files import sheet_file, sheet_key
from analyzer.model.result_data import ResultData


class PlaytestsArguments(
    groups.GameRules, groups.Handicaps, groups.Size, groups.KeptRunning, without=("precision",)
):
    file: Unparsed[SheetSource] = positional(
        "FILE",
        "A sheet of real results (CSV, xlsx, xls or ods), with a row for each game and a column "
        "of scores for each person.",
        kw_only=False,
    )
    person: Argument[Texts, list[str]] = Argument(
        "NAME",
        "A column that is a person, where the sheet leaves that in doubt. Repeatable.",
        listed,
    )
    only: Argument[Texts, list[str]] = Argument(
        "COLUMN=VALUE", "Read only the rows that have this, such as Version=v2. Repeatable.", listed
    )
    lowest_wins: Argument[bool | None, bool | None] = Argument(
        "",
        "Whether the lowest number wins, as with places or penalties.",
        flag="--lowest-wins/--highest-wins",
    )
    handicap = groups.Handicaps.handicap.meaning(
        "A handicap that a person had in every game, such as Child:lines_to_win=2. Repeatable."
    )
    games = groups.Size.games.meaning(
        "How many games to simulate, or more for a long sheet. Default: 200k, or 24k for "
        "Three-Line."
    )


@public(PlaytestsArguments)
def playtests(given: PlaytestsArguments) -> ResultData:
    """Read real results: each person's level, their pace, and whether the simulation fits them.

    Returns:
        A Result with the tables `players`, `figures` and `spreads`. `document["fits"]` is False
        where no levels explain the results, and `document["pace"]` is in seconds for a decision.

    Example:
        >>> result = analyzer.playtests("three-line", "examples/playtests.csv", games=500)
        >>> levels = result.tables["players"][["name", "level"]]
    """
    from analyzer.api.runner import perform
    from analyzer.inputs.playtests.sheet import Answers, read_playtests
    from analyzer.studies.playtests import figures, report

    table = given.table()
    rules, answers = figures.bare_table(table), Answers(given.person, given.only, given.lowest_wins)
    sheet = read_playtests(table, *sheet_file(given.file, "a playtest sheet"), answers)
    lineups, games = figures.lineups_of(sheet, table), given.game_count(table.game.report_games)
    study = partial(report.playtests, sheet, lineups, table.rules_name, games, given.seed)
    # No tallies are stored, so a sheet may grow, and gain people, and keep its folder.
    arguments = {"sheet": PurePath(sheet.path).name, "handicaps": table.handicaps}
    folder_name = f"playtests-{sheet_key(given.file)}"
    return perform(given, "playtests", study, given.seed, [rules], arguments, folder_name)
