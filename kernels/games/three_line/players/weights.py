"""The expert's parameters, as users meet them and as its code reads them."""

import numpy as np

from kernels.compiler.records import record
from kernels.core.records import Weight

# All are in lines: one made at once is worth 1.
SETTINGS = (
    Weight("own_sure", 0.9, 0.1, 0, 2, "A sure line for its own next action."),
    Weight("own_luck", 0.5, 0.4, -20, 20, "A chance of a lucky flip in its own next action."),
    Weight("loose_end", 0.1, 0.1, -20, 20, "The cost of a line that it has no time to finish."),
    Weight("gift_sure", 1, 0.3, -20, 20, "The cost of leaving a sure line to the next player."),
    Weight("gift_luck", 0.5, 0.4, -20, 20, "The cost of leaving a chance of a lucky flip."),
    Weight("gift_at_match_point", 2, 0.7, 0, 20, "What multiplies both if that line would win."),
)
WEIGHTS = record(**{each.name: np.float64 for each in SETTINGS})
