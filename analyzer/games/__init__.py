"""The registry of games. A game's code is imported when it is first asked for."""

from collections.abc import Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any

from analyzer.common.errors import one_of

if TYPE_CHECKING:
    from analyzer.model.description import Description
    from analyzer.model.game import Game

GAMES = {
    "unchibasami": "analyzer.games.unchibasami",
    "three-line": "analyzer.games.three_line",
}
# The game files in analyzer/examples/, which `analyzer new` copies.
EXAMPLES = (
    "pig",
    "kuhn",
    "tic-tac-toe",
    "goofspiel",
    "deck-builder",
    "co-op",
    "draft",
    "unchibasami",
)


def description_of(document: Mapping[str, Any]) -> "Description":
    """Describe the game of a stored result. A file's words are in it, so the file is never run."""
    from analyzer.model.description import Description, Terms

    if document["game"] in GAMES:
        return load_game(document["game"])
    return Description(name=document["game"], terms=Terms(**document["terms"]))


def load_game(name: str) -> "Game":
    """Import the built-in game of this name."""
    return import_module(GAMES[one_of(name, GAMES, "game")]).GAME
