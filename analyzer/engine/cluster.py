"""Plays chunks on a Dask cluster. A chunk carries its deck and strategies, so no file is shared."""

import copyreg
import logging
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from multiprocessing import resource_tracker
from pathlib import Path
from typing import Any

from analyzer.common.errors import InputError, RunError, quoted
from analyzer.common.version import VERSION
from analyzer.engine.progress import WATCHER
from analyzer.engine.threads import Pending, Submit, interruptibly
from analyzer.games import load_game
from analyzer.inputs.strategy_files import load_code
from analyzer.model.game import Game
from analyzer.model.setup import Setup
from analyzer.model.strategy import Code
from analyzer.tabletop.assembly import game_from
from analyzer.tabletop.texts import GameText
from kernels.compiler.cache import hash_of

LOCAL = "local"
_CONNECT_SECONDS = 10
_SECONDS_BETWEEN_COUNTS = 2
_SECONDS_WITHOUT_WORKERS = 60
_MOST_GAMES = 16

_games: dict[str, tuple[GameText, Game]] = {}  # on a worker, by run
_making_games = threading.Lock()


def _pickle_game(game: Game) -> tuple[Any, ...]:
    """Pickle a built-in game as its name, and a game file as its text."""
    if text := game.origin.text:
        return _unpickle_game, (text,)
    return load_game, (game.name,)


def _unpickle_game(text: GameText) -> Game:
    """Make a run's Game from its text, once on each worker. Only the last few are kept."""
    with _making_games:
        if text.run_id not in _games:
            _games[text.run_id] = text, game_from(text)
            for old in list(_games)[:-_MOST_GAMES]:
                del _games[old]
        first, game = _games[text.run_id]
        first.modules.update(text.modules)  # Some table may have imported one more since.
        return game


def _pickle_setup(setup: Setup) -> tuple[Any, ...]:
    """Pickle a Setup with its game file's fingerprint, for the worker to check."""
    return _unpickle_setup, (setup.game.origin.fingerprint_at(setup.rules), *setup.__reduce__()[1])


def _unpickle_setup(fingerprint: str, *parts: Any) -> Setup:
    setup = Setup(*parts)
    if setup.game.origin.fingerprint_at(setup.rules) != fingerprint:
        raise RunError(
            f"{setup.game.typed} reads other values on a worker than it did here when the run "
            "began. Give every worker the same files, and do not edit them during a run."
        )
    return setup


copyreg.pickle(Game, _pickle_game)
copyreg.pickle(Setup, _pickle_setup)


def _pickle_code(code: Code) -> tuple[Any, ...]:
    """Pickle a user's function as its copy, or as its source if the copy cannot be pickled.

    That happens with a jitclass, for example. The worker then runs the file.
    """
    import cloudpickle

    try:
        cloudpickle.dumps(code.copy)
    except (pickle.PicklingError, TypeError):
        if code.source:
            return _unpickle_code, (code.path, code.function, code.source, code.fingerprint)
    return Code, tuple(vars(code).values())


@cache
def _unpickle_code(path: str, function: str, source: str, fingerprint: str) -> Code:
    code = load_code(path, function, source)
    if code.fingerprint != fingerprint:
        raise RunError(f"{code} reads other values on a worker than it does here.")
    return code


copyreg.pickle(Code, _pickle_code)


def _build() -> str:
    """All that a worker must share with us. Users' functions travel as Python's own bytecode."""
    root = Path(__file__).parents[2]
    paths = [*root.glob("analyzer/**/[!.]*"), *root.glob("kernels/**/[!.]*")]
    code = hash_of(path for path in paths if path.suffix in (".py", ".toml", ".npz"))
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    return f"{VERSION}+{code} on Python {python}"


# Taken on import, since files that are replaced later are not the code that runs.
_BUILD = _build()


class Cluster:
    chunk_seconds = 0.4
    most_threads = 1

    def __init__(self, client: Any) -> None:
        self._client, self._watcher = client, WATCHER.get()
        self._pending = Pending()
        self._threads: int | None = None
        self._last_seen = float("inf")  # A new cluster may be in a queue, so it is waited for.
        self._fault: RunError | None = None
        self._count_workers()

    def workers(self) -> int:
        return self._threads or 1

    def watch(self, closed: threading.Event) -> None:
        """Workers come and go, and Dask lets tasks wait for ever when none is left."""
        while not self._fault and not closed.wait(_SECONDS_BETWEEN_COUNTS):
            self._count_workers()
        if self._fault:
            self._pending.fail(self._fault)

    def _count_workers(self) -> None:
        try:
            before, self._threads = self._threads, sum(self._client.nthreads().values())
        except Exception as error:
            self._fault = _failure(error)
            return
        if self._threads:
            self._last_seen = time.monotonic()
        elif before is None:
            self._watcher.said("The cluster has no workers. Waiting for one.")
        elif before:
            wait = f"Waiting {_SECONDS_WITHOUT_WORKERS} s for another."
            self._watcher.said(f"The cluster has lost its last worker. {wait}")
        elif time.monotonic() - self._last_seen > _SECONDS_WITHOUT_WORKERS:
            self._fault = RunError("the cluster lost its last worker, and no other has joined.")

    @contextmanager
    def session(self) -> Iterator[Submit]:
        running: set[Any] = set()
        self._pending = pending = Pending()

        def settle(future: Future[Any], task: Any) -> None:
            running.discard(task)
            pending.settle(future, partial(_result, task))

        def submit(function: Callable[[Any], Any], work: Any) -> Future[Any]:
            # As bytes, so that Dask does not look inside, and the build is checked first.
            packed, future = _pickle_call(partial(function, work)), pending.new()
            if self._fault:
                raise self._fault
            try:
                task = self._client.submit(_play, _BUILD, packed, pure=False)
                running.add(task)
                task.add_done_callback(partial(settle, future))
            except Exception as error:
                raise _failure(error) from error
            return future

        try:
            yield submit
        finally:
            pending.cancel()
            for task in running.copy():
                task.release()


@contextmanager
def open_cluster(address: str, workers: int) -> Iterator[Cluster]:
    if not find_spec("distributed"):
        raise InputError(
            '--scheduler needs Dask. Install this project with its extra: pip install ".[dask]"'
        )
    from distributed import Client

    with ExitStack() as stack:
        # Dask logs a traceback for each thing that we put in one sentence.
        for name in ("distributed", "distributed.client", "tornado"):
            stack.enter_context(_silenced_logger(name))
        target = address
        if address == LOCAL:
            stack.enter_context(_script_hidden())
            target = stack.enter_context(interruptibly(partial(_local_cluster, workers)))
        try:
            client = Client(target, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, AssertionError):
            raise InputError(
                f"no Dask scheduler answers at {quoted(address)}. Give an address such as "
                "tcp://HOST:8786, or local."
            ) from None
        stack.callback(_close, client)
        if address == LOCAL:
            client.run(os.dup2, 2, 1)  # What a user's strategy prints must not spoil the JSON.
        cluster, closed = Cluster(client), threading.Event()
        threading.Thread(target=cluster.watch, args=[closed], daemon=True).start()
        stack.callback(closed.set)
        yield cluster


def _close(client: Any) -> None:
    with suppress(Exception):  # The scheduler may be gone, and that has been said.
        client.close()


@contextmanager
def _silenced_logger(name: str) -> Iterator[None]:
    logger = logging.getLogger(name)
    before = logger.handlers, logger.propagate
    logger.handlers, logger.propagate = [logging.NullHandler()], False
    try:
        yield
    finally:
        logger.handlers, logger.propagate = before


@contextmanager
def _script_hidden() -> Iterator[None]:
    """A new process first runs the caller's script again, unless it has this name.

    Workers need nothing from it, so it can do without an `if __name__ == "__main__"`.
    """
    script = sys.modules["__main__"]
    before, script.__spec__ = getattr(script, "__spec__", None), ModuleSpec("__main__", None)
    try:
        yield
    finally:
        script.__spec__ = before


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


def _pickle_call(call: Callable[[], Any]) -> bytes:
    import cloudpickle

    try:
        return cloudpickle.dumps(call)
    except (pickle.PicklingError, TypeError) as error:
        raise InputError(f"a strategy reads a value that cannot be sent: {error}.") from None


def _result(task: Any) -> Any:
    try:
        return task.result()
    except (InputError, RunError):
        raise
    except BaseException as error:
        raise _failure(error) from error


def _failure(error: BaseException) -> RunError:
    cause = (str(error).strip() or "no reason given").splitlines()[0].split(". ")[0][:200]
    return RunError(
        f"the cluster failed ({type(error).__name__}: {cause}). The scheduler and every "
        "worker must be running, with this version of the analyzer installed."
    )


def _play(build: str, packed: bytes) -> Any:
    """Run a pickled call on a worker, if the worker has the same build."""
    # A worker of another release finds this function by its name, so keep the name.
    if build != _BUILD:
        raise RunError(
            f"a worker has analyzer {_BUILD}, but this is {build}. Install the same there, and "
            "restart the worker."
        )
    return pickle.loads(packed)()
