"""The commands that play many games."""

from typing import Annotated

import typer

from analyzer.arguments import PLAYER_COUNTS, game_count, seed_number
from analyzer.cli import flags
from analyzer.cli.output import deliver
from analyzer.errors import InputError
from analyzer.folders import check_folder


def simulate(
    game: flags.GameName,
    players: flags.Players = None,
    strategies: flags.Strategies = None,
    fixed_seats: flags.FixedSeats = False,
    variant: flags.Variant = "basic",
    settings: flags.Settings = None,
    games: flags.Games = None,
    seed: flags.Seed = "0",
    workers: flags.Workers = None,
    out: flags.Out = None,
    as_json: flags.AsJson = False,
) -> None:
    """Play one table many times, and show who wins and how the games go.

    Example: analyzer simulate three-line --strategy expert --strategy novice
    """
    from analyzer.cli.progress import watched_engine
    from analyzer.setups import make_setup, name_rules
    from analyzer.studies import simulate as study

    setup = make_setup(game, players, strategies, [variant], settings, fixed_seats)
    count, seeded = game_count(games, default=setup.game.default_games), seed_number(seed)
    with watched_engine(workers) as engine:
        check_folder(out, "simulate", study.OUTPUTS)
        result = study.simulate(setup, name_rules(variant, settings), count, seeded, engine)
    deliver(result, out, as_json)


def compare(
    game: flags.GameName,
    variants: Annotated[
        list[str],
        typer.Argument(
            metavar="VARIANT...",
            help="Two or more: names, or lists such as doubles=1,toilets=0. The baseline is first.",
        ),
    ],
    players: Annotated[
        str | None, flags.option("--players", "N", "2 to 5. Default: every count.")
    ] = None,
    strategies: flags.Strategies = None,
    fixed_seats: flags.FixedSeats = False,
    variant: Annotated[
        str, flags.option("--variant", "NAME", "The rules that each VARIANT starts from.")
    ] = "basic",
    settings: flags.Settings = None,
    games: flags.Games = None,
    seed: flags.Seed = "0",
    workers: flags.Workers = None,
    out: flags.Out = None,
    as_json: flags.AsJson = False,
) -> None:
    """Play the same deals under each variant, and say what changed.

    Example: analyzer compare unchibasami basic reduction --players 4
    """
    from analyzer.cli.progress import watched_engine
    from analyzer.setups import make_setup, name_rules, overridden
    from analyzer.studies import compare as study

    every_count = players is None and len(strategies or ()) < 2
    groups = [
        tuple(
            make_setup(game, seats, strategies, [variant, name], settings, fixed_seats)
            for name in variants
        )
        for seats in (PLAYER_COUNTS if every_count else [players])
    ]
    if len(variants) < 2:
        raise InputError("compare needs a baseline and at least one other variant.")
    played = groups[0][0].game
    notes = [note for name in variants for note in overridden(played, name, settings)]
    if (shared := name_rules(variant, settings)) != "basic":
        notes.insert(0, f"Every variant is played with {shared.removeprefix('basic,')}.")
    count, seeded = game_count(games, default=played.default_games), seed_number(seed)
    with watched_engine(workers) as engine:
        check_folder(out, "compare", study.OUTPUTS)
        result = study.compare(groups, variants, count, seeded, engine, notes)
    deliver(result, out, as_json)
