"""Finds what went wrong in a game of a file, by following it in plain Python."""

from collections.abc import Sequence

from analyzer.common.text import in_words
from analyzer.tabletop.declaration import Declaration
from analyzer.tabletop.plain_play import Mistake, PlainGame, fields_in, following
from kernels.compiler.guards import Stop
from kernels.compiler.records import Record
from kernels.game_files.state import PEEKED

_MOST_TOLD = 12  # moves, in a message


def follow(game: Declaration, secrets: Record, is_shown: bool = False) -> str | None:
    """What Python finds wrong with a game that the kernel has played without a fault.

    The kernel has checked every move, so that is done again only to explain a difference.
    """
    found = fault_in(game, secrets, None, is_shown, checks_moves=False)
    return found and (fault_in(game, secrets, None, is_shown) or found)


def fault_in(
    game: Declaration,
    secrets: Record,
    stop: Stop | None = None,
    is_shown: bool = False,
    checks_moves: bool = True,
) -> str | None:
    """What is wrong with a game that the kernel has played, or has stopped in. None if nothing.

    `stop` is the place where the compiled rules stopped, if they did. For a game that is shown
    to a person, the file's `show` is tried too.
    """
    if stop and stop.limit:
        return _at(stop)
    plain, moves = following(game, secrets)
    plain.checks_moves = checks_moves
    try:
        plain.set_up()
        for move in moves:
            if plain.is_over or move not in plain.legal_moves():
                return _disagreement(game, ["the legal moves"])
            if is_shown and "show" in game.functions:
                plain.call("show", plain.view(plain.seat))
            plain.play(move)
        if not plain.is_over:
            _check_legal(plain, secrets)
    except Mistake as mistake:
        return str(mistake)
    if stop:
        return _at(stop)
    ours, theirs = plain.fields(), fields_in(game, secrets.cells)
    unlike = [f"s.{name}" for name in ours if ours[name] != theirs[name]]
    for name, each in game.tallies.items():
        if getattr(plain.s, name) != secrets.cells[each.cells].tolist():
            unlike.append(f"s.{name}")
    if (plain.s._ending, plain.s._winners) != (secrets._ending, secrets._winners):
        unlike.append("the ending")
    if plain.offered != secrets.offered and not unlike:
        unlike.append("the legal moves")
    return _disagreement(game, unlike) if unlike else None


def explain_fault(game: Declaration, secrets: Record, stop: Stop | None) -> str:
    """Say why the kernel has stopped in this game."""
    return fault_in(game, secrets, stop) or _disagreement(game, ["a move that fails"])


def explain_position(
    game: Declaration, secrets: Record, stop: Stop | None, cells: Sequence[int] | None
) -> str:
    """Say why enumeration has stopped, one move after these cells. None is before the set-up."""
    plain, before = PlainGame(game, _Script(secrets._script.tolist())), "the set-up"
    if cells is not None:
        plain.load(cells)
        move = int(secrets.moves[plain.made])
        before = f"seat {plain.seat}'s move {game.moves[move]} from {plain.fields()}"
    fault = _at(stop) if stop else _disagreement(game, ["a move that fails"])
    try:
        if not (stop and stop.limit):
            plain.set_up() if cells is None else plain.play(move)
            _check_legal(plain, secrets)
    except Mistake as mistake:
        fault = str(mistake)
    return f"{fault} Trying every position found this, at {before}."


def last_moves(game: Declaration, secrets: Record) -> str:
    """The names of the moves that led here, or of the last few."""
    _, moves = following(game, secrets)
    told = [game.moves[move] for move in moves[-_MOST_TOLD:]]
    return ", ".join(["...", *told] if len(moves) > _MOST_TOLD else told) or "none"


def _check_legal(plain: PlainGame, secrets: Record) -> None:
    moves = plain.legal_moves()
    if secrets.stop == PEEKED:
        plain.refuse_peeking(moves, fields_in(plain.game, secrets.cells))


def _at(stop: Stop) -> str:
    fault = stop.limit or (
        "compiled rules cannot do here what Python does. Look for a key that a Counter or a "
        "defaultdict lacks, which needs .get(key, 0), or for a None among numbers"
    )
    return f"{stop.path}, line {stop.line}: {fault}."


def _disagreement(game: Declaration, unlike: Sequence[str]) -> str:
    return (
        f"{game.path}: compiled, these rules do not give what Python gives for {in_words(unlike)}. "
        "Look for a change made inside say(), or write the rule more simply."
    )


class _Script:
    """The throws of one enumerated outcome."""

    def __init__(self, throws: Sequence[int]) -> None:
        self.throws, self.used = throws, 0

    def below(self, sides: int) -> int:
        self.used += 1
        return self.throws[self.used - 1] if self.used <= len(self.throws) else 0
