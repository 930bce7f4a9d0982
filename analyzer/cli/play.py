"""The command `play`: a person's game, in the terminal."""

import secrets
import sys

from analyzer.cli.commands import with_flags
from analyzer.cli.output import say
from analyzer.cli.progress_bar import watched
from analyzer.common.numbers import seed_number, worker_count
from analyzer.runs.files import to_json

_NEW_SEEDS = 100_000


@with_flags
def play(
    game: str,
    seat: str = "0",
    players: list[str] | None = None,
    strategy: list[str] | None = None,
    variant: str = "basic",
    set: list[str] | None = None,
    deck: str | None = None,
    handicap: list[str] | None = None,
    log: str | None = None,
    name: str = "You",
    first: str = "0",
    seed: str | None = None,
    learn_games: str | None = None,
    workers: str | None = None,
    as_json: bool = False,
) -> None:
    """Play a game yourself, against any strategies, with hints from the master.

    Example: analyzer play unchibasami --players 3 --strategy expert
    """
    from analyzer.cli.game_log import GameLog
    from analyzer.cli.sitting import Sitting
    from analyzer.displays.hints import explained
    from analyzer.engine.scheduler import Engine
    from analyzer.engine.threads import Threads
    from analyzer.inputs.table_spec import read_table
    from analyzer.studies.hints import Adviser
    from analyzer.studies.play import seat_person
    from analyzer.studies.replay import game_numbers, prepare

    # A person wants another deal each time, and a script the same.
    if seed is None:
        seed = str(secrets.randbelow(_NEW_SEEDS) if sys.stdin and sys.stdin.isatty() else 0)
    seeded, [number] = seed_number(seed), game_numbers(first, 1)
    with watched() as display:
        table = read_table(
            game, variant, set, deck, strategy, handicap, players=players, learn_games=learn_games
        )
        setup, own = seat_person(table, seat)
        engine = Engine(Threads(worker_count(workers)))
        adviser = Adviser(setup, engine)
        sheet = None if log is None else GameLog(log, name, setup, own)
        setup.refuse_flawed_rules()
        sitting = Sitting(prepare(setup, engine), own, seeded, number, adviser, display.close)
        played = sitting.play()
        is_over = bool(played.winners)
        if sheet and is_over:
            sheet.add(played, sitting.helps)
        keys, words = explained(played, adviser, {own: "you"})

    if as_json:
        keys |= {"seed": seeded, "finished": is_over, "notes": setup.caveats}
        sys.stdout.write(to_json(played.document() | keys))
    if is_over:
        say("\n".join([*played.ending(), *words]), as_json)
    else:
        say("The game was left unfinished" + (", and is not logged." if sheet else "."), as_json)
