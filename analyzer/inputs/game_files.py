"""Finds the game and the deck that a user names: built-in ones, or files of their own."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from analyzer.common.errors import InputError
from analyzer.common.text_files import in_folder, read_text, sheet_file
from analyzer.games import load_game

if TYPE_CHECKING:
    from analyzer.model.game import Game


def find_deck(game: "Game", path: object, folder: Path = Path()) -> Any:
    """Read the deck in a file or a DataFrame. None stands for the built-in one."""
    if path is None:
        return None
    if not game.decks:
        refusal = f"{game.title} has no deck to replace, so it takes no deck file."
        raise InputError(f"{refusal} {game.terms.instead_of_deck}".strip())
    return game.decks.read(*sheet_file(path, "a deck", folder))


def with_deck(game: "Game", path: object, folder: Path = Path()) -> tuple["Game", Any]:
    """Read a deck as `find_deck` does, and give the game too, as it is with those cards."""
    deck = find_deck(game, path, folder)
    if deck and game.decks and game.decks.game_with:
        game = game.decks.game_with(deck)
    return game, deck


def find_game(given: str | Path, folder: Path = Path()) -> "Game":
    """The built-in game of this name, or FILE.py in the folder as it stands now."""
    if not (name := str(given)).lower().endswith(".py"):
        try:
            return load_game(name)
        except InputError as error:
            raise InputError(f"{error} A game of your own is given as FILE.py.") from None
    from analyzer.tabletop.assembly import game_from
    from analyzer.tabletop.texts import GameText

    path = in_folder(folder, name)
    return game_from(GameText(path, read_text(path)))
