"""The folder that --out names."""

import json
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from analyzer.errors import InputError

if TYPE_CHECKING:
    from analyzer.studies.result import Result

FORMAT_VERSION = 1
_DOCUMENT = "result.json"


def check_folder(folder: Path | None, command: str, names: Iterable[str]) -> None:
    """Before any play: that tables and charts of these names can be written, and spoil nothing."""
    if folder is None:
        return
    with _writing_to(folder):
        if folder.exists() and not folder.is_dir():
            raise InputError(f"--out must name a folder, but {folder} is a file.")
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        files = [f"{name}.{kind}" for name in names for kind in ("csv", "png", "svg", "toml")]
        taken = [folder / name for name in (_DOCUMENT, *files) if (folder / name).exists()]
    if taken and _command_that_wrote(folder) != command:
        raise InputError(
            f"{taken[0]} was not written by `analyzer {command}`, and would be replaced. "
            "Give --out another folder."
        )


def save(result: "Result", folder: Path) -> list[Path]:
    """Write the JSON and the other files, and return the paths of those others."""
    from reports.files import chart_bytes, table_bytes

    save_document(folder, [to_json(stamp(result.command) | result.document)])
    files = {name: text.encode() for name, text in result.files.items()}
    for name, table in result.tables.items():
        files[f"{name}.csv"] = table_bytes(table.assign(notes=" ".join(result.notes)))
    for name, figure in result.draw(result):
        files |= {f"{name}.{kind}": chart_bytes(figure, kind) for kind in ("png", "svg")}
    for name, content in files.items():
        write_whole(folder / name, [content])
    return [folder / name for name in files]


def stamp(command: str) -> dict[str, Any]:
    """The keys by which a saved document is known as ours."""
    return {"command": command, "format_version": FORMAT_VERSION}


def save_document(folder: Path, parts: Iterable[str]) -> Path:
    write_whole(folder / _DOCUMENT, map(str.encode, parts))
    return folder / _DOCUMENT


def to_json(document: Any) -> str:
    return json.dumps(document, indent=2, allow_nan=False) + "\n"


def write_whole(path: Path, parts: Iterable[bytes]) -> None:
    """Replace the file only once all of it is written."""
    draft = path.with_name(f".{path.name}.part")
    with _writing_to(path):
        try:
            with draft.open("wb") as file:
                file.writelines(parts)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def _command_that_wrote(folder: Path) -> object:
    try:
        return json.loads((folder / _DOCUMENT).read_bytes())["command"]
    except (OSError, ValueError, TypeError, KeyError):
        return None


@contextmanager
def _writing_to(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write to {path}: {error.strerror}.") from error
