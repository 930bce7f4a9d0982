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
        from analyzer.displays.registry import exhibits

        return [exhibit.name for exhibit in exhibits(self)]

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

        drawn = {exhibit.name: exhibit for exhibit in exhibits(self)}
        if not drawn:
            raise InputError("this result has no chart.")
        name = next(iter(drawn)) if chart is None else one_of(chart, drawn, "chart")
        return draw_figure(drawn[name])[0]

    def __repr__(self) -> str:
        findings = [f"- {each}" for each in self.findings]
        return "\n".join(
            [self.heading, *findings, *self.notes, f"tables: {', '.join(self.tables)}"]
        )
