"""A declaration as the kernel reads it: ranges, who sees what, and the network's inputs."""

import hashlib
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from analyzer.common.errors import InputError
from analyzer.tabletop.declaration import Declaration
from analyzer.tabletop.placing import Placed
from kernels.compiler.records import Record, blank
from kernels.game_files import state
from kernels.game_files.players import SEAT_ROWS, first_input_row
from kernels.game_files.state import EVERYONE, MADE, NOBODY, SEALED, SECRETS, TURN

_BUCKETS = 12  # A wider range is blended.
_ZERO = SEALED  # Nobody sees it, so in a sight it is 0.


class _Input(NamedTuple):
    """One number that a network is told: a cell, less another."""

    name: tuple[object, ...]  # the same under other rules: field, owner from the seat, and part
    cells: Any  # by the seat that looks
    low: int
    high: int
    less: Any = _ZERO
    usual: int = 0
    is_seat: bool = False


def secrets_type(game: Declaration) -> np.dtype[np.void]:
    """The kernel's record, as the file's own code sees it."""
    known: Any = SECRETS.fields
    start = known["cells"][1]
    places = {name: known[name][:2] for name in SECRETS.names or () if name.startswith("_")}
    fields = {
        name: (each.first, each.cells.shape)
        for name, each in (*game.fields.items(), *game.tallies.items())
    }
    fields |= {"turn": (TURN, ()), "_sealed": (SEALED, (game.players,))}
    fields["_points"] = state.POINTS, (state.FIRST_FIELD - state.POINTS,)
    for name, (first, shape) in fields.items():
        places[name] = np.dtype((np.int64, shape)), start + 8 * first
    formats, offsets = zip(*places.values(), strict=True)
    parts = {"names": list(places), "formats": formats, "offsets": offsets}
    return np.dtype(parts | {"itemsize": SECRETS.itemsize}, align=True)  # type: ignore[call-overload]


def piles_of(game: Declaration) -> dict[tuple[str, int], Any]:
    """The cells of each pile, by its field and owner. A sight has their sizes in this order."""
    return {
        (name, owner): cells
        for name, each in game.fields.items()
        if each.field.kind == "cards"
        for owner, cells in each.rows()
    }


def lay_out(game: Declaration) -> Record:
    """Write a declaration as the record that the kernel reads."""
    layout = blank(state.LAYOUT)
    layout.cells, layout.longest = game.cells, game.limit or state.LONGEST
    layout.has_limit, layout.has_rounds = game.limit is not None, game.has_rounds
    layout.cells_with_tallies = game.cells + sum(each.cells.size for each in game.tallies.values())
    layout.watches_legal, layout.is_open = game.watches_legal, game.is_open
    layout.has_turns, layout.has_sealed = (n in game.functions for n in ("play", "play_together"))
    layout.has_points, layout.for_points = game.points is not None, game.for_points
    layout.is_cooperative = game.is_cooperative or game.players == 1
    layout.first_team = game.teams.first if game.teams else 0
    layout.start[TURN], layout.spare[TURN] = 0 if layout.has_turns else EVERYONE, EVERYONE
    layout.high[:SEALED] = game.players - 1, game.players, state.CAPACITY.events
    layout.shown[:, TURN], layout.shown[:, MADE] = -1, -int(layout.has_limit)
    for each in game.fields.values():
        layout.start[each.cells], layout.high[each.cells] = each.start, each.high
        layout.low[each.cells] = each.field.low
        layout.spare[each.cells] = NOBODY if each.field.kind == "seat" else each.field.low
        for owner, cells in each.rows():
            for viewer in range(game.players):
                layout.shown[viewer, cells] = -each.is_seen(owner, viewer)
    last_spare = np.flatnonzero(layout.spare < layout.low)[-1]
    layout.cells_with_spares = 16 * (last_spare // 16 + 1)  # in whole vector steps
    _add_piles(game, layout)
    _add_keys(game, layout)
    _add_inputs(game, layout)
    return layout


def _add_piles(game: Declaration, layout: Record) -> None:
    piles = piles_of(game)
    if len(piles) > state.MOST_PILES:
        raise InputError(f"there are {len(piles)} piles, and the most is {state.MOST_PILES}.")
    layout.pile_count = len(piles)
    for index, cells in enumerate(piles.values()):
        layout.piles[index] = cells[0], len(cells)


def _add_keys(game: Declaration, layout: Record) -> None:
    """Give each cell its multipliers for hashing. Stored solutions depend on these very numbers."""
    layout.hides, cells = layout.has_sealed or not game.is_open, game.cells
    keys = np.frombuffer(hashlib.shake_128(b"cells").digest(16 * cells), "<u8").reshape(2, cells)
    layout.position_keys[:cells] = keys[0]
    layout.position_keys[MADE] *= layout.has_limit
    layout.sight_keys[:, :cells] = keys[0] * (layout.shown[:, :cells] != 0)
    for pile in piles_of(game).values():
        layout.sight_keys[:, pile] += keys[1, pile[0]]


def _add_inputs(game: Declaration, layout: Record) -> None:
    """Give each of the network's inputs its rows of weights."""
    layout.first_row = first_input_row(len(game.moves))
    row = layout.first_row + SEAT_ROWS
    inputs = _inputs_in_use(game)
    for entry, each in zip(layout.inputs, inputs, strict=False):
        values = each.high - each.low + 1
        entry["cell"][: game.players], entry["less"][: game.players] = each.cells, each.less
        entry["low"], entry["row"], entry["rows"] = each.low, row, min(values, _BUCKETS)
        entry["usual"] = NOBODY if each.is_seat else each.low if values > _BUCKETS else each.usual
        entry["is_seat"] = each.is_seat
        entry["buckets"] = _BUCKETS if values > _BUCKETS else 0
        entry["per_bucket"] = (_BUCKETS - 1) / (values - 1)
        layout.lowest_row = layout.lowest_row or row * (values > _BUCKETS)
        row += min(values, _BUCKETS)
    layout.input_count, layout.rows = len(inputs), row


def input_names(game: Declaration) -> list[tuple[object, ...]]:
    """What each of the layout's inputs is, in a form that other rules of the file share."""
    return [each.name for each in _inputs_in_use(game)]


def _inputs_in_use(game: Declaration) -> list[_Input]:
    return [each for each in _inputs(game) if each.high > each.low]


def _inputs(game: Declaration) -> Iterator[_Input]:
    """All that a network is told of the state.

    Seats are counted on from the one that looks, so what one seat learns serves them all.
    """
    viewers, sizes = np.arange(game.players), {key: at for at, key in enumerate(piles_of(game))}
    for name, each in game.fields.items():
        rows = np.array([cells for _, cells in each.rows()])
        for onward in range(len(rows)):
            owners = (viewers + onward) % len(rows)
            if each.is_seen(onward, 0):
                own = rows[viewers] if onward else None
                yield from _numbers((name, onward), each, rows[owners], own)
            if each.field.kind == "cards":
                cells = [game.cells + sizes[name, owner] for owner in owners.tolist()]
                most = int(each.high.reshape(rows.shape)[0].sum())
                yield _Input((name, onward), cells, 0, most)
    if game.limit:
        yield _Input((), MADE, 0, game.limit + game.players)


def _numbers(name: tuple[str, int], each: Placed, cells: Any, own: Any) -> Iterator[_Input]:
    """The inputs for one owner's part of a field. A rival's points also come as a lead."""
    field = each.field
    parts = field.names if field.kind == "cards" else np.ndindex(field.size)
    for place, part in enumerate(parts):
        high, usual = int(each.high.flat[place]), 0 if field.low <= 0 else field.low
        is_seat = field.kind == "seat"
        yield _Input((*name, part), cells[:, place], field.low, high, usual=usual, is_seat=is_seat)
    if field.kind == "points" and own is not None:
        span = field.high - field.low
        yield _Input((*name, "lead"), cells[:, 0], -span, span, own[:, 0])
