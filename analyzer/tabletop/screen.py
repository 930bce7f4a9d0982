"""A game of a file, as the seat to move sees it."""

from collections.abc import Sequence

from rich.console import RenderableType

from analyzer.tabletop.declaration import Declaration
from analyzer.tabletop.narration import seen_by, view_in_words
from analyzer.tabletop.plain_play import PlainGame
from kernels.compiler.records import Record
from kernels.game_files.state import EVERYONE
from reports.screens import frame, labelled, styled

_LONGEST_SITUATION = 120


def situation(game: Declaration, state: Record) -> str:
    plain = _position(game, state)
    seen = " / ".join(view_in_words(plain).splitlines())
    move = f"Move {plain.made + 1}"
    return f"{move}, seeing {seen}" if len(seen) <= _LONGEST_SITUATION else move


def draw(game: Declaration, state: Record, names: Sequence[str]) -> RenderableType:
    plain = _position(game, state)
    has_own_way = "show" in game.functions
    return frame(
        f"Move {plain.made + 1}{', sealed' if plain.s.turn == EVERYONE else ''}",
        view_in_words(plain) if has_own_way else labelled(seen_by(plain, plain.seat)),
        "",
        styled(", ".join(f"seat {seat}: {name}" for seat, name in enumerate(names)), "dim"),
    )


def _position(game: Declaration, state: Record) -> PlainGame:
    plain = PlainGame(game, None)
    plain.load(state.secrets.cells.tolist())
    return plain
