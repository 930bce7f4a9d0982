"""Unchibasami's hand-written players. Each sees only the view."""
