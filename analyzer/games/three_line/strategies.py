"""Who plays Three-Line."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from analyzer.model.parts import Roster
from analyzer.model.rules import Rules
from analyzer.model.strategy import Strategy, shipped_expert
from kernels.games.three_line.players.weights import SETTINGS, WEIGHTS


def pack_weights(weights: Mapping[str, float], rules: Rules) -> NDArray[np.float64]:
    """Put the expert's weights in the order that the kernel reads."""
    return np.array([weights[name] for name in WEIGHTS.names or ()], np.float64)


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

ROSTER = Roster(_STRATEGIES, SETTINGS, pack_weights)
