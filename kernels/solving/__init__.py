"""Solves a game that has been written out as a graph. Nothing here knows any rules."""
