"""What Three-Line's value network is told about an afterstate.

No feature names a cell or a kind. The board is told as how many kinds stand how near to a line, and
how lucky the next flip can be. Seats are counted from the one to act, and by the lines that they
still *need*, so that the same weights serve any goal and any handicap.

A change to the rows here or in `flip_features.py`, or to what one means, needs a new layout in
`networks.py`.
"""

import numpy as np

from kernels.compiler.intrinsics import as_int64, count_bits, local, lowest_bit
from kernels.compiler.jit import Record, inline, record, subroutine
from kernels.compiler.records import SeatView
from kernels.core.records import MAX_PLAYERS
from kernels.games.three_line.grid import CELLS, LONG_LINE, PADDED_CELLS
from kernels.games.three_line.players.outlooks import GRADES
from kernels.games.three_line.players.spoils import SPOILS, find_spoils, must_spoil
from kernels.games.three_line.rules import hidden_count, next_seat
from kernels.games.three_line.state import KINDS, NO_KIND, USUAL_COPIES
from kernels.learning.afterstates import afterstate_record
from kernels.learning.features import Rows, add

# Each of these counts has a last step for "that many or more".
ACTIONS = 4  # left in a turn, from 1
NEEDS = 4  # lines, from 1
LEADS = 5  # from 2 lines behind the best rival
_TURNS = 4  # that a seat has still to come
READY = 3  # lines that are one pull away, or two
COPIES = 4  # of a kind, showing or hidden
_EXACT_DOWN, DOWN_STEPS = 12, 32
PLANS = 2  # whether the seat to act has a second action
RULE_ROWS = 12
ODDS_ROWS = 16

INPUTS = Rows()
_KIND = INPUTS.block(PLANS, 2, COPIES, COPIES, GRADES)  # by Ditto, copies showing, and hidden
_PLAYERS = INPUTS.block(MAX_PLAYERS - 1)
_OPTIONS = INPUTS.block(PLANS, RULE_ROWS)
_TURN = INPUTS.block(ACTIONS, ACTIONS)  # left, and in all
_DUEL = INPUTS.block(PLANS, NEEDS, NEEDS)
_NEED = INPUTS.block(MAX_PLAYERS, NEEDS)
_SEAT_ACTIONS = INPUTS.block(MAX_PLAYERS, ACTIONS)
_LEAD = INPUTS.block(2, LEADS)
_DOWN = INPUTS.block(PLANS, DOWN_STEPS)
_DITTOS = INPUTS.block(PLANS, COPIES, COPIES)
_BALLS = INPUTS.block(PLANS, COPIES)
_READY_LINES = INPUTS.block(ACTIONS, READY, READY)
_SURE_LINES = INPUTS.block(PLANS, NEEDS, READY)
_WINS_FOR_SURE, _TWINS = INPUTS.block(), INPUTS.block()
_LUCK = INPUTS.block(PLANS, 4)
_ODDS = INPUTS.block(PLANS, ODDS_ROWS)
_GIVEN_AWAY, _SPOILABLE, _LUCK_OF_SPOILS = INPUTS.block(), INPUTS.block(), INPUTS.block()

HEADS = Rows()
_PLACE = HEADS.block(MAX_PLAYERS, NEEDS)
_LONG_NEED = HEADS.block()
_SEAT_LEAD = HEADS.block(2, _TURNS, LEADS)
_FAR_AHEAD = HEADS.block()
_PACE = HEADS.block(ACTIONS)

AFTERSTATE = afterstate_record(KINDS + 2 * MAX_PLAYERS + RULE_ROWS + ODDS_ROWS + 18, 5)

# The afterstates of one action differ in few features. Those keep their places, even at 0, or
# else come last, from `odds_place` on.
SKETCH = record(
    afterstate=AFTERSTATE, luck_place=np.int64, ready_place=np.int64, odds_place=np.int64
)
_LUCK_FEATURES, _READY_FEATURES = 4, 3


@inline
def capped(count: int, steps: int) -> int:
    return min(as_int64(count), steps - 1)


@inline
def actions_of(view: SeatView) -> int:
    return min(as_int64(view.actions_left), view.down_count)


@inline
def _need(view: SeatView, seat: int) -> int:
    return as_int64(view.lines_needed[seat]) - view.scores[seat]


@inline
def lead_of(view: SeatView, seat: int) -> int:
    best = 0
    for rival in range(view.rules.players):
        best = max(best, view.scores[rival] * (rival != seat))
    return view.scores[seat] - best


@inline
def lead_step(lead: int) -> int:
    return capped(max(lead + LEADS // 2, 0), LEADS)


@inline
def down_step(view: SeatView) -> int:
    return min(view.down_count, _EXACT_DOWN + (view.down_count - _EXACT_DOWN + 3) // 4)


@inline
def duel_row(view: SeatView) -> int:
    own, rival = _need(view, view.seat), _need(view, next_seat(view))
    plans = actions_of(view) > 1
    return (plans * NEEDS + capped(own - 1, NEEDS)) * NEEDS + capped(rival - 1, NEEDS)


@inline
def ready_row(view: SeatView, outlook: Record) -> int:
    one, two = count_bits(outlook.one_pull), count_bits(outlook.two_pulls)
    row = capped(actions_of(view) - 1, ACTIONS) * READY + capped(one, READY)
    return row * READY + capped(two, READY)


@inline
def _reserve(features: Record, count: int) -> int:
    features.count += count
    return features.count - count


@inline
def _put(features: Record, place: int, row: int, value: float) -> None:
    features.rows[np.uint64(place)], features.values[np.uint64(place)] = row, value


@inline
def describe_rules(rules: Record, row: int, features: Record) -> None:
    """Add a feature for each house rule. Each is 0 under the rulebook's own."""
    add(features, row, 1.0 * rules.moves_any)
    add(features, row + 1, 1.0 * rules.exhausted_draws)
    add(features, row + 2, 1.0 * (rules.ditto == NO_KIND))
    add(features, row + 3, 1.0 * (rules.ball == NO_KIND))
    add(features, row + 4, 1.0 * (rules.line_length == LONG_LINE))
    add(features, row + 5, 1.0 * rules.diagonals)
    add(features, row + 6, 0.02 * (CELLS - as_int64(rules.cell_count)))
    add(features, row + 7, 0.01 * (as_int64(rules.tile_count) - as_int64(rules.cell_count)))
    copies = as_int64(rules.copies[0])
    add(features, row + 8, 1.0 * (copies > USUAL_COPIES))
    add(features, row + 9, 0.2 * (copies - USUAL_COPIES))
    add(features, row + 10, 0.2 * max(as_int64(rules.copies[rules.ditto]) - USUAL_COPIES, 0))
    add(features, row + 11, 0.2 * max(as_int64(rules.copies[rules.ball]) - USUAL_COPIES, 0))


@inline
def _put_kinds(view: SeatView, outlook: Record, kinds: int, position: Record) -> None:
    board, rules, plans = view.board, view.rules, as_int64(actions_of(view) > 1)
    first = (plans * 2 + (board.showing[rules.ditto] > 0)) * COPIES
    fewest = as_int64(rules.line_length) - 2  # Copies count by how near they come to a line.
    while kinds:
        kind = np.uint64(lowest_bit(kinds))
        showing = capped(max(as_int64(board.showing[kind]) - fewest, 0), COPIES)
        row = (first + showing) * COPIES + capped(board.hidden[kind], COPIES)
        grade, place = (
            as_int64(outlook.grades[kind]),
            count_bits(outlook.kinds & (1 << lowest_bit(kinds)) - 1),
        )
        _put(position, place, _KIND + row * GRADES + grade, 1.0 * (grade > 0))
        kinds &= kinds - 1


@inline
def _put_luck(view: SeatView, outlook: Record, place: int, position: Record) -> None:
    row, share = _LUCK + (actions_of(view) > 1) * _LUCK_FEATURES, tile_share(view)
    for when in range(2):
        best, mean = outlook.best_luck[when] * share, outlook.whole_luck[when] * share
        _put(position, place + 2 * when, row + 2 * when, best)
        _put(position, place + 2 * when + 1, row + 2 * when + 1, mean / view.down_count)


@inline
def _put_ready(view: SeatView, outlook: Record, place: int, position: Record) -> None:
    actions, need = actions_of(view), _need(view, view.seat)
    quick = min(count_bits(outlook.one_pull), actions)
    sure = quick + min(count_bits(outlook.two_pulls), (actions - quick) >> 1)
    row = ((actions > 1) * NEEDS + capped(need - 1, NEEDS)) * READY + capped(sure, READY)
    _put(position, place, _READY_LINES + ready_row(view, outlook), 1.0)
    _put(position, place + 1, _SURE_LINES + row, 1.0)
    _put(position, place + 2, _WINS_FOR_SURE, 1.0 * (sure >= need))


@inline
def tile_share(view: SeatView) -> float:
    """The value of a feature for each hidden tile that it counts: that tile's chance, scaled up."""
    return 5.0 / hidden_count(view)


@inline
def describe_odds(view: SeatView, scan: Record, first_row: int, features: Record) -> None:
    """Add the chances that the next flip shows a tile of some use, above all a Ball or a Ditto."""
    board, rules, outlook, share = view.board, view.rules, scan.outlook, tile_share(view)
    row = first_row + (actions_of(view) > 1) * ODDS_ROWS
    for when in range(2):
        add(features, row + 2 * when, scan.full.best[when] * share)
        add(features, row + 2 * when + 1, scan.full.whole[when] * share / view.down_count)
    for opening in range(1, len(outlook.by_opening)):
        add(features, row + 3 + opening, outlook.by_opening[opening] * share)
    dittos, balls = board.hidden[rules.ditto] * share, board.hidden[rules.ball] * share
    add(features, row + 7, dittos)
    add(features, row + 8, dittos * (outlook.ditto_gap != 0))
    add(features, row + 9, dittos * (outlook.ditto_hole != 0))
    add(features, row + 10, balls)
    add(features, row + 11, balls * (outlook.ball_now != 0))
    # One swap can take a Ball's chance away, unless two kinds give it.
    for least in range(2):
        add(features, row + 12 + least, balls * (count_bits(outlook.ball_soon) > least))
        add(features, row + 14 + least, balls * (count_bits(outlook.ball_near) > least))


@subroutine
def _describe_spoils(view: SeatView, scan: Record, position: Record) -> None:
    spoils, can_spoil, luck = local(SPOILS), False, 0
    find_spoils(view, scan.outlook, spoils)
    for cell in range(PADDED_CELLS):
        can_spoil |= spoils.by_cell[cell] > 0
        luck = max(luck, as_int64(spoils.by_cell[cell]) * scan.full.now[cell])
    add(position, _SPOILABLE if can_spoil else _GIVEN_AWAY, 1.0)
    add(position, _LUCK_OF_SPOILS, luck * tile_share(view))


@inline
def _describe_tiles(view: SeatView, outlook: Record, position: Record) -> None:
    board, rules, plans = view.board, view.rules, as_int64(actions_of(view) > 1)
    row = (plans * COPIES + capped(board.showing[rules.ditto], COPIES)) * COPIES
    add(position, _DITTOS + row + capped(board.hidden[rules.ditto], COPIES), 1.0)
    add(position, _BALLS + plans * COPIES + capped(board.hidden[rules.ball], COPIES), 1.0)
    add(position, _DOWN + plans * DOWN_STEPS + down_step(view), 1.0)
    add(position, _TWINS, outlook.twins / hidden_count(view))


@inline
def _describe_turn(view: SeatView, position: Record) -> None:
    add(position, _PLAYERS + view.rules.players - 2, 1.0)
    describe_rules(view.rules, _OPTIONS + (actions_of(view) > 1) * RULE_ROWS, position)
    left, whole = as_int64(view.actions_left), as_int64(view.turn_actions[view.seat])
    add(position, _TURN + capped(left - 1, ACTIONS) * ACTIONS + capped(whole - 1, ACTIONS), 1.0)
    add(position, _DUEL + duel_row(view), 1.0)


@inline
def _describe_seats(view: SeatView, afterstate: Record) -> None:
    rules, position, players = view.rules, afterstate.position, as_int64(view.rules.players)
    cycle = 0
    for seat in range(players):
        cycle += view.turn_actions[seat]
    seat, flips = as_int64(view.seat), view.down_count  # those left when the seat's turn comes
    for place in range(players):
        need, lead, actions = (
            _need(view, seat),
            lead_of(view, seat),
            as_int64(view.turn_actions[seat]),
        )
        need_row = place * NEEDS + capped(need - 1, NEEDS)
        pace = capped(actions - 1, ACTIONS)
        add(position, _NEED + need_row, 1.0 * (place > 1))
        add(position, _SEAT_ACTIONS + place * ACTIONS + pace, 1.0 * (actions != 2))
        if place < 2:
            add(position, _LEAD + place * LEADS + lead_step(lead), 1.0)

        question = afterstate.seats[seat]
        question.count = 0
        add(question, _PLACE + need_row, 1.0)
        add(question, _LONG_NEED, 0.3 * max(need - NEEDS, 0))
        turns = as_int64(flips > 0) + (flips > cycle) + (flips > 3 * cycle)
        row = (rules.exhausted_draws * _TURNS + turns) * LEADS + lead_step(lead)
        add(question, _SEAT_LEAD + row, 1.0)
        add(question, _FAR_AHEAD, 0.5 * (lead + LEADS // 2 - lead_step(lead)))
        add(question, _PACE + pace, 1.0 * (actions != 2))
        flips -= actions if place else as_int64(view.actions_left)
        seat = seat + 1 if seat + 1 < players else 0


@inline
def redescribe(view: SeatView, scan: Record, kinds: int, sketch: Record) -> None:
    """Mend the sketch after tiles have only changed places.

    Kinds other than these must have kept their grades.
    """
    position, outlook = sketch.afterstate.position, scan.outlook
    _put_kinds(view, outlook, kinds, position)
    _put_luck(view, outlook, sketch.luck_place, position)
    _put_ready(view, outlook, sketch.ready_place, position)
    position.count = sketch.odds_place
    describe_odds(view, scan, _ODDS, position)
    if must_spoil(view, outlook):
        _describe_spoils(view, scan, position)


@subroutine
def describe_afterstate(view: SeatView, scan: Record, sketch: Record) -> None:
    """List the features of a game that goes on, with `view.seat` about to flip."""
    position, outlook = sketch.afterstate.position, scan.outlook
    position.count = count_bits(outlook.kinds)
    _describe_tiles(view, outlook, position)
    sketch.luck_place = _reserve(position, _LUCK_FEATURES)
    _describe_turn(view, position)
    sketch.ready_place = _reserve(position, _READY_FEATURES)
    _describe_seats(view, sketch.afterstate)
    sketch.odds_place = position.count
    redescribe(view, scan, outlook.kinds, sketch)
