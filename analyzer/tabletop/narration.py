"""A game of a file in words: what each seat saw, what it did, and what the rules said."""

from collections.abc import Iterator, Sequence
from typing import Any

from rich.console import RenderableType

from analyzer.common.text import plural
from analyzer.tabletop.declaration import Declaration
from analyzer.tabletop.declaring import Field, Story
from analyzer.tabletop.faults import fault_in
from analyzer.tabletop.plain_play import Mistake, PlainGame, following
from analyzer.tabletop.tables import stop_in
from kernels.compiler.records import Record
from kernels.game_files.state import EVERYONE, NOBODY
from reports.terminal import framed, labelled, styled

_LONGEST_SITUATION = 120


def read_deal(game: Declaration, state: Record) -> dict[str, Any]:
    """Every field after the set-up."""
    plain, moves = following(game, state.secrets)
    if not moves and _has_passed_limit(game, state):
        return {}
    try:
        plain.set_up()
    except Mistake:
        return {}
    return plain.fields()


def narrate(game: Declaration, state: Record) -> Iterator[str]:
    """Tell the whole game, up to any fault."""
    plain, moves = following(game, state.secrets)
    steps: list[int | None] = [*moves, None]
    if _has_passed_limit(game, state):  # Python might never come back from the last move.
        steps = list(moves)
    try:
        if steps:
            plain.set_up()
        for number, move in enumerate(steps, 1):
            yield from _take_lines(plain.story)
            if plain.is_over:
                break
            is_sealed = plain.s.turn == EVERYONE
            is_asked = len(plain.legal_moves()) > 1 or not is_sealed
            if is_asked:
                lines = view_in_words(plain).split("\n")
                yield f"\nSeat {plain.seat} sees{':' if len(lines) > 1 else f' {lines.pop()}'}"
                yield from (f"  {line}" for line in lines)
            if move is not None:
                if is_asked:
                    verb = "seals" if is_sealed else "plays"
                    yield f"Seat {plain.seat} {verb} {game.moves[move]}."
                if number < len(steps):
                    plain.play(move)
    except Mistake:
        yield from _take_lines(plain.story)
    if fault := fault_in(game, state.secrets, stop_in(game, state), is_shown=True):
        yield fault


def _has_passed_limit(game: Declaration, state: Record) -> bool:
    stop = stop_in(game, state)
    return bool(stop and stop.limit)


def _take_lines(story: Story, seat: int | None = None) -> list[str]:
    """What the rules have said since last time: to this seat, or for a replay all of it."""
    lines, story.lines = story.lines, []
    if seat is not None:
        return [line.text for line in lines if line.to in (seat, EVERYONE)]
    return [f"To seat {line.to}: {line.text}" if line.to >= 0 else line.text for line in lines]


def tell_seat(game: Declaration, state: Record, seat: int) -> Iterator[str]:
    """Tell the game so far as one seat saw it.

    Where some fields are hidden a move may be secret, so only what it changed is told.
    """
    plain, moves = following(game, state.secrets)
    plain.set_up()
    yield from _take_lines(plain.story, seat)
    for move in moves:
        mover, sealed, before = plain.seat, [*plain.sealed, move], seen_by(plain, seat)
        is_sealed, piles = plain.s.turn == EVERYONE, _open_piles(plain)
        plain.play(move)
        if not is_sealed and (game.is_open or mover == seat):
            yield f"Seat {mover} plays {game.moves[move]}."
        elif not is_sealed:
            gains = dict(_gains(plain, piles))
            changed = [
                (name, gains.get(name, value))
                for name, value in seen_by(plain, seat)
                if (name, value) not in before
            ]
            yield f"Seat {mover} moves" + (f": {_listed(changed)}." if changed else ".")
        elif len(sealed) == game.players:
            for other in range(game.players) if game.is_open else [seat]:
                yield f"Seat {other} seals {game.moves[sealed[other]]}."
        yield from _take_lines(plain.story, seat)


def situation(game: Declaration, state: Record) -> str:
    """Name a position in one line, for a review."""
    plain = _position(game, state)
    seen = " / ".join(view_in_words(plain).splitlines())
    move = f"Move {plain.made + 1}"
    return f"{move}, seeing {seen}" if len(seen) <= _LONGEST_SITUATION else move


def draw(game: Declaration, state: Record, names: Sequence[str]) -> RenderableType:
    """The screen of the seat to move."""
    plain = _position(game, state)
    has_own_way = "show" in game.functions
    return framed(
        f"Move {plain.made + 1}{', sealed' if plain.s.turn == EVERYONE else ''}",
        view_in_words(plain) if has_own_way else labelled(seen_by(plain, plain.seat)),
        "",
        styled(", ".join(f"seat {seat}: {name}" for seat, name in enumerate(names)), "dim"),
    )


def _position(game: Declaration, state: Record) -> PlainGame:
    plain = PlainGame(game, None)
    plain.load(state.secrets.cells.tolist())
    return plain


def _open_piles(plain: PlainGame) -> dict[str, list[int]]:
    return {
        name: list(getattr(plain.s, name))
        for name, (field, *_) in plain.game.fields.items()
        if field.kind == "cards" and field.seen == "all" and not field.per_seat
    }


def _gains(plain: PlainGame, before: dict[str, list[int]]) -> Iterator[tuple[str, str]]:
    """Each pile that only grew, with its new cards, which would be hard to find among the rest."""
    for name, pile in _open_piles(plain).items():
        added = [now - old for now, old in zip(pile, before[name], strict=True)]
        if min(added) >= 0:
            yield name, f"gains {_value_in_words(plain.game.fields[name][0], added)}"


def view_in_words(plain: PlainGame) -> str:
    """What the seat to move sees, by the file's own `show` if it has one."""
    if "show" in plain.game.functions:
        return str(plain.call("show", plain.view(plain.seat)))
    return _listed(seen_by(plain, plain.seat)) or "nothing"


def seen_by(plain: PlainGame, seat: int) -> list[tuple[str, str]]:
    """The name and value of each field that this seat sees, in words."""
    view, parts = plain.view(seat), []
    for name, (field, *_) in plain.game.fields.items():
        if field.seen != "nobody":
            own = "own " if field.seen == "owner" else ""
            parts.append((own + name, _value_in_words(field, getattr(view, name))))
        if field.seen != "all" and field.kind == "cards":
            size = getattr(view.sizes, name)
            parts.append((name, f"{size} cards" if field.per_seat else plural(size, "card")))
    return parts


def _listed(parts: list[tuple[str, str]]) -> str:
    return "; ".join(f"{name}: {value}" for name, value in parts)


def _value_in_words(field: Field, value: Any) -> str:
    """A field's value, by its names where it has them."""
    if not isinstance(value, list):
        if field.kind == "seat":
            return "nobody" if value == NOBODY else f"seat {value}"
        return field.names[value - field.low] if field.names else str(int(value))
    if field.kind == "cards" and not isinstance(value[0], list):
        held = zip(field.names, value, strict=True)
        return f"[{', '.join(name if n == 1 else f'{name} x{n}' for name, n in held if n)}]"
    return f"[{', '.join(_value_in_words(field, each) for each in value)}]"
