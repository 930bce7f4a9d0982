"""Parts of a document that may be too many to hold as dictionaries, such as a sweep's cells."""

import pickle
import zlib
from typing import Any


class Packed:
    """A value in about a tenth of its usual memory. It is never stored or read in this form."""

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
