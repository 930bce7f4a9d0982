"""One game of Unchibasami as a row for each round."""

from collections.abc import Iterator, Sequence
from typing import Any

from analyzer.games.unchibasami.narration import read_action
from analyzer.games.unchibasami.options import poop_cards
from analyzer.model.events import Event
from analyzer.model.rules import Rules
from kernels.core.events import MOVE
from kernels.games.unchibasami.state import EventKind

_BIDS = ("entries", "upgrades", "pinches")  # by phase
_ENDINGS = {
    EventKind.PINCHED: "pinch",
    EventKind.FORCED: "forced",
    EventKind.POT_STAYS: "stays",
    EventKind.TOILET: "toilet",
    EventKind.END: "end",
}


def read_rounds(rules: Rules, events: Sequence[Event]) -> Iterator[dict[str, Any]]:
    """Each has the pot as it stood when the round ended."""
    values = [value for value, _ in poop_cards(rules)]
    cards, doubled, worth, number = list[int](), False, 0, 0
    bids: dict[str, list[str | None]] = {}  # Empty between rounds.
    for kind, seat, subject, amount in events:
        if kind == EventKind.ROUND:
            number += 1
            bids = {name: [None] * rules.players for name in _BIDS}
        elif kind == MOVE:
            bids[_BIDS[subject]][seat] = read_action(rules, amount)
        elif kind == EventKind.FLIP:
            cards, worth = [*cards, values[subject]], amount
        elif kind == EventKind.DOUBLE:
            doubled, worth = bool(subject), amount
        elif kind in _ENDINGS:
            is_taken = kind in (EventKind.PINCHED, EventKind.FORCED)
            if bids:
                pot = {"round": number, "pot": worth, "cards": cards, "doubled": doubled}
                ending = _ENDINGS[EventKind(kind)]
                yield pot | bids | {"ending": ending, "taker": seat if is_taken else None}
            bids = {}
            if kind != EventKind.POT_STAYS:
                cards, doubled, worth = [], False, 0
