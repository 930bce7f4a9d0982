"""Makes a command of a class of arguments: each becomes the flag of its name."""

import re
from collections.abc import Callable, Iterable
from inspect import Parameter, Signature
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from analyzer.api.arguments import Arguments
from analyzer.api.forms import kinds_of
from analyzer.cli.output import guarded
from analyzer.common.text import listed

# What a command does with its arguments, and with whether --json was given.
Action = Callable[[Any, bool], None]

_JSON = typer.Option("--json", metavar="", help="Print one JSON document and nothing else.")


def add_command(
    app: typer.Typer,
    panel: str,
    example: str,
    summary: str,
    arguments: type[Arguments],
    action: Action,
) -> None:
    """Add the command whose name is the example's first word, under this heading of the help."""
    unflagged = [
        each for each in arguments.declared.values() if each.kind != Parameter.KEYWORD_ONLY
    ]

    def command(as_json: bool, **typed: Any) -> None:
        by_place = [word for each in unflagged for word in listed(typed.pop(each.name))]
        by_name = {name: value for name, value in typed.items() if value is not None}
        with guarded():
            action(arguments(*by_place, **by_name), as_json)

    parameters = [_parameter(arguments, name) for name in arguments.declared]
    parameters.append(_keyword("as_json", Annotated[bool, _JSON], False))
    command.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {each.name: each.annotation for each in parameters}
    # Typer would list these with their Python types.
    meanings = [f"{each.metavar}: {each.help}" for each in unflagged]
    text = "\n\n".join([summary, *meanings, f"Example: analyzer {example}"])
    name = example.split()[0]
    app.command(name, cls=PlainCommand, help=text, rich_help_panel=panel)(command)


def _parameter(arguments: type[Arguments], name: str) -> Parameter:
    """An argument as Typer takes it. Values stay text, so that our own parsers word the errors."""
    argument, kinds = arguments.declared[name], kinds_of(arguments.forms[name])
    kind: Any = bool if bool in kinds else list[str] if Iterable in kinds else str
    if argument.kind != Parameter.KEYWORD_ONLY:
        place = typer.Argument(metavar=argument.metavar, hidden=True)
        return _keyword(name, Annotated[kind | None, place], argument.default)
    text = re.sub(r"`(\w+)`", lambda other: _flag(other[1]), argument.help)
    if argument.default is not None and kind is not bool and "default" not in text:
        text += f" Default: {argument.default}."
    flag = argument.flag or _flag(name)
    option = typer.Option(flag, metavar=argument.metavar, help=text, show_default=False)
    return _keyword(name, Annotated[kind | None, option], None)


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _keyword(name: str, annotation: Any, default: Any) -> Parameter:
    return Parameter(name, Parameter.KEYWORD_ONLY, annotation=annotation, default=default)


class PlainCommand(TyperCommand):
    """A command whose help has the usual `GAME VARIANT...`, with no braces and no `<bool>`."""

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        names = []
        for each in self.params:
            if each.param_type_name == "argument":
                name = f"{each.metavar}..." if each.nargs < 0 else f"{each.metavar}"
                names.append(name if each.required else f"[{name}]")
        return [*names, "[OPTIONS]"]

    def get_help_option(self, ctx: Any) -> Any:
        return _without_type(super().get_help_option(ctx))


class PlainGroup(TyperGroup):
    """The list of commands, with no `<bool>` beside --help."""

    def get_help_option(self, ctx: Any) -> Any:
        return _without_type(super().get_help_option(ctx))


def _without_type(option: Any) -> Any:
    option.metavar = ""
    return option
