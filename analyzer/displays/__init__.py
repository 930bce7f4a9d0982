"""How each command's result is shown: `terminal(result)` and `exhibits(result)`.

They read only a result's tables and document, so a stored run can be drawn again. Charts are
imported inside `exhibits`, as matplotlib is slow to load.
"""

import random
from importlib import import_module

# Importing rich draws one of Python's global random numbers, and those are the caller's.
_callers_state = random.getstate()
import_module("rich.style")
random.setstate(_callers_state)
