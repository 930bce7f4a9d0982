"""Playing one table, or a few variants of it."""

from functools import partial

from analyzer.api.arguments import Cards, Counts, Number, Pairs, PathName, Players
from analyzer.api.checks import public
from analyzer.api.result import Result
from analyzer.common.errors import InputError
from analyzer.common.numbers import run_size, seed_number


@public
def simulate(
    game: PathName,
    *,
    players: Counts = None,
    strategy: Players = None,
    fixed_seats: bool = False,
    variant: str = "basic",
    set: Pairs = None,
    deck: Cards | None = None,
    handicap: Pairs = None,
    match: Number | None = None,
    match_by: str | None = None,
    details: bool = False,
    pace: Number | None = None,
    games: Number | None = None,
    precision: Number | None = None,
    learn_games: Number | None = None,
    seed: Number = 0,
    workers: Number | None = None,
    scheduler: str | None = None,
    out: PathName | None = None,
    save_games: bool = False,
) -> Result:
    """Play one table many times, and show who wins and how the games go.

    Args:
        game: "unchibasami", "three-line" or your own "FILE.py".
        players: How many play. Default: one for each strategy if there are several, or else 4.
        strategy: A name, "FILE.toml", "FILE.npz", "FILE.py:NAME" or a function for all seats, or a
            list with one for each. Default: "casual".
        fixed_seats: Keep the line-up in order, instead of rotating it.
        variant: A named set of rules, or a list of options such as "doubles=1,toilets=0".
        set: Options on top of the variant, such as {"doubles": 1}.
        deck: Your own Unchibasami cards: a file or a DataFrame.
        handicap: Such as {"novice:lines_to_win": 2}.
        match: Also count matches of this many games.
        match_by: What decides a match: "points", the default, or "wins".
        details: Add the balance report's further metrics.
        pace: The seconds that one decision takes, for `minutes`. It turns on `details`.
        games: How many to play, such as 5000 or "2M". Default: 1M, or 100k for Three-Line.
        precision: In place of `games`: play enough to know win shares to this, such as "0.2%".
        learn_games: How many games a master learns from, where none is stored. 0 learns nothing.
        seed: The same arguments and seed give the same numbers.
        workers: Cores to play on. Default: all.
        scheduler: The address of a Dask cluster to play on, or "local" to start one.
        out: A folder to keep the run in, with its tables, charts and page. A run resumes from it.
        save_games: Keep one row for each game: as Parquet under `out`, or with no `out` as the
            table `games`.

    Returns:
        A Result with the tables `seats`, `strategies`, `metrics`, `scores` and `lengths`, and with
        `match` also `matches`.

    Example:
        >>> result = analyzer.simulate("three-line", strategy=["expert", "novice"], games=1000)
        >>> shares = result.tables["strategies"]
    """
    from analyzer.api.runner import RunOptions
    from analyzer.inputs.table_spec import read_table
    from analyzer.stats.tallies import Extra
    from analyzer.studies import simulate as study

    seating = strategy, handicap, fixed_seats, players
    table = read_table(
        game, variant, set, deck, *seating, match, match_by, learn_games=learn_games, pace=pace
    )
    setup, extra = table.setup(), Extra.DETAILS if details or table.pace else Extra.HISTOGRAMS
    count = run_size(games, precision, table.game.default_games, table.match_games)
    seeded = seed_number(seed)
    play = partial(study.simulate, setup, table.rules_name, count, seeded, extra, save_games)
    return RunOptions(workers, scheduler, out, save_games).perform(
        play, "simulate", seeded, [setup]
    )


@public
def compare(
    game: PathName,
    *variants: Pairs,
    players: Counts = None,
    strategy: Players = None,
    fixed_seats: bool = False,
    variant: str = "basic",
    set: Pairs = None,
    deck: Cards | None = None,
    handicap: Pairs = None,
    details: bool = False,
    pace: Number | None = None,
    games: Number | None = None,
    precision: Number | None = None,
    learn_games: Number | None = None,
    seed: Number = 0,
    workers: Number | None = None,
    scheduler: str | None = None,
    out: PathName | None = None,
    save_games: bool = False,
) -> Result:
    """Play the same deals under each variant, and say what changed from the first.

    Args:
        game: "unchibasami", "three-line" or your own "FILE.py".
        variants: Two or more, the baseline first: names, lists of options, or mappings.
        players: One count or several. Default: every count that the rulebook allows.
        strategy: A name, "FILE.toml", "FILE.npz", "FILE.py:NAME" or a function for all seats, or a
            list with one for each. Default: "casual".
        fixed_seats: Keep the line-up in order, instead of rotating it.
        variant: The rules that each of the variants starts from.
        set: Options on top of the variant, such as {"doubles": 1}.
        deck: Your own Unchibasami cards: a file or a DataFrame.
        handicap: Such as {"novice:lines_to_win": 2}.
        details: Add the balance report's further metrics.
        pace: The seconds that one decision takes, for `minutes`. It turns on `details`.
        games: How many to play, such as 5000 or "2M". Default: 1M, or 100k for Three-Line.
        precision: In place of `games`: play enough to know win shares to this, such as "0.2%".
        learn_games: How many games a master learns from, where none is stored. 0 learns nothing.
        seed: The same arguments and seed give the same numbers.
        workers: Cores to play on. Default: all.
        scheduler: The address of a Dask cluster to play on, or "local" to start one.
        out: A folder to keep the run in, with its tables, charts and page. A run resumes from it.
        save_games: Keep one row for each game: as Parquet under `out`, or with no `out` as the
            table `games`.

    Returns:
        A Result whose table `differences` has each metric's paired change from the baseline. It
        also has the tables of `simulate`, and `skill`.

    Example:
        >>> result = analyzer.compare("unchibasami", "basic", {"toilets": 0}, players=4, games=1000)
        >>> changes = result.tables["differences"].query("clear")
    """
    from analyzer.api.runner import RunOptions
    from analyzer.inputs.table_spec import player_counts, read_table, read_variants
    from analyzer.stats.tallies import Extra
    from analyzer.studies import compare as study

    table = read_table(
        game,
        variant,
        set,
        deck,
        strategy,
        handicap,
        fixed_seats,
        learn_games=learn_games,
        pace=pace,
    )
    compared = [pair for each in variants for pair in read_variants(table.game, each)]
    if len(compared) < 2:
        raise InputError("compare needs a baseline and at least one other variant.")
    every = table.game.usual_counts if len(table.strategies) < 2 else [table.setup().players]
    groups = [
        tuple(table.with_variant(options).setup(seats) for _, options in compared)
        for seats in player_counts(table.game, players) or every
    ]
    notes = [
        f"--set overrides {key} in {name}."
        for name, options in compared
        for key, value in options.items()
        if table.settings.get(key, value) != value
    ]
    if table.rules_name != "basic":
        notes.insert(0, f"Every variant is played with {table.rules_name.removeprefix('basic,')}.")
    count, seeded = run_size(games, precision, table.game.default_games), seed_number(seed)
    names, extra = (
        [name for name, _ in compared],
        Extra.DETAILS if details or table.pace else Extra.HISTOGRAMS,
    )
    play = partial(study.compare, groups, names, count, seeded, notes, extra, save_games)
    setups = [setup for group in groups for setup in group]
    return RunOptions(workers, scheduler, out, save_games).perform(play, "compare", seeded, setups)
