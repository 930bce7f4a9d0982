"""Where learned networks and their checks are kept: in the run's folder, and in the user's cache.

The folder pins what the run used, under a name that no later version changes. The cache only saves
time. Its names cover the code too, and a file that cannot be read or written there is passed over.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from analyzer.common.caches import cache_folder, trim_cache
from analyzer.common.errors import InputError, RunError
from analyzer.common.version import VERSION
from analyzer.inputs.player_files import Arrays, pack_arrays, player_bytes, read_arrays, read_player
from analyzer.model.game import Game
from analyzer.model.setup import Lesson, Setup
from analyzer.model.strategy import Code, Network
from analyzer.model.trust import Check
from analyzer.runs.files import write_whole
from analyzer.runs.manifest import digest, rules_digest, setup_digest
from kernels.compiler.cache import source_hash


class NetworkStore:
    """Finds and keeps networks, and the training of any that is not finished."""

    def __init__(self, run_folder: Path | None) -> None:
        self._pinned = run_folder and run_folder / "networks"
        self._cache = cache_folder("networks")
        self._unfinished: dict[str, Arrays] = {}

    def pinned(self, game: Game, name: str) -> Network | None:
        """The network of this name in the run's folder."""
        if self._pinned is None or not (path := self._pinned / f"{name}.npz").exists():
            return None
        try:
            return read_player(game, path)
        except InputError as error:
            raise InputError(f"{error} Delete that file to learn it again.") from None

    def pin(self, game: Game, name: str, network: Network) -> None:
        """Keep a network in the run's folder, if there is one."""
        if self._pinned is not None:
            write_whole(self._pinned / f"{name}.npz", [player_bytes(game, network)])

    def cached(self, lesson: Lesson) -> Network | None:
        """The lesson's network in the user's cache, if it is there and can be read."""
        path = self._cache / f"{_key(lesson)}.npz"
        with suppress(InputError):
            network = read_player(lesson.setup.game, path)
            with suppress(OSError):
                path.touch()  # The longest unused are dropped first.
            return network
        return None

    def cache(self, lesson: Lesson, network: Network) -> None:
        """Keep a lesson's network in the user's cache, if that can be written."""
        path = self._cache / f"{_key(lesson)}.npz"
        with suppress(RunError):
            write_whole(path, [player_bytes(lesson.setup.game, network)])
            trim_cache(self._cache)

    def pinned_check(self, table: Setup, networks: Sequence[Network]) -> Check | None:
        """The check of these masters in the run's folder."""
        if not (self._pinned and (path := self._pinned / _check_name(table, networks)).exists()):
            return None
        if check := _read_check(path, networks):
            return check
        raise InputError(f"{path} is damaged. Delete that file to go on without it.")

    def pin_check(self, table: Setup, networks: Sequence[Network], check: Check) -> None:
        """Keep a check in the run's folder, if there is one."""
        if self._pinned is not None:
            write_whole(self._pinned / _check_name(table, networks), [_check_bytes(check)])

    def cached_check(self, table: Setup, networks: Sequence[Network]) -> Check | None:
        """The check of these masters in the user's cache, if it is there and can be read."""
        return _read_check(self._cached_check_path(table, networks), networks)

    def cache_check(self, table: Setup, networks: Sequence[Network], check: Check) -> None:
        """Keep a check in the user's cache, if that can be written."""
        with suppress(RunError):
            write_whole(self._cached_check_path(table, networks), [_check_bytes(check)])

    def _cached_check_path(self, table: Setup, networks: Sequence[Network]) -> Path:
        players = (each.player for each in table.game.strategies.values())
        rivals = [each.fingerprint for each in players if isinstance(each, Code)]
        parts = rules_digest(table), [each.digest for each in networks], rivals
        return self._cache / f"check-{digest([*parts, VERSION, source_hash()])}.json"

    def unfinished(self, lesson: Lesson) -> Arrays | None:
        """The training of this lesson, as far as it got without passing the lesson's pause."""
        path = self._unfinished_path(lesson)
        with suppress(InputError):
            training = self._unfinished.get(path.name) or read_arrays(path)
            return training if training["until"] <= _until(lesson) else None
        return None

    def keep_unfinished(self, lesson: Lesson, training: Arrays) -> None:
        """Keep a training that is under way. Only in a run folder is a failed write an error."""
        path = self._unfinished_path(lesson)
        self._unfinished[path.name] = training = {**training, "until": np.array(_until(lesson))}
        try:
            write_whole(path, [pack_arrays(training)])
        except RunError:
            if self._pinned:
                raise

    def drop_unfinished(self, lesson: Lesson) -> None:
        """Delete the kept training of a lesson that is finished."""
        path = self._unfinished_path(lesson)
        self._unfinished.pop(path.name, None)
        with suppress(OSError):
            path.unlink()

    def _unfinished_path(self, lesson: Lesson) -> Path:
        name = f"unfinished-{_key(replace(lesson, pause=None))}.npz"
        return (self._pinned or self._cache) / name


def pinned_name(label: str, table: Setup) -> str:
    """The name of a table's network in a run folder, whose manifest fixes the rest of it."""
    return f"{label}-{setup_digest(table)[:16]}"


def _check_name(table: Setup, networks: Sequence[Network]) -> str:
    return f"check-{digest([setup_digest(table), [each.digest for each in networks]])[:16]}.json"


def _check_bytes(check: Check) -> bytes:
    return json.dumps(check.as_json()).encode()


def _read_check(path: Path, networks: Sequence[Network]) -> Check | None:
    """Read the check of these masters, unless the file is missing or damaged."""
    with suppress(OSError, ValueError, TypeError, KeyError):
        check = Check.from_json(json.loads(path.read_bytes()))
        if check.kept and {*check.kept} <= {*range(len(networks))}:
            return check
    return None


def _until(lesson: Lesson) -> float:
    """The number of games at which a lesson pauses."""
    return np.inf if lesson.pause is None else lesson.pause


def _key(lesson: Lesson) -> str:
    """A digest of all that decides what a lesson learns."""
    effort = lesson.games, lesson.pause, lesson.seed, lesson.start and lesson.start.digest
    rival = lesson.setup.lineup[-1].player
    code = source_hash(), rival.fingerprint if isinstance(rival, Code) else None
    return digest([rules_digest(lesson.setup), lesson.is_reply, lesson.is_brief, effort, code])
