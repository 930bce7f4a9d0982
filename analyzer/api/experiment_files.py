"""What describes a sweep, as arguments or as the keys of a TOML file."""

import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from analyzer.api import groups
from analyzer.api.arguments import Argument, Unparsed
from analyzer.api.forms import Pairs, check_form
from analyzer.common.errors import InputError, blaming, one_of
from analyzer.common.numbers import refuse_ambiguous_point
from analyzer.common.text_files import parse_toml, read_text

if TYPE_CHECKING:
    from analyzer.inputs.grids import Experiment

EXPERIMENT_FORMAT = 1
_TOML_WORDS = {
    bool: "true or false",
    int: "a number",
    str: "text in quotes",
    Iterable: "a list of those",
    Mapping: "a table, with its name in square brackets",
}


class ExperimentKeys(groups.SeatedTable, groups.Measures, groups.Title, groups.Size):
    """The arguments that describe a sweep, each of which is also a key of an experiment file."""

    vary: Unparsed[Pairs] = Argument(
        "KEY=V1,V2",
        "The values to try, the baseline first, of an option, players, variant, strategy, deck or "
        "a handicap. Repeatable.",
    )

    def plan(self, folder: Path = Path()) -> "Experiment":
        """Every cell, checked and ready to play. Paths start from the folder."""
        from analyzer.inputs.grids import BUILT_IN_DECK, Experiment, read_axes, read_cells

        table = self.table(folder=folder, deck=None if self.deck == BUILT_IN_DECK else self.deck)
        games = self.game_count(table.game.default_games, table.match_games)
        cells = read_cells(table, read_axes(table.game, self.vary), folder)
        return Experiment(cells, table.rules_name, self.title, games, self.seed, self.has_details)


def read_experiment(path: Path, replacements: Mapping[str, Any]) -> "Experiment":
    """The sweep in a file, with the replacements in place of its keys of those names."""
    text = read_text(path)
    with blaming(path):
        keys = parse_toml(text)
        _check_keys(keys)
        keys.pop("format_version", None)
        for key in ("games", "learn_games"):
            if isinstance(keys.get(key), float) and key not in replacements:
                # TOML reads 100.000 as a hundred, so look at how it was written.
                refuse_ambiguous_point(tomllib.loads(text, parse_float=str)[key], key)
        if isinstance(axes := keys.get("vary"), dict):  # One text is one value, commas and all.
            keys["vary"] = {k: v if isinstance(v, list) else [v] for k, v in axes.items()}
        return ExperimentKeys(**{**keys, **replacements}).plan(path.parent)


def _check_keys(keys: Mapping[str, Any]) -> None:
    """Refuse a key that is unknown, missing, misplaced or of the wrong type."""
    forms = ExperimentKeys.forms | {"format_version": int}
    for key, value in keys.items():
        check_form(key, value, forms[one_of(key, forms, "key")], _TOML_WORDS)
    if keys.get("format_version", EXPERIMENT_FORMAT) != EXPERIMENT_FORMAT:
        raise InputError(f"this analyzer reads only format_version {EXPERIMENT_FORMAT}.")
    if "game" not in keys:
        raise InputError('the game is missing. Add a line such as game = "unchibasami".')
    for key in keys.get("set", {}):
        if key in forms:
            raise InputError(f"{key} is no option, so it belongs above the line [set].")
