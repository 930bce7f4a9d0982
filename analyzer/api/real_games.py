"""Games that people played."""

from functools import partial
from pathlib import PurePath

from analyzer.api.arguments import Cards, Number, Pairs, PathName, Texts
from analyzer.api.checks import public
from analyzer.api.result import Result
from analyzer.common.numbers import game_count, seed_number
from analyzer.common.text import listed


@public
def playtests(
    game: PathName,
    file: Cards,
    *,
    variant: str = "basic",
    set: Pairs = None,
    deck: Cards | None = None,
    handicap: Pairs = None,
    person: Texts = None,
    only: Texts = None,
    lowest_wins: bool | None = None,
    games: Number | None = None,
    learn_games: Number | None = None,
    seed: Number = 0,
    workers: Number | None = None,
    scheduler: str | None = None,
    out: PathName | None = None,
) -> Result:
    """Read real results: each person's level, their pace, and whether the simulation fits them.

    Args:
        game: "unchibasami", "three-line" or your own "FILE.py".
        file: A sheet or a DataFrame, with a row for each game and a column of scores for each
            person.
        variant: The rules that they played: a name, or a list such as "doubles=1,toilets=0".
        set: Options on top of the variant, such as {"doubles": 1}.
        deck: Your own Unchibasami cards: a file or a DataFrame.
        handicap: That a person had in every game, such as {"Child:lines_to_win": 2}.
        person: The columns that are people, where the sheet leaves that in doubt.
        only: Keeps the rows that have this in a column, such as "Version=v2".
        lowest_wins: True for places or penalties. False settles that they are neither.
        games: To simulate over the whole dial. A long sheet gets more. Default: 200k, or 24k for
            Three-Line.
        learn_games: How many games a master learns from, where none is stored. 0 learns nothing.
        seed: The same arguments and seed give the same numbers.
        workers: Cores to play on. Default: all.
        scheduler: The address of a Dask cluster to play on, or "local" to start one.
        out: Where the charts and the page are kept. Default: a folder under runs/.

    Returns:
        A Result with the tables `players`, `figures` and `spreads`. `document["fits"]` is False
        where no levels explain the results, and `document["pace"]` is in seconds for a decision.

    Example:
        >>> result = analyzer.playtests("three-line", "examples/playtests.csv", games=500)
        >>> levels = result.tables["players"][["name", "level"]]
    """
    from analyzer.api.runner import RunOptions
    from analyzer.inputs.playtests.sheet import Answers, read_sheet
    from analyzer.inputs.sheet_files import sheet_file, sheet_key
    from analyzer.inputs.table_spec import read_table
    from analyzer.studies.playtests import figures, report

    table = read_table(game, variant, set, deck, None, handicap, learn_games=learn_games)
    rules, answers = figures.bare_table(table), Answers(listed(person), listed(only), lowest_wins)
    sheet = read_sheet(rules, *sheet_file(file, "a playtest sheet"), answers)
    lineups = figures.lineups_of(sheet, table)
    count, seeded = game_count(games, default=table.game.report_games), seed_number(seed)
    study = partial(report.playtests, sheet, lineups, table.rules_name, count, seeded)
    # No tallies are stored, so a sheet may grow, and gain people, and keep its folder.
    arguments = {"sheet": PurePath(sheet.path).name, "handicaps": table.handicaps}
    run_options = RunOptions(workers, scheduler, out, default_name=f"playtests-{sheet_key(file)}")
    return run_options.perform(study, "playtests", seeded, [rules], arguments)
