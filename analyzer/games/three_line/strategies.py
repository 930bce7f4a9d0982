"""Who plays Three-Line."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from analyzer.model.parts import Roster
from analyzer.model.rules import Rules
from analyzer.model.strategy import Strategy, Weight, shipped_expert
from kernels.games.three_line.players.weights import WEIGHTS as _LAYOUT

# All are in lines: one made at once is worth 1.
WEIGHTS = (
    Weight("own_sure", 0.9, 0.1, 0, 2, "A sure line for its own next action."),
    Weight("own_luck", 0.5, 0.4, -20, 20, "A chance of a lucky flip in its own next action."),
    Weight("loose_end", 0.1, 0.1, -20, 20, "The cost of a line that it has no time to finish."),
    Weight("gift_sure", 1, 0.3, -20, 20, "The cost of leaving a sure line to the next player."),
    Weight("gift_luck", 0.5, 0.4, -20, 20, "The cost of leaving a chance of a lucky flip."),
    Weight("gift_at_match_point", 2, 0.7, 0, 20, "What multiplies both if that line would win."),
)


def pack_weights(weights: Mapping[str, float], rules: Rules) -> NDArray[np.float64]:
    """Put the expert's weights in the order that the kernel reads."""
    return np.array([weights[name] for name in _LAYOUT.names or ()], np.float64)


_EXPERT = shipped_expert(
    __package__,
    "Plans two actions, uses Ditto and the Ball, flips where the odds are best, and avoids leaving "
    "a sure line to the next player.",
)

SEARCH_BUDGET = 700  # rollouts for each decision

_STRATEGIES = (
    Strategy("random", "random", "Picks any legal action, staying included, with equal chance."),
    Strategy(
        "novice",
        "novice",
        "A young child, who flips anywhere, takes a line when the flipped tile gives one, and "
        "otherwise likes to put it beside its twin.",
    ),
    Strategy(
        "casual",
        "casual",
        "Plays like the novice, but also sees every line that one action is sure to make.",
    ),
    _EXPERT,
    _EXPERT.searching(
        SEARCH_BUDGET,
        "Imagines the next flips many times over, and plays the best few moves out a turn.",
    ),
    _EXPERT.restyled(
        "builder",
        "Lines tiles up at every chance, with no thought for who plays next.",
        own_luck=2,
        loose_end=-0.3,
        gift_sure=-0.3,
        gift_luck=-0.5,
    ),
    _EXPERT.restyled(
        "spoiler",
        "Breaks up whatever the next player could use, even at the cost of a line.",
        own_luck=-1,
        loose_end=5,
        gift_sure=10,
        gift_luck=10,
    ),
)

ROSTER = Roster(_STRATEGIES, WEIGHTS, pack_weights)
