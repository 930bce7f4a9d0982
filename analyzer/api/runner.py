"""Carries out a study: on threads or a cluster, and in a run folder if there is one."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager, ExitStack, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from analyzer.api.result import Result
from analyzer.common.errors import InputError
from analyzer.common.numbers import worker_count
from analyzer.common.paths import to_path
from analyzer.displays.run_files import record_earlier_outputs, write_outputs
from analyzer.engine.backends import Backend
from analyzer.engine.cluster import open_cluster
from analyzer.engine.progress import WATCHER
from analyzer.engine.scheduler import Engine
from analyzer.engine.threads import Threads
from analyzer.model.result_data import ResultData
from analyzer.model.setup import Setup
from analyzer.runs import database, folders
from analyzer.runs.checkpoints import Checkpoints
from analyzer.runs.files import writing_to
from analyzer.runs.manifest import make_manifest
from analyzer.studies.results import StudyResult, result_data

Study = Callable[[Engine], StudyResult]


@dataclass(frozen=True)
class RunOptions:
    """Where a run is played and kept. Neither changes its numbers."""

    workers: object | None
    scheduler: str | None
    out: str | Path | None
    save_games: bool = False
    default_name: str = ""  # With one, a run that has no --out gets a folder under runs/.

    def rehearse(self, study: Study, command: str) -> Result:
        """With no folder."""
        with self._backend() as backend:
            return Result(**vars(result_data(command, study(Engine(backend)))))

    def perform(
        self,
        study: Study,
        command: str,
        seed: int,
        setups: Iterable[Setup],
        arguments: Mapping[str, Any] | None = None,
    ) -> Result:
        """All but the study go into the manifest, which says what experiment this is."""
        workers = worker_count(self.workers)
        if self.out is None and not self.default_name:
            return (self._with_games if self.save_games else self.rehearse)(study, command)

        folder, claim = self._claim(make_manifest(command, seed, setups, arguments or {}))
        with claim, database.open_database(folder, to_write=True) as opened:
            checkpoints = Checkpoints(folder, opened)
            WATCHER.get().saving_to(folder)
            result = self._play(study, command, checkpoints)
            record_earlier_outputs(folder, opened)
            database.store_result(opened, result)
            result = replace(result, notices=checkpoints.games.notices)
            return Result(**vars(write_outputs(result, folder, workers)))

    def _claim(self, manifest: dict[str, Any]) -> tuple[Path, ExitStack]:
        if self.out is None:
            folder = folders.default_folder(self.default_name, manifest)
        else:
            folder = to_path(self.out)
        return folder, folders.claim_folder(folder, manifest)

    def _with_games(self, study: Study, command: str) -> Result:
        """The rows pass through a scratch folder, so that they are those that `out` would keep."""
        with writing_to(Path("a temporary folder")):
            scratch = TemporaryDirectory(prefix="analyzer-", ignore_cleanup_errors=True)
        with scratch as name, database.open_database(Path(name), to_write=True) as opened:
            result = self._play(study, command, Checkpoints(Path(name), opened))
            games = pd.read_parquet(Path(name, "games"))
        games = games.sort_values(["cell", "game"], ignore_index=True)
        return Result(**vars(replace(result, tables={**result.tables, "games": games})))

    def _play(self, study: Study, command: str, checkpoints: Checkpoints) -> ResultData:
        try:
            with self._backend() as backend:
                result = result_data(command, study(Engine(backend, checkpoints)))
                checkpoints.write()
        finally:
            checkpoints.games.abandon_file()
        return result

    def _backend(self) -> AbstractContextManager[Backend]:
        if self.scheduler is None:
            return nullcontext(Threads(worker_count(self.workers)))
        return open_cluster(self.scheduler, worker_count(self.workers))


def redraw(folder: Path) -> Result:
    """A folder's last finished result, with its files written anew. No game is played."""
    manifest = folders.read_manifest(folder)
    if not manifest:
        raise InputError(f"{folder} is not a run folder: it has no {folders.MANIFEST} of ours.")
    if manifest["command"] == "replay":
        raise InputError(f"{folder} holds replayed games, which have no tables or charts to draw.")
    with folders.locked(folder), database.open_database(folder) as opened:
        result = database.load_result(opened, manifest)
        if result is None:
            raise InputError(
                f"{folder} holds no finished result to draw. To finish an interrupted run, give "
                f"its `analyzer {manifest['command']}` command again."
            )
        record_earlier_outputs(folder, opened)
        return Result(**vars(write_outputs(result, folder, worker_count(None))))
