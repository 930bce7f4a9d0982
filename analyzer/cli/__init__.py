"""The `analyzer` command. Heavy libraries are imported inside commands, to keep --help quick."""

import typer

from analyzer.cli import playing, reading, strategy
from analyzer.cli.output import guarded

app = typer.Typer(
    help="Monte Carlo balance analysis for the tabletop games Unchibasami and Three-Line.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (
    playing.simulate,
    playing.compare,
    strategy.tournament,
    strategy.advise,
    strategy.tune,
    reading.replay,
    reading.rules,
):
    app.command()(guarded(command))
