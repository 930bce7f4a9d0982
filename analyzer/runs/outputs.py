"""Writes a run's tables, charts and page, but never over one that the user has edited."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from analyzer.common.errors import writing_to
from analyzer.runs.files import write_whole

_RECORD = ".written"  # a line for each file that we ever wrote here, with its digest
_LAST_PAGE = ".drawn"  # what the page and its charts were last made of, and their digests


class Outputs:
    """The files that people read in one run folder. Any that is not as we wrote it is theirs."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._record = folder, folder / _RECORD
        self.notices: list[str] = []
        self._written: list[str] = []
        with writing_to(self._record):
            self._ours = set(self._record.read_bytes().split()) if self.has_record else set()

    @property
    def has_record(self) -> bool:
        return self._record.exists()

    def write(self, name: str, parts: Iterable[bytes]) -> Path:
        """Write a file whole, and return its path. That is beside any edited file of its name."""
        wanted = path = self._folder / name
        with writing_to(wanted):
            while path.exists() and digest_of(path) not in self._ours:
                path = path.with_stem(f"{path.stem}-unedited")
        write_whole(path, self._recorded(parts))
        self._written += dict.fromkeys([name, path.name])
        if path != wanted:
            self.notices.append(
                f"{wanted} has been edited, and was left alone. The figures are for {path}."
            )
        return path

    def unless_unchanged(self, sources: Sequence[str], write: Callable[[], None]) -> None:
        """Write some files, unless they are as they were left, and so is all that they are made of.

        That is these `sources`, and the files that were written before them.
        """
        path, earlier = self._folder / _LAST_PAGE, len(self._written)
        state = [*sources, self._digests(self._written)]
        with suppress(OSError, ValueError, TypeError):  # It only saves time.
            last_state, files = json.loads(path.read_bytes())
            if last_state == state and files == self._digests(files):
                return
        notices = len(self.notices)
        write()
        if len(self.notices) == notices:  # An edited file is to be told of every time.
            write_whole(
                path, [json.dumps([state, self._digests(self._written[earlier:])]).encode()]
            )

    def _digests(self, names: Iterable[str]) -> dict[str, str]:
        return {name: digest_of(self._folder / name).decode() for name in names}

    def remove(self, *names: str) -> None:
        """Delete files that would show the figures of an earlier run, unless they were edited."""
        for path in (self._folder / name for name in names):
            with writing_to(path):
                if path.exists() and digest_of(path) in self._ours:
                    path.unlink()

    def record(self, parts: Iterable[bytes]) -> None:
        """Take any file with this content for ours."""
        for _ in self._recorded(parts):
            pass

    def adopt(self, name: str, new_name: str) -> None:
        """Take this file for ours as it is, if it exists, and give it its present name."""
        path = self._folder / name
        with writing_to(path):
            if path.exists():
                self._note(digest_of(path))
                path.replace(self._folder / new_name)

    def _recorded(self, parts: Iterable[bytes]) -> Iterator[bytes]:
        """Pass the parts on, and note their digest before the file that they make is in place."""
        digest = hashlib.sha256()
        for part in parts:
            digest.update(part)
            yield part
        self._note(digest.hexdigest().encode())

    def _note(self, digest: bytes) -> None:
        if digest not in self._ours:
            self._ours.add(digest)
            with writing_to(self._record), self._record.open("ab") as record:
                record.write(digest + b"\n")


def digest_of(path: Path) -> bytes:
    """The SHA-256 of a file, in hexadecimal."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest().encode()
