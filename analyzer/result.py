"""What every study returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from analyzer.errors import InputError, one_of

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from reports.exhibits import Exhibit


@dataclass(frozen=True, repr=False)
class Result:
    """`tables` has DataFrames by name, and `document` is what --json prints."""

    command: str
    heading: str
    document: dict[str, Any]
    tables: Mapping[str, "pd.DataFrame"]
    files: Mapping[str, str] = field(default_factory=dict)  # any others that --out writes, as text
    folder: Path | None = None

    @property
    def findings(self) -> list[str]:
        """What the numbers say, in words."""
        return self.document["findings"]

    @property
    def notes(self) -> list[str]:
        """What they assume."""
        return self.document["notes"]

    @property
    def charts(self) -> list[str]:
        """The names that `plot` takes."""
        return [exhibit.name for exhibit in exhibits(self)]

    def plot(self, chart: str | None = None) -> "Figure":
        """The chart of this name, or the first."""
        drawn = {exhibit.name: exhibit for exhibit in exhibits(self)}
        if not drawn:
            raise InputError("this result has no chart.")
        name = next(iter(drawn)) if chart is None else one_of(chart, drawn, "chart")
        return drawn[name].figure()

    def __repr__(self) -> str:
        names = [f"tables: {', '.join(self.tables)}"]
        return "\n".join(
            [self.heading, *(f"- {each}" for each in self.findings), *self.notes, *names]
        )


def display_of(result: Result) -> Any:
    """The module that shows a command's results, from their tables and document alone."""
    return import_module(f"analyzer.displays.{result.command}")


def exhibits(result: Result) -> list["Exhibit"]:
    """Each says where it comes from, since a chart may be passed on alone."""
    source, title = " ".join([f"{result.heading}.", *result.notes]), result.document.get("title")
    return [
        replace(each, source=each.source or source, heading=title or "")
        for each in display_of(result).exhibits(result)
    ]
