"""Makes commands of functions: each argument becomes the flag of its name."""

import functools
from collections.abc import Callable
from inspect import Parameter, Signature, signature
from typing import Any

from analyzer.api.result import Result, as_kept
from analyzer.cli.flags import FLAGS, OWN_FLAGS
from analyzer.cli.output import deliver
from analyzer.cli.progress_bar import watched
from analyzer.common.errors import InputError


def with_flags(command: Callable[..., None]) -> Callable[..., None]:
    flags = FLAGS | OWN_FLAGS.get(command.__name__, {})
    parameters = [
        each.replace(kind=Parameter.KEYWORD_ONLY, annotation=flags[name])
        for name, each in signature(command).parameters.items()
    ]
    command.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {each.name: each.annotation for each in parameters}
    return command


def command_for(function: Callable[..., Result], example: str) -> Callable[..., None]:
    @functools.wraps(function)
    def command(as_json: bool, **given: Any) -> None:
        has_folder = given.get("out") is not None or function.__name__ == "run"
        if given.get("save_games") and not has_folder and not given.get("dry_run"):
            raise InputError("--save-games needs --out DIR to save them in.")
        leading = [given.pop("game"), *given.pop("variants")] if "variants" in given else []
        with watched():
            result = function(*leading, **given)
        deliver(as_kept(result), as_json)

    as_json = Parameter("as_json", Parameter.KEYWORD_ONLY, default=False)
    command.__signature__ = Signature([*signature(function).parameters.values(), as_json])  # type: ignore[attr-defined]
    summary = (function.__doc__ or "").splitlines()[0]
    command.__doc__ = f"{summary}\n\nExample: analyzer {example}"
    return with_flags(command)
