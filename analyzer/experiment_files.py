"""Reads an experiment from TOML."""

from pathlib import Path
from typing import Any, NamedTuple

from analyzer.errors import InputError, one_of
from analyzer.games import load_game
from analyzer.grids import Grid
from analyzer.options import as_typed
from analyzer.reading import read_match
from analyzer.text_files import blaming, parse_toml, read_text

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
    "set": _TABLE,
    "vary": _TABLE,
    "format_version": _NUMBER,
}


class Experiment(NamedTuple):
    grid: Grid
    title: str | None
    games: object | None
    precision: object | None
    seed: object
    details: bool


def read_experiment(path: Path) -> Experiment:
    text = read_text(path)
    with blaming(path):
        given = _checked(parse_toml(text))
        game = load_game(given["game"])
        vary = {
            key: values if isinstance(values, list) else [values]
            for key, values in given.get("vary", {}).items()
        }
        for key in given.get("set", {}):
            if key in _KEYS:
                raise InputError(f"{key} is no option, so it belongs above the line [set].")
            one_of(key, [option.name for option in game.options], f"{game.title} option")
        grid = Grid(
            game.name,
            vary,
            given.get("players"),
            _as_list(given.get("strategy", [])),
            given.get("variant", "basic"),
            [f"{key}={as_typed(value)}" for key, value in given.get("set", {}).items()],
            given.get("deck"),
            _as_list(given.get("handicap", [])),
            given.get("fixed_seats", False),
            read_match(given.get("match"), given.get("match_by")),
            path.parent,
        )
    size = given.get("games"), given.get("precision")
    return Experiment(
        grid, given.get("title"), *size, given.get("seed", 0), given.get("details", False)
    )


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


def _as_list(value: Any) -> list[str]:
    return list(map(str, value)) if isinstance(value, list) else [value]
