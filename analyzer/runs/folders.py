"""Claims a folder for a run, and never one that holds anything else."""

import glob
import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from analyzer.common.errors import InputError, writing_to
from analyzer.common.text import command_line
from analyzer.runs import growth
from analyzer.runs.database import DATABASE, DATABASE_FILES, is_empty, open_database
from analyzer.runs.files import draft_of, json_parts, write_whole
from analyzer.runs.manifest import (
    FINGERPRINTS,
    FORMAT_VERSION,
    GAME_FILE,
    damaged_part,
    digest,
    versions,
)
from analyzer.runs.migrations import upgraded_manifest

MANIFEST = "manifest.json"
_LOCK = ".lock"
# What a file browser leaves, or a run that was killed at its very start.
_LITTER = {_LOCK, draft_of(Path(MANIFEST)).name, ".DS_Store", "Thumbs.db", "desktop.ini"}
_DIFFERENCES = {
    "command": "another command",
    "seed": "another seed",
    GAME_FILE: "another text of the game file",
    "decks": "other cards",
    "strategies": "other strategies",
    "tables": "other rules or players",
    "arguments": "other arguments",
    "play_version": "a version of the analyzer that plays other games",
    FINGERPRINTS: "other values in a strategy, from a file or a module that it reads",
}
_GROWING_KEYS = ("decks", "strategies", "tables", FINGERPRINTS)


def default_folder(name: str, manifest: dict[str, Any]) -> Path:
    """A folder named after the experiment, so that the same command resumes and none clashes.

    A sweep that has only gained values, or only lost some, stays in the folder that it had.
    """
    naming = {key: value for key, value in manifest.items() if key != FINGERPRINTS}
    own = Path("runs", f"{name}-{digest(naming)[:8]}")
    if own.exists() or manifest["command"] not in growth.GROWING:
        return own
    sizes = {}
    for folder in sorted(own.parent.glob(f"{glob.escape(name)}-{'[0-9a-f]' * 8}")):
        with suppress(InputError):  # A damaged folder is only passed over.
            stored = read_manifest(folder)
            if stored and not _difference(stored, manifest) and growth.is_nested(stored, manifest):
                sizes[folder] = len(stored["tables"])
    return max(sizes, key=sizes.__getitem__, default=own)


def _difference(stored: dict[str, Any], manifest: dict[str, Any]) -> str | None:
    """The key that makes the stored experiment another one, if any does."""
    known = upgraded_manifest(stored, manifest)
    keys = [key for key in _DIFFERENCES if known.get(key) != manifest.get(key)]
    if keys and manifest["command"] in growth.GROWING:
        fixed = (key for key in keys if key not in _GROWING_KEYS)
        return next(fixed, None) or growth.obstacle(stored, manifest)
    return next(iter(keys), None)


def claim_folder(folder: Path, manifest: dict[str, Any]) -> ExitStack:
    """Make or take over the folder for this experiment, and return its lock, already held.

    It is no generator, which would keep a manifest that may be large.
    """
    with writing_to(folder, InputError):
        if folder.exists() and not folder.is_dir():
            raise InputError(f"--out must name a folder, but {folder} is a file.")
        folder.mkdir(parents=True, exist_ok=True)
        _stored_manifest(folder)  # First without the lock, which is a file too.
    with ExitStack() as claim:
        claim.enter_context(locked(folder))
        stored = _stored_manifest(folder)
        other = _difference(stored, manifest)
        if other and stored and _holds_work(folder):
            raise InputError(
                f"{folder} holds a different experiment, with {_DIFFERENCES[other]}. Give --out "
                f"another folder. To see that one: {command_line('analyzer', 'report', folder)}"
            )
        if not other and manifest["command"] in growth.GROWING:
            if any(stored.get(key) != manifest.get(key) for key in _GROWING_KEYS):
                _write_manifest(folder, growth.joined(stored, manifest))
        elif other or stored.get(FINGERPRINTS) != manifest.get(FINGERPRINTS):
            _write_manifest(folder, manifest | {"versions": versions()})
        return claim.pop_all()


def _write_manifest(folder: Path, manifest: dict[str, Any]) -> None:
    write_whole(folder / MANIFEST, map(str.encode, json_parts(manifest)))


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other runs out of a folder. The system releases the lock if this process dies."""
    lock = FileLock(folder / _LOCK, timeout=0)
    with writing_to(folder, InputError):
        try:
            lock.acquire()
        except Timeout:
            raise InputError(f"another run is using {folder}. Wait for it to end.") from None
    try:
        yield
    finally:
        lock.release()


def read_manifest(folder: Path) -> dict[str, Any]:
    """A folder's manifest, checked for damage. It is empty if the folder has none of ours."""
    path = folder / MANIFEST
    try:
        content = path.read_bytes() if path.is_file() else None
        # Other programs write files of that name too.
        if b'"play_version"' not in (content or b"") and not (folder / DATABASE).exists():
            return {}
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}.") from error
    advice = "Restore it from a copy, or play the run again in another folder."
    if content is None:
        raise InputError(f"{path} is missing, so the run there is unknown. {advice}")
    try:
        manifest = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is damaged: it is not valid JSON. {advice}") from error
    manifest = manifest if isinstance(manifest, dict) else {}
    version = manifest.get("format_version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise InputError(
            f"{folder} has format version {version}, and this analyzer reads up to "
            f"{FORMAT_VERSION}. Upgrade the analyzer."
        )
    if part := damaged_part(manifest):
        raise InputError(f"{path} is damaged: `{part}` is missing or wrong. {advice}")
    return manifest


def _stored_manifest(folder: Path) -> dict[str, Any]:
    """The manifest of a run folder, or an empty one for an empty folder. Others are refused."""
    others = sorted(path.name for path in folder.iterdir() if path.name not in _LITTER)
    manifest = read_manifest(folder)
    if others and not manifest:
        raise InputError(
            f"{folder} holds other files, such as {others[0]}, and is not a run folder. Give --out "
            "a new or empty one."
        )
    return manifest


def _holds_work(folder: Path) -> bool:
    """Whether anything is stored. A run that failed before its first game leaves nothing."""
    if {path.name for path in folder.iterdir()} - _LITTER - DATABASE_FILES - {MANIFEST}:
        return True
    with open_database(folder) as database:
        return not is_empty(database)
