"""Users' own players.

A user writes a function of one argument, the observation: a named tuple of numbers and read-only
arrays. The arrays are copies, and every index is checked, so the function can neither read secrets
nor change the game.

    view -> observe -> observation -> the user's function -> action
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numba import types

from kernels.compiler.helpers import helpers_shared
from kernels.compiler.intrinsics import local
from kernels.compiler.jit import Record, uncached
from kernels.compiler.pipelines import EntryCompiler
from kernels.compiler.table_data import MachineCode
from kernels.compiler.user_code import UserCodeError, UserFunction, careful, checked_indices, jitted

_WRONG_RETURNS = {
    types.Float: "may return a fraction. Divide with //, or use int()",
    types.Boolean: "returns True or False",
    (types.Optional, types.NoneType): "may end without one. Add a last `return`",
}


@dataclass(frozen=True, eq=False)
class Observation:
    """How a game shows itself to a user's function, at one table or at all."""

    buffers: np.dtype[np.void]  # room for the copies
    observe: Callable[[Record, Record, Record], Any]  # (view, player_state, buffers)
    options: tuple[Any, ...] = ()  # what `observe` reads from the first slot of a Block
    # A game file's own strategies, each in the forms that may be tried.
    strategies: Mapping[str, Sequence[UserFunction]] = field(default_factory=dict)
    made_of: str = ""  # all that decides `observe`, where it is written out for a table


def compile_user_player(
    observation: Observation, signature: Any, function: UserFunction
) -> MachineCode:
    """Compile a user's function as a player, if it returns whole numbers and draws no chance."""
    choose = jitted(function, lambda made, _: careful(made, no_cpython_wrapper=True))
    buffers, observe = observation.buffers, observation.observe

    def player(view: Record, config: Record, player_state: Record) -> Any:
        return choose(observe(view, player_state, local(buffers)))

    def look(view: Record, config: Record, player_state: Record) -> int:
        return len(observe(view, player_state, local(buffers)))

    # Helpers are compiled once and shared with the kernels, so ours go first, without the checks.
    with helpers_shared():
        uncached(look, signature, no_cpython_wrapper=True)
    with checked_indices(), helpers_shared():
        # Compiled first without a return type, which would turn 1.7 or True into an action.
        uncached(player, no_cpython_wrapper=True).compile(signature.args)
        [found] = choose.nopython_signatures
        if not isinstance(returned := found.return_type, types.Integer):
            faults = (text for kind, text in _WRONG_RETURNS.items() if isinstance(returned, kind))
            fault = next(faults, "returns something else. Return one of view.legal")
            raise UserCodeError(f"must return a whole number on every path, but {fault}")
        if "_random_state" in choose.inspect_llvm(found.args):
            raise UserCodeError(
                "draws its own random numbers, which no seed repeats: use view.chance"
            )
        whole = uncached(player, signature, pipeline_class=EntryCompiler, no_cpython_wrapper=True)
        return MachineCode.of(*whole.overloads.values())
