"""The `analyzer` command."""

import errno
import gc
import os
import sys
from functools import partial
from typing import Annotated

import typer

from analyzer.api.public import COMMANDS
from analyzer.cli import showing
from analyzer.cli.commands import Action, PlainGroup, add_command
from analyzer.cli.output import FAILED, is_closed_pipe, prepare_streams, say
from analyzer.cli.play import PlayArguments, play
from analyzer.common.version import VERSION

_CANNOT_WRITE = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EBADF}
# Every command, as the example in its help, under its heading.
_EXAMPLES = {
    "Judge a game, and mend it": [
        "balance unchibasami --size quick",
        'suggest three-line --target "unfinished<0.05"',
    ],
    "Bring your own game or cards": [
        "new my-game --from kuhn",
        "deck --out my-deck.csv",
        "rules three-line",
    ],
    "Run experiments": [
        "simulate three-line --strategy expert --strategy novice",
        "compare unchibasami basic reduction --players 4",
        "sweep unchibasami --vary doubles=2,1,0 --vary players=2,4",
        "run examples/double-by-toilet.toml",
        "chart runs/mine --metric win_share --x seat --size 16x9 --out seats.png",
        "report runs/mine",
    ],
    "Sit at the table": [
        "play unchibasami --players 3 --strategy expert",
        "replay unchibasami --game 7 --strategy expert",
        "playtests three-line examples/playtests.csv",
    ],
    "Study the players": [
        "tournament unchibasami --players 2",
        "advise unchibasami --players 3 --opponent casual",
        "tune unchibasami --opponent casual --players 2 --out runs/tuned",
        "learn unchibasami --players 2 --opponent casual --out runs/learned",
        "exploit unchibasami --strategy expert --players 2",
    ],
}
# Any other command plays a study, and prints its result.
_ACTIONS: dict[str, Action] = {
    "new": showing.show_new,
    "deck": showing.show_deck,
    "rules": showing.show_rules,
    "chart": showing.show_chart,
    "play": play,
    "replay": showing.show_replays,
}

app = typer.Typer(
    name="analyzer",
    cls=PlainGroup,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        say(f"analyzer {VERSION}")
        raise typer.Exit


_VERSION = typer.Option("--version", metavar="", callback=_print_version, help="Show the version.")


@app.callback()
def _analyzer(version: Annotated[bool, _VERSION] = False) -> None:
    """Monte Carlo balance analysis for Unchibasami, Three-Line and your own tabletop games."""


for panel, examples in _EXAMPLES.items():
    for example in examples:
        name = example.split()[0]
        arguments, body = (PlayArguments, play) if name == "play" else COMMANDS[name]
        action = _ACTIONS.get(name, partial(showing.show_run, name))
        add_command(app, panel, example, (body.__doc__ or "").partition("\n")[0], arguments, action)


def main() -> None:
    """Run the command line, and end the process with its status."""
    prepare_streams()
    try:
        status = _run()
    except OSError as error:
        # Every file that we write has a message of its own, so this is standard output.
        if error.errno in _CANNOT_WRITE and not error.filename:
            say(f"Error: cannot write to standard output: {error.strerror}.", err=True)
        elif not is_closed_pipe(error):
            raise
        status = FAILED
    if status:
        # Python would try the output again, and threads may still be in a kernel or the compiler.
        os._exit(status)
    gc.freeze()  # Spares a last sweep of every module on the way out.


def _run() -> int:
    """Run the command, and return its exit status."""
    try:
        app(prog_name="analyzer")
    except SystemExit as ending:
        sys.stdout.flush()
        return int(ending.code or 0)
    return 0
