"""Plumbing that knows nothing of games: errors, numbers as typed, sheets and text."""
