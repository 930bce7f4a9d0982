"""What is the same in every game file: whose move it is, sealed moves, ranges and the ending.

The file's own rules are called by address. Where they go wrong, this only says so. Playing the same
moves again in plain Python then finds the line.
"""

from typing import Any

import numpy as np

from kernels.compiler.intrinsics import address_of_record, overwrite, record_at
from kernels.compiler.jit import Record, inline, subroutine
from kernels.core.events import RulesError
from kernels.core.loop import win_share
from kernels.core.outcomes import close_step, every_seat, leaders, open_history
from kernels.core.records import LOST, MAX_PLAYERS
from kernels.core.streams import mix
from kernels.game_files.listing import call, layout_of, list_legal
from kernels.game_files.state import (
    ASKED,
    EVERYONE,
    MADE,
    PLAY_TOGETHER,
    POINTS,
    SEALED,
    SECRETS,
    SET_UP,
    TURN,
    Ending,
)


@inline
def is_sealed(state: Record) -> bool:
    return state.secrets.cells[TURN] == EVERYONE


@inline
def ask(state: Record) -> bool:
    """Turn the view to the seat that is to move. False if it has no move."""
    view, cells = state.known, state.secrets.cells
    turn = cells[TURN]
    view.phase = turn == EVERYONE
    view.seat = cells[TURN] = cells[ASKED] if turn == EVERYONE else turn
    view.legal.count = list_legal(state)
    state.secrets.offered += view.legal.count
    cells[TURN] = turn
    return view.legal.count > 0


@inline
def _is_in_range(state: Record) -> bool:
    """Whether every cell has a value that its field allows."""
    layout, cells, strays = layout_of(state.known), state.secrets.cells, 0
    for cell in range(layout.cells_with_spares):
        value = cells[cell]
        is_outside = (value < layout.low[cell]) | (value > layout.high[cell])
        strays |= is_outside & (value != layout.spare[cell])
    signs = 0
    for cell in range(np.uint64(layout.cells_with_spares), np.uint64(layout.cells)):
        signs |= (cells[cell] - layout.low[cell]) | (layout.high[cell] - cells[cell])
    return not strays and signs >= 0


@inline
def _team_of(state: Record, seat: int) -> int:
    """The seats that win and lose with this one, itself included."""
    layout, cells, players = layout_of(state.known), state.secrets.cells, state.known.rules.players
    if layout.is_cooperative:
        return every_seat(players)
    seats = 0
    for other in range(players):
        seats |= (cells[layout.first_team + other] == cells[layout.first_team + seat]) << other
    return seats


@inline
def _pool(points: Any, team: int, players: int) -> None:
    """Give each member of a team the sum of their points."""
    total = 0
    for seat in range(players):
        total += points[seat] * (team >> seat & 1)
    for seat in range(players):
        points[seat] = total if team >> seat & 1 else points[seat]


@subroutine
def _end_in_teams(state: Record, ending: int) -> None:
    """Record the winning teams. Scores and standings become those of the teams as they now are."""
    history, view, players = state.history, state.known, state.known.rules.players
    steps = history.steps + 1 if layout_of(view).has_points else 0
    history.partners = named = 0
    for seat in range(players):
        if history.partners >> seat & 1:
            continue
        team = _team_of(state, seat)
        history.partners |= team & ~(1 << seat)
        named |= team if team & state.secrets._winners else 0
        _pool(view.scores, team, players)
        for step in range(steps):
            _pool(history.standings[step], team, players)
    for step in range(history.steps + 1):
        history.leaders[step] = leaders(history.standings[step], players) & ~history.partners
    # With no rival to share a draw with, or to be ahead of at the cut-off, a team has lost.
    is_alone = history.partners == every_seat(players) - 1
    if ending == Ending.LOST.value or (is_alone and (history.drawn or history.unfinished)):
        history.winners, history.drawn = LOST, False
    elif history.drawn:
        history.winners = every_seat(players)
    else:
        history.winners = named if ending == Ending.WON.value else leaders(view.scores, players)


@inline
def end_game(state: Record, ending: int) -> None:
    """Record the winners. With no ending of its own, the game has been cut off."""
    history, view = state.history, state.known
    history.unfinished = ending == Ending.NONE.value
    history.drawn = ending == Ending.TIED.value or (
        history.unfinished and not layout_of(view).has_points
    )
    if layout_of(view).is_cooperative or layout_of(view).first_team:
        _end_in_teams(state, ending)
    elif history.drawn:
        history.winners = every_seat(view.rules.players)
    elif ending == Ending.WON.value:
        history.winners = state.secrets._winners
    else:
        history.winners = leaders(view.scores, view.rules.players)


@subroutine
def _carry_out(state: Record, what: int) -> bool:
    """Run the set-up, a move or a sealed round, and go on to the next choice. False on a fault."""
    view, secrets, history = state.known, state.secrets, state.history
    layout, cells, players = layout_of(view), secrets.cells, view.rules.players
    mover = cells[TURN]
    secrets._ending = secrets._winners = secrets._rounds = 0
    if call(state, what) < 0:
        return False
    for seat in range(MAX_PLAYERS):
        cells[SEALED + seat], view.scores[seat] = 0, cells[POINTS + seat]
    is_over = secrets._ending != Ending.NONE.value or cells[MADE] >= layout.longest
    if is_over:
        cells[TURN] = 0
    if what == SET_UP:
        open_history(history, view.scores, players)
    if not _is_in_range(state) or history.steps + secrets._rounds > layout.longest:
        return False
    for ended in range(secrets._rounds):
        close_step(history, secrets._standings[ended], players)
    turn_ends = is_over or mover == EVERYONE or cells[TURN] != mover or players == 1
    if turn_ends and what != SET_UP and not layout.has_rounds:
        close_step(history, view.scores, players)
    if is_over:
        end_game(state, secrets._ending)
        return True
    cells[ASKED], secrets.is_first_asked = 0, True
    for seat in range(players * view.rules.remembers):
        secrets.recall[seat] = mix(secrets.recall[seat] + sight_key(view, seat))
    return (layout.has_sealed if is_sealed(state) else layout.has_turns) and ask(state)


@inline
def set_up(state: Record) -> bool:
    """Start a game from the declared values, by the file's `setup`. False on a fault."""
    view, secrets = state.known, state.secrets
    layout = layout_of(view)
    take_table(state)
    for cell in range(layout.cells):
        secrets.cells[cell] = layout.start[cell]
    secrets.recall[:] = 0
    return _carry_out(state, SET_UP)


@inline
def take_table(state: Record) -> None:
    """Point the view at this state's secrets, tell the verbs of the table, and zero the tallies."""
    view, secrets, layout = state.known, state.secrets, layout_of(state.known)
    for cell in range(layout.cells, layout.cells_with_tallies):
        secrets.cells[cell] = 0
    view.table = address_of_record(secrets)
    secrets._players, secrets._has_points = view.rules.players, layout.has_points
    secrets._for_points, secrets._is_cooperative = layout.for_points, layout.is_cooperative
    secrets._has_teams, state.history.partners = layout.first_team != 0, 0


@inline
def open_state(view: Record, state: Record) -> None:
    """Make a state on the stack ready for games at this view's table."""
    overwrite(state.known.rules, view.rules)
    take_table(state)
    state.secrets._is_scripted = state.secrets._is_keyed = False


@inline
def save_position(state: Record, cells: Any, recall: Any) -> None:
    """Copy out the state's cells, and as much of what the seats recall as there is room for."""
    for cell in range(layout_of(state.known).cells):
        cells[cell] = state.secrets.cells[cell]
    for seat in range(len(recall)):
        recall[seat] = state.secrets.recall[seat]


@inline
def load_position(state: Record, cells: Any, recall: Any) -> None:
    """Take up a saved position, with no history before it. Nobody is asked for a move yet."""
    view, secrets = state.known, state.secrets
    for cell in range(layout_of(view).cells):
        secrets.cells[cell] = cells[cell]
    for seat in range(len(recall)):
        secrets.recall[seat] = recall[seat]
    for seat in range(MAX_PLAYERS):
        view.scores[seat] = secrets.cells[POINTS + seat]
    open_history(state.history, view.scores, view.rules.players)


@inline
def make_move(state: Record, move: int) -> bool:
    """Make the move of the seat that is asked, or seal it. False on a fault."""
    secrets, cells = state.secrets, state.secrets.cells
    secrets.moves[cells[MADE]] = move
    cells[MADE] += 1
    if state.known.rules.remembers:
        mover = cells[ASKED] if is_sealed(state) else cells[TURN]
        secrets.recall[mover] = mix(secrets.recall[mover] + np.uint64(move + 1))
    if not is_sealed(state):
        return _carry_out(state, move)
    cells[SEALED + cells[ASKED]] = move
    cells[ASKED] += 1
    if cells[ASKED] < state.known.rules.players:
        return ask(state)
    return _carry_out(state, PLAY_TOGETHER)


@inline
def is_forced(state: Record) -> bool:
    """Whether the seat has only one sealed move, which it makes unasked."""
    return is_sealed(state) and state.known.legal.count == 1


@inline
def skip_forced(state: Record) -> bool:
    """Make every forced move. False on a fault."""
    while not state.history.winners and is_forced(state):
        if not make_move(state, state.known.legal.moves[0]):
            return False
    return True


@inline
def look(view: Record, sight: Any) -> None:
    """The cells as the seat to move sees them: 0 where hidden, and then the size of each pile."""
    layout, cells = layout_of(view), record_at(view.table, SECRETS).cells
    shown = layout.shown[view.seat]
    for cell in range(layout.cells):
        sight[cell] = cells[cell] & shown[cell]
    for index in range(layout.pile_count):
        pile, size = layout.piles[index], 0
        for kind in range(pile.kinds):
            size += cells[np.uint64(pile.first + kind)]
        sight[layout.cells + index] = size


@subroutine
def sight_key(view: Record, seat: int) -> Any:
    """A hash of what this seat sees: its cells, and the size of each pile."""
    layout, cells, key = layout_of(view), record_at(view.table, SECRETS).cells, np.uint64(seat)
    for cell in range(layout.cells):
        key += layout.sight_keys[seat, cell] * np.uint64(cells[cell])
    return mix(key)


@inline
def known_key(view: Record, remembers: bool) -> Any:
    """A hash of what the seat to move knows: all that it has seen and done, or what it sees now."""
    if remembers:
        return record_at(view.table, SECRETS).recall[view.seat]
    return sight_key(view, view.seat)


# What the batch loop calls


@inline
def deal(state: Record, stream: Record) -> None:
    """Take the dealer's stream, from which chance is drawn as the game goes."""
    state.secrets._stream.state = state.secrets.first_stream = stream.state
    state.secrets.offered = 0
    # A game that is logged may be asked for hints, by a solved player that has no seat in it.
    state.known.rules.remembers |= state.events.wanted


@subroutine
def start(state: Record) -> None:
    if not (set_up(state) and skip_forced(state)):
        raise RulesError


@inline
def is_legal(view: Record, action: int) -> bool:
    return 0 <= action < view.rules.moves and view.legal.allowed[action] != 0


@inline
def cell_value(state: Record, number: int) -> int:
    return state.secrets.cells[number]


@inline
def starts_moment(state: Record) -> bool:
    """Whether this decision counts as a moment of play.

    Who will be asked last in a sealed round is not known yet, so the first stands for it.
    """
    return state.secrets.is_first_asked


@subroutine
def advance(state: Record, action: int) -> None:
    state.secrets.is_first_asked = False
    if not (make_move(state, action) and skip_forced(state)):
        raise RulesError


@inline
def aim(state: Record, seat: int) -> float:
    """A seat's result in the game's own unit: its team's share of the win, or its points."""
    return state.known.scores[seat] if layout_of(state.known).for_points else win_share(state, seat)


@inline
def payoff(state: Record, seat: int) -> float:
    """What a learner plays for: its team's share of the win, or points scaled like one."""
    layout = layout_of(state.known)
    if layout.for_points:
        return 0.5 + (state.known.scores[seat] - layout.usual_points) * layout.per_point
    return win_share(state, seat)
