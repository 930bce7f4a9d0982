"""Unchibasami's records.

Bid cards are numbered from 0, the flies and then the maggots, each from low to high. A set of them
is a bit mask, and an action is one of them or PASS. A poop card is its position in the deck's list.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from kernels.compiler.records import Record, blank, record
from kernels.core.records import MAX_PLAYERS, Capacity, state_record

MAX_PILE = 128
MAX_BID_CARDS = 16
MAX_HAND = 4
PASS = MAX_BID_CARDS  # Also stands for "no card".
ACTION_COUNT = PASS + 1
HEIGHTS = 8  # that a network tells apart, among the ranks of any deck
ANY_CARD = (1 << MAX_BID_CARDS) - 1

# The longest game has a round for each card of the pile.
CAPACITY = Capacity(players=6, steps=MAX_PILE + 1, actions=MAX_HAND + 1, events=1664)


class Phase(IntEnum):
    ENTRY = 0
    UPGRADE = 1
    PINCH = 2


class Back(IntEnum):
    PLAIN = 0
    DOUBLE = 1
    TOILET = 2


class EventKind(IntEnum):
    """What can happen in a game. Each is logged with a subject and an amount."""

    ROUND = 1
    FLIP = 2  # the poop card, and the pot's worth
    DOUBLE = 3  # whether one applies now, and the pot's worth
    TOILET = 4
    PINCHED = 5  # the taker's card, and the pot's worth
    FORCED = 6  # the same, for a forced auction
    POT_STAYS = 7  # whether there was a valid pinch, and whether mismatches carried the pot
    END = 8  # the size of the pile
    BONUS = 9  # how many cards are left, and the bonus
    CATCH_UP = 10  # nothing, and the points
    FIRST_HAND = 11  # nothing, and the set of cards


class Sizes(NamedTuple):
    """The numbers that house rules change. A player may compile the usual ones in, for speed."""

    hand: int
    entry_flips: int
    upgrade_flips: int
    pinch_flips: int
    double_factor: int
    catch_up: int
    has_fifth_rival: bool


USUAL_SIZES = Sizes(2, 3, 1, 1, 2, 0, False)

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
    may_upgrade=np.bool_,
    highest_pinch_wins=np.bool_,
    forced_like_pinch=np.bool_,  # The number that is best for a pinch also wins a forced auction.
    has_usual_sizes=np.bool_,
    hand_size=np.int32,
    flips=(np.int32, len(Phase)),  # by phase: just before it
    flips_to_come=(np.int32, len(Phase)),  # by phase: in the rest of the round
    round_flips=np.int32,
    double_factor=np.int32,
    catch_up=np.int32,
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
    # Only the order of the numbers matters. Rank 0 is the best pinch, which is the lowest number
    # unless the highest pinch wins. So players that go by rank suit either rule.
    rank_count=np.int32,
    ranks=(np.uint8, MAX_BID_CARDS + 1),
    slots=(np.uint8, MAX_BID_CARDS + 1),  # by card: its height, plus HEIGHTS for a maggot
    rank_masks=(np.int32, MAX_BID_CARDS + 1),
    cards_of_rank=(np.int32, MAX_BID_CARDS),
    equal_cards=(np.int32, MAX_BID_CARDS + 1),  # by card: those with the same number
    better_pinches=(np.int32, MAX_BID_CARDS + 1),  # by card: those that beat it in a pinch
    better_entries=(np.int32, MAX_BID_CARDS + 1),  # and in a forced auction
    better_entry_ranks=(np.int32, MAX_BID_CARDS + 1),  # The same, as a set of ranks.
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
    flips: Sequence[int],
    **fields: int,
) -> Record:
    """The rules record. `pile` has (value, back) pairs.

    A rule that cannot come up is packed as its default, so that equal games have equal records.
    """
    rules = blank(RULES)
    rules.players = players
    for name, value in fields.items():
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
    rules.second_double_cancels &= doubles > 1
    rules.specials_on_draw &= doubles + toilets > 0
    if not doubles:
        rules.double_factor = 2

    first, second, third = flips
    if not (rules.may_upgrade and flies and maggots):
        # Nobody is asked between these flips, so only their sum matters.
        second, third = (second + third) // 2, (second + third + 1) // 2
    rules.may_upgrade |= not (flies and maggots)
    rules.flips, rules.flips_to_come = (first, second, third), (second + third, third, 0)
    rules.round_flips = sum(flips)
    _pack_bid_cards(rules, flies, maggots)
    sizes = rules.hand_size, *rules.flips, rules.double_factor, rules.catch_up, players > 5
    rules.has_usual_sizes = sizes == USUAL_SIZES
    return rules


def _pack_bid_cards(rules: Record, flies: Sequence[int], maggots: Sequence[int]) -> None:
    numbers = [*sorted(flies), *sorted(maggots)]
    distinct = sorted(set(numbers))
    rules.hand_size = min(rules.hand_size, len(numbers))
    rules.highest_pinch_wins &= len(distinct) > 1
    rules.forced_like_pinch &= len(distinct) > 1
    rules.bid_cards = len(numbers)
    rules.flies = (1 << len(flies)) - 1
    rules.maggots = (1 << len(numbers)) - 1 - rules.flies
    rules.rank_count = len(distinct)
    ranks = np.searchsorted(distinct, numbers)
    if rules.highest_pinch_wins:
        ranks = len(distinct) - 1 - ranks
    cards, count = 1 << np.arange(len(numbers)), len(numbers)
    rules.numbers[:count], rules.ranks[:count], rules.rank_masks[:count] = (
        numbers,
        ranks,
        1 << ranks,
    )
    step = (HEIGHTS - 1) * (1 / max(len(distinct) - 1, 1))
    rules.slots[:count] = (ranks * step + 0.5).astype(int) + HEIGHTS * (cards & rules.maggots > 0)
    rules.species[:count] = np.where(cards & rules.flies, rules.flies, rules.maggots)
    rules.cards_of_rank[:] = (np.arange(MAX_BID_CARDS)[:, None] == ranks) @ cards
    rules.equal_cards[:count] = (ranks[:, None] == ranks) @ cards
    rules.better_pinches[:count] = (ranks[:, None] > ranks) @ cards
    loses_to = np.greater if rules.forced_like_pinch else np.less
    every_rank = np.arange(len(distinct))
    rules.better_entries[:count] = loses_to(ranks[:, None], ranks) @ cards
    rules.better_entry_ranks[:count] = loses_to(ranks[:, None], every_rank) @ (1 << every_rank)


def unpack_stock(stock: int, size: int) -> list[int]:
    return [int(stock) >> 4 * place & 15 for place in range(size)]
