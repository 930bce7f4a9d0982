"""Carries out a study: on threads or a cluster, and in a run folder if there is one."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path
from sqlite3 import Connection
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from analyzer.api.groups import Running, SavingGames
from analyzer.common.errors import InputError, writing_to
from analyzer.common.numbers import worker_count
from analyzer.common.text import plural
from analyzer.displays.registry import in_language, result_data
from analyzer.displays.run_files import record_earlier_outputs, remove_tables, write_outputs
from analyzer.engine.progress import WATCHER
from analyzer.engine.scheduler import Engine
from analyzer.engine.threads import Backend, Threads
from analyzer.model.result_data import ResultData
from analyzer.model.setup import Setup
from analyzer.runs import database, folders
from analyzer.runs.checkpoints import Checkpoints
from analyzer.runs.growth import growth_of
from analyzer.runs.manifest import make_manifest
from analyzer.studies.results import StudyResult

Study = Callable[[Engine], StudyResult]


def perform(
    given: Running,
    command: str,
    study: Study,
    seed: int,
    setups: Iterable[Setup],
    arguments: Mapping[str, Any] | None = None,
    folder_name: str = "",
) -> ResultData:
    """Play a study, and keep it in the folder that `out` names, or in runs/FOLDER_NAME-HASH.

    The command, seed, setups and arguments go into the manifest, which says what experiment this
    is. With neither `out` nor a `folder_name`, nothing is kept.
    """
    if given.out is None and not folder_name:
        if isinstance(given, SavingGames) and given.save_games:
            return _with_games_table(given, command, study)
        return play_study(given, command, study)

    setups = list(setups)
    manifest = make_manifest(command, seed, setups, arguments or {})
    folder = given.out or folders.default_folder(folder_name, manifest)
    claim = folders.claim_folder(folder, manifest)
    with claim, database.open_database(folder, to_write=True) as opened:
        growth = growth_of(folders.read_manifest(folder), manifest, setups)
        del manifest  # A large sweep's takes much memory.
        checkpoints = Checkpoints(folder, opened, growth)
        WATCHER.get().saving_to(folder)
        result = play_study(given, command, study, checkpoints)
        record_earlier_outputs(folder, opened)
        checkpoints.games.renumber()
        remove_tables(folder, database.table_names(opened) - result.tables.keys())
        database.store_result(opened, result)
        notices = checkpoints.games.notices
        if growth.left_out:
            notices.append(
                f"{folder} also keeps the games of {plural(growth.left_out, 'cell')} that this run "
                "leaves out, which come back with their values."
            )
        return write_outputs(replace(result, notices=notices), folder, opened, given.workers)


def play_study(
    given: Running, command: str, study: Study, checkpoints: Checkpoints | None = None
) -> ResultData:
    """Play a study on the threads or the cluster that the arguments ask for."""
    opening: AbstractContextManager[Backend] = nullcontext(Threads(given.workers))
    if given.scheduler is not None:
        from analyzer.engine.cluster import open_cluster

        opening = open_cluster(given.scheduler, given.workers)
    with opening as backend, checkpoints.keeping() if checkpoints else nullcontext():
        engine = Engine(backend, checkpoints)
        return result_data(command, study(engine), engine.teacher.seated)


def _with_games_table(given: Running, command: str, study: Study) -> ResultData:
    """Play a study that has no folder, and add a table with a row for each game.

    The rows pass through a scratch folder, so that they are those that `out` would keep.
    """
    with writing_to(Path("a temporary folder")):
        scratch = TemporaryDirectory(prefix="analyzer-", ignore_cleanup_errors=True)
    with scratch as name, database.open_database(Path(name), to_write=True) as opened:
        result = play_study(given, command, study, Checkpoints(Path(name), opened))
        games = pd.read_parquet(Path(name, "games"))
    games = games.sort_values(["cell", "game"], ignore_index=True)
    return replace(result, tables={**result.tables, "games": games})


def redraw(folder: Path, language: str | None = None) -> ResultData:
    """A folder's last finished result, with its files written anew. No game is played."""
    manifest = _run_manifest(folder)
    with folders.locked(folder), database.open_database(folder) as opened:
        result = _finished_result(folder, opened, manifest)
        record_earlier_outputs(folder, opened)
        if language not in (None, result.language):
            database.store_result(opened, result := in_language(result, language))
        return write_outputs(result, folder, opened, worker_count(None))


def stored_run(folder: Path) -> tuple[ResultData, dict[str, Any]]:
    """A folder's last finished result, and its manifest. Nothing is written, drawn or locked."""
    manifest = _run_manifest(folder)
    with database.read_database(folder) as opened:
        return replace(_finished_result(folder, opened, manifest), folder=folder), manifest


def _run_manifest(folder: Path) -> dict[str, Any]:
    manifest = folders.read_manifest(folder)
    if not manifest:
        raise InputError(f"{folder} is not a run folder: it has no {folders.MANIFEST} of ours.")
    if manifest["command"] == "replay":
        raise InputError(f"{folder} holds replayed games, which have no tables or charts to draw.")
    return manifest


def _finished_result(folder: Path, opened: Connection, manifest: dict[str, Any]) -> ResultData:
    result = database.load_result(opened, manifest)
    if result is None:
        raise InputError(
            f"{folder} holds no finished result to draw. To finish an interrupted run, give "
            f"its `analyzer {manifest['command']}` command again."
        )
    return result
