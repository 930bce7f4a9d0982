"""Random numbers: wyrand streams, keyed by SplitMix64 so that any game can be played alone.

    (seed, game number, lane) -> a stream        lane 0 deals, and lane 1 + K is seat K's own

No game draws from another's stream and no player from the dealer's, so game K has the same deal
under every variant and line-up, on any worker. All but `shuffle` serves vector lanes too.
"""

from typing import Any

import numpy as np

from kernels.compiler.intrinsics import as_int64, count_bits, lowest_bit, select, wide_product
from kernels.compiler.jit import Record, inline
from kernels.compiler.lanes import as_short, as_uint64

DEAL_LANE = 0
FIRST_SEAT_LANE = 1

_STEP = np.uint64(0x9E3779B97F4A7C15)
_WYRAND_STEP, _WYRAND_MASK = np.uint64(0xA0761D6478BD642F), np.uint64(0xE7037ED1A0B428DB)


@inline
def mix(bits: Any) -> Any:
    """Scramble 64 bits, one to one."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inline
def open_stream(stream: Record, seed: int, game_number: int, lane: int) -> None:
    game_key = mix(mix(np.uint64(seed) + _STEP) + as_uint64(game_number))
    stream.state = mix(game_key + as_uint64(lane) * _STEP)


@inline
def branch(stream: Record, offshoot: Record) -> None:
    """Open another stream from this one."""
    offshoot.state = next_64_bits(stream)


@inline
def next_64_bits(stream: Record) -> Any:
    stream.state += _WYRAND_STEP
    high, low = wide_product(stream.state, stream.state ^ _WYRAND_MASK)
    return high ^ low


@inline
def below(stream: Record, limit: int) -> int:
    """A whole number from 0 to limit - 1. The bias is under limit / 2**64."""
    return as_short(wide_product(next_64_bits(stream), limit)[0])


@inline
def uniform(stream: Record) -> float:
    return (next_64_bits(stream) >> np.uint64(11)) * 2.0**-53


@inline
def take_back(stream: Record, before: Any, drew: bool) -> None:
    """Put the stream back to this earlier state, except in the lanes that were to draw."""
    stream.state = select(drew, stream.state, before)


@inline
def shuffle(stream: Record, items: Any, count: int) -> None:
    """Shuffle the first items, up to 256. One 64-bit number is enough for four picks."""
    bits = np.uint64(0)
    for place in range(1, count):
        if place & 3 == 1:
            bits = next_64_bits(stream)
        other, bits = wide_product(bits, np.uint64(place + 1))
        items[place], items[other] = items[other], items[place]


@inline
def shuffled_nibbles(stream: Record, members: int) -> Any:
    """The set's members, from 0 to 15, in random order in a 64-bit number, 4 bits each."""
    row, bits, rest = np.uint64(0), np.uint64(0), as_int64(members)
    for count in range(count_bits(members)):
        if count & 7 == 0:
            bits = next_64_bits(stream)
        place, bits = wide_product(bits, count + 1)
        shift = np.uint64(4) * place
        behind = row >> shift << shift
        row = (row ^ behind) | np.uint64(lowest_bit(rest)) << shift | behind << np.uint64(4)
        rest &= rest - 1
    return row


class PlainStream:
    """The same numbers as `below` gives from a stream in this state, in plain Python."""

    def __init__(self, state: int) -> None:
        self.state = state

    def below(self, limit: int) -> int:
        self.state = (self.state + int(_WYRAND_STEP)) % 2**64
        high, low = divmod(self.state * (self.state ^ int(_WYRAND_MASK)), 2**64)
        return (high ^ low) * int(limit) >> 64
