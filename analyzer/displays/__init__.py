"""How each command's result is shown. A command's module has three functions.

`words(result)` puts a study's numbers and findings into sentences, which are stored with them.
`terminal(result)` and `exhibits(result)` read only what is stored, so a run can be drawn again.
Charts are imported inside `exhibits`, as matplotlib is slow to load.
"""
