"""Strategies as users name them: built in, weights in TOML, or functions in Python."""

import functools
import re
import traceback
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from analyzer.common.errors import InputError, one_of, quoted
from analyzer.common.numbers import whole_number
from analyzer.common.text import readable
from analyzer.common.text_files import blaming, parse_toml, read_text
from analyzer.games import GAMES
from analyzer.model.game import Game
from analyzer.model.strategy import MOST_BUDGET, Code, Strategy, Weight
from kernels.compiler.user_players import UserPlayerError, compile_user_player

WEIGHTS_FORMAT = 1
_WEIGHTS_KEYS = ("format_version", "game", "weights")


def find_strategy(game: Game, text: str, folder: Path = Path()) -> Strategy:
    """A name, `search:BUDGET`, or `FILE.toml` or `FILE.py:NAME` in the folder."""
    known, typed = game.strategies, text
    head, _, tail = text.rpartition(":")
    if text.lower().endswith(".toml"):
        typed = in_folder(folder, text)
        found = _read_weights(game, typed)
    elif head.lower().endswith(".py"):
        code = Code(in_folder(folder, head), tail, read_text(in_folder(folder, head)))
        found, typed = Strategy(text, code, f"The function {tail} in {code.path}."), str(code)
    elif text.lower().endswith(".py"):
        raise InputError(f"name the function too, as in {text}:NAME.")
    elif head in known and known[head].budget:
        found = replace(
            known[head], budget=whole_number(tail, f"the budget of {head}", 1, MOST_BUDGET)
        )
    else:
        found = known[one_of(text, known, f"{game.title} strategy")]
    return replace(found, name=readable(text), typed=typed)


def in_folder(folder: Path, path: str) -> str:
    return path if folder == Path() or path.startswith("~") else str(folder / path)


def weights_of(game: Game) -> Sequence[Weight]:
    return game.require((game.roster and game.roster.weights) or None, "player with weights")


def _read_weights(game: Game, path: str) -> Strategy:
    """A weight that the file leaves out is the shipped expert's."""
    text = read_text(path)
    with blaming(path):
        weights = _checked_weights(game, parse_toml(text))
    return game.expert.restyled(path, f"The expert, with the weights in {path}.", **weights)


def weights_text(game: Game, weights: Mapping[str, float], comments: list[str]) -> str:
    lines = [f"# {comment}" for comment in comments]
    lines += [f"format_version = {WEIGHTS_FORMAT}", f'game = "{game.name}"', "", "[weights]"]
    for weight in weights_of(game):
        lines.append(f"{f'{weight.name} = {float(weights[weight.name])}':<30} # {weight.meaning}")
    return "\n".join(lines) + "\n"


def _checked_weights(game: Game, document: dict[str, Any]) -> dict[str, float]:
    known = {weight.name: weight for weight in weights_of(game)}
    for key in document:
        if key in known:
            raise InputError(f"{key} belongs under a line that says [weights].")
        one_of(key, _WEIGHTS_KEYS, "key")
    if document.get("format_version", WEIGHTS_FORMAT) != WEIGHTS_FORMAT:
        found = repr(document["format_version"])[:60]
        raise InputError(f"this analyzer reads format_version {WEIGHTS_FORMAT}, not {found}.")
    if one_of(str(document.get("game", game.name)), GAMES, "game") != game.name:
        raise InputError(f"these weights are for {document['game']}, not {game.name}.")
    if not isinstance(document.get("weights"), dict):
        raise InputError("there is no [weights] table.")
    for name, value in document["weights"].items():
        weight = known[one_of(name, known, f"{game.title} weight")]
        if type(value) not in (int, float) or not weight.low <= value <= weight.high:
            shown = f"the text {quoted(value)}" if isinstance(value, str) else str(value)[:60]
            raise InputError(
                f"{name} must be a number from {weight.low:g} to {weight.high:g}, not {shown}."
            )
    return {name: float(value) for name, value in document["weights"].items()}


@functools.cache
def compile_code(game: Game, code: Code) -> Any:
    """Run the user's file, and compile the function that it names."""
    observation = game.require(game.kernel.observation, "view for strategies of your own")
    name, namespace = str(code), ModuleType("strategy").__dict__
    namespace["__file__"] = code.path
    try:
        exec(compile(code.source, code.path, "exec"), namespace)
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f" at line {frame.lineno}" for frame in frames if frame.filename == code.path]
        where = lines[-1] if lines else ""
        raise InputError(
            f"{name} cannot be loaded{where}: {type(error).__name__}: {error}"
        ) from None

    functions = {
        key: function
        for key, value in namespace.items()
        if isinstance(function := getattr(value, "py_func", value), FunctionType)
        and function.__globals__ is namespace
    }
    if not functions:
        raise InputError(f"{code.path} defines no function, so there is no {code.function}.")
    chosen = functions[one_of(code.function, functions, f"function in {code.path}:")]
    if chosen.__code__.co_argcount - len(chosen.__defaults__ or ()) != 1:
        raise InputError(f"{name} must take one argument, the view.")
    try:
        return compile_user_player(
            observation, game.kernel.player_signature, namespace, functions, code.function
        )
    except UserPlayerError as error:
        raise InputError(f"{name} {error}.") from None
    except Exception as error:
        # Besides its own errors, Numba lets built-in ones out for some code that it cannot compile.
        raise InputError(f"{name} does not compile{_compile_fault(code, error)}") from None


def _compile_fault(code: Code, error: Exception) -> str:
    """The line and the first cause, out of the pages that Numba prints."""
    text = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    line = re.search(rf'{re.escape(Path(code.path).name)}", line (\d+)', text)
    causes = [part.strip() for part in text.splitlines() if part.strip()]
    cause = next((part for part in causes if not part.startswith("Failed in")), repr(error))
    if "setitem(readonly" in text or "No definition for lowering View" in text:
        cause = "the view is read-only, apart from view.memory"
    cause = re.sub(r" of type View\(.*", " of the view", cause)
    return f"{f' at line {line[1]}' if line else ''}: {cause[:200].rstrip(':.')}."
