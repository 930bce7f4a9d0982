"""Reads an experiment from TOML."""

import tomllib
from pathlib import Path
from typing import Any

from analyzer.common.errors import InputError, one_of
from analyzer.common.numbers import refuse_ambiguous_point, run_size, seed_number
from analyzer.common.text import readable
from analyzer.common.text_files import blaming, parse_toml, read_text
from analyzer.inputs.grids import BUILT_IN_DECK, Experiment, read_axes, read_cells
from analyzer.inputs.table_spec import read_table

EXPERIMENT_FORMAT = 1
_NUMBER = (int, float, str), "a number"
_TEXT = (str,), "text in quotes"
_TEXTS = (str, list), "text in quotes, or a list"
_SWITCH = (bool,), "true or false"
_TABLE = (dict,), "a table, with its name in square brackets"
_KEYS: dict[str, tuple[tuple[type, ...], str]] = {
    "title": _TEXT,
    "game": _TEXT,
    "games": _NUMBER,
    "precision": _NUMBER,
    "learn_games": _NUMBER,
    "seed": _NUMBER,
    "players": _NUMBER,
    "strategy": _TEXTS,
    "fixed_seats": _SWITCH,
    "variant": _TEXT,
    "deck": _TEXT,
    "handicap": _TEXTS,
    "match": _NUMBER,
    "match_by": _TEXT,
    "details": _SWITCH,
    "pace": _NUMBER,
    "set": _TABLE,
    "vary": _TABLE,
    "format_version": _NUMBER,
}


def read_experiment(path: Path, replacements: dict[str, Any]) -> Experiment:
    """The replacements take the place of the file's keys of those names."""
    text = read_text(path)
    with blaming(path):
        given = _checked(parse_toml(text)) | replacements
        for key in ("games", "learn_games"):
            if isinstance(given.get(key), float) and key not in replacements:
                # TOML reads 100.000 as a hundred, so look at how it was written.
                refuse_ambiguous_point(tomllib.loads(text, parse_float=str)[key], key)
        for key in given.get("set", {}):
            if key in _KEYS:
                raise InputError(f"{key} is no option, so it belongs above the line [set].")
        axes = {
            key: values if isinstance(values, list) else [values]
            for key, values in given.get("vary", {}).items()
        }
        return plan_experiment(given | {"vary": axes}, path.parent)


def plan_experiment(given: dict[str, Any], folder: Path = Path()) -> Experiment:
    """From the keys of a file, which are also the arguments of `sweep`."""
    deck = None if given.get("deck") == BUILT_IN_DECK else given.get("deck")
    table = read_table(
        given["game"],
        given.get("variant", "basic"),
        given.get("set"),
        deck,
        given.get("strategy"),
        given.get("handicap"),
        given.get("fixed_seats", False),
        given.get("players"),
        given.get("match"),
        given.get("match_by"),
        folder,
        given.get("learn_games"),
        given.get("pace"),
    )
    size = given.get("games"), given.get("precision")
    games = run_size(*size, table.game.default_games, table.match_games)
    seed, title = seed_number(given.get("seed", 0)), given.get("title")
    cells = read_cells(table, read_axes(table.game, given["vary"]), folder)
    details = given.get("details", False) or table.pace is not None
    return Experiment(cells, table.rules_name, title and readable(title), games, seed, details)


def _checked(given: dict[str, Any]) -> dict[str, Any]:
    for key, value in given.items():
        types, wanted = _KEYS[one_of(key, _KEYS, "key")]
        if type(value) not in types:
            raise InputError(f"{key} must be {wanted}, not {str(value)[:60]}.")
    if given.get("format_version", EXPERIMENT_FORMAT) != EXPERIMENT_FORMAT:
        raise InputError(f"this analyzer reads only format_version {EXPERIMENT_FORMAT}.")
    if "game" not in given:
        raise InputError('the game is missing. Add a line such as game = "unchibasami".')
    return given
