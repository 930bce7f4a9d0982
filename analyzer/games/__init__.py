"""The registry of games. A game's code is imported when it is first asked for."""

from importlib import import_module
from typing import TYPE_CHECKING

from analyzer.common.errors import one_of

if TYPE_CHECKING:
    from analyzer.model.game import Game

GAMES = {
    "unchibasami": "analyzer.games.unchibasami",
    "three-line": "analyzer.games.three_line",
}
# The game files in analyzer/examples/, which `analyzer new` copies.
EXAMPLES = ("pig", "kuhn", "tic-tac-toe", "goofspiel", "unchibasami")


def load_game(name: str) -> "Game":
    return import_module(GAMES[one_of(name, GAMES, "game")]).GAME
