"""A game in which a person has one seat.

That seat's moves are a script, and after each the usual loop plays the whole game again, up to
where the script ends. So the rules and the rivals are those of `simulate`, and undoing is easy.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from rich.console import RenderableType

from analyzer.common.errors import InputError
from analyzer.common.numbers import plain, whole_number
from analyzer.engine.chunks import ScriptEnded, new_logs, new_state, play_games
from analyzer.inputs.table_spec import TableSpec
from analyzer.model.parts import Screen
from analyzer.model.setup import Setup
from analyzer.model.strategy import Strategy
from analyzer.studies.replay import Replay
from kernels.core.positions import legal_actions
from kernels.core.seats import SCRIPTED

YOU = Strategy("you", SCRIPTED, "A person.")


def seat_person(table: TableSpec, seat: object) -> tuple[Setup, int]:
    """Seat a person, with one strategy for all the other seats or one for each of them."""
    rivals = list(table.strategies)
    if table.among:
        seated = replace(table, strategies=(YOU, *rivals), handicaps=())
        rivals = list(seated.setup().lineup[1:])
    elif len(rivals) < 2:
        rivals = list(replace(table, handicaps=()).setup().lineup[1:])
    elif table.players not in (None, len(rivals) + 1):
        raise InputError(
            f"{len(rivals)} strategies were given for {table.players} players, of whom you are "
            "one. Give --strategy once, or once for each of the other seats."
        )
    elif len(rivals) + 1 not in table.game.players:
        raise InputError(
            f"{len(rivals)} strategies and you make {len(rivals) + 1} players, which "
            f"{table.game.title} cannot seat."
        )
    own = whole_number(seat, "--seat", 0, len(rivals))
    rivals.insert(own, YOU)
    return replace(table, strategies=tuple(rivals), among=None, fixed_seats=True).setup(), own


def screen_of(setup: Setup) -> Screen:
    """Return the game's screen, or tell the user that it has none."""
    return setup.game.require(setup.game.screen, "screen, so its moves cannot be shown")


def scripted(setup: Setup, seed: int, number: int, scripts: Mapping[int, Sequence[int]]) -> Replay:
    """The game with these moves for these seats, as far as they reach."""
    lineup = setup.seated(number)
    for seat, moves in scripts.items():
        name, handicap = lineup[seat].name, lineup[seat].handicap
        lineup[seat] = replace(YOU, name=name, handicap=handicap, script=tuple(moves))
    table = replace(setup, lineup=tuple(lineup), fixed_seats=True)
    state = new_state(table)
    with suppress(ScriptEnded):
        play_games(table, state, seed, range(number, number + 1), new_logs(table, 1))
    return Replay(table, seed, number, state, None)


def legal_moves(position: Replay) -> dict[str, int]:
    """The legal moves by name, so that equal cards are one move."""
    setup, moves = position.setup, dict[str, int]()
    for action in legal_actions(setup.game.kernel, position.state.known):
        moves.setdefault(screen_of(setup).name_action(setup.rules, action), action)
    return moves


def drawn(position: Replay, names: Sequence[str]) -> RenderableType:
    """Draw a position as the seat to move sees it."""
    setup, state = position.setup, position.state
    legal = legal_actions(setup.game.kernel, state.known)
    return screen_of(setup).draw(setup.rules, state, position.events, names, legal)


def find_move(typed: str, moves: dict[str, int]) -> int | None:
    """Find a move by its name, or else by its number in the list. #2 is always a number."""
    numbered = {str(number): action for number, action in enumerate(moves.values(), 1)}
    named = {plain(name): action for name, action in moves.items()}
    marked = {f"#{number}": action for number, action in numbered.items()}
    return moves.get(typed.strip(), (numbered | marked | named).get(plain(typed)))
