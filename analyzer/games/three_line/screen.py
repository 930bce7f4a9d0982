"""Three-Line's board, as the seat to move sees it."""

from collections.abc import Sequence
from itertools import takewhile

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from analyzer.common.text import plural
from analyzer.games.three_line.narration import COLUMNS, Narrator, cell_name
from analyzer.model.events import Event
from analyzer.model.rules import Rules
from kernels.compiler.records import Record
from kernels.core.events import MOVE
from kernels.games.three_line.grid import SIDE
from kernels.games.three_line.state import KINDS, EventKind, Phase
from reports.terminal import framed, seat_table, styled

_COLOURS = ("red", "green", "blue", "magenta", "cyan", "yellow")
_QUESTIONS = {
    Phase.FLIP: "Flip which tile?",
    Phase.WARP: "Warp the {tile} in {cell} to where?",
    Phase.PICK: "Move which face-up tile?",
    Phase.SWAP: "Swap the {tile} in {cell} with which tile?",
}
_KEY = ("* may be chosen", ". is face down", "(5) was just touched", "[5] is coined")


def situation(rules: Rules, state: Record, events: Sequence[Event]) -> str:
    """Say in a few words where the game stands, and what is to be chosen."""
    view = state.known
    this_turn = takewhile(lambda event: event.kind != EventKind.TURN_OVER, reversed(events))
    done = sum((event.kind, event.subject) == (MOVE, Phase.SWAP) for event in this_turn)
    title = f"Turn {state.history.steps + 1}, action {done + 1}"
    if view.phase in (Phase.FLIP, Phase.PICK):
        return f"{title}, {Phase(view.phase).name.lower()}"
    tile = _followed(rules, state, events).tiles[view.mover][0]
    return f"{title}, {Phase(view.phase).name.lower()} of the {tile} in {cell_name(view.mover)}"


def draw(
    rules: Rules, state: Record, events: Sequence[Event], names: Sequence[str], legal: Sequence[int]
) -> RenderableType:
    """Draw the board, the seats' lines and the question to the player."""
    view, narrator = state.known, _followed(rules, state, events)
    mover = view.mover if view.phase in (Phase.WARP, Phase.SWAP) else None
    rows = [styled("  " + "".join(f"{name:^5}" for name in COLUMNS[: narrator.columns]), "dim")]
    for row in range(narrator.rows):
        cells = range(SIDE * row, SIDE * row + narrator.columns)
        tiles = (_tile(view, narrator, cell, cell == mover, cell in legal) for cell in cells)
        rows.append(Text.assemble(styled(f"{row + 1} ", "dim"), *tiles))

    lines = [f"{view.scores[seat]} of {view.lines_needed[seat]}" for seat in range(rules.players)]
    key = _KEY if mover is None else (*_KEY, ">5< is to be moved")
    beside = Group(
        seat_table(names, view.seat, {"lines": lines}), "", styled("\n".join(key), "dim")
    )
    grid = Table.grid(padding=(0, 2))
    grid.add_column(no_wrap=True)
    grid.add_row(Group(*rows), beside)
    moving = {} if mover is None else {"tile": narrator.tiles[mover][0], "cell": cell_name(mover)}
    ways = "a row, a column or a diagonal" if rules["diagonals"] else "a row or a column"
    return framed(
        f"Turn {state.history.steps + 1}, {plural(view.actions_left, 'action')} left",
        grid,
        "",
        styled(f"A line is {rules['line_length']} alike in {ways}.", "dim"),
        _QUESTIONS[Phase(view.phase)].format(**moving),
    )


def ask(moves: Sequence[str]) -> str:
    """Say what may be typed. The board marks the cells, so only other moves are named."""
    cells = [each for each in moves if each[-1].isdigit()]
    choices = [f"a cell that is marked *, such as {each}" for each in cells[:1]]
    return f"Type {', or '.join([*choices, *(each for each in moves if each not in cells)])}."


def _followed(rules: Rules, state: Record, events: Sequence[Event]) -> Narrator:
    """Follow the events, and mark all that was touched since this seat's last turn."""
    narrator, touched = Narrator(rules, state), set[int]()
    for event in events:
        narrator.tell(event)
        is_own_end = event.kind == EventKind.TURN_OVER and event.seat == state.known.seat
        touched = set() if is_own_end else touched | narrator.touched
    narrator.touched = touched
    return narrator


def _tile(view: Record, narrator: Narrator, cell: int, is_mover: bool, is_legal: bool) -> Text:
    """Draw one cell. Tiles that have a match on the board share a colour."""
    kind, style = int(view.board.tiles[cell]), "dim"
    if kind < KINDS:
        is_special = kind in (view.rules.ditto, view.rules.ball)
        has_match = view.board.showing[kind] > 1
        style = f"bold {_COLOURS[kind % len(_COLOURS)]}" if has_match or is_special else ""
    face = f">{narrator.tiles[cell][0]}<" if is_mover else narrator.face(cell)
    tile = styled(" " * (0 if len(face) == 4 else 2 - (len(face) - 1) // 2))
    tile.append(face, f"{style} reverse" if is_mover else style)
    tile.append("*" if is_legal else "", "green")
    return tile.append(" " * (5 - len(tile)))
