"""Decks and other sheets, given as a path or a DataFrame."""

import hashlib
import os
from pathlib import Path
from typing import Any

from analyzer.common.errors import InputError
from analyzer.common.named import Named
from analyzer.common.paths import in_folder, to_path
from analyzer.common.text_files import read_bytes
from analyzer.model.game import Game


def find_deck(game: Game, path: object, folder: Path = Path()) -> Any:
    """The deck in a file or a DataFrame, or None for the built-in one."""
    if path is None:
        return None
    if not game.decks:
        refusal = f"{game.title} has no deck to replace, so it takes no deck file."
        raise InputError(f"{refusal} {game.terms.instead_of_deck}".strip())
    return game.decks.read(*sheet_file(path, "a deck", folder))


def sheet_file(given: object, what: str, folder: Path = Path()) -> tuple[bytes, str]:
    """Its content and its name. A DataFrame is read as its CSV file would be."""
    if not isinstance(given, Named):
        path = in_folder(folder, str(given))
        return read_bytes(path), path
    if not hasattr(frame := given.value, "to_csv"):
        raise InputError(f"{what} is a file or a DataFrame, and {given} is neither.")
    # An index is a column like any other, unless it only numbers the rows.
    has_index = any(frame.index.names) or frame.index.dtype.kind not in "iu"
    return frame.to_csv(index=has_index).encode(errors="replace"), given.name


def sheet_key(given: object) -> str:
    """A few characters that tell sheets of one name apart, and stay the same as a file grows."""
    if isinstance(given, Named):
        origin = sheet_file(given, "a sheet")[0]
    else:
        origin = os.fsencode(to_path(str(given)).resolve())
    return hashlib.sha256(origin).hexdigest()[:6]
