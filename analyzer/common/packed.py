"""Parts of a document that may be too many to hold as dictionaries, such as a sweep's cells."""

import pickle
import zlib
from typing import Any


class Packed:
    """A value in about a tenth of its usual memory. It is never stored or read in this form."""

    __slots__ = ("_content",)

    def __init__(self, value: Any) -> None:
        self._content = zlib.compress(pickle.dumps(value), 1)

    def unpacked(self) -> Any:
        return pickle.loads(zlib.decompress(self._content))


def is_packed_list(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], Packed)
