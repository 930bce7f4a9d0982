"""Carries a network over to other rules of its file, matching inputs by field and value.

Moves are matched by name. An input or a move that is new starts at 0, and a value beyond the old
range means what the nearest old value did.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from analyzer.tabletop.declaration import Declaration
from analyzer.tabletop.layout import input_names
from analyzer.tabletop.tables import table_of
from kernels.game_files.players import HEADS_ROW, INPUTS_ROW, SEAT_ROWS, VALUE, WIDTH, head_of


def carried_over(weights: NDArray[Any], old: Declaration, new: Declaration) -> NDArray[np.float32]:
    """The weights that play at the new table as these do at the old, which has as many players."""
    old_layout, new_layout = table_of(old).layout, table_of(new).layout
    source = weights.astype(np.float32).reshape(-1, WIDTH)
    target = np.zeros((INPUTS_ROW + new_layout.rows, WIDTH), np.float32)
    target[:HEADS_ROW], target[HEADS_ROW + VALUE] = source[:HEADS_ROW], source[HEADS_ROW + VALUE]
    old_heads = {name: HEADS_ROW + head_of(move) for move, name in enumerate(old.moves)}
    for move, name in enumerate(new.moves):
        if name in old_heads:
            target[HEADS_ROW + head_of(move)] = source[old_heads[name]]

    old_rows, new_rows = source[INPUTS_ROW:], target[INPUTS_ROW:]
    seat_rows = new_rows[new_layout.first_row :][:SEAT_ROWS]
    seat_rows[:] = old_rows[old_layout.first_row :][:SEAT_ROWS]
    old_inputs = dict(zip(input_names(old), old_layout.inputs, strict=False))
    for key, entry in zip(input_names(new), new_layout.inputs, strict=False):
        if key in old_inputs:
            values = _values(entry)
            rows = _rows_for(values, old_inputs[key], old_rows)
            # The usual value has no row, so the seat rows, of which one is always on, stand for it.
            for usual in rows[values == entry["usual"]]:
                seat_rows += usual
                rows -= usual
            new_rows[entry["row"] :][: entry["rows"]] = rows
    return target.reshape(-1)


def _values(entry: Any) -> NDArray[np.float64]:
    """The value that each of an input's rows stands for."""
    return entry["low"] + np.arange(entry["rows"]) / (
        entry["per_bucket"] if entry["buckets"] else 1
    )


def _rows_for(values: NDArray[np.float64], entry: Any, rows: Any) -> NDArray[np.float32]:
    """What each of these values adds to the hidden units through an input, by blending its rows."""
    known, own = _values(entry), rows[entry["row"] :][: entry["rows"]].copy()
    if not entry["buckets"]:
        own[known == entry["usual"]] = 0
    values = values.clip(known[0], known[-1])
    lower = np.searchsorted(known[1:-1], values, side="right")
    part = ((values - known[lower]) / (known[lower + 1] - known[lower]))[:, None]
    return (own[lower] * (1 - part) + own[lower + 1] * part).astype(np.float32)
