"""One game of Unchibasami, as JSON and in words."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from analyzer.games.game import Happening
from analyzer.games.unchibasami.rules import poop_cards
from analyzer.setups import Setup
from kernels.jit import Record
from kernels.story import MOVE
from kernels.unchibasami.state import HAND_SIZE, PASS, Event, Phase, unpack_stock


def read_deal(setup: Setup, state: Record) -> dict[str, Any]:
    cards, names = poop_cards(setup), setup.deck.bid_card_names
    pile = [cards[card] for card in state.secrets.pile[: len(cards)]]
    stocks = [unpack_stock(stock, len(names)) for stock in state.secrets.dealt[: setup.players]]
    return {
        "pile": [{"value": value, "back": back.name.lower()} for value, back in pile],
        "stocks": [[names[card] for card in stock] for stock in stocks],
    }


def read_action(setup: Setup, action: int) -> str | None:
    return None if action == PASS else setup.deck.bid_card_names[action]


def narrate(setup: Setup, state: Record, story: Sequence[Happening]) -> Iterator[str]:
    yield "F is a fly and M a maggot. Nobody sees another's hand, or a choice before its reveal."
    teller = _Teller(
        setup,
        read_deal(setup, state)["stocks"],
        state.history.standings[0, : setup.players].tolist(),
    )
    for (event, phase), happenings in groupby(story, _what_happens):
        if event == MOVE:
            yield from teller.tell_moves(Phase(phase), list(happenings))
        elif event == Event.FLIP:
            yield teller.tell_flips(list(happenings))
        else:
            for happening in happenings:
                yield from teller.tell(happening)


def _what_happens(happening: Happening) -> tuple[int, int]:
    return happening.event, happening.subject if happening.event == MOVE else 0


class _Teller:
    """Follows the table from the story alone. It decides nothing."""

    def __init__(self, setup: Setup, stocks: list[list[str]], scores: list[int]) -> None:
        self.setup, self.cards_left = setup, stocks
        self.values = [value for value, _ in poop_cards(setup)]
        self.scores = scores
        self.entries: dict[int, str] = {}
        self.pot: list[int] = []
        self.doubled = False
        self.rounds = 0

    def tell_flips(self, flips: list[Happening]) -> str:
        values = [self.values[flip.subject] for flip in flips]
        self.pot += values
        pot = "".join(f"[{value:+}]" for value in self.pot) + " DOUBLE" * self.doubled
        flipped = " ".join(f"{value:+}" for value in values)
        return f"  Flip {flipped}. Pot: {pot}, worth {flips[-1].amount}"

    def tell_moves(self, phase: Phase, moves: list[Happening]) -> Iterator[str]:
        yield f"  {phase.name.capitalize()}"
        for move in moves:
            card, cards = read_action(self.setup, move.amount), self.cards_left[move.seat]
            holding = f"    seat {move.seat} holds {' '.join(cards[:HAND_SIZE]):<5} and"
            if card is None:
                yield f"{holding} passes"
                continue
            cards.remove(card)
            if phase == Phase.PINCH:
                mismatch = card[0] != self.entries[move.seat][0]
                yield f"{holding} pinches with {card}" + ", a mismatch" * mismatch
            else:
                verb = "enters" if phase == Phase.ENTRY else f"covers {self.entries[move.seat]}"
                self.entries[move.seat] = card
                yield f"{holding} {verb} with {card}"

    def tell(self, happening: Happening) -> Iterator[str]:
        event, seat, subject, amount = happening
        if event == Event.ROUND:
            self.rounds += 1
            self.entries = {}
            yield from ("", f"Round {self.rounds}")
        elif event == Event.DOUBLE:
            if not subject:
                yield f"  A second DOUBLE cancels the first. The pot is worth {amount}."
            elif self.doubled:
                yield "  A second DOUBLE is discarded."
            else:
                yield f"  DOUBLE! Each card counts twice, as a plus. The pot is worth {amount}."
            self.doubled = bool(subject)
        elif event == Event.TOILET:
            self.pot, self.doubled = [], False
            yield "  Toilet! The pot and all bid cards on the table are flushed."
        elif event in (Event.PINCHED, Event.FORCED):
            self.pot, self.doubled = [], False
            self.scores[seat] += amount
            how = "Lowest untied pinch" if event == Event.PINCHED else "Forced auction"
            card = read_action(self.setup, subject)
            yield f"  {how}: seat {seat} takes the pot of {amount} with {card}."
            yield "  Scores: " + ", ".join(map(str, self.scores))
        elif event == Event.POT_STAYS:
            yield f"  {self._why_pot_stays(bool(subject), bool(amount))}, so the pot stays."
        elif event == Event.END:
            why = "the pile has run out" if subject <= 1 else "nobody can enter"
            yield from ("", f"The game ends: {why}." + " The pot goes to nobody." * bool(self.pot))
        else:
            cards = " ".join(sorted(self.cards_left[seat])) or "no card"
            yield f"  seat {seat} has {cards} left: bonus {amount}"

    def _why_pot_stays(self, any_valid: bool, carried: bool) -> str:
        if any_valid:
            return "The valid pinches all tie"
        if carried:
            return "Every pinch is a mismatch"
        return "No pinch is valid and the entries all tie" if self.entries else "Nobody entered"
