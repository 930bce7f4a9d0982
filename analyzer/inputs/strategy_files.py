"""Strategies as users name them: built in, weights, learned players, or Python functions."""

import ast
import functools
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from types import FunctionType
from typing import Any

from analyzer.common.errors import InputError, blaming, one_of, quoted
from analyzer.common.numbers import whole_number
from analyzer.common.text import readable
from analyzer.common.text_files import Named, in_folder, parse_toml, read_text
from analyzer.games import GAMES
from analyzer.inputs.player_files import read_player
from analyzer.model.game import Game
from analyzer.model.strategy import MOST_BUDGET, Code, Strategy
from analyzer.user_code.code_cache import cached_code
from analyzer.user_code.compile_faults import explain
from analyzer.user_code.copies import (
    all_words_in,
    as_user_function,
    copy_function,
    fingerprint,
    takes_only_the_view,
)
from analyzer.user_code.idioms import HELPERS, rewrite_idioms
from analyzer.user_code.running import load_file, new_module, run_file
from analyzer.user_code.unset_variables import flag_unset_variables
from kernels.compiler.table_data import Block, Linked, MachineCode
from kernels.compiler.user_code import UserCodeError, UserFunction
from kernels.compiler.user_players import Observation, compile_user_player
from kernels.core.records import TOP_LEVEL, Weight
from reports.text import printable

WEIGHTS_FORMAT = 1
_WEIGHTS_KEYS = ("format_version", "game", "weights")


def find_strategy(game: Game, given: str | Path | Named, folder: Path = Path()) -> Strategy:
    """A name, `search:BUDGET`, `level:N`, a function, or one of these files in the folder:

    FILE.toml, FILE.npz or FILE.py:NAME.
    """
    if isinstance(given, Named):
        return _given_strategy(given)
    known, text, typed = game.strategies, str(given), str(given)
    head, _, tail = text.rpartition(":")
    if text.lower().endswith(".toml"):
        typed = in_folder(folder, text)
        found = _read_weights(game, typed)
    elif text.lower().endswith(".npz"):
        typed = in_folder(folder, text)
        found = replace(game.master, network=read_player(game, Path(os.path.expanduser(typed))))  # noqa: PTH111
    elif "level" in (head, text):
        found = replace(game.master, level=whole_number(tail, "N in level:N", 0, TOP_LEVEL))
    elif head.lower().endswith(".py"):
        path = in_folder(folder, head)
        code = load_code(path, tail, read_text(path))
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


def weights_of(game: Game) -> Sequence[Weight]:
    return game.require((game.roster and game.roster.weights) or None, "player with weights")


def _read_weights(game: Game, path: str) -> Strategy:
    """A weight that the file leaves out is the shipped expert's."""
    text = read_text(path)
    with blaming(path):
        weights = _checked_weights(game, parse_toml(text))
    return game.expert.restyled(path, f"The expert, with the weights in {path}.", **weights)


def weights_text(game: Game, weights: Mapping[str, float], comments: list[str]) -> str:
    lines = [f"# {line}" for comment in comments for line in printable(comment).split("\n")]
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


def load_code(path: str, name: str, source: str) -> Code:
    def take(names: dict[str, Any]) -> UserFunction:
        functions = {key: each for key, value in names.items() if (each := as_user_function(value))}
        if not functions:
            raise InputError(f"{path} defines no function, so there is no {name}.")
        chosen = functions[one_of(name, functions, f"function in {path}:")]
        return _copy_player(chosen, f"{path}:{name}")

    def rewrite(tree: ast.Module) -> ast.Module:
        return rewrite_idioms(flag_unset_variables(tree))

    copy = load_file(path, lambda: run_file(path, source, rewrite, new_module(HELPERS)), take)
    return Code(path, name, source, fingerprint(copy, path), copy, all_words_in(copy))


def _given_strategy(given: Named) -> Strategy:
    function = as_user_function(given.value)
    if function is None:
        raise InputError(
            f"the strategy {given} is not a function of your own. Write one with def or lambda, "
            "such as: lambda view: play(view, 3)"
        )
    copy = _copy_player(function, given.name)
    code = Code("", given.name, "", fingerprint(copy), copy, all_words_in(copy))
    return Strategy(given.name, code, f"The function {given}.")


def _copy_player(function: FunctionType, name: str) -> UserFunction:
    if not takes_only_the_view(function):
        raise InputError(f"{name} must take one argument, the view.")
    with blaming(name):
        return copy_function(function)


def compile_code(game: Game, code: Code, observation: Observation | None) -> Any:
    """A user's function as a player at one table. Other values of options compile nothing."""
    observation = game.require(observation, "view for strategies of your own")
    return _linked(code, observation, game.kernel.player_signature)


@functools.cache
def _linked(code: Code, observation: Observation, signature: Any) -> Linked:
    """Link the first form of the function that compiles to this table's values."""
    for function in [code.copy] if code.copy else observation.strategies[code.function]:
        (block := Block()).add(observation.options)
        found = _find_code(code, observation, signature, block.take_values(function))
        if isinstance(found, MachineCode):
            return Linked(found, block)
    raise InputError(found)


def _find_code(
    code: Code, observation: Observation, signature: Any, function: UserFunction
) -> MachineCode | str:
    """Compile one form of a function, unless that has been done before. Or say why that fails."""

    def compile_it(folder: Path) -> MachineCode | str:
        try:
            return compile_user_player(observation, signature, function)
        except UserCodeError as error:
            return f"{code} {error}."
        except Exception as error:
            # Besides its own errors, Numba lets built-in ones out for some code.
            return f"{code} does not compile{explain(error, function)}"

    def is_portable(found: MachineCode | str) -> bool:
        """Only a file's text tells which library's function a name stands for."""
        return isinstance(found, MachineCode) and not found.owner and bool(code.path)

    view = observation.observe.__module__, observation.made_of, repr(signature)
    place = str(code), fingerprint(function, code.path)  # which a fault names
    made_of = [place, code.source, code.fingerprint, function, view]
    return cached_code(made_of, compile_it, is_portable)
