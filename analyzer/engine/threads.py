"""Plays chunks on this machine's cores, and waits in ways that Ctrl-C can end."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from analyzer.engine.chunks import Submit, play_chunk

Value = TypeVar("Value")


@dataclass
class Threads:
    count: int = 1
    chunk_seconds: float = 0.1

    def workers(self) -> int:
        return self.count

    @contextmanager
    def session(self) -> Iterator[Submit]:
        with _pool(self.count) as pool:
            yield lambda chunk: pool.submit(play_chunk, chunk)


def interruptibly(work: Callable[[], Value]) -> Value:
    """On another thread, because kernels and the compiler do not heed Ctrl-C."""
    with _pool(1) as pool:
        return awaited(pool.submit(work))


def awaited(future: Future[Value]) -> Value:
    # On Windows, a wait with no time limit cannot be interrupted.
    while not future.done():
        wait([future], timeout=0.2)
    return future.result()


@contextmanager
def _pool(threads: int) -> Iterator[ThreadPoolExecutor]:
    pool = ThreadPoolExecutor(threads)
    try:
        yield pool
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
