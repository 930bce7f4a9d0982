"""The tables at which Unchibasami's starting network learns, and how long a master learns."""

from dataclasses import replace

from analyzer.common.dice import Dice
from analyzer.games.unchibasami.deck import BUILT_IN, Deck
from analyzer.games.unchibasami.options import OPTIONS, VARIANTS, resolve
from analyzer.games.unchibasami.other_decks import plausible_deck
from analyzer.model.options import Choice, Options
from analyzer.model.rules import Rules

PRACTICE_TABLES = 4000
START_GAMES = 24_000_000
FIRST_USE_GAMES = 500_000

_DEFAULTS = Options({option.name: option.default for option in OPTIONS})
# A duel is cheap to play, and is where skill counts for most.
_PLAYERS = (2, 2, 2, 2, 3, 3, 4, 4, 4, 5, 6)
# Far past the decks that the balance report tests its claim on.
_FIRST_DECK = 1_000_000
# What a designer would try first comes most often.
_HOUSE_RULES: dict[str, tuple[object, ...]] = {
    "hand": (1, 3, 3, 4),
    "entry_flips": (1, 2, 2, 4, 4, 5, 6),
    "upgrade_flips": (0, 0, 2, 3),
    "pinch_flips": (0, 0, 2, 3),
    "upgrade": (False,),
    "pinch_wins": ("highest",),
    "forced_wins": ("lowest",),
    "double_factor": (1, 3, 4),
    "catch_up": (1, 2, 2, 3, 3, 5, 5, 8, 12, 30, 99),
}


def shipped_games(rules: Rules) -> int:
    """How many games a shipped master learns from: most where the claims are usually tested."""
    if rules.players not in (2, 4) or rules["second_double"] == "cancel":
        return 1_500_000
    # The basic duel is where search finds most to gain.
    return 32_000_000 if rules.players == 2 and rules["doubles"] else 11_000_000


def practice_rules(number: int) -> Rules:
    """A table that a designer might try. About one in four is a built-in variant as it stands."""
    dice = Dice(number)
    handicaps = [Options()] * _PLAYERS[number % len(_PLAYERS)]
    variant = dice.pick(("basic", *VARIANTS))
    options, deck = _DEFAULTS | VARIANTS[variant], BUILT_IN
    if dice.chance(0.75):
        deck = _deck(dice, number)
        options = options | _changes(dice, deck)
        if dice.chance(0.65):
            tried = (name for name in _HOUSE_RULES if dice.chance(0.25))
            options = options | {name: dice.pick(_HOUSE_RULES[name]) for name in tried}
        if dice.chance(0.15):
            handicaps[0] = Options(head_start=dice.between(1, 3 * max(map(abs, deck.poops))))
    return Rules(resolve(options, deck), deck, tuple(handicaps))


def _deck(dice: Dice, number: int) -> Deck:
    """Make up a deck that a designer might try."""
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
    """Make up a few changes to the rulebook's options."""
    choices = (each for each in OPTIONS if isinstance(each, Choice) and not each.is_house_rule)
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
