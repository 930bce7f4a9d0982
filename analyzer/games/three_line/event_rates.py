"""What a Three-Line player does, and how it pays."""

from collections.abc import Iterator

import numpy as np

from analyzer.model.events import EventRate, EventTable
from analyzer.model.rules import Rules
from kernels.core.events import MOVE
from kernels.games.three_line.grid import CELLS, WINDOWS
from kernels.games.three_line.state import STAY, EventKind, Phase

_STAGE_FLIPS = 18


def dispensable(rules: Rules) -> dict[str, str]:
    return ({"warp": "never warps"} if rules["ball"] else {}) | {"swap": "never swaps"}


def of_player(rules: Rules, events: EventTable) -> Iterator[EventRate]:
    kind, ours = events.kind, events.ours
    flip, warp, _, swap = ((kind == MOVE) & (events.subject == phase) for phase in Phase)
    moved, line = events.amount != STAY, kind == EventKind.LINE
    flips_before_game = np.cumsum(events.per_game(flip)) - events.per_game(flip)
    flip_number = np.cumsum(flip) - flips_before_game[events.game]

    scores = events.followed_by(flip, line)
    for topic, chances, taken in (
        ("Actions that make a line, by stage", flip, scores),
        ("Swaps rather than stays, by stage", swap, moved),
    ):
        for first in range(1, CELLS + 1, _STAGE_FLIPS):
            last = min(first + _STAGE_FLIPS - 1, CELLS)
            within = (first <= flip_number) & (flip_number <= last)
            yield events.rate(topic, f"flips {first} to {last}", ours & chances & within, taken)

    topic, action = "Ditto and the Ball", events.latest(flip)
    if rules["ditto"]:
        yield events.rate(topic, "lines that use a Ditto", ours & line, events.amount == 1)
    if rules["ball"]:
        showed_ball, warped = (events.followed_by(flip, later) for later in (warp, warp & moved))
        yield events.rate(topic, "lines made with a Ball's warp", ours & line, warped[action])
        yield events.rate(topic, "warps, when able", ours & warp, moved)
        yield events.rate(topic, "Ball flips that make a line", ours & showed_ball, scores)
        yield events.rate(topic, "other flips that make a line", ours & flip & ~showed_ball, scores)

    lines_before_game = np.cumsum(events.per_game(line)) - events.per_game(line)
    first_line = line & (np.cumsum(line) - lines_before_game[events.game] == 1)
    for case, games in (
        ("all games", np.ones(len(events.wins), bool)),
        ("made the first line", events.per_game(first_line & ours) > 0),
        ("a rival made the first line", events.per_game(first_line & ~ours) > 0),
    ):
        yield events.win_share("Its win share, by how the game went", case, games)


def of_cells(rules: Rules, events: EventTable) -> Iterator[EventRate]:
    """The share of games in which each cell ends up in a line."""
    line = events.kind == EventKind.LINE
    coined = np.zeros((CELLS, len(events.wins)), np.int64)
    coined[WINDOWS[events.subject[line]], events.game[line, None]] = 1
    for cell, games in enumerate(coined):
        yield EventRate("cell", str(cell), games, np.ones_like(games))
