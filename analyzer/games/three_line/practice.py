"""The tables at which Three-Line's starting network learns, and how long a master learns."""

from collections.abc import Mapping
from typing import Any

from analyzer.common.dice import Dice
from analyzer.games.three_line.options import OPTIONS, VARIANTS, most_lines, resolve
from analyzer.model.options import Options
from analyzer.model.rules import Rules

PRACTICE_TABLES = 2000
START_GAMES = 100_000
# With many fewer, masters from two seeds disagree on how many games are unfinished.
FIRST_USE_GAMES = 12_000

_DEFAULTS = Options({option.name: option.default for option in OPTIONS})
_PLAYERS = (2, 4, 2, 3, 2, 4, 2, 5, 3, 2, 6)
# By option: how often it is changed, and to what.
_CHANGES = {
    "lines_to_win": (0.45, (1, 2, 2, 2, 4, 4, 5, 6, 9)),
    "actions": (0.3, (1, 1, 3, 3, 4)),
    "first_turn_actions": (0.1, (1, 2, 3)),
    "opening": (0.15, ("none",)),
    "mover": (0.15, ("any_face_up",)),
    "exhausted": (0.2, ("draw",)),
}
_HOUSE_RULES = {
    "line_length": (0.25, (4,)),
    "diagonals": (0.35, (True,)),
    "copies": (0.4, (4, 4, 5, 6, 9, 9)),
    "dittos": (0.2, (0, 1, 2, 5, 6, 9)),
    "balls": (0.2, (0, 1, 5, 6, 9)),
    "kinds": (0.1, (25,)),
}
_SIDES = (4, 5, 5, 6, 6, 7, 7, 8, 9)
_HANDICAPS = {"lines_to_win": (1, 2, 2, 3, 4, 5), "actions": (1, 2, 3, 4)}


def shipped_games(rules: Rules) -> int:
    """How many games a shipped master learns from: most at the usual tables."""
    is_basic = rules.options == resolve(_DEFAULTS, None)
    return {2: 150_000, 4: 50_000}.get(rules.players, 10_000) if is_basic else 10_000


def _changed(options: Options, changes: Mapping[str, tuple[float, Any]], dice: Dice) -> Options:
    for name, (share, values) in changes.items():
        if dice.chance(share):
            options = options.set(name, dice.pick(values))
    return options


def _with_house_rules(options: Options, dice: Dice) -> Options:
    while True:
        changed = _changed(options, _HOUSE_RULES, dice)
        if dice.chance(0.5):
            rows = dice.pick(_SIDES)
            columns = rows if dice.chance(0.6) else dice.pick(_SIDES)
            changed = changed | {"rows": rows, "columns": columns}
        if most_lines(resolve(changed, None)):
            return changed


def practice_rules(number: int) -> Rules:
    """A table that a designer might try. About a fifth are a built-in variant as it stands."""
    dice = Dice(number)
    handicaps = [Options()] * _PLAYERS[number % len(_PLAYERS)]
    options = _DEFAULTS | VARIANTS[dice.pick(("basic", "basic", "basic", *VARIANTS))]
    if dice.chance(0.6):
        options = _changed(options, _CHANGES, dice)
        for name, counts in _HANDICAPS.items():
            if dice.chance(0.15):
                handicaps[0] = handicaps[0].set(name, dice.pick(counts))
    if dice.chance(0.6):
        options = _with_house_rules(options, dice)
    return Rules(resolve(options, None), None, tuple(handicaps))
