"""What reaches the user: results on standard output, and errors on standard error."""

import errno
import io
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import typer

from analyzer.common.errors import InputError, RunError
from analyzer.runs.files import json_parts

INTERRUPTED = 130
_BAD_INPUT = 2
FAILED = 1


def prepare_streams() -> None:
    """Makes standard output and error take any text, and write UTF-8 to a file or a pipe."""
    for name in ("stdout", "stderr"):
        if (stream := getattr(sys, name)) is None:  # It was closed.
            setattr(sys, name, io.StringIO())
        elif hasattr(stream, "reconfigure"):
            # Windows would redirect in its own code page, which may have no Japanese.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")


def is_closed_pipe(error: OSError) -> bool:
    """Whether the program that read our output has gone, which Windows reports as EINVAL."""
    is_einval = error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or (is_einval and sys.platform == "win32")


def say(text: str, err: bool = False) -> None:
    """Prints a line, made safe for the terminal, as it may hold a user's words."""
    from reports.text import printable

    try:
        typer.echo(printable(text), err=err)
    except OSError:
        if not err:  # Without standard error there is no one to tell, and a run can go on.
            raise


def print_json(document: Any) -> None:
    """Prints a document as JSON."""
    sys.stdout.writelines(json_parts(document))


@contextmanager
def guarded() -> Iterator[None]:
    """Turns a fault or Ctrl-C within into one message and an exit status."""
    try:
        with _interruptible():
            yield
    except InputError as error:
        say(f"Error: {error}", err=True)
        raise typer.Exit(_BAD_INPUT) from None
    except RunError as error:
        say(" ".join([f"Error: {error}", *getattr(error, "__notes__", ())]), err=True)
        raise typer.Exit(FAILED) from None
    except KeyboardInterrupt as error:
        say(" ".join(["Interrupted.", *getattr(error, "__notes__", ())]), err=True)
        raise typer.Exit(INTERRUPTED) from None


@contextmanager
def _interruptible() -> Iterator[None]:
    """Handles Ctrl-C: the first lets a run put its things away, and a second exits at once."""
    interrupted = False

    def interrupt(number: int, frame: object) -> None:
        nonlocal interrupted
        interrupted = True
        signal.signal(signal.SIGINT, lambda number, frame: os._exit(INTERRUPTED))
        sys.unraisablehook = _exit_if_lost
        raise KeyboardInterrupt

    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous, hook = signal.signal(signal.SIGINT, interrupt), sys.unraisablehook
    try:
        yield
    except Exception:
        if interrupted:  # A library that is being imported turns it into an error of its own.
            raise KeyboardInterrupt from None
        raise
    finally:
        signal.signal(signal.SIGINT, previous)
        sys.unraisablehook = hook


def _exit_if_lost(unraisable: Any) -> None:
    """Exits on a Ctrl-C that struck where no exception can be raised, as in a finaliser."""
    if unraisable.exc_type is KeyboardInterrupt:
        os.write(2, b"Interrupted.\n")
        os._exit(INTERRUPTED)
