"""What a game file's rules may call. Each runs both compiled and as plain Python."""

# mypy: allow-untyped-defs, allow-untyped-decorators

from typing import Any

import numpy as np
from numba import types
from numba.extending import overload, register_jitable

from kernels.compiler.jit import inline
from kernels.core.records import MAX_PLAYERS
from kernels.core.streams import below, mix, open_stream
from kernels.game_files.state import EVERYONE, KEYS, MOST_ROUNDS, MOST_SCRIPTED, Ending

_WON, _TIED, _BY_POINTS = Ending.WON.value, Ending.TIED.value, Ending.BY_POINTS.value
_LOST = Ending.LOST.value


@inline
def next_key(s: Any) -> Any:
    """In an imagined game, start the stream afresh for one throw, and return its state."""
    open_stream(s._stream, s._keys[s._throws % KEYS], s._throws, 0)
    s._throws += 1
    return s._stream.state


@inline
def lot(key: Any, number: int) -> Any:
    """A random 64-bit number that depends on just these two."""
    return mix(key + np.uint64(number + 1) * np.uint64(0x9E3779B97F4A7C15))


@register_jitable
def _draw_by_lots(s: Any, pile: Any) -> int:
    """Draw a card in an imagined game. The same key gives the same card if others come and go."""
    key, highest, drawn = next_key(s), np.uint64(0), 0
    for kind in range(len(pile)):
        for copy in range(pile[kind]):
            if lot(key, kind << 32 | copy) >= highest:
                highest, drawn = lot(key, kind << 32 | copy), kind
    return drawn


def _throw(s: Any, sides: int) -> int:
    """A random number from 0 to sides - 1. All chance comes through here."""
    return s._throw(sides)


@overload(_throw)
def _compiled_throw(s, sides):
    """The same once compiled: from the dealer's stream, or a script that has the throw."""

    def throw(s, sides):
        if s._is_keyed:
            next_key(s)
        if not s._is_scripted:
            return below(s._stream, sides)
        s._throws += 1
        if s._throws > MOST_SCRIPTED:
            return below(s._stream, sides)
        s._sides[s._throws - 1] = sides
        if s._script[s._throws - 1] < 0:
            s._script[s._throws - 1] = below(s._stream, sides)
        return s._script[s._throws - 1]

    return throw if isinstance(sides, types.Integer) else None


@register_jitable
def roll(s: Any, sides: int) -> int:
    """Throw a die, which shows a number from 1 to `sides`."""
    if sides < 1:
        raise ValueError("a die needs at least one side")
    return _throw(s, sides) + 1


@register_jitable
def draw(s: Any, pile: Any) -> int:
    """Take one card at random out of a pile, which is a count for each kind. Returns its kind."""
    size = signs = drawn = 0
    for count in pile:
        size, signs = size + count, signs | count
    if size == 0 or signs < 0:
        raise ValueError("there is no card to draw, or a count is below 0. Test sum(pile) first")
    if s._is_keyed:
        drawn = _draw_by_lots(s, pile)
    else:
        place = _throw(s, size)
        for count in pile:
            place -= count
            drawn += place >= 0
    pile[drawn] -= 1
    return drawn


@register_jitable
def shuffle(s: Any, numbers: Any) -> None:
    """Put a list of numbers in random order. For cards, `draw` from a pile is better."""
    for place in range(1, len(numbers)):
        other = _throw(s, place + 1)
        numbers[place], numbers[other] = numbers[other] + 0, numbers[place] + 0


@register_jitable
def _end(s: Any, ending: int) -> None:
    """Record how the game ends. One move may end it in only one way."""
    if s._ending and s._ending != ending:
        raise ValueError(
            "this move has already ended the game in another way. Only one of win, lose, tie and "
            "finish may be called: use elif, or return after the first"
        )
    s._ending = ending


@register_jitable
def win(s: Any, seat: int) -> None:
    """End the game after this move, won by this seat and its team. Call it for each who shares."""
    if seat == EVERYONE and s._is_cooperative:
        seat = 0
    if not 0 <= seat < s._players:
        raise ValueError(
            "the winner is not one of the seats. EVERYONE wins only where COOPERATIVE = True"
        )
    _end(s, _WON)
    s._winners |= 1 << seat


@register_jitable
def lose(s: Any) -> None:
    """End the game after this move, lost by all."""
    if not (s._is_cooperative or s._has_teams):
        raise ValueError("lose needs COOPERATIVE = True, teams or one player. Here, name who wins")
    _end(s, _LOST)


@register_jitable
def tie(s: Any) -> None:
    """End the game after this move, as a draw that all share."""
    if s._is_cooperative:
        raise ValueError("a co-operative or solo game has no ties. End it with win or lose")
    _end(s, _TIED)


@register_jitable
def finish(s: Any) -> None:
    """End the game after this move. The seats or teams with the most points win."""
    if not s._has_points:
        raise ValueError("finish needs a field of points, such as score = points(0, 100)")
    if s._is_cooperative and not s._for_points:
        raise ValueError(
            "a co-operative or solo game has no rival to outscore. End it with win or lose, or "
            "say FOR_POINTS = True"
        )
    _end(s, _BY_POINTS)


@register_jitable
def end_round(s: Any) -> None:
    """Count a round, and note the standings. A file that calls this is measured in rounds."""
    if s._rounds == MOST_ROUNDS:
        raise ValueError("more than 16 rounds ended in one move")
    for seat in range(MAX_PLAYERS):
        s._standings[s._rounds][seat] = s._points[seat]
    s._rounds += 1
