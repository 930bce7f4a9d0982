"""The tables at which Unchibasami's starting network learns, and how long a master learns."""

from dataclasses import replace

from analyzer.common.dice import Dice
from analyzer.games.unchibasami.deck import BUILT_IN, Deck
from analyzer.games.unchibasami.options import OPTIONS, VARIANTS, resolve
from analyzer.games.unchibasami.other_decks import plausible_deck
from analyzer.model.options import Choice, Options
from analyzer.model.rules import Rules

PRACTICE_TABLES = 2000
START_GAMES = 18_000_000
FIRST_USE_GAMES = 500_000

_DEFAULTS = Options({option.name: option.default for option in OPTIONS})
# A duel is cheap to play, and is where skill counts for most.
_PLAYERS = (2, 2, 2, 3, 3, 4, 4, 5)
# Far past the decks that the balance report tests its claim on.
_FIRST_DECK = 1_000_000


def shipped_games(rules: Rules) -> int:
    """The tables that the designer's claim is usually tested at get the most."""
    is_usual = rules.players in (2, 4) and rules["second_double"] == "discard"
    return 4_000_000 if is_usual else 1_200_000


def practice_rules(number: int) -> Rules:
    """A table that a designer might try. About one in four is a built-in variant as it stands."""
    dice = Dice(number)
    handicaps = [Options()] * _PLAYERS[number % len(_PLAYERS)]
    variant = dice.pick(("basic", *VARIANTS))
    options, deck = _DEFAULTS | VARIANTS[variant], BUILT_IN
    if dice.chance(0.75):
        deck = _deck(dice, number)
        options = options | _changes(dice, deck)
        if dice.chance(0.15):
            handicaps[0] = Options(head_start=dice.between(1, 3 * max(map(abs, deck.poops))))
    return Rules(resolve(options, deck), deck, tuple(handicaps))


def _deck(dice: Dice, number: int) -> Deck:
    deck = BUILT_IN if dice.chance(0.35) else plausible_deck(_FIRST_DECK + number)
    poops = list(deck.poops)
    if dice.chance(0.25):
        poops = [dice.pick(poops) for _ in range(dice.between(12, 50))]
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


def _changes(dice: Dice, deck: Deck) -> dict[str, object]:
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
