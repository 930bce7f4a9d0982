"""The tables at which Three-Line's starting network learns, and how long a master learns."""

from analyzer.common.dice import Dice
from analyzer.games.three_line.options import OPTIONS, VARIANTS, resolve
from analyzer.model.options import Options
from analyzer.model.rules import Rules

PRACTICE_TABLES = 2000
START_GAMES = 100_000
# With many fewer, masters from two seeds disagree on how many games are unfinished.
FIRST_USE_GAMES = 12_000

_DEFAULTS = Options({option.name: option.default for option in OPTIONS})
_PLAYERS = (2, 4, 2, 3, 2, 4, 2, 5, 3)
# By option: how often it is changed, and to what.
_CHANGES = {
    "lines_to_win": (0.45, (1, 2, 2, 2, 4, 4, 5, 6, 9)),
    "actions": (0.3, (1, 1, 3, 3, 4)),
    "first_turn_actions": (0.1, (1, 2, 3)),
    "opening": (0.15, ("none",)),
    "mover": (0.15, ("any_face_up",)),
    "exhausted": (0.2, ("draw",)),
}
_HANDICAPS = {"lines_to_win": (1, 2, 2, 3, 4, 5), "actions": (1, 2, 3, 4)}


def shipped_games(rules: Rules) -> int:
    """The tables that most questions are about get the most."""
    is_usual = rules.players in (2, 4) and rules.options == resolve(_DEFAULTS, None)
    return 50_000 if is_usual else 10_000


def practice_rules(number: int) -> Rules:
    """A table that a designer might try. About half are a built-in variant as it stands."""
    dice = Dice(number)
    handicaps = [Options()] * _PLAYERS[number % len(_PLAYERS)]
    options = _DEFAULTS | VARIANTS[dice.pick(("basic", "basic", "basic", *VARIANTS))]
    if dice.chance(0.6):
        for name, (share, values) in _CHANGES.items():
            if dice.chance(share):
                options = options.set(name, dice.pick(values))
        for name, counts in _HANDICAPS.items():
            if dice.chance(0.15):
                handicaps[0] = handicaps[0].set(name, dice.pick(counts))
    return Rules(resolve(options, None), None, tuple(handicaps))
