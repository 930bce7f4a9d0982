"""One game of Unchibasami, as JSON and in words."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from typing import Any

from analyzer.games.unchibasami.options import poop_cards
from analyzer.games.unchibasami.sentences import how_often
from analyzer.model.events import Event
from analyzer.model.rules import Rules
from kernels.compiler.records import Record
from kernels.core.events import MOVE
from kernels.games.unchibasami.state import PASS, EventKind, Phase, unpack_stock

# The events in which a player takes the pot, and all those that leave it empty.
TAKING = (EventKind.PINCHED, EventKind.FORCED)
EMPTYING = (*TAKING, EventKind.TOILET, EventKind.END)
_BIDS = ("entries", "upgrades", "pinches")  # by phase
_ENDINGS = {
    EventKind.PINCHED: "pinch",
    EventKind.FORCED: "forced",
    EventKind.POT_STAYS: "stays",
    EventKind.TOILET: "toilet",
    EventKind.END: "end",
}


class Pot:
    """The pot, as it follows from the events."""

    def __init__(self, rules: Rules) -> None:
        self._values = [value for value, _ in poop_cards(rules)]
        self.cards: list[int] = []
        self.doubled, self.worth = False, 0

    def follow(self, event: Event) -> None:
        if event.kind == EventKind.FLIP:
            self.cards, self.worth = [*self.cards, self._values[event.subject]], event.amount
        elif event.kind == EventKind.DOUBLE:
            self.doubled, self.worth = bool(event.subject), event.amount
        elif event.kind in EMPTYING:
            self.cards, self.doubled, self.worth = [], False, 0


def read_deal(rules: Rules, state: Record) -> dict[str, Any]:
    """Give the order of the pile and of each player's stock, as JSON."""
    cards, names = poop_cards(rules), rules.deck.bid_card_names
    pile = [cards[card] for card in state.secrets.pile[: len(cards)]]
    stocks = [unpack_stock(stock, len(names)) for stock in state.secrets.dealt[: rules.players]]
    return {
        "pile": [{"value": value, "back": back.name.lower()} for value, back in pile],
        "stocks": [[names[card] for card in stock] for stock in stocks],
    }


def read_action(rules: Rules, action: int) -> str | None:
    """Give an action as JSON: its bid card, or None for a pass."""
    return None if action == PASS else rules.deck.bid_card_names[action]


def name_action(rules: Rules, action: int) -> str:
    """Name an action as a person types it."""
    return read_action(rules, action) or "pass"


def read_rounds(rules: Rules, events: Sequence[Event]) -> Iterator[dict[str, Any]]:
    """Give a row for each round, with its bids and the pot as it stood at its end."""
    pot, number = Pot(rules), 0
    bids: dict[str, list[str | None]] = {}  # Empty between rounds.
    for event in events:
        if event.kind == EventKind.ROUND:
            number += 1
            bids = {name: [None] * rules.players for name in _BIDS}
        elif event.kind == MOVE:
            bids[_BIDS[event.subject]][event.seat] = read_action(rules, event.amount)
        elif event.kind in _ENDINGS and bids:
            row = {"round": number, "pot": pot.worth, "cards": pot.cards, "doubled": pot.doubled}
            taker = event.seat if event.kind in TAKING else None
            yield row | bids | {"ending": _ENDINGS[EventKind(event.kind)], "taker": taker}
            bids = {}
        pot.follow(event)


def narrate(rules: Rules, state: Record, events: Sequence[Event]) -> Iterator[str]:
    """Tell a whole game line by line, with every hand open."""
    return _narrate(rules, state, events, range(rules.players))


def tell_seat(rules: Rules, state: Record, events: Sequence[Event], seat: int) -> Iterator[str]:
    """Tell the game so far, with nothing that this seat has not seen."""
    seen = list(events)
    while seen and _what_happens(seen[-1]) == (MOVE, state.known.phase):
        seen.pop()  # It is still sealed.
    # Only those who hold a fly are asked to upgrade, so a rival's pass would give that away.
    unasked = MOVE, Phase.UPGRADE, PASS
    seen = [
        each
        for each in seen
        if each.seat == seat or (each.kind, each.subject, each.amount) != unasked
    ]
    return _narrate(rules, state, seen, [seat])


def _narrate(
    rules: Rules, state: Record, events: Sequence[Event], open_hands: Collection[int]
) -> Iterator[str]:
    yield "F is a fly and M a maggot. Nobody sees another's hand, or a choice before its reveal."
    narrator = _Narrator(
        rules,
        read_deal(rules, state)["stocks"],
        state.history.standings[0, : rules.players].tolist(),
    )
    for (kind, phase), alike in groupby(events, _what_happens):
        if kind == MOVE:
            yield from narrator.tell_moves(Phase(phase), list(alike), open_hands)
        elif kind == EventKind.FLIP:
            yield narrator.tell_flips(list(alike))
        else:
            for event in alike:
                yield from narrator.tell(event)


def _what_happens(event: Event) -> tuple[int, int]:
    return event.kind, event.subject if event.kind == MOVE else 0


class _Narrator:
    """Follows the table from the events alone. It decides nothing."""

    def __init__(self, rules: Rules, stocks: list[list[str]], scores: list[int]) -> None:
        self.rules, self.cards_left = rules, stocks
        self.scores = scores
        self.entries: dict[int, str] = {}
        self.pot = Pot(rules)
        self.rounds = 0

    def tell_flips(self, flips: list[Event]) -> str:
        for flip in flips:
            self.pot.follow(flip)
        pot = "".join(f"[{value:+}]" for value in self.pot.cards)
        if self.pot.doubled:
            pot += " DOUBLE"
        flipped = " ".join(f"{value:+}" for value in self.pot.cards[-len(flips) :])
        return f"  Flip {flipped}. Pot: {pot}, worth {self.pot.worth}"

    def tell_moves(
        self, phase: Phase, moves: list[Event], open_hands: Collection[int]
    ) -> Iterator[str]:
        yield f"  {phase.name.capitalize()}"
        for move in moves:
            card, cards = read_action(self.rules, move.amount), self.cards_left[move.seat]
            hand = " ".join(cards[: self.rules["hand"]]).ljust(3 * self.rules["hand"] - 1)
            holding = f"    seat {move.seat}"
            if move.seat in open_hands:
                holding += f" holds {hand} and"
            if card is None:
                yield f"{holding} passes"
                continue
            cards.remove(card)
            if phase == Phase.PINCH:
                mismatch = ", a mismatch" if card[0] != self.entries[move.seat][0] else ""
                yield f"{holding} pinches with {card}{mismatch}"
            else:
                verb = "enters" if phase == Phase.ENTRY else f"covers {self.entries[move.seat]}"
                self.entries[move.seat] = card
                yield f"{holding} {verb} with {card}"

    def tell(self, event: Event) -> Iterator[str]:
        kind, seat, subject, amount = event
        if kind == EventKind.ROUND:
            self.rounds += 1
            self.entries = {}
            yield from ("", f"Round {self.rounds}")
        elif kind == EventKind.DOUBLE:
            if not subject:
                yield f"  A second DOUBLE cancels the first. The pot is worth {amount}."
            elif self.pot.doubled:
                yield "  A second DOUBLE is discarded."
            else:
                often = how_often(self.rules["double_factor"])
                yield f"  DOUBLE! Each card counts {often}, as a plus. The pot is worth {amount}."
        elif kind == EventKind.TOILET:
            yield "  Toilet! The pot and all bid cards on the table are flushed."
        elif kind in TAKING:
            pinch = f"{self.rules['pinch_wins'].capitalize()} untied pinch"
            how = pinch if kind == EventKind.PINCHED else "Forced auction"
            card = read_action(self.rules, subject)
            yield f"  {how}: seat {seat} takes the pot of {amount} with {card}."
            yield self._score(seat, amount)
        elif kind == EventKind.CATCH_UP:
            yield f"  Catch-up: seat {seat} alone has the fewest points, and gains {amount}."
            yield self._score(seat, amount)
        elif kind == EventKind.POT_STAYS:
            yield f"  {self._why_pot_stays(bool(subject), bool(amount))}, so the pot stays."
        elif kind == EventKind.END:
            why = "the pile has run out" if subject <= 1 else "nobody can enter"
            pot = " The pot goes to nobody." if self.pot.cards else ""
            yield from ("", f"The game ends: {why}.{pot}")
        elif kind == EventKind.BONUS:
            cards = " ".join(sorted(self.cards_left[seat])) or "no card"
            yield f"  seat {seat} has {cards} left: bonus {amount}"
        self.pot.follow(event)

    def _score(self, seat: int, points: int) -> str:
        self.scores[seat] += points
        return "  Scores: " + ", ".join(map(str, self.scores))

    def _why_pot_stays(self, any_valid: bool, carried: bool) -> str:
        if any_valid:
            return "The valid pinches all tie"
        if carried:
            return "Every pinch is a mismatch"
        return "No pinch is valid and the entries all tie" if self.entries else "Nobody entered"
