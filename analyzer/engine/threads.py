"""Does tasks on this machine's cores, and waits in ways that Ctrl-C or a fault can end."""

import atexit
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, InvalidStateError, wait
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from queue import SimpleQueue
from typing import Any, Protocol, TypeVar

Value = TypeVar("Value")
# (function, its one argument) -> its result
Submit = Callable[[Callable[[Any], Any], Any], Future[Any]]

_THREAD_NAME = "analyzer"
_SECONDS_FOR_EARLIER_CHUNKS = 5.0
_SECONDS_TO_END = 1.0


class Backend(Protocol):
    """A place for the engine's tasks: this machine's threads, or a cluster."""

    chunk_seconds: float

    @property
    def most_threads(self) -> int:
        """How many threads one task may use."""

    def workers(self) -> int:
        """How many tasks can be done at once."""

    def session(self) -> AbstractContextManager[Submit]:
        """Give a function that starts tasks. Leaving drops those not begun, and waits for none."""


@dataclass
class Threads:
    """The backend that works on so many threads of this machine."""

    count: int = 1
    chunk_seconds: float = 0.1

    @property
    def most_threads(self) -> int:
        return self.count

    def workers(self) -> int:
        return self.count

    @contextmanager
    def session(self) -> Iterator[Submit]:
        with _pool(self.count) as start:
            yield lambda function, task: start(partial(function, task))


class Pending:
    """The results that are awaited.

    They are taken in order, so that a fault is the same on every run. But a user's function may
    never return, so those that do not end soon after another has failed take its fault.
    """

    def __init__(self) -> None:
        self._futures: set[Future[Any]] = set()

    def new(self) -> Future[Any]:
        """Make a future, and keep it until it is done."""
        future = Future[Any]()
        self._futures.add(future)
        future.add_done_callback(self._futures.discard)
        return future

    def settle(self, future: Future[Value], work: Callable[[], Value]) -> None:
        """Do the work, and give the future its result or its fault."""
        try:
            result = work()
        except BaseException as error:
            with suppress(InvalidStateError):
                future.set_exception(error)
                timer = threading.Timer(_SECONDS_FOR_EARLIER_CHUNKS, self.fail, [error])
                timer.daemon = True
                timer.start()
        else:
            with suppress(InvalidStateError):
                future.set_result(result)

    def fail(self, error: BaseException) -> None:
        """End every future that is still awaited with this error."""
        for future in self._futures.copy():
            with suppress(InvalidStateError):
                future.set_exception(error)

    def cancel(self) -> None:
        for future in self._futures.copy():
            future.cancel()


def interruptibly(work: Callable[[], Value]) -> Value:
    """Do some work on another thread, because kernels and the compiler do not heed Ctrl-C."""
    with _pool(1) as start:
        return awaited(start(work))


def each_interruptibly(values: Iterator[Value]) -> Iterator[Value]:
    """Give the same values, each made on another thread, so that Ctrl-C can end the wait."""
    with _pool(1) as start:
        while (value := awaited(start(partial(next, values, None)))) is not None:
            yield value


def awaited(future: Future[Value]) -> Value:
    """Wait for a future's result, in a way that Ctrl-C can end."""
    # On Windows, a wait with no time limit cannot be interrupted.
    while not future.done():
        wait([future], timeout=0.2)
    return future.result()


@contextmanager
def _pool(count: int) -> Iterator[Callable[[Callable[[], Any]], Future[Any]]]:
    """Give a function that starts work on at most so many daemon threads.

    Python would wait for ever for a ThreadPoolExecutor's thread that is stuck.
    """
    pending, threads = Pending(), list[threading.Thread]()
    queue = SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None]()

    def serve() -> None:
        while task := queue.get():
            if not task[0].done():
                pending.settle(*task)

    def start(work: Callable[[], Any]) -> Future[Any]:
        future = pending.new()
        queue.put((future, work))
        if len(threads) < count:
            threads.append(threading.Thread(target=serve, name=_THREAD_NAME, daemon=True))
            threads[-1].start()
        return future

    try:
        yield start
    finally:
        pending.cancel()
        for _ in threads:
            queue.put(None)


@atexit.register
def _let_threads_end() -> None:
    """Wait a moment for our threads, as one that leaves a kernel during shutdown may crash."""
    deadline = time.monotonic() + _SECONDS_TO_END
    for thread in threading.enumerate():
        if thread.name == _THREAD_NAME:
            thread.join(max(deadline - time.monotonic(), 0))
