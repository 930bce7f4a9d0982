"""A table's masters take turns, in blocks of games. Master `turn % masters` has all their seats.

The turn depends only on a game's number, so two rules are paired seed by seed as well as deal by
deal. Blocks start short, so that a small run meets every master, and grow, as each has a cost.
"""

from collections.abc import Iterator

_FIRST_BITS = 2  # The first blocks have 4 games.
_BLOCK_BITS = 3  # Each doubling of the games then has 8 blocks.


def turns_in(games: range) -> Iterator[tuple[int, range]]:
    """Cut some games where the master changes, and give each piece with the number of its turn."""
    start = games.start
    while start < games.stop:
        bits = max(start.bit_length() - _BLOCK_BITS - 1, _FIRST_BITS)
        block = start >> bits
        stop = min((block + 1) << bits, games.stop)
        yield block + ((bits - _FIRST_BITS) << _BLOCK_BITS), range(start, stop)
        start = stop
