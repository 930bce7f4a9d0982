"""What every public function returns."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from analyzer.common.errors import InputError, one_of
from analyzer.common.packed import is_packed_list
from analyzer.model.result_data import ResultData

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Result(ResultData):
    """The numbers of a run, its words and its charts.

    Attributes:
        tables: DataFrames by name. An estimate X fills the columns X, X_low and X_high.
        document: What --json prints.
        findings: What the numbers say, in words.
        notes: What they assume.
        files: Any other files that `out` writes, as text by name.
        folder: Where the run is kept, or None.
        notices: What to know of that folder, such as that an edited file was left alone.
    """

    @property
    def document(self) -> dict[str, Any]:
        """What --json prints. A sweep's cells take much memory, so they stay packed until now."""
        for key, value in self._kept.items():
            if is_packed_list(value):
                self._kept[key] = [each.unpacked() for each in value]
        return self._kept

    @document.setter
    def document(self, value: dict[str, Any]) -> None:
        vars(self)["document"] = value

    @property
    def charts(self) -> list[str]:
        """The names that `plot` takes."""
        from analyzer.displays.registry import DISPLAYS, exhibits

        if self.command not in DISPLAYS:
            return []
        return [each.name for each in exhibits(_still_packed(self))]

    def plot(self, chart: str | None = None) -> "Figure":
        """Draw one chart.

        Args:
            chart: One of `charts`. Default: the first.

        Returns:
            A matplotlib figure, which pyplot does not know of.

        Example:
            >>> analyzer.simulate("three-line", games=100).plot("seats").savefig("seats.png")
        """
        from analyzer.displays.registry import exhibits
        from reports.charts.pictures import draw_figure

        if not self.charts:
            raise InputError("this result has no chart.")
        drawn = {exhibit.name: exhibit for exhibit in exhibits(_still_packed(self))}
        name = next(iter(drawn)) if chart is None else one_of(str(chart), drawn, "chart")
        return draw_figure(drawn[name])[0]

    def __repr__(self) -> str:
        from reports.text import printable

        findings = [f"- {each}" for each in self.findings]
        lines = [self.heading, *findings, *self.notes, f"tables: {', '.join(self.tables)}"]
        return printable("\n".join(lines))


def to_result(data: ResultData) -> Result:
    """A command's result for Python. Where it has no tables, its lists of records become them."""
    import pandas as pd

    tables = data.tables or {
        name: pd.DataFrame(rows)
        for name, rows in data.document.items()
        if isinstance(rows, list) and rows and isinstance(rows[0], dict)
    }
    return Result(**vars(replace(data, tables=tables)))


def _still_packed(result: Result) -> ResultData:
    """The result as our own displays take it, which unpack no more than they show."""
    return ResultData(**vars(result))
