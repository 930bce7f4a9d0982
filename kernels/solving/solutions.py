"""A solution as it is stored: a weight for each legal move, by a hash of what the seat knows.

The hashes themselves are not kept, or millions of positions would fill tens of megabytes. As in an
xor filter, a hash names three slots, and they are filled so that their xor is its 16-bit word.
"""

from typing import Any

import numpy as np

from kernels.compiler.intrinsics import as_int64, wide_product
from kernels.compiler.jit import Record, inline, record
from kernels.core.streams import mix
from kernels.solving.graphs import Numbers, UnsolvableError, run

WORD_BITS = 16
# Only three times `third` of the slots are there. A move's weight has 1 bit, or a whole word.
SOLUTION = record(third=np.int32, bits=np.int32, slots=(np.uint16, 2**28))
_HEAD = 4  # words before the slots
_SLOTS_PER_THIRD = 0.41  # for each word. With fewer, they can seldom be filled.


def pack(keys: Numbers, counts: Numbers, weights: Numbers, bits: int) -> Numbers:
    """Make a SOLUTION, as an array of words. Each key has its count of the weights."""
    places = np.arange(len(weights), dtype=np.int32)
    places -= np.repeat(np.cumsum(counts, dtype=np.int32) - counts, counts)
    firsts = np.flatnonzero(places * bits % WORD_BITS == 0)
    shifted = weights.astype(np.uint16) << (places * bits % WORD_BITS).astype(np.uint16)
    words = np.bitwise_or.reduceat(shifted, firsts)
    keys = np.repeat(keys, -(-counts * bits // WORD_BITS))
    keys += (places[firsts] * bits // WORD_BITS).astype(np.uint64)
    for spare in range(10, 110):
        third = int(len(keys) * _SLOTS_PER_THIRD) + spare
        solution = np.zeros(_HEAD + 3 * third, "<u2")
        solution[:_HEAD].view("<i4")[:] = third, bits
        if run(_fill, keys, words, solution[_HEAD:], *np.zeros((3, 3 * third), np.int32)):
            return solution
    raise UnsolvableError


def remembers(solution: Numbers) -> bool:
    """Whether its hashes are of all that a seat has seen, and not only of what it sees now."""
    return bool(solution[:_HEAD].view(np.int32)[1] == WORD_BITS)


def is_whole(solution: Numbers) -> bool:
    """Whether an array can be read as a SOLUTION."""
    if solution.dtype != "<u2" or solution.ndim != 1 or len(solution) <= _HEAD:
        return False
    third, bits = solution[:_HEAD].view("<i4").tolist()
    return len(solution) == _HEAD + 3 * third and bits in (1, WORD_BITS)


@inline
def weight_of(solution: Record, key: Any, place: int) -> int:
    """The weight of the legal move in this place. An unknown key gives any number."""
    bit, slots = place * solution.bits, solution.slots
    first, second, third = _slots_of(key + np.uint64(bit // WORD_BITS), solution.third)
    word = as_int64(slots[first] ^ slots[second] ^ slots[third])
    return word >> bit % WORD_BITS & (1 << solution.bits) - 1


@inline
def _slots_of(key: Any, third: int) -> tuple[int, int, int]:
    first, rest = wide_product(mix(mix(key) + np.uint64(third)), third)
    second, rest = wide_product(rest, third)
    last, _ = wide_product(rest, third)
    return (as_int64(first), third + as_int64(second), 2 * third + as_int64(last))


def _fill(keys: Any, words: Any, slots: Any, users: Any, owners: Any, queue: Any) -> bool:
    """Take away keys that have a slot to themselves, and then fill those slots in reverse."""
    third, queued, taken = len(slots) // 3, 0, 0
    for index in range(len(keys)):
        for slot in _slots_of(keys[index], third):
            users[slot] += 1
            owners[slot] ^= index
    for slot in range(len(slots)):
        queue[queued], queued = slot, queued + (users[slot] == 1)
    for place in range(len(slots)):
        if place < queued and users[queue[place]] == 1:
            own, index = queue[place], owners[queue[place]]
            queue[taken], taken = own, taken + 1
            for slot in _slots_of(keys[index], third):
                users[slot] -= 1
                owners[slot] ^= index * (slot != own)
                if users[slot] == 1:
                    queue[queued], queued = slot, queued + 1
    for place in range(taken - 1, -1, -1):
        index = owners[queue[place]]
        first, second, last = _slots_of(keys[index], third)
        slots[queue[place]] = words[index] ^ slots[first] ^ slots[second] ^ slots[last]
    return taken == len(keys)
