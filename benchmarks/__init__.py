"""Speed and memory (`make bench`), and the strength of the players (`make strength`)."""
