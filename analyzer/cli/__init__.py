"""The `analyzer` command."""

import gc
import os
import sys

import typer

import analyzer
from analyzer.cli import game_commands
from analyzer.cli.commands import command_for
from analyzer.cli.output import INTERRUPTED, guarded

_EXAMPLES = {
    analyzer.balance: "balance unchibasami --size quick",
    analyzer.suggest: "suggest three-line --target 'unfinished<0.05'",
    analyzer.simulate: "simulate three-line --strategy expert --strategy novice",
    analyzer.compare: "compare unchibasami basic reduction --players 4",
    analyzer.sweep: "sweep unchibasami --vary doubles=2,1,0 --vary players=2,4",
    analyzer.run: "run examples/double-by-toilet.toml",
    analyzer.report: "report runs/mine",
    analyzer.tournament: "tournament unchibasami --players 2",
    analyzer.advise: "advise unchibasami --players 3 --opponent casual",
    analyzer.tune: "tune unchibasami --opponent casual --players 2 --out runs/tuned",
}

app = typer.Typer(
    help="Monte Carlo balance analysis for the tabletop games Unchibasami and Three-Line.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (
    *(command_for(function, example) for function, example in _EXAMPLES.items()),  # type: ignore[arg-type]
    game_commands.deck,
    game_commands.replay,
    game_commands.rules,
):
    app.command()(guarded(command))


def main() -> None:
    # Importing and drawing make many objects and little garbage, so most sweeps for it are wasted.
    gc.set_threshold(50_000)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    try:
        app(prog_name="analyzer")
    except SystemExit as ending:
        if ending.code == INTERRUPTED:
            # Python would wait for threads that are still in a kernel or the compiler.
            sys.stderr.flush()
            os._exit(INTERRUPTED)
        raise
    finally:
        gc.freeze()  # Spares a last sweep of every module on the way out.
