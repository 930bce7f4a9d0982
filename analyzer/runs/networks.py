"""Where learned networks are kept: in the run's folder, and in the user's cache.

The folder pins what the run used, under a name that no later version changes. The cache only saves
time. Its names cover the code too, and a file that cannot be read or written there is passed over.
"""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from analyzer.common.errors import InputError, RunError
from analyzer.inputs.player_files import Arrays, pack_arrays, player_bytes, read_arrays, read_player
from analyzer.model.game import Game
from analyzer.model.lessons import Lesson
from analyzer.model.networks import Network
from analyzer.model.strategy import Code
from analyzer.runs.files import write_whole, writing_to
from analyzer.runs.manifest import digest, setup_digest
from kernels.compiler.cache import source_hash

MOST_CACHED_BYTES = 250_000_000


class NetworkStore:
    def __init__(self, run_folder: Path | None) -> None:
        self._pinned = run_folder and run_folder / "networks"
        self._cache = user_cache_path("analyzer", appauthor=False) / "networks"
        self._unfinished: dict[str, Arrays] = {}

    def pinned(self, game: Game, name: str) -> Network | None:
        if self._pinned is None or not (path := self._pinned / f"{name}.npz").exists():
            return None
        try:
            return read_player(game, path)
        except InputError as error:
            raise InputError(f"{error} Delete that file to learn it again.") from None

    def pin(self, game: Game, name: str, network: Network) -> None:
        if self._pinned is not None:
            _write(self._pinned / f"{name}.npz", player_bytes(game, network))

    def cached(self, lesson: Lesson) -> Network | None:
        path = self._cache / f"{_key(lesson)}.npz"
        with suppress(InputError):
            network = read_player(lesson.setup.game, path)
            with suppress(OSError):
                path.touch()  # The longest unused are dropped first.
            return network
        return None

    def cache(self, lesson: Lesson, network: Network) -> None:
        with suppress(RunError, OSError):
            _write(self._cache / f"{_key(lesson)}.npz", player_bytes(lesson.setup.game, network))
            self._trim_cache()

    def unfinished(self, lesson: Lesson) -> Arrays | None:
        """The training of this lesson, as far as it got without passing the lesson's pause."""
        path = self._unfinished_path(lesson)
        with suppress(InputError):
            training = self._unfinished.get(path.name) or read_arrays(path)
            return training if training["until"] <= lesson.until else None
        return None

    def keep_unfinished(self, lesson: Lesson, training: Arrays) -> None:
        path = self._unfinished_path(lesson)
        self._unfinished[path.name] = training = {**training, "until": np.array(lesson.until)}
        with suppress(*(() if self._pinned else (RunError,))):
            _write(path, pack_arrays(training))

    def drop_unfinished(self, lesson: Lesson) -> None:
        path = self._unfinished_path(lesson)
        self._unfinished.pop(path.name, None)
        with suppress(OSError):
            path.unlink()

    def _unfinished_path(self, lesson: Lesson) -> Path:
        name = f"unfinished-{_key(replace(lesson, pause=None))}.npz"
        return (self._pinned or self._cache) / name

    def _trim_cache(self) -> None:
        files = {path: path.stat() for path in self._cache.iterdir()}
        kept = 0
        for path in sorted(files, key=lambda each: -files[each].st_mtime):
            kept += files[path].st_size
            if kept > MOST_CACHED_BYTES:
                path.unlink()


def pinned_name(lesson: Lesson) -> str:
    """A folder's manifest fixes the rest of the lesson."""
    return f"{lesson.label}-{setup_digest(lesson.setup)[:16]}"


def _key(lesson: Lesson) -> str:
    effort = lesson.games, lesson.until, lesson.seed, lesson.start and lesson.start.digest
    rival = lesson.setup.lineup[-1].player
    code = source_hash(), rival.fingerprint if isinstance(rival, Code) else None
    return digest([setup_digest(lesson.setup), lesson.is_reply, effort, code])


def _write(path: Path, content: bytes) -> None:
    with writing_to(path):
        path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, [content])
