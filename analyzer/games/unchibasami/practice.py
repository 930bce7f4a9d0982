"""The tables at which Unchibasami's starting network learns, and how long a master learns."""

from dataclasses import replace
from random import Random

from analyzer.games.unchibasami.deck import BUILT_IN, Deck
from analyzer.games.unchibasami.options import OPTIONS, VARIANTS, resolve
from analyzer.games.unchibasami.other_decks import plausible_deck
from analyzer.model.options import Choice, Options
from analyzer.model.rules import Rules

PRACTICE_TABLES = 2000
START_GAMES = 12_000_000
FIRST_USE_GAMES = 400_000

_DEFAULTS = Options({option.name: option.default for option in OPTIONS})
# A duel is cheap to play, and is where skill counts for most.
_PLAYERS = (2, 2, 2, 3, 3, 4, 4, 5)
# Far past the decks that the balance report tests its claim on.
_FIRST_DECK = 1_000_000


class _Dice:
    """Only `random()` is promised to give the same numbers in every Python."""

    def __init__(self, number: int) -> None:
        self._draw = Random(number).random

    def chance(self, share: float) -> bool:
        return self._draw() < share

    def between(self, low: int, high: int) -> int:
        return low + int(self._draw() * (high - low + 1))


def practice_rules(number: int) -> Rules:
    """A table that a designer might try. About one in four is a built-in variant as it stands."""
    dice = _Dice(number)
    handicaps = [Options()] * _PLAYERS[number % len(_PLAYERS)]
    variant = ("basic", "basic", "reduction", "second-double")[dice.between(0, 3)]
    options, deck = _DEFAULTS | VARIANTS[variant], BUILT_IN
    if dice.chance(0.75):
        deck = _deck(dice, number)
        options |= _changes(dice, deck)
        if dice.chance(0.15):
            handicaps[0] = Options(head_start=dice.between(1, 3 * max(map(abs, deck.poops))))
    return Rules(resolve(options, deck), deck, tuple(handicaps))


def _deck(dice: _Dice, number: int) -> Deck:
    deck = BUILT_IN if dice.chance(0.35) else plausible_deck(_FIRST_DECK + number)
    poops = list(deck.poops)
    if dice.chance(0.25):
        poops = [poops[dice.between(0, len(poops) - 1)] for _ in range(dice.between(12, 50))]
    if dice.chance(0.2):
        shift = dice.between(-2, 2)
        poops = [value + shift for value in poops]
    if dice.chance(0.2):
        top = dice.between(3, 9)
        flies, maggots = (
            tuple(sorted(dice.between(1, top) for _ in range(dice.between(2, 7)))) for _ in range(2)
        )
        deck = replace(deck, flies=flies, maggots=maggots)
    return replace(deck, poops=tuple(sorted(poops)))


def _changes(dice: _Dice, deck: Deck) -> dict[str, object]:
    choices = (each for each in OPTIONS if isinstance(each, Choice))
    changes: dict[str, object] = {each.name: each.other for each in choices if dice.chance(0.15)}
    for name, cards in (("doubles", deck.doubles), ("toilets", deck.toilets)):
        if dice.chance(0.15):
            changes[name] = dice.between(0, len(cards))
    if dice.chance(0.2):
        halves = dice.between(0, 4)
        changes["bonus"] = tuple(
            usual * halves // 2 + dice.between(0, 3) * dice.chance(0.3)
            for usual in _DEFAULTS["bonus"]
        )
    return changes
