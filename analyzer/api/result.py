"""What every public function returns."""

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
        """A sweep's cells take much memory as dictionaries, so they stay packed until now."""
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

        return [each.name for each in exhibits(as_kept(self))] if self.command in DISPLAYS else []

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
        drawn = {exhibit.name: exhibit for exhibit in exhibits(as_kept(self))}
        name = next(iter(drawn)) if chart is None else one_of(str(chart), drawn, "chart")
        return draw_figure(drawn[name])[0]

    def __repr__(self) -> str:
        from reports.text import printable

        findings = [f"- {each}" for each in self.findings]
        lines = [self.heading, *findings, *self.notes, f"tables: {', '.join(self.tables)}"]
        return printable("\n".join(lines))


def as_kept(result: Result) -> ResultData:
    """For our own displays, which unpack no more than they show."""
    return ResultData(**vars(result))
