"""Studying the players."""

from dataclasses import replace
from functools import partial

from analyzer.api.arguments import Cards, Counts, Number, Pairs, PathName, Player, Players, Texts
from analyzer.api.checks import public
from analyzer.api.result import Result
from analyzer.common.errors import InputError
from analyzer.common.named import source, sources
from analyzer.common.numbers import game_count, run_size, seed_number, whole_number
from analyzer.common.text import listed

# These play many tables, so they play a share of the game's usual number at each.
_TENTH = 10
_TUNING_SHARE = 250


@public
def tournament(
    game: PathName,
    *,
    players: Counts = None,
    strategy: Players = None,
    variant: str = "basic",
    set: Pairs = None,
    deck: Cards | None = None,
    games: Number | None = None,
    precision: Number | None = None,
    learn_games: Number | None = None,
    seed: Number = 0,
    workers: Number | None = None,
    scheduler: str | None = None,
    out: PathName | None = None,
) -> Result:
    """Play every strategy among every other, and say whether one dominates.

    Args:
        game: "unchibasami", "three-line" or your own "FILE.py".
        players: How many play. Default: one for each strategy if there are several, or else 4.
        strategy: The entrants. Default: all but search and master.
        variant: A named set of rules, or a list of options such as "doubles=1,toilets=0".
        set: Options on top of the variant, such as {"doubles": 1}.
        deck: Your own Unchibasami cards: a file or a DataFrame.
        games: At each table. Default: 100k, or 10k for Three-Line.
        precision: In place of `games`: play enough to know win shares to this, such as "0.2%".
        learn_games: How many games a master learns from, where none is stored. 0 learns nothing.
        seed: The same arguments and seed give the same numbers.
        workers: Cores to play on. Default: all.
        scheduler: The address of a Dask cluster to play on, or "local" to start one.
        out: A folder to keep the run in, with its tables, charts and page. A run resumes from it.

    Returns:
        A Result with the tables `pairs` and `ratings`, and at two players `equilibrium`.

    Example:
        >>> result = analyzer.tournament("unchibasami", players=2, games=1000)
        >>> ratings = result.tables["ratings"]
    """
    from analyzer.api.runner import RunOptions
    from analyzer.inputs.table_spec import read_table
    from analyzer.studies import tournament as study

    table = read_table(
        game,
        variant,
        set,
        deck,
        dict.fromkeys(sources(strategy)),
        players=players,
        learn_games=learn_games,
    )
    entrants = table.strategies or study.default_entrants(table.game)
    if len(entrants) < 2:
        raise InputError("a tournament needs two or more different strategies.")
    one_each = players is None and len(table.strategies) in table.game.players
    setup = replace(table, strategies=()).setup(len(entrants) if one_each else None)
    count, seeded = (
        run_size(games, precision, table.game.default_games // _TENTH),
        seed_number(seed),
    )
    play = partial(study.tournament, setup, table.rules_name, entrants, count, seeded)
    tables = [setup.one_among(entrant, entrant) for entrant in entrants]
    return RunOptions(workers, scheduler, out).perform(play, "tournament", seeded, tables)


@public
def advise(
    game: PathName,
    *,
    players: Counts = None,
    strategy: Player | None = None,
    opponent: Player | None = None,
    variant: str = "basic",
    set: Pairs = None,
    deck: Cards | None = None,
    games: Number | None = None,
    precision: Number | None = None,
    learn_games: Number | None = None,
    seed: Number = 0,
    workers: Number | None = None,
    scheduler: str | None = None,
    out: PathName | None = None,
) -> Result:
    """Show what a strategy does, how that pays, and what each kind of choice is worth.

    Args:
        game: "unchibasami", "three-line" or your own "FILE.py".
        players: How many play. Default: 4.
        strategy: Whose play to show. Default: the expert.
        opponent: The other seats. Default: the same.
        variant: A named set of rules, or a list of options such as "doubles=1,toilets=0".
        set: Options on top of the variant, such as {"doubles": 1}.
        deck: Your own Unchibasami cards: a file or a DataFrame.
        games: At each table. Default: 100k, or 10k for Three-Line.
        precision: In place of `games`: play enough to know win shares to this, such as "0.2%".
        learn_games: How many games a master learns from, where none is stored. 0 learns nothing.
        seed: The same arguments and seed give the same numbers.
        workers: Cores to play on. Default: all.
        scheduler: The address of a Dask cluster to play on, or "local" to start one.
        out: A folder to keep the run in, with its tables, charts and page. A run resumes from it.

    Returns:
        A Result with the tables `habits` and `choices`.

    Example:
        >>> result = analyzer.advise("unchibasami", players=3, opponent="casual", games=1000)
        >>> habits = result.tables["habits"]
    """
    from analyzer.api.runner import RunOptions
    from analyzer.inputs.strategy_files import find_strategy
    from analyzer.inputs.table_spec import read_table
    from analyzer.studies import advise as study

    table = read_table(game, variant, set, deck, strategy, players=players, learn_games=learn_games)
    rates = table.game.require(table.game.event_rates, "events to count, which advise needs")
    one = table.strategies[0] if table.strategies else table.game.expert
    rival = one if opponent is None else find_strategy(table.game, source(opponent))
    setup = table.setup().one_among(one, rival)
    count, seeded = (
        run_size(games, precision, table.game.default_games // _TENTH),
        seed_number(seed),
    )
    play = partial(study.advise, setup, rates, table.rules_name, count, seeded)
    return RunOptions(workers, scheduler, out).perform(play, "advise", seeded, [setup])


@public
def tune(
    game: PathName,
    *,
    players: Counts = None,
    strategy: PathName | None = None,
    fresh: bool = False,
    opponent: Players = None,
    variant: Texts = None,
    set: Pairs = None,
    deck: Cards | None = None,
    generations: Number = 60,
    games: Number | None = None,
    learn_games: Number | None = None,
    seed: Number = 0,
    workers: Number | None = None,
    scheduler: str | None = None,
    out: PathName | None = None,
) -> Result:
    """Fit the expert's weights to some tables. --out writes weights.toml, for --strategy.

    Args:
        game: "unchibasami", "three-line" or your own "FILE.py".
        players: One count or several. Default: 4.
        strategy: Where to start: a style or "FILE.toml". Default: the expert.
        fresh: Start from the rough weights that the shipped fit began at.
        opponent: One or several. "itself" is self-play. Default: the expert.
        variant: One or several, for one fit to them all.
        set: Options on top of the variant, such as {"doubles": 1}.
        deck: Your own Unchibasami cards: a file or a DataFrame.
        generations: Of 24 candidates each.
        games: For each candidate and table. Default: 4k, or 400 for Three-Line.
        learn_games: How many games a master learns from, where none is stored. 0 learns nothing.
        seed: The same arguments and seed give the same numbers.
        workers: Cores to play on. Default: all.
        scheduler: The address of a Dask cluster to play on, or "local" to start one.
        out: A folder to keep the run in, with its tables, charts and page. A run resumes from it.

    Returns:
        A Result with the tables `gains`, `weights` and `progress`, and weights.toml in `files`.

    Example:
        >>> result = analyzer.tune("unchibasami", opponent="casual", generations=2, games=50)
        >>> text = result.files["weights.toml"]
    """
    from analyzer.api.runner import RunOptions
    from analyzer.inputs.strategy_files import find_strategy
    from analyzer.inputs.table_spec import player_count, read_table
    from analyzer.studies import tune as study

    specs = [
        read_table(game, each, set, deck, learn_games=learn_games)
        for each in listed(variant) or ["basic"]
    ]
    played, expert = specs[0].game, specs[0].game.expert
    start = expert if strategy is None else find_strategy(played, str(strategy))
    played.require(expert.weights or None, "hand-written expert to tune. Use `learn`")
    if not start.weights or start.budget:
        raise InputError(
            f"{start.name} has no weights to tune. Tune {expert.name}, a style or a FILE.toml."
        )
    rivals = [
        None if name == study.ITSELF else find_strategy(played, name)
        for name in sources(opponent) or [expert.name]
    ]
    tables = [
        study.Table(spec.rules_name, spec.setup(player_count(played, seats)), rival)
        for spec in specs
        for seats in listed(players) or [str(played.usual_players)]
        for rival in rivals
    ]
    if fresh:
        start = study.fresh_start(played, start)
    rounds, seeded = whole_number(generations, "--generations", 1, 100_000), seed_number(seed)
    count = game_count(games, default=played.default_games // _TUNING_SHARE)
    play = partial(study.tune, start, tables, rounds, count, seeded)
    setups = [table.seat(start, start) for table in tables]
    return RunOptions(workers, scheduler, out).perform(
        play, "tune", seeded, setups, {"games": count}
    )
