"""Who plays Unchibasami."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from analyzer.model.parts import Roster
from analyzer.model.rules import Rules
from analyzer.model.strategy import Strategy, Weight, shipped_expert
from kernels.games.unchibasami.players.weights import WEIGHTS as _LAYOUT

# The weights that change with the number of players. A lowest card wins a duel, for one, but in a
# crowd it mostly ties.
_SCALED = ("caution", "plain_appetite", "bonus_appetite", "doubt_per_round", "rival_pinches_low")
_SHIFTED = ("denial", "lowest_card_worth", "entry_bias", "maggot_entry_bias", "pinch_bias")

# Points are counted in typical poop cards, so that the weights suit any deck.
WEIGHTS = (
    Weight("mixing", 0.04, 0, 0, 10, "Noise that mixes close choices. It is not tuned."),
    Weight("doubt_at_end", 1.5, 0.5, 0.05, 100, "The lead that feels safe in the last round."),
    Weight("doubt_per_round", 2.5, 0.7, 0, 100, "How much more it takes for each round to come."),
    Weight("denial", 1.2, 0.3, -5, 20, "How much it minds a rival taking the pot."),
    Weight("caution", 2, 0.5, 0, 20, "How much it fears a bad pot when bidding."),
    Weight("plain_appetite", 2, 0.2, 0, 20, "How much it wants a pot with no DOUBLE."),
    Weight("bonus_appetite", 1.5, 0.3, 0, 20, "How much it wants the end bonus."),
    Weight("shed_per_round", 1.8, 0.3, 0, 5, "The cards that it expects to play in a round."),
    Weight("shed_this_round", 1.5, 0.3, -3, 3, "The further cards that a bid leads to."),
    Weight("shed_certainty", 0.3, 0.08, 0, 5, "How sharply that decides the bonus."),
    Weight("card_worth", 1.3, 0.5, -20, 20, "The worth of a card for later, if cards are short."),
    Weight("low_card_worth", 0.3, 0.2, -20, 20, "How much more a low number is worth."),
    Weight("lowest_card_worth", 0.7, 0.3, -20, 20, "And a number that no rival can go below."),
    Weight("entry_right_worth", 0.8, 0.4, -20, 20, "The worth of still being able to enter."),
    Weight("double_to_come", 0.6, 0.4, 0, 20, "How much each DOUBLE in the pile adds to those."),
    Weight("carry_over", 2.3, 0.3, 0, 5, "How much it counts on a pot that stays."),
    Weight("rival_bonus", 0.5, 0.2, -2, 2, "The share of the top bonus expected for a rival."),
    Weight("rival_enters", 0.3, 0.2, 0, 1, "How often it expects a rival to enter."),
    Weight("rival_reaches_pinch", 0.4, 0.2, 0, 1, "At entry: that a rival can go on to pinch."),
    Weight("rival_pinch", 0.85, 0.1, 0, 1, "That a rival who can pinch for a big pot does."),
    Weight("rival_patience", 1, 0.4, 0, 20, "The pot that a rival wants half as much."),
    Weight("rival_ties", 4, 1, 0, 16, "How much it counts on rivals tying each other."),
    Weight("rival_pinches_low", 1.1, 0.2, 0, 4, "How much rivals favour their low cards."),
    Weight("held_pinch", 0.8, 0.2, 0, 2, "Its trust in a pinch that it holds when bidding."),
    Weight("drawn_pinch_after_upgrade", 0.7, 0.25, 0, 2, "Its trust in drawing one by upgrading."),
    Weight("drawn_pinch", 0.2, 0.25, 0, 2, "Its trust in drawing one by entering."),
    Weight("entry_bias", -0.5, 0.4, -100, 100, "Its liking for entering a fly."),
    Weight("maggot_entry_bias", 1, 0.4, -100, 100, "Its liking for entering a maggot."),
    Weight("upgrade_bias", -2.5, 0.4, -100, 100, "Its liking for an upgrade."),
    Weight("pinch_bias", 0.4, 0.4, -100, 100, "Its liking for a valid pinch."),
    Weight("mismatch_bias", -1, 0.4, -100, 100, "Its liking for a mismatched pinch."),
    # These count for nothing at two players, for a half at three, and for three quarters at five.
    *(
        Weight(f"{name}_in_crowd", 0, 0.25, -2, 5, f"The share by which a crowd raises {name}.")
        for name in _SCALED
    ),
    *(
        Weight(f"{name}_in_crowd", 0, 0.6, -20, 20, f"What a crowd adds to {name}.")
        for name in _SHIFTED
    ),
)


def _suit_the_hand(weights: Mapping[str, float], rules: Rules) -> dict[str, float]:
    """Adjust the weights, which were fitted to a hand of two, as self-play showed to be best."""
    extra_cards = min(rules["hand"], len(rules.deck.bid_card_names)) - 2
    if extra_cards < 0:
        # With no choice of card there is none to save, and every pinch has yet to be drawn.
        return {
            "card_mixing": 0,
            "low_card_worth": 0,
            "lowest_card_worth": 0,
            "drawn_pinch": weights["held_pinch"],
            "shed_per_round": 0.75 * weights["shed_per_round"],
        }
    # Large hands are alike, so a crowd of experts would all pick the same card, and tie.
    herding = extra_cards if rules.players > 2 else 0
    return {"card_mixing": 0.14 * herding, "rival_ties": weights["rival_ties"] / 2**herding}


def pack_weights(weights: Mapping[str, float], rules: Rules) -> NDArray[np.float64]:
    """Suit the expert's weights to this table, in the order that the kernel reads."""
    suited, crowd = dict(weights), 1 - 1 / (rules.players - 1)
    for name in _SCALED:
        suited[name] *= max(1 + crowd * weights[f"{name}_in_crowd"], 0)
    for name in _SHIFTED:
        suited[name] += crowd * weights[f"{name}_in_crowd"]
    suited |= _suit_the_hand(suited, rules)
    return np.array([suited[name] for name in _LAYOUT.names or ()], np.float64)


_EXPERT = shipped_expert(
    __package__,
    "Counts the rivals' cards, weighs ties, the forced auction, DOUBLE and toilet, plans for the "
    "bonus, plays to the score, and mixes close choices.",
)

SEARCH_BUDGET = 600  # rollouts for each decision

_STRATEGIES = (
    Strategy("random", "random", "Picks any legal action, passing included, with equal chance."),
    Strategy(
        "novice",
        "novice",
        "Bids any card for a pot that looks good and pinches when able, and dodges a bad pot.",
    ),
    Strategy(
        "casual",
        "casual",
        "Enters high and pinches low, sheds spare cards, and keeps a bonus once it is in hand.",
    ),
    _EXPERT,
    _EXPERT.searching(
        SEARCH_BUDGET,
        "Imagines the hidden cards many times over, and plays each choice out to the end.",
    ),
    _EXPERT.restyled(
        "fighter",
        "Enters every round, and pinches for any pot that is not clearly bad.",
        entry_bias=50,
        maggot_entry_bias=50,
        pinch_bias=2,
        bonus_appetite=0.3,
        card_worth=0,
    ),
    _EXPERT.restyled(
        "hoarder",
        "Sheds flies and hoards maggots for the top bonus, whatever the pot.",
        bonus_appetite=10,
    ),
    _EXPERT.restyled(
        "bystander",
        "Sits out, and enters only for a huge pot.",
        entry_bias=-4,
        maggot_entry_bias=-4,
        bonus_appetite=0,
    ),
    _EXPERT.restyled(
        "double-hunter",
        "Keeps the best cards for DOUBLE pots, and cares little for the rest.",
        plain_appetite=0.1,
        low_card_worth=1,
    ),
)

ROSTER = Roster(_STRATEGIES, WEIGHTS, pack_weights)
