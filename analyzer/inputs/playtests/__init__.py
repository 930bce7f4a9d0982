"""Playtest sheets: the results of real games, as people write them down."""
