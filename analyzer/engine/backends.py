"""What the engine needs of a place to work: this machine's threads, or a cluster."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import AbstractContextManager
from typing import Any, Protocol

# (function, its one argument) -> its result
Submit = Callable[[Callable[[Any], Any], Any], Future[Any]]


class Backend(Protocol):
    chunk_seconds: float

    @property
    def most_threads(self) -> int:
        """That one task may use."""

    def workers(self) -> int: ...

    def session(self) -> AbstractContextManager[Submit]:
        """Leaving it drops the tasks that have not started, and waits for none."""
