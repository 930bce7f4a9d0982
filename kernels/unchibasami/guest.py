"""What a user's Unchibasami function sees. It is public: add fields, but never change one."""

from typing import Any, NamedTuple

import numpy as np

from kernels.intrinsics import count_bits, lowest_bit, read_only, whole
from kernels.jit import Record, inline, record
from kernels.outcomes import MAX_PLAYERS
from kernels.streams import uniform
from kernels.unchibasami.rules import pot_worth
from kernels.unchibasami.state import HAND_SIZE, MAX_BID_CARDS


class View(NamedTuple):
    """A bid card is a whole number, which indexes `number` and `is_fly`."""

    phase: int
    seat: int
    legal: Any
    hand: Any
    number: Any
    is_fly: Any
    entries: Any
    cards_left: Any
    scores: Any
    pot: int
    doubled: bool
    pile_size: int
    pile_total: int
    doubles_left: int
    toilets_left: int
    top_back: int
    bonus: Any
    chance: float
    memory: Any


NOTES = record(
    legal=(np.int64, HAND_SIZE + 1),
    number=(np.int64, MAX_BID_CARDS),
    is_fly=(np.int64, MAX_BID_CARDS),
    hand=(np.int64, HAND_SIZE),
    entries=(np.int64, MAX_PLAYERS),
    cards_left=(np.int64, (MAX_PLAYERS, MAX_BID_CARDS)),
    scores=(np.int64, MAX_PLAYERS),
    bonus=(np.int64, (3, 3)),
)


@inline
def _list(cards: int, places: Any) -> int:
    count, rest = count_bits(cards), whole(cards)
    for place in range(len(places)):
        places[place] = lowest_bit(rest)
        rest &= rest - 1
    return count


@inline
def show(view: Record, mind: Record, notes: Record) -> View:
    rules, players, bid_cards = view.rules, whole(view.rules.players), whole(view.rules.bid_cards)
    for card in range(MAX_BID_CARDS):
        notes.number[card], notes.is_fly[card] = rules.numbers[card], rules.flies >> card & 1
    for seat in range(players):
        notes.entries[seat], notes.scores[seat] = view.entries[seat], view.scores[seat]
        cards = whole(view.cards_left[seat])
        for card in range(MAX_BID_CARDS):
            notes.cards_left[seat, card] = cards >> card & 1
    for flies in range(3):
        for maggots in range(3):
            notes.bonus[flies, maggots] = rules.bonus[flies, maggots]
    return View(
        whole(view.phase),
        whole(view.seat),
        read_only(notes.legal[: _list(view.legal, notes.legal)]),
        read_only(notes.hand[: _list(view.hand, notes.hand)]),
        read_only(notes.number[:bid_cards]),
        read_only(notes.is_fly[:bid_cards]),
        read_only(notes.entries[:players]),
        read_only(notes.cards_left[:players, :bid_cards]),
        read_only(notes.scores[:players]),
        whole(pot_worth(view.pot)),
        view.pot.doubled,
        whole(view.pile_left),
        whole(view.unseen.total),
        whole(view.unseen.doubles),
        whole(view.unseen.toilets),
        whole(view.top_back),
        read_only(notes.bonus[:]),
        uniform(mind.stream),
        mind.memory[:],
    )
