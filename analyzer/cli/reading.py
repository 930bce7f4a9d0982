"""The commands that show a game: its rules, or one play of it."""

import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from analyzer.arguments import MOST_GAMES, game_count, seed_number, whole_number, worker_count
from analyzer.cli import flags
from analyzer.errors import InputError
from analyzer.folders import check_folder, save_document, stamp, to_json
from analyzer.games import load_game


def replay(
    game: flags.GameName,
    first: Annotated[str, flags.option("--game", "K", "The game's number, counted from 0.")] = "0",
    count: Annotated[str, flags.option("--count", "C", "How many games, from K on.")] = "1",
    players: flags.Players = None,
    strategies: flags.Strategies = None,
    fixed_seats: flags.FixedSeats = False,
    variant: flags.Variant = "basic",
    settings: flags.Settings = None,
    games: Annotated[
        str | None, flags.option("--games", "N", "The size of the run. It changes no game.")
    ] = None,
    seed: flags.Seed = "0",
    workers: Annotated[str | None, typer.Option("--workers", hidden=True)] = None,
    out: Annotated[Path | None, flags.option("--out", "DIR", "Write the JSON here.")] = None,
    as_json: flags.AsJson = False,
) -> None:
    """Tell single games of the `simulate` run with the same arguments, move by move.

    Example: analyzer replay unchibasami --game 7 --strategy expert
    """
    from analyzer.cli.progress import Display
    from analyzer.engine import compile_for
    from analyzer.setups import make_setup
    from analyzer.studies import replay as study

    setup = make_setup(game, players, strategies, [variant], settings, fixed_seats)
    start = whole_number(first, "--game", 0, MOST_GAMES - 1)
    numbers, seeded = range(start, start + game_count(count, "--count")), seed_number(seed)
    in_run = game_count(games, default=MOST_GAMES)
    if numbers.stop > in_run:
        raise InputError(f"game {numbers[-1]:,} is beyond the run's last one, {in_run - 1:,}.")
    worker_count(workers)
    check_folder(out, "replay", ())
    compile_for([setup], Display())

    faults: list[InputError] = []

    def replays() -> Iterator[study.Replay]:
        for played in study.replay(setup, seeded, numbers):
            faults.extend(filter(None, [played.fault]))
            yield played

    def document(**keys: Any) -> Iterator[str]:
        records = (played.document() for played in replays())
        return _streamed(keys | {"notes": setup.game.caveats(setup)}, "games", records)

    if as_json:
        sys.stdout.writelines(document())
    else:
        for played in replays():
            print(*played.narrate(), "", sep="\n")
    if faults:
        raise faults[0]
    if out is not None:
        typer.echo(f"Wrote {save_document(out, document(**stamp('replay')))}", err=as_json)


def _streamed(head: dict[str, Any], key: str, items: Iterable[Any]) -> Iterator[str]:
    """A JSON object whose last value is a list that need not fit in memory."""
    yield json.dumps(head | {key: []}).removesuffix("]}")
    for index, item in enumerate(items):
        yield f"{',' * (index > 0)}\n{json.dumps(item)}"
    yield "\n]}\n"


def rules(game: flags.GameName, as_json: flags.AsJson = False) -> None:
    """List a game's options, variants, strategies and assumptions.

    Example: analyzer rules three-line
    """
    from analyzer.studies.rulebook import rulebook
    from reports.terminal import print_rulebook

    loaded = load_game(game)
    if as_json:
        sys.stdout.write(to_json(rulebook(loaded)))
    else:
        print_rulebook(loaded.title, rulebook(loaded))
