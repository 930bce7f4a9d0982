"""What reaches the user: results on standard output, progress and errors on standard error."""

import functools
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from analyzer.errors import InputError
from analyzer.folders import save, to_json

if TYPE_CHECKING:
    from analyzer.studies.result import Result

_BAD_INPUT = 2
_INTERRUPTED = 130


def guarded(command: Callable[..., None]) -> Callable[..., None]:
    """Turn bad input and Ctrl-C into one line and an exit status."""

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        if hasattr(sys.stdout, "reconfigure"):
            sys.stdout.reconfigure(errors="replace")
        try:
            with _second_interrupt_exits():
                command(**arguments)
        except InputError as error:
            typer.echo(f"Error: {error}", err=True)
            raise typer.Exit(_BAD_INPUT) from None
        except KeyboardInterrupt:
            typer.echo("Interrupted.", err=True)
            raise typer.Exit(_INTERRUPTED) from None

    return run


@contextmanager
def _second_interrupt_exits() -> Iterator[None]:
    def interrupt(number: int, frame: object) -> None:
        signal.signal(signal.SIGINT, lambda number, frame: os._exit(_INTERRUPTED))
        raise KeyboardInterrupt

    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)


def deliver(result: "Result", out: Path | None, as_json: bool) -> None:
    """Print first, so that a folder that fails at the last moment loses no numbers."""
    if as_json:
        sys.stdout.write(to_json(result.document))
    else:
        from reports.terminal import print_report

        print_report(result.heading, result.show(result), result.findings, result.notes)
    if out is not None:
        charts = [path.name for path in save(result, out) if path.suffix == ".png"]
        typer.echo(f"\nTables (CSV, JSON) and charts (PNG, SVG) are in {out}", err=as_json)
        typer.echo(f"Charts: {', '.join(charts)}", err=as_json)
    for name in result.files:
        hint = (
            f"Wrote {out / name}" if out else f"Nothing was saved. With --out DIR it writes {name}."
        )
        typer.echo(hint, err=as_json)
