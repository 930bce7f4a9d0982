"""What each Unchibasami card does for the player who holds it or takes it."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from analyzer.games.unchibasami.event_rates import under_double
from analyzer.games.unchibasami.options import poop_cards
from analyzer.games.unchibasami.sentences import rule_sentence
from analyzer.model.description import Card
from analyzer.model.events import EventRate, EventTable, Numbers
from analyzer.model.rules import Rules
from kernels.core.events import MOVE
from kernels.games.unchibasami.state import PASS, Back, EventKind
from reports.language import tr

_DOUBLE = "double"


def cards(rules: Rules) -> Iterator[Card]:
    for name, copies in Counter(rules.deck.bid_card_names).items():
        fly, maggot = tr("fly {number}", number=name[1:]), tr("maggot {number}", number=name[1:])
        yield Card(name, "bid", fly if name[0] == "F" else maggot, copies)
    for value, copies in sorted(_plain_values(rules).items()):
        yield Card(f"poop {value}", "prize", tr("poop {value}", value=value), copies)
    if rules["doubles"]:
        power = rule_sentence("double_factor", rules["double_factor"])
        yield Card(_DOUBLE, "special", "DOUBLE", rules["doubles"], power)


def of_cards(rules: Rules, events: EventTable) -> Iterator[EventRate]:
    yield from _of_bid_cards(rules, events)
    yield from _of_pots(rules, events)


def _plain_values(rules: Rules) -> Counter[int]:
    return Counter(value for value, back in poop_cards(rules) if back == Back.PLAIN)


def _of_bid_cards(rules: Rules, events: EventTable) -> Iterator[EventRate]:
    """Count how each bid card fares: in the first hand, in taking pots, and unplayed."""
    kind, names = events.kind, rules.deck.bid_card_names
    takes = np.isin(kind, [EventKind.PINCHED, EventKind.FORCED])
    # Each of these is a set of cards, by seat and game.
    first_hands = events.per_seat(kind == EventKind.FIRST_HAND, events.amount)
    played = events.per_seat((kind == MOVE) & (events.amount != PASS), _bit(events.amount))
    took_pots = events.per_seat(takes, _bit(events.subject))
    for name in dict.fromkeys(names):
        copies = sum(1 << card for card, each in enumerate(names) if each == name)
        owned = np.full(len(events.wins), copies.bit_count() * rules.players)
        yield events.seat_win_share("opening_wins", name, first_hands & copies != 0)
        for topic, held in (("takes_pot", took_pots), ("kept", ~played)):
            count = np.bitwise_count(held & copies).sum(axis=0, dtype=np.int64)
            yield EventRate(topic, name, count, owned)


def _bit(cards: Numbers) -> Numbers:
    return 1 << cards.clip(0, PASS)


def _of_pots(rules: Rules, events: EventTable) -> Iterator[EventRate]:
    """Count what each poop card, and DOUBLE, brings the player who takes its pot."""
    kind, subject = events.kind, events.subject
    takes = np.isin(kind, [EventKind.PINCHED, EventKind.FORCED])
    empties = takes | np.isin(kind, [EventKind.TOILET, EventKind.END])
    doubled = takes & under_double(events)

    flips = np.flatnonzero(kind == EventKind.FLIP)
    ends = np.flatnonzero(empties)[np.cumsum(empties)[flips]]
    flips, ends = flips[takes[ends]], ends[takes[ends]]
    values = np.array([value for value, _ in poop_cards(rules)])[subject[flips]]
    points = np.where(doubled[ends], rules["double_factor"] * abs(values), values)
    pots = events.subset(ends)  # once for each card in them
    for value in _plain_values(rules):
        yield from pots.of_takers(f"poop {value}", values == value, points)
    if rules["doubles"]:
        yield from events.of_takers(_DOUBLE, doubled, events.amount)
