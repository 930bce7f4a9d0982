"""The events of one game, written by the rules as they happen and read by replay and advice."""

import numpy as np

from kernels.jit import Record, inline, record

# Event 0 is a decision in every game. Each game numbers its own events from 1.
MOVE = 0
NOBODY = -1

# The longest game, 128 poop cards among five players, has under 1,000 events.
_MOST_EVENTS = 1024
STORY = record(
    wanted=np.bool_,
    game_number=np.int64,
    count=np.int64,
    event=(np.int8, _MOST_EVENTS),
    seat=(np.int8, _MOST_EVENTS),
    subject=(np.int16, _MOST_EVENTS),
    amount=(np.int32, _MOST_EVENTS),
)


@inline
def tell(story: Record, event: int, seat: int, subject: int, amount: int) -> None:
    if story.wanted:
        story.event[story.count] = event
        story.seat[story.count] = seat
        story.subject[story.count] = subject
        story.amount[story.count] = amount
        story.count += 1
