"""A finished result, as a run folder stores it and a display reads it."""

import pickle
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd


class Packed:
    """A part of a document, such as a sweep's cell, in about a tenth of its usual memory.

    It is never stored or read in this form.
    """

    __slots__ = ("_content", "more")

    def __init__(self, value: Any) -> None:
        self._content = zlib.compress(pickle.dumps(value), 1)
        self.more: Any = None  # further keys of a dictionary, which many may share

    def unpacked(self) -> Any:
        value = pickle.loads(zlib.decompress(self._content))
        return value | self.more if self.more else value


def is_packed_list(value: Any) -> bool:
    """Whether a value of a document is a list whose items are packed."""
    return isinstance(value, list) and bool(value) and isinstance(value[0], Packed)


@dataclass(frozen=True, repr=False)
class ResultData:
    """A command's JSON and tables, with its words and where its files went."""

    command: str
    heading: str
    document: dict[str, Any]  # A value may be a list of Packed.
    tables: Mapping[str, "pd.DataFrame"]
    files: Mapping[str, str] = field(default_factory=dict)  # any others that --out writes, as text
    # What may be shown in the terminal and the JSON, but in no file that is sent on.
    paths: Sequence[str] = ()
    private_notes: Sequence[str] = ()
    # By language, the heading, the document and the tables that hold words.
    translations: Mapping[str, dict[str, Any]] = field(default_factory=dict)
    folder: Path | None = None
    written: Sequence[Path] = ()  # where each of `files` went
    outdated: Sequence[str] = ()  # what has been corrected since it was stored
    notices: Sequence[str] = ()  # what the run did to its folder, or left undone

    @property
    def _kept(self) -> dict[str, Any]:
        """The document, past the attribute by which a public Result unpacks it."""
        return vars(self)["document"]

    @property
    def language(self) -> str:
        return self._kept.get("lang", "en")

    @property
    def findings(self) -> list[str]:
        """What the numbers say, in words."""
        return self._kept.get("findings", [])

    @property
    def notes(self) -> list[str]:
        """What they assume."""
        return list(dict.fromkeys([*self._kept.get("notes", []), *self.outdated]))
