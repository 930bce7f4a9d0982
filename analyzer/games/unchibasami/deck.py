"""Unchibasami's cards."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from analyzer.common.errors import InputError
from kernels.games.unchibasami.state import MAX_BID_CARDS, MAX_PILE

KINDS = ("poop", "double", "toilet", "fly", "maggot")
SPECIALS, BID_KINDS = KINDS[1:3], KINDS[3:]
MOST_VALUE = 999
MOST_NUMBER = 99
_LEAST_PILE = 5
# Three are flipped, and the game ends there unless a fourth stays on the pile.
_LEAST_POOPS = 4


class Cards(NamedTuple):
    """So many copies of one card."""

    kind: str
    value: int
    copies: int


@dataclass(frozen=True)
class Deck:
    """Face values and bid numbers, by kind of card. Specials act in the order listed."""

    poops: tuple[int, ...]
    doubles: tuple[int, ...]
    toilets: tuple[int, ...]
    flies: tuple[int, ...]
    maggots: tuple[int, ...]
    assumed: str = field(default="", compare=False)  # the built-in part: deck, pile or bid cards
    path: str = field(default="", compare=False)
    notes: tuple[str, ...] = field(default=(), compare=False)  # what its reading ignored or assumed

    @property
    def bid_card_names(self) -> list[str]:
        """Names such as F1 and M2, in the kernel's order."""
        flies = [f"F{number}" for number in sorted(self.flies)]
        return flies + [f"M{number}" for number in sorted(self.maggots)]

    def records(self) -> list[dict[str, object]]:
        """The cards as JSON, with the names that a deck's file has."""
        return [dict(zip(("kind", "value", "count"), each, strict=True)) for each in self.cards()]

    def cards(self) -> list[Cards]:
        """List the cards, with alike ones counted together."""
        by_kind = self.poops, self.doubles, self.toilets, self.flies, self.maggots
        return [
            Cards(kind, value, len(list(alike)))
            for kind, values in zip(KINDS, by_kind, strict=True)
            for value, alike in groupby(values)
        ]


BUILT_IN = Deck(
    poops=(-5, -4, -3, -3, -2, -2, -1, -1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 5, 5),
    doubles=(2, -1),
    toilets=(3, -1),
    flies=(1, 2, 3, 4),
    maggots=(1, 2, 3, 4),
    assumed="deck",
)


def build_deck(listed: Iterable[Cards], path: str = "", notes: tuple[str, ...] = ()) -> Deck:
    """Makes a deck of these cards, with the built-in pile or bid cards if they have none."""
    values: dict[str, list[int]] = {kind: [] for kind in KINDS}
    for kind, value, copies in listed:
        values[kind] += [value] * copies
    poops, doubles, toilets, flies, maggots = map(tuple, values.values())
    assumed = "pile" if not poops + doubles + toilets else "" if flies + maggots else "bid cards"
    if not any(values.values()):
        raise InputError("no cards are listed.")
    if assumed == "pile":
        poops, doubles, toilets = BUILT_IN.poops, BUILT_IN.doubles, BUILT_IN.toilets
    if assumed == "bid cards":
        flies, maggots = BUILT_IN.flies, BUILT_IN.maggots
    poops, flies, maggots = (tuple(sorted(cards)) for cards in (poops, flies, maggots))
    return checked(Deck(poops, doubles, toilets, flies, maggots, assumed, path, notes))


def checked(deck: Deck) -> Deck:
    """Returns the deck, or refuses one with which no game can be played."""
    pile, bids = len(deck.poops + deck.doubles + deck.toilets), len(deck.flies + deck.maggots)
    if not _LEAST_PILE <= pile <= MAX_PILE:
        raise InputError(f"a pile needs {_LEAST_PILE} to {MAX_PILE} cards, and this has {pile}.")
    if not 2 <= bids <= MAX_BID_CARDS:
        raise InputError(f"a player needs 2 to {MAX_BID_CARDS} bid cards, and this has {bids}.")
    if len(deck.poops) < _LEAST_POOPS:
        raise InputError(f"no round can be bid with fewer than {_LEAST_POOPS} plain poop cards.")
    if len(deck.flies) == len(deck.maggots) == 1:
        raise InputError("no round can be bid, as one fly and one maggot cannot enter.")
    return deck
