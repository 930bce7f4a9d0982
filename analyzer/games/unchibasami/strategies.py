"""Who plays Unchibasami."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from analyzer.model.parts import Roster
from analyzer.model.rules import Rules
from analyzer.model.strategy import Strategy, shipped_expert
from kernels.games.unchibasami.players.weights import SCALED, SETTINGS, SHIFTED, WEIGHTS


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
    for name in SCALED:
        suited[name] *= max(1 + crowd * weights[f"{name}_in_crowd"], 0)
    for name in SHIFTED:
        suited[name] += crowd * weights[f"{name}_in_crowd"]
    suited |= _suit_the_hand(suited, rules)
    return np.array([suited[name] for name in WEIGHTS.names or ()], np.float64)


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

ROSTER = Roster(_STRATEGIES, SETTINGS, pack_weights)
