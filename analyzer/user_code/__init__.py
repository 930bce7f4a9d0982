"""Users' Python, for strategies and game files alike: running, copying and rewriting it."""
