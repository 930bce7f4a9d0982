"""What reaches the user: results on standard output, and errors on standard error."""

import functools
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import typer

from analyzer.api.result import Result
from analyzer.common.errors import InputError, RunError
from analyzer.runs.files import to_json

INTERRUPTED = 130
_BAD_INPUT = 2
_FAILED = 1


def guarded(command: Callable[..., None]) -> Callable[..., None]:
    """Turn a fault or Ctrl-C into one message and an exit status."""

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        try:
            with _second_interrupt_exits():
                command(**arguments)
        except InputError as error:
            typer.echo(f"Error: {error}", err=True)
            raise typer.Exit(_BAD_INPUT) from None
        except RunError as error:
            typer.echo(" ".join([f"Error: {error}", *getattr(error, "__notes__", ())]), err=True)
            raise typer.Exit(_FAILED) from None
        except KeyboardInterrupt as error:
            typer.echo(" ".join(["Interrupted.", *getattr(error, "__notes__", ())]), err=True)
            raise typer.Exit(INTERRUPTED) from None

    return run


@contextmanager
def _second_interrupt_exits() -> Iterator[None]:
    def interrupt(number: int, frame: object) -> None:
        signal.signal(signal.SIGINT, lambda number, frame: os._exit(INTERRUPTED))
        raise KeyboardInterrupt

    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)


def deliver(result: Result, as_json: bool) -> None:
    if as_json:
        sys.stdout.write(to_json(result.document))
    else:
        from analyzer.displays.registry import DISPLAYS
        from reports.terminal import print_report

        words = result.document.get("summary", result.findings)
        heading = "\n".join(filter(None, [result.document.get("title"), result.heading]))
        print_report(heading, DISPLAYS[result.command].terminal(result), words, result.notes)
    if result.folder is not None:
        page = result.folder / "report.html"
        typer.echo(f"Open {page}. Its charts, tables and JSON are beside it.", err=as_json)
    for name in result.files:
        if result.folder is None:
            typer.echo(f"Nothing was saved. With --out DIR it writes {name}.", err=as_json)
    for path in result.written:
        typer.echo(f"Wrote {path}", err=as_json)
    for notice in [*(result.outdated if as_json else ()), *result.notices]:
        typer.echo(notice, err=True)
