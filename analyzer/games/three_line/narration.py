"""One game of Three-Line, as JSON and in words."""

from collections.abc import Iterator, Sequence
from typing import Any

from analyzer.model.events import Event
from analyzer.model.rules import Rules
from kernels.compiler.records import Record
from kernels.core.events import MOVE
from kernels.games.three_line.bit_grid import WINDOWS
from kernels.games.three_line.grid import CELLS, SIDE, board_cells, opening_cells
from kernels.games.three_line.state import STAY, EventKind, Phase

_NAMES = [*"123456789ABCDEFGHI", *(f"p{picture}" for picture in range(1, 8)), "Di", "Ba"]
COLUMNS = "abcdefghi"


def read_deal(rules: Rules, state: Record) -> dict[str, Any]:
    """Give the kind of tile that each cell was dealt, as JSON."""
    cells = board_cells(rules["rows"], rules["columns"])
    dealt = dict(zip(cells, state.secrets.dealt.tolist(), strict=False))
    return {"board": [dealt.get(cell) for cell in range(CELLS)]}


def read_action(rules: Rules, action: int) -> int | None:
    """Give an action as JSON: its cell, or None for staying."""
    return None if action == STAY else action


def name_action(rules: Rules, action: int) -> str:
    """Name an action as a person types it."""
    return "stay" if action == STAY else cell_name(action)


def cell_name(cell: int) -> str:
    """Name a cell by its column and row, such as `a1`."""
    return f"{COLUMNS[cell % SIDE]}{cell // SIDE + 1}"


def narrate(rules: Rules, state: Record, events: Sequence[Event]) -> Iterator[str]:
    """Tell a whole game line by line, with the board after each turn."""
    yield "Tiles are 1-9, A-I, the pictures p1-p7, Di (Ditto) and Ba (Ball). A dot is face down,"
    yield "[5] is coined, and (5) was touched in this turn. The cell a1 is at the top left."
    narrator = Narrator(rules, state)
    yield from narrator.draw()
    for event in events:
        yield from narrator.draw() if event.kind == EventKind.TURN_OVER else ()
        yield from narrator.tell(event)
    yield from _ending(state)


def tell_seat(rules: Rules, state: Record, events: Sequence[Event], seat: int) -> Iterator[str]:
    """Tell the game so far, of which all seats know the same. The screen has the board."""
    yield "Tiles are 1-9, A-I, the pictures p1-p7, Di (Ditto) and Ba (Ball)."
    narrator = Narrator(rules, state)
    for event in events:
        yield from narrator.tell(event)
    yield from narrator.draw() if state.history.winners else ()
    yield from _ending(state)


def _ending(state: Record) -> Iterator[str]:
    if state.history.unfinished:
        yield from ("", "No face-down tile is left, so the game is unfinished.")


class Narrator:
    """Follows the board from the events alone. It decides nothing."""

    def __init__(self, rules: Rules, state: Record) -> None:
        kinds, self.line_length = read_deal(rules, state)["board"], rules["line_length"]
        self.rows, self.columns = size = rules["rows"], rules["columns"]
        opening = opening_cells(*size) if rules["opening"] == "nine" else []
        self.tiles = {cell: (_NAMES[kinds[cell]], cell in opening) for cell in board_cells(*size)}
        self.coined: set[int] = set()
        self.touched: set[int] = set()
        self.lines = [0] * rules.players
        self.turns = self.mover = 0
        self.turn_is_open = False

    def tell(self, event: Event) -> list[str]:
        """Follow one event, and return the lines that tell it."""
        told = []
        if not self.turn_is_open:
            self.turns += 1
            self.touched = set()
            told += ["", f"Turn {self.turns}, seat {event.seat}"]
        self.turn_is_open = event.kind != EventKind.TURN_OVER
        if event.kind == MOVE:
            told.append(self.tell_move(Phase(event.subject), event.amount))
        elif event.kind == EventKind.LINE:
            cells = WINDOWS[event.subject, : self.line_length].tolist()
            told.append(self.tell_line(event.seat, cells))
        return told

    def tell_move(self, phase: Phase, cell: int) -> str:
        if cell == STAY:
            return "    does not warp" if phase == Phase.WARP else "    leaves it there"
        source, self.mover = self.mover, cell
        self.touched.add(cell)
        name, is_up = self.tiles[cell]
        if phase == Phase.FLIP:
            self.tiles[cell] = name, True
            return f"  flips {cell_name(cell)}: {name}"
        if phase == Phase.PICK:
            return f"    picks the {name} in {cell_name(cell)}"
        self.tiles[source], self.tiles[cell] = self.tiles[cell], self.tiles[source]
        verb = "warps" if phase == Phase.WARP else "swaps"
        return f"    {verb} it with the {name if is_up else 'face-down tile'} in {cell_name(cell)}"

    def tell_line(self, seat: int, cells: list[int]) -> str:
        self.coined.update(cells)
        self.lines[seat] += 1
        names = " ".join(self.tiles[cell][0] for cell in cells)
        where, lines = ", ".join(map(cell_name, cells)), ", ".join(map(str, self.lines))
        return f"    LINE: {names} in {where}. Lines by seat: {lines}"

    def draw(self) -> Iterator[str]:
        """Draw the board as lines of text."""
        yield " " * 7 + "".join(f"{column:^5}" for column in COLUMNS[: self.columns]).rstrip()
        for first in range(0, SIDE * self.rows, SIDE):
            row = "".join(f"{self.face(cell):^5}" for cell in range(first, first + self.columns))
            yield f"{first // SIDE + 1:>5} |{row}".rstrip()

    def face(self, cell: int) -> str:
        """Show one tile as it lies, marked if it is coined or was just touched."""
        name, is_up = self.tiles[cell]
        face = name if is_up else "."
        if cell in self.coined:
            return f"[{face}]"
        return f"({face})" if cell in self.touched else face
