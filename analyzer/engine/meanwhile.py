"""Compiles a game file's rules on a second core, while the command imports its libraries."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from analyzer.engine.progress import WATCHER
from analyzer.model.setup import Setup


@contextmanager
def compiling_meanwhile(setup: Setup, workers: int) -> Iterator[None]:
    """Have a copy of this process put the table's rules in the cache, and wait for it afterwards.

    It only saves time. Any fault in the rules is met again when they are needed.
    """
    compile_rules = setup.game.origin.compile_at
    if not compile_rules or workers == 1 or (child := _fork()) is None:
        yield
        return
    if not child:
        try:
            # Numba would import this only to see whether it is there, and rules cannot use it.
            sys.modules["scipy.linalg"] = None  # type: ignore[assignment]
            compile_rules(setup.rules)
        finally:
            os._exit(0)
    try:
        yield
        if not os.waitid(os.P_PID, child, os.WEXITED | os.WNOHANG | os.WNOWAIT):
            WATCHER.get().compiling()
            os.waitid(os.P_PID, child, os.WEXITED | os.WNOWAIT)
    finally:
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)


def _fork() -> int | None:
    """Fork where that is safe: on Linux, with no other thread, and where a child can be awaited."""
    import psutil

    is_alone = psutil.LINUX and psutil.Process().num_threads() == 1
    if is_alone and signal.getsignal(signal.SIGCHLD) == signal.SIG_DFL:
        with suppress(OSError):
            return os.fork()
    return None
