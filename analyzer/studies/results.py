"""What a study returns. Each has its own subclass, whose fields become the keys of its JSON."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd

# Marks a field that is no key. One whose default is None is a key only while it has a value.
NOT_IN_JSON = {"in_json": False}


@dataclass(frozen=True, kw_only=True)
class StudyResult:
    heading: str = field(metadata=NOT_IN_JSON)
    tables: Mapping[str, pd.DataFrame] = field(metadata=NOT_IN_JSON)
    files: Mapping[str, str] = field(default_factory=dict, metadata=NOT_IN_JSON)
    findings: list[str]
    notes: list[str]
