"""Makes a public function of a command's body and its arguments, and the Result that it returns."""

import functools
import inspect
import textwrap
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple, ParamSpec, TypeVar, cast

from analyzer.api.arguments import Arguments
from analyzer.api.forms import PYTHON_WORDS, PathName, describe_form
from analyzer.model.result_data import ResultData, is_packed_list

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Call = ParamSpec("Call")
Declared = TypeVar("Declared", bound=Arguments)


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
        """The names of its own charts, which `plot` takes."""
        from analyzer.displays.registry import DISPLAYED, exhibits

        # As plain data, of which our displays unpack no more than they show.
        own = exhibits(ResultData(**vars(self))) if self.command in DISPLAYED else ()
        return [each.name for each in own]

    def plot(
        self,
        chart: str | None = None,
        *,
        metric: str | None = None,
        x: str | None = None,
        series: str | None = None,
        panel: str | None = None,
        kind: str | None = None,
        difference: bool = False,
        title: str | None = None,
        size: str | tuple[float, float] | None = None,
        lang: str | None = None,
        out: PathName | None = None,
        ax: "Axes | None" = None,
    ) -> "Figure":
        """Draw a chart. The arguments from `metric` to `out` are those of `analyzer.chart`.

        Args:
            chart: One of `charts`, in place of a metric and its keys.
            ax: Matplotlib axes to draw in.

        Returns:
            The figure of those axes, or else a new one, which pyplot does not know of. With no
            arguments it has the win rates of an experiment, and else the first of `charts`.

        Example:
            >>> result = analyzer.sweep("three-line", vary={"players": "2..4"}, games=100)
            >>> result.plot(metric="length", kind="lines").savefig("length.png")
        """
        from analyzer.api.drawing import plot

        keys = {"metric": metric, "x": x, "series": series, "panel": panel, "kind": kind}
        looks = {"difference": difference, "title": title, "size": size, "lang": lang}
        return plot(ResultData(**vars(self)), chart, ax, out, keys | looks)

    def __repr__(self) -> str:
        from reports.text import printable

        findings = [f"- {each}" for each in self.findings]
        lines = [self.heading, *findings, *self.notes, f"tables: {', '.join(self.tables)}"]
        return printable("\n".join(lines))


class Command(NamedTuple):
    """The two halves of a public function, which the command line uses apart."""

    arguments: type[Arguments]
    body: Callable[[Any], ResultData]


# By name. The command line is made from these.
COMMANDS: dict[str, Command] = {}


def public(
    arguments: Callable[Call, Declared],
) -> Callable[[Callable[[Declared], ResultData]], Callable[Call, Result]]:
    """Turn a body into a function that takes what the class declares, and has help for each."""
    group = cast(type[Arguments], arguments)

    def publish(body: Callable[[Declared], ResultData]) -> Callable[Call, Result]:
        @functools.wraps(body, assigned=("__module__", "__name__", "__qualname__"))
        def function(*by_place: Call.args, **by_name: Call.kwargs) -> Result:
            return _to_result(body(arguments(*by_place, **by_name)))

        summary, _, rest = (inspect.getdoc(body) or "").partition("\n\n")
        function.__doc__ = "\n\n".join([summary, _describe(group), rest])
        function.__signature__ = group.signature  # type: ignore[attr-defined]
        COMMANDS[body.__name__] = Command(group, body)
        return function

    return publish


def _describe(arguments: type[Arguments]) -> str:
    """The Args section of a docstring."""
    lines, words = ["Args:"], {kind: word for kind, word in PYTHON_WORDS.items() if word != "None"}
    for name, each in arguments.declared.items():
        entry = f"{name}: {each.help} Takes {describe_form(arguments.forms[name], words)}."
        lines += textwrap.wrap(entry, 92, initial_indent=" " * 4, subsequent_indent=" " * 8)
    return "\n".join(lines)


def _to_result(data: ResultData) -> Result:
    """A command's result for Python. Where it has no tables, its lists of records become them."""
    import pandas as pd

    tables = data.tables or {
        name: pd.DataFrame(rows)
        for name, rows in data.document.items()
        if isinstance(rows, list) and rows and isinstance(rows[0], dict)
    }
    return Result(**vars(replace(data, tables=tables)))
