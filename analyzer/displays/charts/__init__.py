"""Chooses any chart of any runs: `estimates`, then its `rows`, their `places`, and its `words`."""
