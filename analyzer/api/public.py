"""Makes a public function of a command's body and the class of its arguments."""

import functools
import inspect
import textwrap
from collections.abc import Callable
from typing import Any, NamedTuple, ParamSpec, TypeVar, cast

from analyzer.api.arguments import Arguments
from analyzer.api.forms import PYTHON_WORDS, describe_form
from analyzer.api.result import Result, to_result
from analyzer.model.result_data import ResultData

Call = ParamSpec("Call")
Declared = TypeVar("Declared", bound=Arguments)


class Command(NamedTuple):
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
            return to_result(body(arguments(*by_place, **by_name)))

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
