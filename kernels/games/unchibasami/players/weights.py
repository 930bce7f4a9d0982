"""The expert's parameters."""

import numpy as np

from kernels.compiler.records import record

# What each means is told where users meet them, in the game's list of strategies.
WEIGHTS = record(
    mixing=np.float64,
    doubt_at_end=np.float64,
    doubt_per_round=np.float64,
    denial=np.float64,
    caution=np.float64,
    plain_appetite=np.float64,
    bonus_appetite=np.float64,
    shed_per_round=np.float64,
    shed_this_round=np.float64,
    shed_certainty=np.float64,
    card_worth=np.float64,
    low_card_worth=np.float64,
    lowest_card_worth=np.float64,
    entry_right_worth=np.float64,
    double_to_come=np.float64,
    carry_over=np.float64,
    rival_bonus=np.float64,
    rival_enters=np.float64,
    rival_reaches_pinch=np.float64,
    rival_pinch=np.float64,
    rival_patience=np.float64,
    rival_ties=np.float64,
    rival_pinches_low=np.float64,
    drawn_pinch=np.float64,
    drawn_pinch_after_upgrade=np.float64,
    held_pinch=np.float64,
    entry_bias=np.float64,
    maggot_entry_bias=np.float64,
    upgrade_bias=np.float64,
    pinch_bias=np.float64,
    mismatch_bias=np.float64,
    card_mixing=np.float64,  # further noise between the cards, which follows from the rules
)
