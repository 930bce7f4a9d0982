"""Names for writing a game of your own as one file. See docs/game-files.md.

The modules of this package are internal. They make such a file into a Game like any other.

the file --run for each table--> Declaration --+--> layout, compiled rules --> the one kernel
                                               +--> plain Python: checks, faults and replays
"""

from analyzer.tabletop.declaring import (
    cards,
    number,
    option,
    players,
    points,
    roles,
    say,
    seat,
    sheet,
    tally,
    teams,
)
from kernels.game_files.state import EVERYONE, NOBODY
from kernels.game_files.verbs import draw, end_round, finish, lose, roll, shuffle, tie, win

__all__ = [
    "EVERYONE",
    "NOBODY",
    "cards",
    "draw",
    "end_round",
    "finish",
    "lose",
    "number",
    "option",
    "players",
    "points",
    "roles",
    "roll",
    "say",
    "seat",
    "sheet",
    "shuffle",
    "tally",
    "teams",
    "tie",
    "win",
]
