"""Unchibasami's records.

Bid cards are numbered from 0, the flies and then the maggots, each from low to high. A set of them
is a bit mask, and an action is one of them or PASS. A poop card is its position in the deck's list.
"""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from kernels.compiler.jit import Record, blank, record
from kernels.core.loop import Capacity, state_record
from kernels.core.outcomes import MAX_PLAYERS

MAX_PILE = 128
MAX_BID_CARDS = 16
HAND_SIZE = 2
PASS = MAX_BID_CARDS  # Also stands for "no card".
ACTION_COUNT = PASS + 1
ANY_CARD = (1 << MAX_BID_CARDS) - 1

# The deal and the players handle two cards and a pass, and the expert counts up to four rivals.
CAPACITY = Capacity(players=5, steps=48, actions=3, events=1024)


class Phase(IntEnum):
    ENTRY = 0
    UPGRADE = 1
    PINCH = 2


class Back(IntEnum):
    PLAIN = 0
    DOUBLE = 1
    TOILET = 2


class EventKind(IntEnum):
    """Each is logged with a subject and an amount."""

    ROUND = 1
    FLIP = 2  # the poop card, and the pot's worth
    DOUBLE = 3  # whether one applies now, and the pot's worth
    TOILET = 4
    PINCHED = 5  # the taker's card, and the pot's worth
    FORCED = 6  # the same, for a forced auction
    POT_STAYS = 7  # whether there was a valid pinch, and whether mismatches carried the pot
    END = 8  # the size of the pile
    BONUS = 9  # how many cards are left, and the bonus


# What is in the pile, in no order.
UNSEEN = record(
    plain=np.int32,
    doubles=np.int32,
    toilets=np.int32,
    total=np.int32,  # of the plain cards' values
    magnitude=np.int32,  # of their absolute values
)

RULES = record(
    players=np.uint8,
    second_double_cancels=np.bool_,
    entry_is_mandatory=np.bool_,
    mismatch_carries=np.bool_,
    specials_on_draw=np.bool_,
    plays_short_round=np.bool_,
    bonus=(np.int32, (3, 3)),  # by flies left, then maggots left
    pile_size=np.int32,
    full_pile=UNSEEN,
    values=(np.int16, MAX_PILE),
    backs=(np.uint8, MAX_PILE),
    bid_cards=np.int32,
    flies=np.int32,
    maggots=np.int32,
    species=(np.int32, MAX_BID_CARDS + 1),  # by card: `flies` or `maggots`
    numbers=(np.int32, MAX_BID_CARDS + 1),
    # Only the order of the numbers matters: rank 0 is the lowest number in the deck.
    rank_count=np.int32,
    ranks=(np.uint8, MAX_BID_CARDS + 1),
    rank_masks=(np.int32, MAX_BID_CARDS + 1),
    cards_of_rank=(np.int32, MAX_BID_CARDS),
    equal_cards=(np.int32, MAX_BID_CARDS + 1),  # by card: those with the same number
    lower_cards=(np.int32, MAX_BID_CARDS + 1),
)

POT = record(total=np.int32, magnitude=np.int32, doubled=np.bool_)

VIEW = record(
    rules=RULES,
    phase=np.uint8,
    seat=np.uint8,
    hand=np.int32,
    playable=np.int32,  # a mask of the actions that this phase allows
    legal=np.int32,  # those of them that the asked seat has
    pot=POT,
    pile_left=np.int32,
    top_back=np.uint8,
    unseen=UNSEEN,
    seen=(np.uint8, MAX_PILE),
    scores=(np.int64, MAX_PLAYERS),
    head_starts=(np.int32, MAX_PLAYERS),
    cards_left=(np.int32, MAX_PLAYERS),  # as of the last reveal
    entries=(np.uint8, MAX_PLAYERS),
    entrants=np.int32,  # a mask of seats
)

SECRETS = record(
    pile=(np.uint8, MAX_PILE),  # top card first
    dealt=(np.uint64, MAX_PLAYERS),  # each stock before any draw: 4 bits a card, top card lowest
    stocks=(np.uint64, MAX_PLAYERS),
    hands=(np.int32, MAX_PLAYERS),
    sealed=(np.uint8, MAX_PLAYERS),
    waiting=np.int32,  # Seats still to be asked. At an upgrade it gives away who holds a fly.
)

STATE = state_record(VIEW, SECRETS, CAPACITY)


def pack_rules(
    *,
    players: int,
    pile: Sequence[tuple[int, Back]],
    flies: Sequence[int],
    maggots: Sequence[int],
    bonus: Sequence[int],
    **switches: bool,
) -> Record:
    """The rules record. `pile` has (value, back) pairs."""
    rules = blank(RULES)
    rules.players = players
    for name, value in switches.items():
        rules[name] = value
    for (fly_count, maggot_count), points in zip(
        [(1, 0), (0, 1), (2, 0), (1, 1), (0, 2)], bonus, strict=True
    ):
        rules.bonus[fly_count, maggot_count] = points

    rules.pile_size = len(pile)
    rules.values[: len(pile)], rules.backs[: len(pile)] = zip(*pile, strict=True)
    backs = [back for _, back in pile]
    plain = [value for value, back in pile if back == Back.PLAIN]
    doubles, toilets = backs.count(Back.DOUBLE), backs.count(Back.TOILET)
    rules.full_pile = (len(plain), doubles, toilets, sum(plain), sum(map(abs, plain)))
    # Readings that cannot come up are dropped, so that equal games have equal records.
    rules.second_double_cancels &= doubles > 1
    rules.specials_on_draw &= doubles + toilets > 0

    numbers = [*sorted(flies), *sorted(maggots)]
    distinct = sorted(set(numbers))
    rules.bid_cards = len(numbers)
    rules.flies = (1 << len(flies)) - 1
    rules.maggots = (1 << len(numbers)) - 1 - rules.flies
    rules.rank_count = len(distinct)
    ranks = np.searchsorted(distinct, numbers)
    cards, count = 1 << np.arange(len(numbers)), len(numbers)
    rules.numbers[:count], rules.ranks[:count], rules.rank_masks[:count] = (
        numbers,
        ranks,
        1 << ranks,
    )
    rules.species[:count] = np.where(cards & rules.flies, rules.flies, rules.maggots)
    rules.cards_of_rank[:] = (np.arange(MAX_BID_CARDS)[:, None] == ranks) @ cards
    rules.equal_cards[:count] = (ranks[:, None] == ranks) @ cards
    rules.lower_cards[:count] = (ranks[:, None] > ranks) @ cards
    return rules


def unpack_stock(stock: int, size: int) -> list[int]:
    return [int(stock) >> 4 * place & 15 for place in range(size)]
