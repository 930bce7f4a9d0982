"""Writes the log that `events.py` describes."""

from kernels.compiler.jit import Record, inline
from kernels.core.events import CapacityError


@inline
def log_event(log: Record, kind: int, seat: int, subject: int, amount: int) -> None:
    if log.wanted:
        if log.count == len(log.kind):
            raise CapacityError("the game has more events than its kernel has room for.")
        log.kind[log.count] = kind
        log.seat[log.count] = seat
        log.subject[log.count] = subject
        log.amount[log.count] = amount
        log.count += 1
