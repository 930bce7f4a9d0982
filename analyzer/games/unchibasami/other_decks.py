"""Decks other than the one given: those that the real game might have, and those worth trying."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from analyzer.common.dice import Dice
from analyzer.common.text import plural
from analyzer.games.unchibasami.deck import MOST_VALUE, Deck, checked
from analyzer.model.rules import ChangeAxis, RuleChange, Rules, number_axis
from reports.language import phrase

FAMILY = phrase(
    "Each has the rulebook's 29 poop cards and 8 bid cards. It has 2 to 4 DOUBLEs and 1 to 3 "
    "toilets. Its values go up to a top of 3 to 10, spread evenly or mostly small, and 15% to "
    "45% of them are negative. It has 3 to 5 flies, and the flies and maggots are numbered from "
    "1 side by side, in turn, or one species above the other."
)
_PILE, _BID_CARDS = 29, 8
_MOST_SPECIALS = 6
_LEAST_CAP = 2  # With 1, the cards would have no values left to speak of.
UNDONE_BY = {
    "DOUBLE cards": ["doubles"],
    "toilet cards": ["toilets"],
    "card values": ["largest value", "negative cards"],
}


def plausible_deck(number: int) -> Deck:
    """Make up the deck of this number, as FAMILY describes."""
    dice = Dice(number)
    draw, between = dice.draw, dice.between
    doubles, toilets, top, skew = between(2, 4), between(1, 3), between(3, 10), between(1, 2)
    negative = between(5, 13)
    values = [(1 + int(top * draw() ** skew)) * (-1 if at < negative else 1) for at in range(_PILE)]
    values.sort(key=lambda value: draw())
    flies = between(3, 5)
    maggots = _BID_CARDS - flies
    numbers = (
        (range(1, flies + 1), range(1, maggots + 1)),
        (range(2, 2 * flies + 1, 2), range(1, 2 * maggots, 2)),
        (range(maggots + 1, _BID_CARDS + 1), range(1, maggots + 1)),
    )[between(0, 2)]
    specials = tuple(values[:doubles]), tuple(values[doubles : doubles + toilets])
    poops = tuple(sorted(values[doubles + toilets :]))
    return checked(Deck(poops, *specials, tuple(numbers[0]), tuple(numbers[1]), "deck"))


def on_plausible_deck(number: int, rules: Rules) -> Rules:
    """Put these rules on a plausible deck. Where all of a kind of special acted, all still do."""
    deck, options = plausible_deck(number), rules.options
    for kind in ("doubles", "toilets"):
        count = len(getattr(deck, kind))
        all_act = rules[kind] == len(getattr(rules.deck, kind))
        options = options.set(kind, count if all_act else min(rules[kind], count))
    return replace(rules, deck=deck, options=options)


def deck_changes(deck: Deck) -> dict[str, list[ChangeAxis]]:
    """The ways in which `suggest` may change a deck, by the name that --vary takes."""
    top, negatives = max(map(abs, deck.poops)), sum(value < 0 for value in deck.poops)
    positives, reach = sum(value > 0 for value in deck.poops), max(top // 2, 1)
    shifts = range(-reach, reach + 1)[:: max(reach // 5, 1)]
    signs = range(negatives % 2, min(negatives + positives, 2 * negatives + 4) + 1, 2)
    sizes = [len(deck.poops) * fifths // 5 for fifths in range(2, 16)]
    return {
        "cards": [
            number_axis(0, shifts, partial(_shift, top)),
            number_axis(top, range(_LEAST_CAP, top)[:: max(top // 10, 1)], _cap),
            number_axis(negatives, signs, partial(_signs, negatives)),
            number_axis(len(deck.poops), sizes, _pile_size_change),
        ],
        "specials": [
            number_axis(
                len(cards), range(_MOST_SPECIALS + 1), partial(_special_count_change, kind, name)
            )
            for kind, name, cards in (
                ("doubles", "DOUBLE card", deck.doubles),
                ("toilets", "toilet card", deck.toilets),
            )
        ],
    }


def _revalued(change: Callable[[list[int]], list[int]]) -> Callable[[Deck], Deck]:
    def edit(deck: Deck) -> Deck:
        values = (max(min(value, MOST_VALUE), -MOST_VALUE) for value in change(list(deck.poops)))
        return replace(deck, poops=tuple(sorted(values)))

    return edit


def _shift(top: int, by: int, distance: float) -> RuleChange:
    edit = _revalued(lambda values: [value + by for value in values])
    return RuleChange("card values", f"card values {by:+}", abs(by) / max(top, 1), by, edit=edit)


def _cap(top: int, distance: float) -> RuleChange:
    edit = _revalued(lambda values: [max(min(value, top), -top) for value in values])
    return RuleChange("largest value", f"largest value {top}", distance, top, edit=edit)


def _signs(now: int, count: int, distance: float) -> RuleChange:
    """The change that turns over the cards nearest to 0, until this many are negative."""
    sign, turned = (1, count - now) if count > now else (-1, now - count)

    def turn(values: list[int]) -> list[int]:
        values.sort(key=lambda value: (sign * value <= 0, abs(value)))
        return [-value for value in values[:turned]] + values[turned:]

    label = f"{turned} cards turned {'negative' if sign > 0 else 'positive'}"
    return RuleChange("negative cards", label, distance, count - now, edit=_revalued(turn))


def _pile_size_change(count: int, distance: float) -> RuleChange:
    def edit(deck: Deck) -> Deck:
        """Resize the pile, by doubling or leaving out cards at even steps through it."""
        places = ((2 * at + 1) * len(deck.poops) // (2 * count) for at in range(count))
        return checked(replace(deck, poops=tuple(deck.poops[at] for at in places)))

    return RuleChange("pile", f"{count} plain cards", distance, count, edit=edit)


def _special_count_change(kind: str, name: str, count: int, distance: float) -> RuleChange:
    def edit(deck: Deck) -> Deck:
        cards = (getattr(deck, kind) + (1,) * count)[:count]
        return checked(replace(deck, **{kind: cards}))

    return RuleChange(f"{name}s", plural(count, name), distance, count, edit=edit)
