"""Worlds that could be true: games from the set-up that agree with all that one seat has seen.

A seat has seen its own moves, and its sight after each *step*: the set-up, a move in turn, or a
whole sealed round. A *world* is a game in which each throw and each rival's move is decided by a
key of its own. A seat's *belief* is a population of worlds, kept by sequential Monte Carlo:

    breed      give each world one more step at random, and keep those that show the seat's sight
    close in   where too few do: keep the nearer ones, change a few of their keys, and repeat
    resample   keep each in proportion to the chance that its rivals would have moved as they did

Changing a key is a Metropolis move, so it keeps the population's odds. Only `catch_up` touches the
real game, and it takes nothing from that but the sights and the seat's own moves.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernels.compiler.intrinsics import as_int64, local, overwrite, record_at
from kernels.compiler.jit import Record, inline, record, subroutine
from kernels.core.records import MAX_PLAYERS, STREAM
from kernels.core.seats import SEAT_CONFIG
from kernels.core.streams import below, next_64_bits, open_stream, uniform
from kernels.game_files.chances import BY_PLACE, move_chances
from kernels.game_files.listing import layout_of
from kernels.game_files.rules import (
    ask,
    load_position,
    look,
    make_move,
    open_state,
    save_position,
    set_up,
)
from kernels.game_files.state import (
    ASKED,
    KEYS,
    MADE,
    SECRETS,
    SIGHT,
    SIGHT_CELLS,
    STATE,
)
from kernels.game_files.verbs import lot, next_key

_MOST_WORLDS = 256
_WORLD_BYTES = 2**17  # A world keeps as many of its latest steps as fit, and the rest stay fixed.
_RAREST = 256  # Breeding gives way to closing in where fewer than one try in so many agrees.
_CHANGES = 24  # of keys, for each world each time that it is brought nearer
_FAR = 10**6  # the gap of a step in which the rules went wrong
_READING = 8  # Asking the master costs about so many moves.

# Only as many cells are there as the game has.
_STEP = record(
    keys=(np.uint32, KEYS),
    used=np.int64,  # of the keys
    gap=np.int64,  # how far the seat's sight is from the real one
    likelihood=np.float64,  # of the rivals' moves, over that of random ones
    recall=(np.uint64, MAX_PLAYERS),
    cells=(np.int32, SIGHT_CELLS),
)
_STEP_HEAD = _STEP.itemsize - _STEP["cells"].itemsize
_WORDS = record(words=(np.int64, _STEP.itemsize // 8))
BELIEF = record(
    # The worlds lie in two halves, which take turns. Then come a spare one, and the real sights.
    address=np.int64,
    size=np.int64,
    half=np.int64,
    step_bytes=np.int64,
    window=np.int64,
    weights=(np.float64, _MOST_WORLDS),
    stream=STREAM,
    master=SEAT_CONFIG,
    care=(np.float64, MAX_PLAYERS),  # the share of each rival's moves that are read as the master's
    seat=np.int64,
    table=np.uint64,  # the address of the real secrets, for the seat's own moves
    game=np.uint64,
    asked_at=np.int64,
    first=np.int64,  # the earliest step that may still be changed
    last=np.int64,
    effort=np.int64,  # moves that may still be tried
    is_lost=np.bool_,  # No world agreed at some step, so these were made to.
)
BELIEFS = record(by_seat=(BELIEF, MAX_PLAYERS))


def new_beliefs(size: int, seats: int, spare_bytes: int) -> NDArray[np.uint8]:
    """The memory for some seats' beliefs of this size: BELIEFS, spare bytes, and their worlds."""
    start, share = BELIEFS.itemsize + spare_bytes, (2 * size + 2) * _WORLD_BYTES
    memory = np.zeros(start + seats * share, np.uint8)
    beliefs = memory[: BELIEFS.itemsize].view(BELIEF)
    beliefs["size"], beliefs["seat"] = size, -1
    beliefs["address"] = memory.ctypes.data + start + np.arange(MAX_PLAYERS) % seats * share
    return memory


@inline
def belief_of(view: Record, config: Record) -> Record:
    return record_at(config.workspace, BELIEFS).by_seat[view.seat]


@subroutine
def enter(state: Record, address: int) -> bool:
    """Take up the position that the step at this address left. False if the mover has no move."""
    step = record_at(address, _STEP)
    load_position(state, step.cells, step.recall)
    return ask(state)


@inline
def _address(belief: Record, world: int, number: int) -> int:
    return belief.address + (world * belief.window + number % belief.window) * belief.step_bytes


@inline
def _step(belief: Record, world: int, number: int) -> Record:
    return record_at(_address(belief, world, number), _STEP)


@inline
def _seen(belief: Record, number: int) -> Record:
    """What the seat really saw after this step."""
    return _step(belief, 2 * belief.size + 1, number)


@subroutine
def _copy(belief: Record, source: int, target: int, first: int, last: int) -> None:
    """Copy the steps of one world over another's, from the first to the last."""
    for number in range(max(first, 0), last + 1):
        old = record_at(_address(belief, source, number), _WORDS).words
        new = record_at(_address(belief, target, number), _WORDS).words
        for word in range(belief.step_bytes // 8):
            new[word] = old[word]


@inline
def _look(state: Record, seat: int, sight: Any) -> None:
    """What this seat sees, whoever is to move."""
    mover, state.known.seat = state.known.seat, seat
    look(state.known, sight)
    state.known.seat = mover


@inline
def _rivals_move(belief: Record, state: Record, step: Record, reads: bool) -> int:
    """Draw a legal move by lots, so that it stays the same when other moves come and go."""
    view, legal, key, chosen = state.known, state.known.legal, next_key(state.secrets), 0
    for place in range(1, legal.count):
        if lot(key, legal.moves[place]) > lot(key, legal.moves[chosen]):
            chosen = place
    care = belief.care[view.seat]
    if reads and care and legal.count > 1:
        chances = local(BY_PLACE).chances
        move_chances(view, belief.master, chances)
        step.likelihood *= 1 - care + care * chances[chosen] * legal.count
        belief.effort -= _READING
    return legal.moves[chosen]


@subroutine
def _play(belief: Record, state: Record, world: int, number: int, reads: bool) -> int:
    """Play one step of a world by its keys, from where the state is. Returns its gap."""
    view, secrets, step = state.known, state.secrets, _step(belief, world, number)
    for index in range(KEYS):
        secrets._keys[index] = step.keys[index]
    secrets._throws, step.likelihood = 0, 1.0
    belief.effort -= 1
    is_sound = number > 0 or set_up(state)
    while number > 0:
        if view.seat == belief.seat:
            move = as_int64(record_at(belief.table, SECRETS).moves[secrets.cells[MADE]])
        else:
            move = _rivals_move(belief, state, step, reads)
        is_sound = make_move(state, move)
        if not is_sound or state.history.winners or not secrets.cells[ASKED]:
            break
        belief.effort -= 1
    seen, real, gap = local(SIGHT).cells, _seen(belief, number).cells, 0
    save_position(state, step.cells, step.recall)
    _look(state, belief.seat, seen)
    for cell in range(layout_of(view).cells + layout_of(view).pile_count):
        gap += min(abs(seen[cell] - real[cell]), 4)
    step.used = min(secrets._throws, KEYS)
    step.gap = gap + (state.history.winners != 0) if is_sound else _FAR
    return step.gap


@inline
def _go_back(belief: Record, state: Record, world: int, number: int) -> None:
    """Put the state where this world was before that step."""
    if number > 0:
        enter(state, _address(belief, world, number - 1))


@subroutine
def _breed(belief: Record, state: Record, widest: int) -> int:
    """Give worlds a last step whose gap is at most this, and return how many there then are."""
    size, last, spare = belief.size, belief.last, 2 * belief.size
    keys, offset = _step(belief, spare, last).keys, below(belief.stream, size)
    found = tries = 0
    while found < size and tries < 8 * size + _RAREST * (found + 1):
        parent, child = belief.half + (offset + tries) % size, size - belief.half + found
        tries += 1
        for index in range(KEYS):
            keys[index] = next_64_bits(belief.stream)
        _go_back(belief, state, parent, last)
        if _play(belief, state, spare, last, False) <= widest:
            _copy(belief, parent, child, belief.first - 1, last - 1)
            _copy(belief, spare, child, last, last)
            found += 1
    if found:
        belief.half = size - belief.half
    return found


@subroutine
def _resample(belief: Record, count: int) -> None:
    """Make a whole population from the first so many worlds, in proportion to their weights."""
    stride, source = belief.weights[:count].sum() / belief.size, 0
    reach = uniform(belief.stream) * stride
    for target in range(belief.size):
        while reach >= belief.weights[source] and source < count - 1:
            reach, source = reach - belief.weights[source], source + 1
        worlds = belief.half + source, belief.size - belief.half + target
        _copy(belief, worlds[0], worlds[1], belief.first - 1, belief.last)
        reach += stride
    belief.half = belief.size - belief.half


@subroutine
def _replay(
    belief: Record, state: Record, world: int, first: int, widest: int, read_until: int
) -> int:
    """Play the spare world's keys for one step of this world, and then its own.

    Returns the step after which nothing differs, or -1 where a gap is too wide.
    """
    spare, cells = 2 * belief.size, layout_of(state.known).cells
    _go_back(belief, state, world, first)
    for number in range(first, belief.last + 1):
        old, new, differences = _step(belief, world, number), _step(belief, spare, number), 0
        for index in range(KEYS if number > first else 0):
            new.keys[index] = old.keys[index]
        if _play(belief, state, spare, number, number < read_until) > widest * (
            number == belief.last
        ):
            return -1
        for cell in range(cells):
            differences |= new.cells[cell] ^ old.cells[cell]
        for seat in range(MAX_PLAYERS):
            differences |= new.recall[seat] != old.recall[seat]
        if not differences:
            return number
    return belief.last


@subroutine
def _change_keys(belief: Record, state: Record, world: int, widest: int, read_until: int) -> None:
    """Try other values for one key, most often a recent one, and at times for more of its step.

    Earlier steps must still agree, and the last one's gap be at most `widest`.
    """
    stream, last, spare, keys = belief.stream, belief.last, 2 * belief.size, 0
    first = max(belief.first, last + 1 - (1 << 2 * below(stream, 5)))
    for number in range(first, last + 1):
        keys += _step(belief, world, number).used
    belief.effort -= 1
    if not keys:
        return
    key, changed = below(stream, keys), -1
    while key >= _step(belief, world, first).used:
        key, first = key - _step(belief, world, first).used, first + 1
    for _ in range(below(stream, 12)):
        changed &= as_int64(next_64_bits(stream))
    old, new = _step(belief, world, first), _step(belief, spare, first)
    for index in range(KEYS):
        is_changed = index == key or changed >> index & 1
        new.keys[index] = next_64_bits(stream) if is_changed else old.keys[index]
    end = _replay(belief, state, world, first, widest, belief.first)
    if end < 0 or key >= new.used:
        return
    if first < read_until and belief.care.any():  # Reading is slow, so it waits until all agrees.
        _replay(belief, state, world, first, widest, read_until)
    odds, keys_after = 1.0, keys
    for number in range(first, end + 1):
        old, new = _step(belief, world, number), _step(belief, spare, number)
        odds, keys_after = odds * new.likelihood / old.likelihood, keys_after + new.used - old.used
    if uniform(stream) * keys_after < odds * keys:
        _copy(belief, spare, world, first, end)


@subroutine
def _close_in(belief: Record, state: Record) -> None:
    """Bring a population's gaps down to 0, by multilevel splitting, while the effort lasts."""
    size, last, widest = belief.size, belief.last, _FAR
    while widest and belief.effort > 0:
        total = 0
        for index in range(size):
            total += _step(belief, belief.half + index, last).gap
        widest = total // size
        for index in range(size):
            belief.weights[index] = _step(belief, belief.half + index, last).gap <= widest
        _resample(belief, size)
        for index in range(size * _CHANGES):
            _change_keys(belief, state, belief.half + index // _CHANGES, widest, last)


@subroutine
def _take_in(belief: Record, state: Record, made: int) -> None:
    """Bring the worlds up to the last sight, which came after so many moves."""
    layout, last, half = layout_of(state.known), belief.last, belief.half
    count = _breed(belief, state, 0) if belief.effort > 0 else 0
    if 8 * count < belief.size:
        belief.half = half
        count = _breed(belief, state, _FAR)
        _close_in(belief, state)
    for index in range(count):
        step = _step(belief, belief.half + index, last)
        if step.gap:
            belief.is_lost, belief.first = True, last + 1
            for cell in range(layout.cells):
                if layout.shown[belief.seat, cell]:
                    step.cells[cell] = _seen(belief, last).cells[cell]
            step.cells[ASKED], step.cells[MADE] = 0, made
        elif belief.care.any() and not belief.is_lost:
            _go_back(belief, state, belief.half + index, last)
            _play(belief, state, belief.half + index, last, True)
        belief.weights[index] = step.likelihood
    _resample(belief, count)


@subroutine
def catch_up(view: Record, belief: Record, luck: Record, effort: int) -> bool:
    """Bring a seat's belief up to its present decision, trying about so many moves at most.

    Returns whether the worlds could be true. If not, they only look right to the seat.
    A sealed round that has begun is left out, so it begins again in each world.
    """
    layout, played = layout_of(view), record_at(view.table, SECRETS)
    is_same_game = belief.game == played.first_stream and belief.asked_at < played.cells[MADE]
    if not is_same_game or belief.seat != view.seat:
        belief.step_bytes = _STEP_HEAD + 8 * ((layout.cells + layout.pile_count + 1) // 2)
        belief.window = min(_WORLD_BYTES // belief.step_bytes, layout.longest + 2)
        belief.half, belief.first, belief.last, belief.is_lost = 0, 0, -1, False
        open_stream(belief.stream, luck.state, 0, 0)
    belief.game, belief.asked_at = played.first_stream, played.cells[MADE]
    belief.seat, belief.table = view.seat, view.table
    belief.effort = effort // 8 if belief.is_lost else effort
    real, state, number = local(STATE), local(STATE), 0
    open_state(view, real)
    open_state(view, state)
    real.secrets._stream.state, state.secrets._is_keyed = played.first_stream, True
    cells = real.secrets.cells
    set_up(real)
    while True:
        if not cells[ASKED]:
            if number > belief.last and not layout.is_open:
                belief.last, belief.first = number, max(belief.first, number + 2 - belief.window)
                _look(real, view.seat, _seen(belief, number).cells)
                _take_in(belief, state, cells[MADE])
            if cells[MADE] == played.cells[MADE] - played.cells[ASKED]:
                break
            number += 1
        make_move(real, as_int64(played.moves[cells[MADE]]))
    if layout.is_open:
        only = _step(belief, 0, 0)
        save_position(real, only.cells, only.recall)
    return not belief.is_lost


@subroutine
def imagine(view: Record, belief: Record, number: int) -> int:
    """The address of a position for `enter`. The worlds take turns, and change a little at each."""
    if layout_of(view).is_open:
        return _address(belief, 0, 0)
    world, state = belief.half + number % belief.size, local(STATE)
    open_state(view, state)
    state.secrets._is_keyed = True
    _change_keys(belief, state, world, 0, belief.last + 1)
    return _address(belief, world, belief.last)


def read_rivals(state: Record, config: Record, stream: Record, care: Any) -> bool:
    """Fill a master's workspace with worlds for the seat to move. Its budget is the effort."""
    belief = belief_of(state.known, config)
    overwrite(belief.master, config)
    for seat in range(len(care)):
        belief.care[seat] = care[seat]
    if not catch_up(state.known, belief, stream, config.budget):
        return False
    # Worlds that were hard to find are mostly copies of a few, and it takes longer to part them.
    belief.effort, number = min(8 * (config.budget - belief.effort), config.budget // 2), 0
    while belief.effort > 0:
        imagine(state.known, belief, number)
        number += 1
    return True
