"""What a user's strategy sees of a game file: the fields that its seat may see, by their names."""

from collections import namedtuple
from typing import Any

import numpy as np

from analyzer.tabletop.declaration import Declaration
from analyzer.tabletop.layout import piles_of
from kernels.compiler.intrinsics import read_only
from kernels.compiler.jit import inline
from kernels.compiler.table_data import Block, current
from kernels.compiler.user_players import Observation
from kernels.core.streams import uniform
from kernels.game_files.rules import look
from kernels.game_files.state import SIGHT_CELLS

_observers: dict[str, Any] = {}  # the function that fills the view, by all that it is made from


def observation_of(game: Declaration) -> Observation:
    """Return the Observation that shows this table to a user's strategy.

    A named tuple cannot be filled in a loop, so the function that does it is written out. Tables
    with the same fields share that function, so a strategy is compiled once for them.
    """
    places: dict[str, tuple[int, tuple[int, ...]]] = {"_cells": (0, (SIGHT_CELLS,))}

    def add_buffer(first: int, shape: tuple[int, ...], is_own: bool = False) -> str:
        """Add a buffer for the cells from `first` on, and return the code that reads it."""
        name = f"part_{len(places)}"
        places[name] = first, shape
        value = f"buffers.{name}"
        if is_own:
            value, shape = f"{value}[view.seat]", shape[1:]
        return f"read_only({value}[:])" if shape else value

    parts = {
        "seat": "view.seat",
        "legal": "read_only(view.legal.moves[: view.legal.count])",
        "players": str(game.players),
        "chance": "uniform(player_state.stream)",
        "memory": "player_state.memory[:]",
    }
    sizes, piles = {}, list(piles_of(game))
    for name, each in game.fields.items():
        if each.field.seen != "nobody":
            parts[name] = add_buffer(each.first, each.cells.shape, each.field.seen == "owner")
        if each.field.kind == "cards":
            sizes[name] = add_buffer(game.cells + piles.index((name, 0)), each.cells.shape[:-1])
    names: dict[str, Any] = {"look": look, "read_only": read_only, "uniform": uniform}
    if sizes:
        names["sizes"] = namedtuple("sizes", sizes, rename=True)
        parts["sizes"] = f"sizes({', '.join(sizes.values())})"
    options = namedtuple("options", game.values, rename=True)._make(game.values.values())  # type: ignore[attr-defined]
    if options:
        names |= {"current": current, "OPTIONS": Block().add(options)}
        parts["options"] = "current(OPTIONS)"
    key = repr([parts, places, list(sizes), names.get("OPTIONS")])
    if key not in _observers:
        names["View"] = namedtuple("View", parts)
        exec(
            "def observe(view, player_state, buffers):\n"
            "    look(view, buffers._cells)\n"
            f"    return View({', '.join(parts.values())})",
            names,
        )
        # If two threads get here, both use the first one's.
        _observers.setdefault(key, inline(names["observe"]))
    buffers = {
        "names": list(places),
        "formats": [np.dtype((np.int64, shape)) for _, shape in places.values()],
        "offsets": [8 * first for first, _ in places.values()],
    }
    room = np.dtype(buffers, align=True)  # type: ignore[call-overload]
    return Observation(room, _observers[key], options, game.strategies, key)
