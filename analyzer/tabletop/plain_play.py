"""A game file played as plain Python, on plain lists, with the same moves and dice as the kernel.

It is a thousand times slower, but it can say at which line a rule went wrong, tell the game in
words, and show that the compiled rules did just what Python does.
"""

import copy
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from numbers import Integral
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from analyzer.common.errors import InputError
from analyzer.tabletop.declaration import Declaration
from analyzer.tabletop.declaring import STORY, Story
from analyzer.tabletop.placing import Placed
from kernels.core.records import MAX_PLAYERS
from kernels.core.streams import PlainStream
from kernels.game_files import state
from kernels.game_files.state import ASKED, EVERYONE, MADE, NOBODY, SEALED, TURN, Ending

_SEATS = {NOBODY: "NOBODY", EVERYONE: "EVERYONE"}
_HIDDEN = "_throw _players _has_points _ending _winners _rounds _standings _points turn".split()  # noqa: SIM905
_HIDDEN += ["_for_points", "_is_cooperative", "_has_teams", "_is_keyed"]


class Mistake(InputError):
    """A mistake in the rules of a game file. The message starts with the file and line."""


class _Place(NamedTuple):
    path: str
    line: int


class PlainGame:
    """One game, move by move. `dice` has a method `below`, and can be copied."""

    def __init__(self, game: Declaration, dice: Any) -> None:
        self.game, self.dice, self.story = game, dice, Story(game.players)
        self.made = self.rounds = 0
        self.offered = 0  # legal moves, in all
        self.checks_moves = True  # for values out of range, and a `legal` that changes any
        self.sealed: list[int] = []
        self.s = s = type("State", (), {"__slots__": [*_HIDDEN, *game.fields, *game.tallies]})()
        s._throw, s._players = lambda sides: self.dice.below(sides), game.players
        s._has_points, s._ending, s._winners = game.points is not None, Ending.NONE, 0
        s._for_points, s._has_teams = game.for_points, game.teams is not None
        s._is_cooperative = game.is_cooperative or game.players == 1
        s._points, s._rounds, s._is_keyed = [0] * MAX_PLAYERS, 0, False
        s._standings = [s._points] * state.MOST_ROUNDS
        s.turn = 0 if "play" in game.functions else EVERYONE
        self._restore({name: each.start.tolist() for name, each in game.fields.items()})
        self._restore({name: each.start.tolist() for name, each in game.tallies.items()})

    @property
    def is_over(self) -> bool:
        is_cut_off = self.made >= (self.game.limit or state.LONGEST) and not self.sealed
        return self.s._ending != Ending.NONE or is_cut_off

    @property
    def seat(self) -> int:
        return len(self.sealed) if self.s.turn == EVERYONE else self.s.turn

    def fields(self) -> dict[str, Any]:
        return {name: _copied(getattr(self.s, name)) for name in self.game.fields}

    def load(self, cells: Sequence[int]) -> None:
        """Take up a position of the kernel's."""
        self._restore(fields_in(self.game, cells))
        self.s.turn, self.made = cells[TURN], cells[MADE]
        self.sealed = list(cells[SEALED : SEALED + cells[ASKED]])

    def set_up(self) -> None:
        self._carry_out("setup")

    def play(self, move: int) -> None:
        """Make a move. Sealed ones are carried out together, after the last."""
        self.made += 1
        if self.s.turn != EVERYONE:
            self._carry_out("play", move)
            return
        self.sealed.append(move)
        if len(self.sealed) == self.game.players:
            moves, self.sealed = self.sealed, []
            self._carry_out("play_together", moves)

    def legal_moves(self) -> list[int]:
        """The moves of the seat that is asked. Listing them must change nothing."""
        before, seat = self._snapshot(), self.seat
        moves = self._list_legal()
        self.offered += len(moves)
        if self._snapshot() != before or self.is_over or self.s._rounds:
            raise self._mistake(
                "legal", "legal must only look: it changes the state or uses chance"
            )
        if not moves:
            raise self._mistake(
                "legal",
                f"seat {seat} has no legal move, but the game is not over. End it, skip the seat, "
                "or add a move that passes",
            )
        return moves

    def refuse_peeking(self, moves: list[int], others: Mapping[str, Any]) -> None:
        """Name the hidden field that changes these legal moves, when it has the other value."""
        for name, other in others.items():
            setattr(self.s, name, other)
            if self._list_legal() == moves:
                continue
            texts = {path: text.split("\n") for path, text in self.game.text.sources.items()}
            places = (place for place, _ in self._lines_run(self._list_legal))
            reads = (each for each in places if f".{name}" in texts[each.path][each.line - 1])
            raise self._mistake(
                next(reads, "legal"),
                f"the legal moves of seat {self.seat} depend on a part of {name} that it cannot "
                "see, and so would give that away",
            )

    def view(self, seat: int) -> SimpleNamespace:
        """What a seat sees, under the names that a strategy's view has."""
        game, fields, seen = self.game, self.fields(), {}
        for name, each in game.fields.items():
            if each.field.seen != "nobody":
                seen[name] = fields[name] if each.field.seen == "all" else fields[name][seat]
        sizes = {
            name: np.sum(fields[name], axis=-1).tolist()
            for name, each in game.fields.items()
            if each.field.kind == "cards"
        }
        options = SimpleNamespace(**game.values)
        known = {"seat": seat, "players": game.players, "options": options}
        return SimpleNamespace(**seen, **known, sizes=SimpleNamespace(**sizes))

    def call(self, name: str, *arguments: Any) -> Any:
        """Call one of the file's functions. Any error in it is a Mistake with its line."""
        token = STORY.set(self.story)
        try:
            return self.game.functions[name](*arguments)
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            own = [each for each in frames if each.filename in self.game.text.sources]
            place = _Place(own[-1].filename, own[-1].lineno or 1) if own else name
            raise self._mistake(place, _in_words(error)) from None
        finally:
            STORY.reset(token)

    def _snapshot(self) -> object:
        return self.checks_moves and (self.fields(), dict(vars(self.dice)))

    def _list_legal(self) -> list[int]:
        """Ask `legal` about each move. Whatever it says is left out of the story."""
        moves = range(len(self.game.moves))
        if "legal" not in self.game.functions:
            return list(moves)
        turn, self.s.turn, told = self.s.turn, self.seat, len(self.story.lines)
        try:
            return [move for move in moves if self.call("legal", self.s, move)]
        finally:
            self.s.turn = turn
            del self.story.lines[told:]

    def _carry_out(self, name: str, *arguments: Any) -> None:
        """Run a move. If it leaves a value out of range, run it again to find the line."""
        s, game = self.s, self.game
        before = self.fields() | {"turn": s.turn} if self.checks_moves else {}
        dice = copy.copy(self.dice)
        if name in game.functions:
            self.call(name, s, *map(_copied, arguments))
        self.rounds, s._rounds = self.rounds + s._rounds, 0
        if self.rounds > (game.limit or state.LONGEST):
            raise self._mistake(name, "the game has more rounds than LONGEST allows it moves")
        for field, path, fault in self._strays() if self.checks_moves else ():

            def watched(field: str = field, path: tuple[int, ...] = path) -> Any:
                value = getattr(s, field)
                with suppress(IndexError, TypeError):
                    for index in path:
                        value = value[index]
                return repr(value)

            self._restore(before)
            self.dice, s._ending = dice, Ending.NONE
            told, first = len(self.story.lines), watched()
            lines = self._lines_run(lambda: self.call(name, s, *arguments), watched)
            del self.story.lines[told:]
            values = [first, *(value for _, value in lines)]
            changes = [line for (line, new), old in zip(lines, values, strict=False) if new != old]
            raise self._mistake(changes[-1] if changes else name, fault)

    def _strays(self) -> Iterator[tuple[str, tuple[int, ...], str]]:
        """Each value that is not as declared: its field, its indices, and what is wrong."""
        game, turn = self.game, self.s.turn
        for name, each in game.fields.items():
            for path, fault in _strays_in(getattr(self.s, name), each, each.high.tolist()):
                place = "".join(f"[{index}]" for index in path)
                yield name, path, f"s.{name}{place} {fault}, as declared at line {each.field.line}"
        if self.is_over:
            return
        if turn == EVERYONE and "play_together" not in game.functions:
            yield "turn", (), "s.turn is EVERYONE, which needs def play_together(s, moves)"
        elif turn != EVERYONE and "play" not in game.functions:
            yield "turn", (), "s.turn is one seat's, which needs def play(s, move)"
        elif turn != EVERYONE and not (isinstance(turn, Integral) and turn in range(game.players)):
            yield (
                "turn",
                (),
                f"s.turn is {_SEATS.get(turn, turn)}, and the last seat is {game.players - 1}",
            )

    def _lines_run(
        self, work: Callable[[], Any], watched: Callable[[], Any] = lambda: None
    ) -> list[tuple[_Place, Any]]:
        """The user's lines in the order that they ran, each with what was watched after it."""
        lines: list[tuple[_Place, Any]] = []
        running, paths = None, self.game.text.sources

        def trace(frame: Any, event: str, argument: Any) -> Any:
            nonlocal running
            if frame.f_code.co_filename not in paths:
                return None
            if running:
                lines.append((running, watched()))
            frame = frame.f_back if event == "return" else frame
            path = frame.f_code.co_filename
            running = _Place(path, frame.f_lineno) if path in paths else None
            return trace

        earlier = sys.gettrace()
        sys.settrace(trace)
        try:
            work()
        finally:
            sys.settrace(earlier)
        return lines

    def _restore(self, values: dict[str, Any]) -> None:
        for name, value in values.items():
            setattr(self.s, name, _copied(value))

    def _mistake(self, where: _Place | str, fault: str) -> Mistake:
        """The fault at a line, or at the start of the function of that name."""
        if isinstance(where, str):
            code = self.game.functions[where].__code__
            where = _Place(code.co_filename, code.co_firstlineno)
        return Mistake(f"{where.path}, line {where.line}: {fault}.")


def fields_in(game: Declaration, cells: Sequence[int]) -> dict[str, Any]:
    """The value of each field, from the kernel's cells."""
    return {name: np.array(cells)[each.cells].tolist() for name, each in game.fields.items()}


def following(game: Declaration, secrets: Any) -> tuple[PlainGame, list[int]]:
    """The start of a game that the kernel has played, and its moves."""
    moves = secrets.moves[: secrets.cells[MADE]].tolist()
    return PlainGame(game, PlainStream(int(secrets.first_stream))), moves


def _copied(value: Any) -> Any:
    """A copy of a field's value: a number, a list of them, or a list of such lists."""
    if not isinstance(value, list):
        return value
    return list(map(_copied, value)) if value and isinstance(value[0], list) else value[:]


def _strays_in(value: Any, each: Placed, high: Any) -> Iterator[tuple[tuple[int, ...], str]]:
    """Each part of a field's value that is not as declared: its indices, and what is wrong."""
    if isinstance(high, list):
        if not isinstance(value, list) or len(value) != len(high):
            yield (), f"is {repr(value)[:60]}, but must stay a list of {len(high)}"
            return
        for index, (part, most) in enumerate(zip(value, high, strict=True)):
            if (
                type(part) is not int
                or isinstance(most, list)
                or not each.field.low <= part <= most
            ):
                for path, fault in _strays_in(part, each, most):
                    yield (index, *path), fault
    elif not isinstance(value, Integral | np.bool_):
        yield (), f"is {repr(value)[:60]}, but must be a whole number"
    elif each.field.kind == "seat":
        if value != NOBODY and not 0 <= int(value) <= high:
            yield (), f"is {value}, but must be NOBODY or a seat from 0 to {high}"
    elif not each.field.low <= int(value) <= high:
        yield (), f"is {_SEATS.get(int(value), value)}, but must be from {each.field.low} to {high}"


def _in_words(error: Exception) -> str:
    """Put one of Python's errors in a designer's words."""
    if isinstance(error, IndexError):
        return "an index is out of range. They count from 0, and NOBODY is not one"
    if isinstance(error, KeyError):
        return f"the dictionary has no key {error}"
    if isinstance(error, StopIteration):
        return "next() has found nothing. Give it a default, as in next((...), NOBODY)"
    if isinstance(error, ZeroDivisionError):
        return "this divides by 0"
    if isinstance(error, AssertionError):
        return f"an assert failed{f': {error}' if str(error) else ''}"
    return (
        str(error).rstrip(".") if type(error) is ValueError else f"{type(error).__name__}: {error}"
    )
