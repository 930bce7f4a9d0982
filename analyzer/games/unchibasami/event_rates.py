"""What an Unchibasami player does and how it pays, and what each card does for its owner."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from analyzer.games.unchibasami.narration import EMPTYING, TAKING
from analyzer.games.unchibasami.options import poop_cards
from analyzer.model.description import TAKER_MEASURES, Card, CardMeasure
from analyzer.model.events import EventTable, Flags
from analyzer.model.figures import Figure, Integers
from analyzer.model.rules import Rules
from kernels.core.events import MOVE
from kernels.games.unchibasami.state import PASS, Back, EventKind, Phase
from reports.language import phrase, tr

# The tops of the bands of pot worth, in typical poop cards.
_BAND_TOPS = (-1, 0, 1, 2, 4, 8)
_DOUBLE = "double"
CARD_MEASURES = (
    CardMeasure("opening_wins", phrase("Wins with it in the first hand")),
    CardMeasure("takes_pot", phrase("How often it takes a {prize}")),
    CardMeasure("kept", phrase("How often it is kept to the end")),
    *TAKER_MEASURES,
)


def dispensable(rules: Rules) -> dict[str, str]:
    """Name the phases in which a player may decline, each with words for always doing so."""
    can_upgrade = rules["upgrade"] and rules.deck.flies and rules.deck.maggots
    return ({"upgrade": "never upgrades"} if can_upgrade else {}) | {"pinch": "never pinches"}


def of_player(rules: Rules, events: EventTable) -> Iterator[Figure]:
    """Count how often the first strategy does each thing, by topic and case."""
    kind, subject, amount = events.kind, events.subject, events.amount
    entry, upgrade, pinch = (events.ours & (kind == MOVE) & (subject == phase) for phase in Phase)
    played = amount != PASS
    is_fly = amount < len(rules.deck.flies)
    matches = is_fly == is_fly[events.latest((entry | upgrade) & played)]
    our_pot = np.isin(kind, TAKING) & events.ours
    pot = amount[events.latest(np.isin(kind, [EventKind.FLIP, EventKind.DOUBLE]))]

    led_to_pot = events.followed_by(entry, our_pot)
    for topic, chances, taken in (
        ("Enters, by the pot at entry", entry, played),
        ("Takes the pot after entering, by the pot at entry", entry & played, led_to_pot),
        ("Makes a valid pinch, by the final pot", pinch, played & matches),
    ):
        for band, within in _pot_size_bands(rules, pot):
            yield events.rate(topic, band, chances & within, taken)

    topic = "Other choices"
    yield events.rate(topic, "upgrades, when able", upgrade, played)
    yield events.rate(topic, "pinches that are mismatches", pinch & played, ~matches)
    yield events.rate(topic, "pots taken by forced auction", our_pot, kind == EventKind.FORCED)
    yield events.rate(topic, "pots taken that are negative", our_pot, amount < 0)

    doubled = _under_double(events)
    bonus = events.ours & (kind == EventKind.BONUS)
    sources = {
        "plain pots": our_pot & ~doubled,
        "DOUBLE pots": our_pot & doubled,
        "the bonus": bonus,
        "the catch-up": events.ours & (kind == EventKind.CATCH_UP),
    }
    gains = {
        name: events.per_game(marked & (amount > 0), amount) for name, marked in sources.items()
    }
    in_play = {
        "DOUBLE pots": rules["doubles"],
        "the bonus": max(rules["bonus"]) > 0,
        "the catch-up": rules["catch_up"],
    }
    won = events.wins > 0
    all_gains = np.sum(list(gains.values()), axis=0)
    for name, gained in gains.items():
        if in_play.get(name, True):
            topic = "Where its points come from when it wins"
            yield Figure(topic, name, gained * won, all_gains * won)

    took_any, took_double = (events.per_game(pots) > 0 for pots in (our_pot, our_pot & doubled))
    top_bonus = events.per_game(bonus & (amount > 0) & (amount == max(rules["bonus"]))) > 0
    for case, games in (
        ("all games", np.ones_like(won)),
        ("took a DOUBLE pot", took_double),
        ("took plain pots only", took_any & ~took_double),
        ("took no pot", ~took_any),
        ("got the top bonus", top_bonus),
    ):
        yield events.win_share(case, games)


def _under_double(events: EventTable) -> Flags:
    """Mark the events before which the last word on the pot was a DOUBLE that applies."""
    is_double = events.kind == EventKind.DOUBLE
    last_word = events.latest(is_double | np.isin(events.kind, EMPTYING))
    return np.roll((is_double & (events.subject == 1))[last_word], 1)


def _pot_size_bands(rules: Rules, pot: Integers) -> Iterator[tuple[str, Flags]]:
    unit = max(float(np.mean(np.abs(rules.deck.poops or [1]))), 1.0)
    tops = sorted({round(unit * top) for top in _BAND_TOPS})
    yield f"{tops[0]} or less", pot <= tops[0]
    for below, top in pairwise(tops):
        yield f"{below + 1} to {top}", (below < pot) & (pot <= top)
    yield f"{tops[-1] + 1} or more", pot > tops[-1]


def cards(rules: Rules) -> Iterator[Card]:
    """List the distinct bid cards and plain poop cards, and DOUBLE if any acts."""
    for name, copies in Counter(rules.deck.bid_card_names).items():
        fly, maggot = tr("fly {number}", number=name[1:]), tr("maggot {number}", number=name[1:])
        yield Card(name, "bid", fly if name[0] == "F" else maggot, copies)
    for value, copies in sorted(_plain_values(rules).items()):
        yield Card(f"poop {value}", "prize", tr("poop {value}", value=value), copies)
    if rules["doubles"]:
        yield Card(_DOUBLE, "special", tr("DOUBLE pots"), rules["doubles"])


def of_cards(rules: Rules, events: EventTable) -> Iterator[Figure]:
    """Count the CARD_MEASURES of each card in these games."""
    yield from _of_bid_cards(rules, events)
    yield from _of_pots(rules, events)


def _plain_values(rules: Rules) -> Counter[int]:
    return Counter(value for value, back in poop_cards(rules) if back == Back.PLAIN)


def _of_bid_cards(rules: Rules, events: EventTable) -> Iterator[Figure]:
    """Count how each bid card fares: in the first hand, in taking pots, and unplayed."""
    kind, names = events.kind, rules.deck.bid_card_names
    takes = np.isin(kind, TAKING)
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
            yield Figure(topic, name, count, owned)


def _bit(cards: Integers) -> Integers:
    return 1 << cards.clip(0, PASS)


def _of_pots(rules: Rules, events: EventTable) -> Iterator[Figure]:
    """Count what each poop card, and DOUBLE, brings the player who takes its pot."""
    kind, subject = events.kind, events.subject
    takes = np.isin(kind, TAKING)
    empties = np.isin(kind, EMPTYING)
    doubled = takes & _under_double(events)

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
