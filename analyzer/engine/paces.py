"""How long each kind of game takes beside the others, so that progress can give the time left."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from analyzer.engine.chunks import Chunk, play_chunk
from analyzer.model.setup import Setup

_TIMED_SECONDS = 0.008
_FIRST_GAME = 17  # Earlier games of a game file are also followed in plain Python.


class Paces:
    """Weighs games by their time, from a moment's play. The average of those given weighs 1."""

    def __init__(self, planned: Sequence[Chunk] = ()) -> None:
        self._games_left = games = Counter[object]()
        seconds: dict[object, float] = {}
        for chunk in planned:
            for setup in chunk.group:
                games[kind := _kind(chunk, setup)] += len(chunk.games)
                if kind not in seconds:
                    seconds[kind] = _seconds_per_game(replace(chunk, group=(setup,)))
        whole = sum(games[kind] * seconds[kind] for kind in games)
        self._weights = {kind: each * games.total() / whole for kind, each in seconds.items()}

    def surplus(self, chunk: Chunk) -> float:
        """How many games of average weight these are worth, beyond their number."""
        weights = (self._weights.get(_kind(chunk, each), 1) - 1 for each in chunk.group)
        return len(chunk.games) * sum(weights) if self._weights else 0

    def take(self, chunk: Chunk) -> float:
        """Strike these games off those that were planned, and return the surplus of those."""
        surplus = 0.0
        for kind in (_kind(chunk, each) for each in chunk.group if self._weights):
            games = min(len(chunk.games), self._games_left[kind])
            self._games_left[kind] -= games
            surplus += games * (self._weights.get(kind, 1) - 1)
        return surplus


def _kind(chunk: Chunk, setup: Setup) -> object:
    players = frozenset((each.player, each.budget, each.level) for each in setup.lineup)
    return setup.game, chunk.extra.needs_events, players


def _seconds_per_game(chunk: Chunk) -> float:
    def seconds(games: int) -> float:
        return play_chunk(replace(chunk, games=range(_FIRST_GAME, _FIRST_GAME + games))).seconds

    seconds(games := 1)  # The first call also sets the table up.
    while (taken := seconds(games)) < _TIMED_SECONDS:
        games *= 4
    return taken / games
