"""Charts, drawn with matplotlib. Import these late, as it is slow to load."""
