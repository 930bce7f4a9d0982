"""Games that people played."""

from functools import partial
from pathlib import PurePath

from analyzer.api.arguments import Cards, Number, Pairs, PathName
from analyzer.api.checks import public
from analyzer.api.result import Result
from analyzer.common.numbers import game_count, seed_number


@public
def playtests(
    game: PathName,
    file: Cards,
    *,
    variant: str = "basic",
    set: Pairs = None,
    deck: Cards | None = None,
    handicap: Pairs = None,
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
    from analyzer.inputs.playtests.sheet import read_sheet
    from analyzer.inputs.sheet_files import sheet_file
    from analyzer.inputs.table_spec import read_table
    from analyzer.studies.playtests import figures, report

    table = read_table(game, variant, set, deck, None, handicap, learn_games=learn_games)
    sheet = read_sheet(table.game, *sheet_file(file, "a playtest sheet"))
    lineups = figures.lineups_of(sheet, table)
    count, seeded = game_count(games, default=table.game.report_games), seed_number(seed)
    study = partial(report.playtests, sheet, lineups, table.rules_name, count, seeded)
    # No tallies are stored, so a sheet may grow, and gain people, and keep its folder.
    rules = figures.bare_table(table)
    arguments = {"sheet": PurePath(sheet.path).name, "handicaps": table.handicaps}
    run_options = RunOptions(workers, scheduler, out, default_name="playtests")
    return run_options.perform(study, "playtests", seeded, [rules], arguments)
