"""Random numbers: SplitMix64 streams, keyed so that any game can be played on its own."""

from typing import Any

import numpy as np

from kernels.intrinsics import count_bits, lowest_bit
from kernels.jit import Record, inline, record

STREAM = record(state=np.uint64)
DEAL_LANE = 0
FIRST_SEAT_LANE = 1

_STEP = np.uint64(0x9E3779B97F4A7C15)


@inline
def _mix(bits: Any) -> Any:
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inline
def open_stream(stream: Record, seed: int, game_number: int, lane: int) -> None:
    game_key = _mix(_mix(np.uint64(seed) + _STEP) + np.uint64(game_number))
    stream.state = _mix(game_key + np.uint64(lane) * _STEP)


@inline
def _next_32_bits(stream: Record) -> Any:
    stream.state += _STEP
    return np.int64(_mix(stream.state) >> np.uint64(32))


@inline
def below(stream: Record, limit: int) -> int:
    """A whole number from 0 to limit - 1. The bias is under limit / 2**32."""
    return (_next_32_bits(stream) * limit) >> 32


@inline
def uniform(stream: Record) -> float:
    return _next_32_bits(stream) * 2.0**-32


@inline
def any_bit(stream: Record, mask: int) -> int:
    """The index of one of the set bits, each as likely as the next."""
    remaining = np.int64(mask)
    for _ in range(below(stream, count_bits(mask))):
        remaining &= remaining - 1
    return lowest_bit(remaining)


@inline
def shuffle(stream: Record, items: Any, count: int) -> None:
    for last in range(count - 1, 0, -1):
        other = below(stream, last + 1)
        items[last], items[other] = items[other], items[last]
