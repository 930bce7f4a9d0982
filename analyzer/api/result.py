"""What every public function returns."""

from typing import TYPE_CHECKING

from analyzer.common.errors import InputError, one_of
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
    def charts(self) -> list[str]:
        """The names that `plot` takes."""
        from analyzer.displays.registry import DISPLAYS, exhibits

        return [each.name for each in exhibits(self)] if self.command in DISPLAYS else []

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
        drawn = {exhibit.name: exhibit for exhibit in exhibits(self)}
        name = next(iter(drawn)) if chart is None else one_of(str(chart), drawn, "chart")
        return draw_figure(drawn[name])[0]

    def __repr__(self) -> str:
        from reports.text import printable

        findings = [f"- {each}" for each in self.findings]
        lines = [self.heading, *findings, *self.notes, f"tables: {', '.join(self.tables)}"]
        return printable("\n".join(lines))
