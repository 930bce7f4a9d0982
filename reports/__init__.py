"""How results look. It takes DataFrames and plays nothing. Internal.

In every table an estimate fills three columns: X, X_low and X_high. A `unit` of "rate" is a share
from 0 to 1, which is shown as a percentage.
"""

import random
from importlib import import_module

# Importing rich draws a number from Python's global generator, which is not ours to move.
_state = random.getstate()
import_module("rich.style")
random.setstate(_state)
