"""A game file at one table, compiled and tried out."""

import ast
import inspect
import random
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import sqrt

import numba
import numpy as np
from numba import types

from analyzer.common.caches import cache_folder, trim_cache
from analyzer.common.errors import InputError
from analyzer.common.text import in_words
from analyzer.common.text_files import blaming
from analyzer.model.game_file import Flaw
from analyzer.tabletop import layout as layout_module
from analyzer.tabletop import rewriting
from analyzer.tabletop.declaration import Declaration
from analyzer.tabletop.layout import lay_out, secrets_type
from analyzer.tabletop.plain_play import Mistake, PlainGame, fields_in, following
from analyzer.user_code import idioms
from analyzer.user_code.compile_faults import IN_RULES, explain
from kernels.compiler.records import Record, blank
from kernels.compiler.user_code import UserCodeError
from kernels.compiler.user_rules import compile_rules, entry_address
from kernels.core.events import RulesError
from kernels.core.records import Row
from kernels.core.seats import Seat
from kernels.game_files import KERNEL
from kernels.game_files.state import LEGAL, LONGEST, RULES

_TRIAL_GAMES = 2000
_FOLLOWED_GAMES, _FOLLOWED_MOVES = 100, 1000  # in plain Python: whichever is reached first
_MOST_TOLD = 12  # moves, in a message

# The kernels' own sources are in the seal of every stored file.
_REWRITERS = "".join(inspect.getsource(each) for each in (idioms, rewriting, layout_module))

_tables: dict[tuple[str, str, str], "Table"] = {}
_lock = threading.Lock()


@dataclass
class Table:
    """It owns what `rules` points to."""

    rules: Record
    layout: Record
    code: object
    flaw: Flaw | None = None
    decisions: float = 1  # in a random game, on average


def table_of(game: Declaration) -> Table:
    """Options that make no difference to the game share one."""
    key = game.path, game.source, game.fingerprint
    with _lock:
        if key not in _tables:
            with blaming(game.path):
                layout = lay_out(game)
            # First, as helpers that it shares with the file would else keep the file's checks.
            KERNEL.compiled_loop(), KERNEL.player("random")
            code, rules = _compile(game), blank(RULES)
            layout.code, rules.layout = entry_address(code), layout.base.ctypes.data
            rules.players, rules.rows = game.players, layout.rows
            rules.is_guessing = game.is_open and layout.has_sealed
            table = Table(rules, layout, code)
            table.flaw = _try_out(game, table)
            _tables[key] = table
        return _tables[key]


def _compile(game: Declaration) -> object:
    records = map(numba.from_dtype, (secrets_type(game), LEGAL))
    folder = cache_folder("games")
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    trim_cache(folder)
    identity = f"{_REWRITERS} {game.source} {game.fingerprint}"
    try:
        return compile_rules(game.copy, types.int64(*records, types.int64), identity, folder)
    except UserCodeError as error:
        raise InputError(f"{game.path}, line {error.line}: this {error}.") from None
    except Exception as error:
        if isinstance(error, KeyError):
            _refuse_unknown_field(game, error.args[0])
        # Besides its own errors, Numba lets built-in ones out for some code that it cannot compile.
        advice = explain(error, game.copy, IN_RULES)
        raise InputError(f"{game.path} does not compile{advice}") from None


def _refuse_unknown_field(game: Declaration, name: str) -> None:
    """Numba gives only the name."""
    nodes = [each for each in ast.walk(ast.parse(game.source)) if isinstance(each, ast.Attribute)]
    if lines := [each.lineno for each in nodes if each.attr == name]:
        raise InputError(
            f"{game.path}, line {min(lines)}: State has no field {name}. Its fields are "
            f"{in_words(['turn', *game.fields])}."
        )


def _try_out(game: Declaration, table: Table) -> Flaw | None:
    """Play the first games of seed 0 at random, and some of them in plain Python too."""
    state, seats = KERNEL.new_state(table.rules), [Seat(KERNEL.player("random"), np.empty(0))]

    def play(numbers: range) -> np.ndarray:
        return KERNEL.play(state, seats, [[0] * game.players], 0, numbers)

    try:
        followed = 0
        for number in range(_FOLLOWED_GAMES):
            followed += play(range(number, number + 1))[Row.DECISIONS, 0]
            if fault := _fault_in(game, state):
                return Flaw(fault, number)
            if followed > _FOLLOWED_MOVES:
                break
        outcomes = play(range(_TRIAL_GAMES))
    except RulesError as error:
        return Flaw(explain_fault(game, error), int(state.events.game_number))
    if game.limit is None and outcomes[Row.UNFINISHED].any():
        fault = (
            f"{game.path}: a game is still going after {LONGEST:,} moves. End it with win, tie or "
            "finish, or say at how many moves it is cut off, as in LONGEST = 500."
        )
        return Flaw(fault, int(outcomes[Row.UNFINISHED].argmax()))
    table.decisions = max(int(outcomes[Row.DECISIONS].sum()) / _TRIAL_GAMES, 1)
    if game.is_open:
        table.layout.longest_opening = int(table.decisions) - 1
    points = outcomes[Row.SEAT_SCORE : Row.SEAT_SCORE + game.players]
    mean, mean_square = int(points.sum()) / points.size, int((points * points).sum()) / points.size
    table.layout.usual_points = mean
    table.layout.per_point = 0.5 / (sqrt(max(mean_square - mean * mean, 0)) or 1)
    return None


def _fault_in(game: Declaration, state: Record) -> str | None:
    """What plain Python finds wrong with a game that the kernel has played, or has stopped in."""
    (plain, moves), chance = following(game, state.secrets), random.Random(0)
    try:
        plain.set_up()
        for move in moves:
            if plain.is_over or move not in plain.legal_moves(chance):
                return _disagreement(game, ["the legal moves"])
            plain.play(move)
        if not plain.is_over:
            plain.legal_moves(chance)
    except Mistake as mistake:
        return str(mistake)
    ours, theirs = plain.fields(), fields_in(game, state.secrets.cells)
    unlike = [f"s.{name}" for name in ours if ours[name] != theirs[name]]
    if (plain.s._ending, plain.s._winners) != (state.secrets._ending, state.secrets._winners):
        unlike.append("the ending")
    return _disagreement(game, unlike) if unlike else None


def _disagreement(game: Declaration, unlike: Sequence[str]) -> str:
    return (
        f"{game.path}: compiled, these rules do not give what Python gives for {in_words(unlike)}. "
        "Look for a loop over a set, a number beyond 64 bits, or a change made inside say()."
    )


def explain_fault(game: Declaration, error: RulesError) -> str:
    return _fault_in(game, error.state) or _disagreement(game, ["a move that fails"])


def last_moves(game: Declaration, state: Record) -> str:
    _, moves = following(game, state.secrets)
    told = [game.moves[move] for move in moves[-_MOST_TOLD:]]
    return ", ".join(["..."] * (len(moves) > _MOST_TOLD) + told) or "none"


class _Script:
    """The throws of one enumerated outcome."""

    def __init__(self, throws: Sequence[int]) -> None:
        self.throws, self.used = throws, 0

    def below(self, sides: int) -> int:
        self.used += 1
        return self.throws[self.used - 1] if self.used <= len(self.throws) else 0


def explain_position(game: Declaration, error: RulesError) -> str:
    """For a fault that enumeration has met. It gives the position before, and no whole game."""
    [cells], secrets = error.args, error.state.secrets
    plain = PlainGame(game, _Script(secrets._script.tolist()))
    try:
        if cells is None:
            before = "the set-up"
            plain.set_up()
        else:
            plain.load(cells)
            move = int(secrets.moves[plain.made])
            before = f"seat {plain.seat}'s move {game.moves[move]} from {plain.fields()}"
            plain.play(move)
        plain.legal_moves(random.Random(0))
    except Mistake as mistake:
        return f"{mistake} Trying every position found this, at {before}."
    return _disagreement(game, ["a move that fails"])
