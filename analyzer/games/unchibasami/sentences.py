"""Unchibasami's options as a rulebook would put them, and what a result must say of its deck."""

from typing import Any

from analyzer.common.text import plural
from analyzer.games.unchibasami.deck import Deck
from reports.language import phrase, tr, tr_count

# The kinds of card, marked so that the catalogues know them.
_KINDS = phrase("poop"), phrase("double"), phrase("toilet"), phrase("fly"), phrase("maggot")
# The same for the options and their values, as a chart names them.
_OPTIONS = (
    *(phrase("doubles"), phrase("toilets"), phrase("second double"), phrase("entry")),
    *(phrase("mismatch"), phrase("specials"), phrase("short round"), phrase("bonus")),
    *(phrase("hand"), phrase("entry flips"), phrase("upgrade flips"), phrase("pinch flips")),
    *(phrase("upgrade"), phrase("pinch wins"), phrase("forced wins"), phrase("double factor")),
    *(phrase("catch up"), phrase("head start"), phrase("discard"), phrase("cancel")),
    *(phrase("optional"), phrase("mandatory"), phrase("forces"), phrase("carries")),
    *(phrase("on show"), phrase("on draw"), phrase("end"), phrase("play")),
    *(phrase("lowest"), phrase("highest")),
)
_ASSUMED = {
    "deck": phrase("The built-in deck is assumed: the rulebook does not list the cards."),
    "pile": phrase("The deck lists no pile, so the built-in cards are assumed there."),
    "bid cards": phrase("The deck lists no bid cards, so the built-in cards are assumed there."),
}
_SENTENCES = {
    ("doubles", 0): phrase("The DOUBLE cards have no effect, and count as plain cards."),
    ("toilets", 0): phrase("The toilet cards have no effect, and count as plain cards."),
    ("second_double", "discard"): phrase("Discard a second DOUBLE."),
    ("second_double", "cancel"): phrase("A second DOUBLE cancels the first."),
    ("entry", "optional"): phrase("A player may pass at entry."),
    ("entry", "mandatory"): phrase("A player who can enter must do so."),
    ("mismatch", "forces"): phrase("If no pinch is valid, there is a forced auction."),
    ("mismatch", "carries"): phrase("If there are pinches but none is valid, the pot stays."),
    ("specials", "on_show"): phrase("A special card acts as soon as it shows on top of the pile."),
    ("specials", "on_draw"): phrase("A special card acts only when it would be flipped."),
    ("short_round", "end"): phrase(
        "The game ends as soon as the pile is down to one card and no bid is out."
    ),
    ("short_round", "play"): phrase(
        "A round that has begun is played out, however few cards are left."
    ),
    ("upgrade_flips", 0): phrase("Flip no card before the upgrade."),
    ("pinch_flips", 0): phrase("Flip no card before the pinch."),
    ("upgrade", True): phrase("A player may cover a maggot with a fly."),
    ("upgrade", False): phrase("Nobody may cover a maggot with a fly."),
    ("pinch_wins", "lowest"): phrase("The lowest untied pinch takes the pot."),
    ("pinch_wins", "highest"): phrase("The highest untied pinch takes the pot."),
    ("forced_wins", "lowest"): phrase(
        "In a forced auction, the lowest untied entry takes the pot."
    ),
    ("forced_wins", "highest"): phrase(
        "In a forced auction, the highest untied entry takes the pot."
    ),
    ("double_factor", 1): phrase("Under a DOUBLE each card counts once, as a plus."),
    ("double_factor", 2): phrase("Under a DOUBLE each card counts twice, as a plus."),
    ("double_factor", 3): phrase("Under a DOUBLE each card counts three times, as a plus."),
    ("double_factor", 4): phrase("Under a DOUBLE each card counts four times, as a plus."),
    ("catch_up", 0): phrase(
        "After each round, a player who alone has the fewest points gains nothing."
    ),
}
# For a number above 0, and for any below.
_DECK_CHANGES = {
    "card values": [
        phrase("Every plain poop card is worth {count} more."),
        phrase("Every plain poop card is worth {count} less."),
    ],
    "negative cards": [
        phrase("The {count} positive plain poop cards nearest to 0 become negative."),
        phrase("The {count} negative plain poop cards nearest to 0 become positive."),
    ],
    "largest value": [
        phrase("No plain poop card is worth more than {count} or less than -{count}.")
    ],
    "pile": [phrase("The pile has {count} plain poop cards, in the same mix of values.")],
}


def deck_caveats(deck: Deck) -> list[str]:
    """Say which of a deck's cards, if any, are assumed."""
    return [tr(_ASSUMED[deck.assumed])] if deck.assumed else []


def how_often(factor: int) -> str:
    """Put a factor of 1 to 4 in words."""
    return ("once", "twice", "three times", "four times")[factor - 1]


def rule_sentence(key: str, value: Any) -> str:
    """Put an option's value, or the number of a change to the deck, as a rulebook would."""
    if key in _DECK_CHANGES:
        return tr(_DECK_CHANGES[key][-1 if value < 0 else 0], count=abs(value))
    if key == "bonus":
        return tr(
            "The end bonus is {f} for a fly, {m} for a maggot, {ff} for two flies, {fm} for a fly "
            "and a maggot and {mm} for two maggots.",
            **dict(zip(("f", "m", "ff", "fm", "mm"), value, strict=True)),
        )
    if (key, value) in _SENTENCES:
        return tr(_SENTENCES[key, value])
    return {
        "doubles": tr_count(
            "Play with 1 DOUBLE card, and count any others as plain cards.",
            "Play with {count} DOUBLE cards, and count any others as plain cards.",
            value,
        ),
        "toilets": tr_count(
            "Play with 1 toilet card, and count any others as plain cards.",
            "Play with {count} toilet cards, and count any others as plain cards.",
            value,
        ),
        "hand": tr_count(
            "Each player holds a hand of 1 card.",
            "Each player holds a hand of {count} cards.",
            value,
        ),
        "entry_flips": tr_count(
            "Flip 1 card before the entry.", "Flip {count} cards before the entry.", value
        ),
        "upgrade_flips": tr_count(
            "Flip 1 card before the upgrade.", "Flip {count} cards before the upgrade.", value
        ),
        "pinch_flips": tr_count(
            "Flip 1 card before the pinch.", "Flip {count} cards before the pinch.", value
        ),
        "DOUBLE cards": tr_count(
            "The pile has 1 DOUBLE card.", "The pile has {count} DOUBLE cards.", value
        ),
        "toilet cards": tr_count(
            "The pile has 1 toilet card.", "The pile has {count} toilet cards.", value
        ),
        "catch_up": tr_count(
            "After each round, a player who alone has the fewest points gains 1 point.",
            "After each round, a player who alone has the fewest points gains {count} points.",
            value,
        ),
    }[key]


def handicap_sentence(player: str, key: str, value: int) -> str:
    """Put a player's head start as a rulebook would."""
    return f"The {player} player starts with {plural(value, 'point')}."
