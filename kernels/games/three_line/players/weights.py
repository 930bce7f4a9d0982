"""The expert's parameters."""

import numpy as np

from kernels.compiler.records import record

# What each means is told where users meet them, in the game's list of strategies.
WEIGHTS = record(
    own_sure=np.float64,
    own_luck=np.float64,
    loose_end=np.float64,
    gift_sure=np.float64,
    gift_luck=np.float64,
    gift_at_match_point=np.float64,
)
