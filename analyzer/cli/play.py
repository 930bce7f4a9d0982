"""The command `play`: a person's game, in the terminal."""

import secrets
import sys

from analyzer.api.arguments import Argument, Unparsed
from analyzer.api.forms import Number
from analyzer.api.replays import SingleGames
from analyzer.cli.output import print_json, say
from analyzer.cli.progress_bar import watched
from analyzer.common.numbers import seed_number
from analyzer.common.text import plural
from analyzer.common.text_files import to_path

_NEW_SEEDS = 100_000
_COMPILING_MASTER = "Compiling the master's advice. That takes some seconds, and only this once."


def _seed(given: object) -> int:
    """Read --seed. By default a person gets another deal each time, and a script the same."""
    if given is not None:
        return seed_number(given)
    return secrets.randbelow(_NEW_SEEDS) if sys.stdin and sys.stdin.isatty() else 0


class PlayArguments(SingleGames, without=("fixed_seats", "games", "precision", "scheduler", "out")):
    seat: Unparsed[Number] = Argument("K", "Your seat, counted from 0.", default=0)
    log: Unparsed[str | None] = Argument(
        "FILE", "Add the result to this playtest sheet, or start one."
    )
    name: Unparsed[str] = Argument("NAME", "Your name in that sheet.", default="You")
    seed: Argument[Number | None, int] = Argument(
        "S", "The seed of the deal. Default: a new one at a terminal, and otherwise 0.", _seed
    )
    players = SingleGames.players.meaning(
        "How many play, with you. Default: you and each of several strategies, or 4."
    )
    strategy = SingleGames.strategy.meaning(
        "Your rivals. Give it once for all the other seats, or once for each. Default: casual."
    )
    handicap = SingleGames.handicap.meaning("Such as you:lines_to_win=2. Repeatable.")


def play(given: PlayArguments, as_json: bool) -> None:
    """Play a game yourself, against any strategies, with hints from the master."""
    from analyzer.cli.sitting import Sitting
    from analyzer.displays.replay import ending, explained
    from analyzer.displays.trust import masters_key
    from analyzer.displays.wording import caveats, weakness_warnings
    from analyzer.engine.scheduler import Engine
    from analyzer.engine.threads import Threads
    from analyzer.inputs.playtests.log import GameLog
    from analyzer.studies.hints import Adviser
    from analyzer.studies.play import seat_person
    from analyzer.studies.replay import prepare_for_replay

    with watched() as display:
        setup, own = seat_person(given.table(), given.seat)
        engine = Engine(Threads(given.workers))
        adviser = Adviser(setup, engine)
        sheet = None if given.log is None else GameLog(to_path(given.log), setup, own, given.name)
        setup.refuse_flawed_rules()
        ready = prepare_for_replay(setup, engine)
        display.compiling_notice = _COMPILING_MASTER
        warned = set[str]()

        def end_progress() -> None:
            """Take the bar away, and warn of a weak master, which a hint may have brought."""
            display.close()
            for warning in sorted({*weakness_warnings(engine.teacher.seated)} - warned):
                warned.add(warning)
                say(warning, err=True)

        sitting = Sitting(ready, own, given.seed, given.first, adviser, end_progress)
        played = sitting.play()
        is_over = played.is_over
        if sheet and is_over:
            scores = played.scores or [int(at in played.winners) for at in range(setup.players)]
            helps = (plural(count, what) for what, count in sitting.helps.items())
            notes = ", ".join([f"game {given.first} of seed {given.seed}", *helps])
            sheet.add(scores, int(played.state.history.steps), notes)
            say(f"Added the game to {sheet.path}", err=True)
        keys, words = explained(played, adviser, {own: "you"})
        end_progress()

    if as_json:
        keys |= {"seed": given.seed, "finished": is_over, "notes": caveats(setup)}
        keys |= masters_key(engine.teacher.seated)
        print_json(played.document() | keys)
    if is_over:
        say("\n".join([*ending(played), *words]), as_json)
    else:
        say("The game was left unfinished" + (", and is not logged." if sheet else "."), as_json)
