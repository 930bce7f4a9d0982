"""What a user's Unchibasami function sees. It is public: add fields, but never change one."""

from typing import Any, NamedTuple

import numpy as np

from kernels.compiler.intrinsics import as_int64, count_bits, lowest_bit, read_only
from kernels.compiler.jit import Record, inline, record
from kernels.compiler.records import SeatView
from kernels.core.records import MAX_PLAYERS
from kernels.core.streams import uniform
from kernels.games.unchibasami.rules import pot_worth
from kernels.games.unchibasami.state import MAX_BID_CARDS, MAX_HAND


class View(NamedTuple):
    """What a seat can see. A bid card is a whole number, which indexes `number` and `is_fly`."""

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
    hand_size: int = 2
    flips_to_come: int = 0
    round_flips: int = 5
    may_upgrade: bool = True
    highest_pinch_wins: bool = False
    highest_entry_wins: bool = True
    double_factor: int = 2
    catch_up: int = 0


BUFFERS = record(
    legal=(np.int64, MAX_HAND + 1),
    number=(np.int64, MAX_BID_CARDS),
    is_fly=(np.int64, MAX_BID_CARDS),
    hand=(np.int64, MAX_HAND),
    entries=(np.int64, MAX_PLAYERS),
    cards_left=(np.int64, (MAX_PLAYERS, MAX_BID_CARDS)),
    scores=(np.int64, MAX_PLAYERS),
    bonus=(np.int64, (3, 3)),
)


@inline
def _list(cards: int, places: Any) -> int:
    count, rest = count_bits(cards), as_int64(cards)
    for place in range(len(places)):
        places[place] = lowest_bit(rest)
        rest &= rest - 1
    return count


@inline
def observe(view: SeatView, player_state: Record, buffers: Record) -> View:
    rules, players, bid_cards = (
        view.rules,
        as_int64(view.rules.players),
        as_int64(view.rules.bid_cards),
    )
    for card in range(MAX_BID_CARDS):
        buffers.number[card], buffers.is_fly[card] = rules.numbers[card], rules.flies >> card & 1
    for seat in range(players):
        buffers.entries[seat], buffers.scores[seat] = view.entries[seat], view.scores[seat]
        cards = as_int64(view.cards_left[seat])
        for card in range(MAX_BID_CARDS):
            buffers.cards_left[seat, card] = cards >> card & 1
    for flies in range(3):
        for maggots in range(3):
            buffers.bonus[flies, maggots] = rules.bonus[flies, maggots]
    return View(
        as_int64(view.phase),
        as_int64(view.seat),
        read_only(buffers.legal[: _list(view.legal, buffers.legal)]),
        read_only(buffers.hand[: _list(view.hand, buffers.hand)]),
        read_only(buffers.number[:bid_cards]),
        read_only(buffers.is_fly[:bid_cards]),
        read_only(buffers.entries[:players]),
        read_only(buffers.cards_left[:players, :bid_cards]),
        read_only(buffers.scores[:players]),
        as_int64(pot_worth(view)),
        view.pot.doubled,
        as_int64(view.pile_left),
        as_int64(view.unseen.total),
        as_int64(view.unseen.doubles),
        as_int64(view.unseen.toilets),
        as_int64(view.top_back),
        read_only(buffers.bonus[:]),
        uniform(player_state.stream),
        player_state.memory[:],
        as_int64(rules.hand_size),
        as_int64(rules.flips_to_come[view.phase]),
        as_int64(rules.round_flips),
        rules.may_upgrade,
        rules.highest_pinch_wins,
        rules.highest_pinch_wins == rules.forced_like_pinch,
        as_int64(rules.double_factor),
        as_int64(rules.catch_up),
    )
