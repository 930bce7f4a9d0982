"""Monte Carlo balance analysis for Unchibasami and Three-Line.

The stable interface is the `analyzer` command and its JSON. The modules in here are internal.
"""

__all__: list[str] = []
