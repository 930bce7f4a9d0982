"""How each command's result is shown: `terminal(result)` and `exhibits(result)`.

They read only a result's tables and document, so a stored run can be drawn again. Charts are
imported inside `exhibits`, as matplotlib is slow to load.
"""
