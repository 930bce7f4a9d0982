"""A game's words, for a stored result."""

from collections.abc import Mapping
from typing import Any

from analyzer.games import load_game
from analyzer.model.parts import Terms


def terms_of(document: Mapping[str, Any]) -> Terms:
    """A game file's are in the document, so that showing a result never runs the file."""
    if stored := document.get("terms"):
        return Terms(**stored)
    game = load_game(document["game"])
    return game.terms._replace(title=game.title)
