"""Plays chunks on a Dask cluster. A chunk carries its deck and strategies, so no file is shared."""

import copyreg
import logging
import pickle
import signal
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from functools import partial
from importlib.util import find_spec
from multiprocessing import resource_tracker
from typing import Any

from analyzer.common.errors import InputError, RunError, quoted
from analyzer.common.version import VERSION
from analyzer.engine.chunks import Chunk, Played, Submit, play_chunk
from analyzer.engine.progress import WATCHER
from analyzer.engine.threads import interruptibly
from analyzer.games import load_game
from analyzer.model.game import Game
from kernels.compiler.cache import source_hash

LOCAL = "local"
_CONNECT_SECONDS = 10
_SECONDS_BETWEEN_COUNTS = 2

# A game travels as its name. A worker has its code.
copyreg.pickle(Game, lambda game: (load_game, (game.name,)))


class Cluster:
    chunk_seconds = 0.4

    def __init__(self, client: Any) -> None:
        self._client, self._threads, self._counted = client, 0, -float("inf")

    def workers(self) -> int:
        """Workers come and go, so they are counted again now and then."""
        if time.monotonic() - self._counted > _SECONDS_BETWEEN_COUNTS:
            first, self._counted = self._counted < 0, time.monotonic()
            before, self._threads = self._threads, sum(self._client.nthreads().values())
            if not self._threads and (before or first):
                WATCHER.get().said("The cluster has no workers. Waiting for one.")
        return max(self._threads, 1)

    @contextmanager
    def session(self) -> Iterator[Submit]:
        running: set[Any] = set()

        def submit(chunk: Chunk) -> Future[Played]:
            # As bytes, so that Dask does not look inside, and the version is checked first.
            task = self._client.submit(_play, _version(), pickle.dumps(chunk), pure=False)
            future = Future[Played]()
            running.add(task)
            task.add_done_callback(partial(_settle, future, running))
            return future

        try:
            yield submit
        except OSError as error:
            raise RunError(f"lost the cluster: {error}") from error
        finally:
            for task in list(running):
                task.release()


@contextmanager
def open_cluster(address: str, workers: int) -> Iterator[Cluster]:
    if not find_spec("distributed"):
        raise InputError(
            "--scheduler needs Dask. Install this project with its extra: pip install '.[dask]'"
        )
    from distributed import Client

    with ExitStack() as stack:
        target = address
        if address == LOCAL:
            target = stack.enter_context(interruptibly(partial(_local_cluster, workers)))
        try:
            client = Client(target, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, AssertionError):
            raise InputError(
                f"no Dask scheduler answers at {quoted(address)}. Give an address such as "
                "tcp://HOST:8786, or local."
            ) from None
        stack.callback(client.close)
        yield Cluster(client)


def _local_cluster(workers: int) -> Any:
    from distributed import LocalCluster

    if hasattr(signal, "pthread_sigmask"):
        # The workers inherit this thread's mask, so Ctrl-C reaches only us, and we close them.
        resource_tracker.ensure_running()  # Its start would lift the mask.
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        silence_logs=logging.CRITICAL,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    )


def _settle(future: Future[Played], running: set[Any], task: Any) -> None:
    running.discard(task)
    try:
        future.set_result(task.result())
    except (InputError, RunError) as error:
        future.set_exception(error)
    except BaseException as error:
        cause = (str(error).strip() or "no reason given").splitlines()[0][:200]
        future.set_exception(
            RunError(
                f"the cluster failed ({type(error).__name__}: {cause}). The scheduler and every "
                "worker must be running, with this version of the analyzer installed."
            )
        )


def _version() -> str:
    return f"{VERSION}+{source_hash()}"


def _play(version: str, packed: bytes) -> Played:
    if version != _version():
        raise RunError(
            f"a worker has analyzer {_version()}, but this is {version}. Install it there."
        )
    return play_chunk(pickle.loads(packed))
