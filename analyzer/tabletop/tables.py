"""A game file at one table, compiled and tried out."""

import ast
import inspect
import threading
from contextlib import suppress
from dataclasses import dataclass
from math import sqrt

import numba
import numpy as np
from numba import types

from analyzer.common.caches import cache_folder, trim_cache
from analyzer.common.errors import InputError, blaming
from analyzer.common.text import in_words
from analyzer.model.game import Flaw
from analyzer.tabletop import effects, rewriting
from analyzer.tabletop import layout as layout_module
from analyzer.tabletop.declaration import Declaration
from analyzer.tabletop.faults import explain_fault, follow
from analyzer.tabletop.layout import lay_out, secrets_type
from analyzer.user_code import copies, idioms, unset_variables
from analyzer.user_code.compile_faults import IN_RULES, explain
from kernels.compiler.guards import Stop
from kernels.compiler.jit import address_of
from kernels.compiler.records import Record, blank
from kernels.compiler.user_code import UserCodeError
from kernels.compiler.user_rules import CompiledRules, compile_rules
from kernels.core.events import RulesError
from kernels.core.records import Row
from kernels.core.seats import Seat
from kernels.game_files import KERNEL
from kernels.game_files.state import LEGAL, LONGEST, RULES

_TRIAL_GAMES = 2000
_FOLLOWED_GAMES, _FOLLOWED_MOVES = 100, 1000  # in plain Python: whichever is reached first

# The kernels' own sources are in the seal of every stored file.
_REWRITERS = "".join(
    map(inspect.getsource, (copies, effects, idioms, layout_module, rewriting, unset_variables))
)

_tables: dict[tuple[str, str], "CompiledTable"] = {}
_lock = threading.Lock()


@dataclass
class CompiledTable:
    """A table that the kernel can play. It owns the memory that `rules` points to."""

    rules: Record
    layout: Record
    code: CompiledRules
    flaw: Flaw | None = None
    decisions: float = 1  # in a random game, on average
    is_always_shared: bool = False  # The win was, in every random game that ended.


def table_of(game: Declaration) -> CompiledTable:
    """Compile this table and try it out, once. Options that make no difference share one."""
    key = repr(game.text.sources), game.fingerprint
    with _lock:
        if key not in _tables:
            with blaming(game.path):
                layout = lay_out(game)
            # First, as helpers that it shares with the file would else keep the file's checks.
            KERNEL.compiled_loop(), KERNEL.player("random")
            code, rules = _compile(game), blank(RULES)
            layout.code, rules.layout = address_of(code.built), layout.base.ctypes.data
            rules.players, rules.moves, rules.rows = game.players, len(game.moves), layout.rows
            rules.is_guessing = game.is_open and layout.has_sealed
            table = CompiledTable(rules, layout, code)
            table.flaw = _try_out(game, table)
            _tables[key] = table
        return _tables[key]


def _compile(game: Declaration) -> CompiledRules:
    """Compile the rules, or read them from the cache. Any fault is put in the user's words."""
    paths = {each.code.co_filename for each in copies.functions_in(game.copy)}
    for path in sorted(paths - game.text.sources.keys()):
        raise InputError(
            f"{game.path} calls a function of {path}, which cannot be checked there. Copy it into "
            "the file, or into a module beside it."
        )
    records = map(numba.from_dtype, (secrets_type(game), LEGAL))
    folder = cache_folder("games")
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    trim_cache(folder)
    identity = f"{_REWRITERS} {game.text.sources} {game.fingerprint}"
    try:
        return compile_rules(game.copy, types.int64(*records, types.int64), identity, folder)
    except UserCodeError as error:
        raise InputError(f"{error.path}, line {error.line}: this {error}.") from None
    except Exception as error:
        if isinstance(error, KeyError):
            _refuse_unknown_field(game, error.args[0])
        # Besides its own errors, Numba lets built-in ones out for some code that it cannot compile.
        advice = explain(error, game.copy, IN_RULES)
        raise InputError(f"{game.path} does not compile{advice}") from None


def _refuse_unknown_field(game: Declaration, name: str) -> None:
    """Give the line of a field that State lacks, of which Numba gives only the name."""
    for path, tree in game.text.trees().items():
        nodes = [each for each in ast.walk(tree) if isinstance(each, ast.Attribute)]
        if lines := [each.lineno for each in nodes if each.attr == name]:
            raise InputError(
                f"{path}, line {min(lines)}: State has no field {name}. Its fields are "
                f"{in_words(['turn', *game.fields, *game.tallies])}."
            )


def _try_out(game: Declaration, table: CompiledTable) -> Flaw | None:
    """Play the first games of seed 0 at random, and some of them in plain Python too."""
    state, seats = KERNEL.new_state(table.rules), [Seat(KERNEL.player("random"), np.empty(0))]

    def play(numbers: range) -> np.ndarray:
        return KERNEL.play(state, seats, [[0] * game.players], 0, numbers)

    try:
        followed = 0
        for number in range(_FOLLOWED_GAMES):
            followed += play(range(number, number + 1))[Row.DECISIONS, 0]
            if fault := follow(game, state.secrets):
                return Flaw(fault, number)
            if followed > _FOLLOWED_MOVES:
                break
        outcomes = play(range(_TRIAL_GAMES))
    except RulesError:
        stop = table.code.stops.get(int(state.secrets.stop))
        return Flaw(explain_fault(game, state.secrets, stop), int(state.events.game_number))
    if game.limit is None and outcomes[Row.UNFINISHED].any():
        fault = (
            f"{game.path}: a game is still going after {LONGEST:,} moves. End it with win, tie or "
            "finish, or say at how many moves it is cut off, as in LONGEST = 500."
        )
        return Flaw(fault, int(outcomes[Row.UNFINISHED].argmax()))
    ties = outcomes[Row.TIE, outcomes[Row.UNFINISHED] == 0]
    table.is_always_shared = len(ties) > _TRIAL_GAMES // 2 and bool(ties.all())
    table.decisions = max(int(outcomes[Row.DECISIONS].sum()) / _TRIAL_GAMES, 1)
    if game.is_open:
        table.layout.longest_opening = int(table.decisions) - 1
    points = outcomes[Row.SEAT_SCORE : Row.SEAT_SCORE + game.players]
    mean, mean_square = int(points.sum()) / points.size, int((points * points).sum()) / points.size
    table.layout.usual_points = mean
    table.layout.per_point = 0.5 / (sqrt(max(mean_square - mean * mean, 0)) or 1)
    return None


def stop_in(game: Declaration, state: Record) -> Stop | None:
    """Where the compiled rules stopped in this game, if they did."""
    return table_of(game).code.stops.get(int(state.secrets.stop))
