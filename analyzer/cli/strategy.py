"""The commands that study strategies."""

from typing import Annotated

import typer

from analyzer.arguments import game_count, seed_number, whole_number
from analyzer.cli import flags
from analyzer.cli.output import deliver
from analyzer.errors import InputError
from analyzer.folders import check_folder

# These commands play many tables, so they play a share of the game's usual number at each.
_TENTH = 10
_TUNING_SHARE = 250

FewerGames = Annotated[
    str | None,
    flags.option("--games", "N", "At each table. Default: 100k, or 10k for Three-Line."),
]


def tournament(
    game: flags.GameName,
    players: flags.Players = None,
    strategies: Annotated[
        list[str] | None,
        flags.option("--strategy", "NAME", "An entrant. Repeats. Default: all but search."),
    ] = None,
    variant: flags.Variant = "basic",
    settings: flags.Settings = None,
    games: FewerGames = None,
    seed: flags.Seed = "0",
    workers: flags.Workers = None,
    out: flags.Out = None,
    as_json: flags.AsJson = False,
) -> None:
    """Play every strategy among every other, and say whether one dominates.

    Example: analyzer tournament unchibasami --players 2
    """
    from analyzer.cli.progress import watched_engine
    from analyzer.setups import find_strategy, make_setup, name_rules
    from analyzer.studies import tournament as study

    names = list(dict.fromkeys(strategies or ()))
    seats = len(names) if players is None and 2 <= len(names) <= 5 else players
    setup = make_setup(game, seats, None, [variant], settings)
    names = names or [each.name for each in setup.game.strategies if each.player != "search"]
    entrants = [find_strategy(setup.game, name) for name in names]
    if len(entrants) < 2:
        raise InputError("a tournament needs two or more different strategies.")
    count = game_count(games, default=setup.game.default_games // _TENTH)
    rules, seeded = name_rules(variant, settings), seed_number(seed)
    with watched_engine(workers) as engine:
        check_folder(out, "tournament", study.OUTPUTS)
        result = study.tournament(setup, rules, entrants, count, seeded, engine)
    deliver(result, out, as_json)


def advise(
    game: flags.GameName,
    players: Annotated[str | None, flags.option("--players", "N", "2 to 5. Default: 4.")] = None,
    strategy: Annotated[str, flags.option("--strategy", "NAME", "Whose play to show.")] = "expert",
    opponent: Annotated[
        str | None, flags.option("--opponent", "NAME", "The other seats. Default: the same.")
    ] = None,
    variant: flags.Variant = "basic",
    settings: flags.Settings = None,
    games: FewerGames = None,
    seed: flags.Seed = "0",
    workers: flags.Workers = None,
    out: flags.Out = None,
    as_json: flags.AsJson = False,
) -> None:
    """Show what a strategy does, how that pays, and what each kind of choice is worth.

    Example: analyzer advise unchibasami --players 3 --opponent casual
    """
    from analyzer.cli.progress import watched_engine
    from analyzer.setups import find_strategy, make_setup, name_rules
    from analyzer.studies import advise as study

    setup = make_setup(game, players, [strategy], [variant], settings)
    rival = find_strategy(setup.game, strategy if opponent is None else opponent)
    count = game_count(games, default=setup.game.default_games // _TENTH)
    rules, seeded = name_rules(variant, settings), seed_number(seed)
    with watched_engine(workers) as engine:
        check_folder(out, "advise", study.OUTPUTS)
        result = study.advise(setup, rules, rival, count, seeded, engine)
    deliver(result, out, as_json)


def tune(
    game: flags.GameName,
    players: Annotated[
        list[str] | None, flags.option("--players", "N", "2 to 5. Repeats. Default: 4.")
    ] = None,
    strategy: Annotated[
        str, flags.option("--strategy", "NAME", "Where to start: expert, a style or FILE.toml.")
    ] = "expert",
    fresh: Annotated[
        bool,
        typer.Option("--fresh", help="Start from the rough weights that the shipped fit began at."),
    ] = False,
    opponents: Annotated[
        list[str] | None,
        flags.option("--opponent", "NAME", "Repeats. `itself` is self-play. Default: expert."),
    ] = None,
    variants: Annotated[
        list[str] | None,
        flags.option("--variant", "NAME", "Repeats, for one fit to them all. Default: basic."),
    ] = None,
    settings: flags.Settings = None,
    generations: Annotated[str, flags.option("--generations", "G", "Of 24 candidates.")] = "60",
    games: Annotated[
        str | None,
        flags.option(
            "--games", "N", "For each candidate and table. Default: 4k, or 400 for Three-Line."
        ),
    ] = None,
    seed: flags.Seed = "0",
    workers: flags.Workers = None,
    out: flags.Out = None,
    as_json: flags.AsJson = False,
) -> None:
    """Fit the expert's weights to some tables. --out writes weights.toml, which --strategy takes.

    Example: analyzer tune unchibasami --opponent casual --players 2 --out runs/tuned
    """
    from analyzer.cli.progress import watched_engine
    from analyzer.games import load_game
    from analyzer.setups import find_strategy, make_setup, name_rules
    from analyzer.studies import tune as study

    played = load_game(game)
    tables = [
        study.Table(
            name_rules(variant, settings),
            make_setup(game, seats, None, [variant], settings),
            None if opponent == study.ITSELF else find_strategy(played, opponent),
        )
        for variant in variants or ["basic"]
        for seats in players or [None]  # type: ignore[list-item]
        for opponent in opponents or ["expert"]
    ]
    start = find_strategy(played, strategy)
    start = study.fresh_start(played, start) if fresh else start
    rounds = whole_number(generations, "--generations", 1, 100_000)
    count = game_count(games, default=played.default_games // _TUNING_SHARE)
    seeded = seed_number(seed)
    with watched_engine(workers) as engine:
        check_folder(out, "tune", study.OUTPUTS)
        result = study.tune(start, tables, rounds, count, seeded, engine)
    deliver(result, out, as_json)
