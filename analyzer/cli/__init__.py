"""The `analyzer` command."""

import errno
import gc
import io
import os
import sys
from collections.abc import Callable
from typing import Any

import typer

import analyzer
from analyzer.cli import game_commands
from analyzer.cli.commands import command_for
from analyzer.cli.output import FAILED, guarded, say
from analyzer.cli.play import play

_CANNOT_WRITE = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EBADF}
_EXAMPLES: dict[Callable[..., Any], str] = {
    analyzer.balance: "balance unchibasami --size quick",
    analyzer.suggest: 'suggest three-line --target "unfinished<0.05"',
    analyzer.simulate: "simulate three-line --strategy expert --strategy novice",
    analyzer.compare: "compare unchibasami basic reduction --players 4",
    analyzer.sweep: "sweep unchibasami --vary doubles=2,1,0 --vary players=2,4",
    analyzer.run: "run examples/double-by-toilet.toml",
    analyzer.report: "report runs/mine",
    analyzer.tournament: "tournament unchibasami --players 2",
    analyzer.advise: "advise unchibasami --players 3 --opponent casual",
    analyzer.tune: "tune unchibasami --opponent casual --players 2 --out runs/tuned",
    analyzer.playtests: "playtests three-line examples/playtests.csv",
    analyzer.learn: "learn unchibasami --players 2 --opponent casual --out runs/learned",
    analyzer.exploit: "exploit unchibasami --strategy expert --players 2",
}
_GROUPS: dict[str, list[Callable[..., Any]]] = {
    "Judge a game, and mend it": [analyzer.balance, analyzer.suggest],
    "Bring your own game or cards": [game_commands.new, game_commands.deck, game_commands.rules],
    "Run experiments": [
        analyzer.simulate,
        analyzer.compare,
        analyzer.sweep,
        analyzer.run,
        analyzer.report,
    ],
    "Sit at the table": [play, game_commands.replay, analyzer.playtests],
    "Study the players": [
        analyzer.tournament,
        analyzer.advise,
        analyzer.tune,
        analyzer.learn,
        analyzer.exploit,
    ],
}

app = typer.Typer(
    help="Monte Carlo balance analysis for Unchibasami, Three-Line and your own tabletop games.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for group, functions in _GROUPS.items():
    for function in functions:
        example = _EXAMPLES.get(function)
        command = command_for(function, example) if example else function
        app.command(rich_help_panel=group)(guarded(command))


def main() -> None:
    # Importing and drawing make many objects and little garbage, so most sweeps for it are wasted.
    gc.set_threshold(50_000)
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # It was closed.
            setattr(sys, name, io.StringIO())
        elif hasattr(stream := getattr(sys, name), "reconfigure"):
            stream.reconfigure(errors="replace")
    try:
        status = _run()
    except OSError as error:
        # Every file that we write has a message of its own, so this is standard output.
        if error.errno in _CANNOT_WRITE and not error.filename:
            say(f"Error: cannot write to standard output: {error.strerror}.", err=True)
        elif not isinstance(error, BrokenPipeError):
            raise
        status = FAILED
    if status:
        # Python would try the output again, and threads may still be in a kernel or the compiler.
        os._exit(status)
    gc.freeze()  # Spares a last sweep of every module on the way out.


def _run() -> int:
    try:
        app(prog_name="analyzer")
    except SystemExit as ending:
        sys.stdout.flush()
        return int(ending.code or 0)
    return 0
