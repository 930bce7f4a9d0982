"""The forms that arguments may take in Python. On the command line all are text."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

Number = int | float | str
PathName = str | Path
# One value, or several where the flag repeats.
Texts = str | Path | Iterable[str | Path] | None
Counts = int | str | Iterable[int | str] | None
# The same for KEY=VALUE, or a mapping.
Pairs = str | Iterable[str] | Mapping[str, Any] | None
