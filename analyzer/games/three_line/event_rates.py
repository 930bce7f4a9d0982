"""What a Three-Line player does, and how it pays."""

from collections.abc import Iterator

import numpy as np

from analyzer.games.three_line.options import cell_count, has_ball, has_ditto
from analyzer.model.description import Card
from analyzer.model.events import EventTable
from analyzer.model.figures import Figure
from analyzer.model.rules import Rules
from kernels.core.events import MOVE
from kernels.games.three_line.bit_grid import WINDOWS
from kernels.games.three_line.grid import CELLS, board_cells
from kernels.games.three_line.state import STAY, EventKind, Phase
from reports.language import tr

_STAGES = 4.5  # so that the usual board has stages of 18 flips


def dispensable(rules: Rules) -> dict[str, str]:
    """Name the phases in which a player may decline, each with words for always doing so."""
    return ({"warp": "never warps"} if has_ball(rules.options) else {}) | {"swap": "never swaps"}


def of_player(rules: Rules, events: EventTable) -> Iterator[Figure]:
    """Count how often the first strategy does each thing, by topic and case."""
    kind, ours = events.kind, events.ours
    flip, warp, _, swap = ((kind == MOVE) & (events.subject == phase) for phase in Phase)
    moved, line = events.amount != STAY, kind == EventKind.LINE
    flip_number = events.so_far(flip)

    scores, cells = events.followed_by(flip, line), cell_count(rules.options)
    stage_flips = round(cells / _STAGES)
    for topic, chances, taken in (
        ("Actions that make a line, by stage", flip, scores),
        ("Swaps rather than stays, by stage", swap, moved),
    ):
        for first in range(1, cells + 1, stage_flips):
            last = min(first + stage_flips - 1, cells)
            within = (first <= flip_number) & (flip_number <= last)
            yield events.rate(topic, f"flips {first} to {last}", ours & chances & within, taken)

    topic, action = "Ditto and the Ball", events.latest(flip)
    if has_ditto(rules.options):
        yield events.rate(topic, "lines that use a Ditto", ours & line, events.amount == 1)
    if has_ball(rules.options):
        showed_ball, warped = (events.followed_by(flip, later) for later in (warp, warp & moved))
        yield events.rate(topic, "lines made with a Ball's warp", ours & line, warped[action])
        yield events.rate(topic, "warps, when able", ours & warp, moved)
        yield events.rate(topic, "Ball flips that make a line", ours & showed_ball, scores)
        yield events.rate(topic, "other flips that make a line", ours & flip & ~showed_ball, scores)

    first_line = line & (events.so_far(line) == 1)
    for case, games in (
        ("all games", np.ones(len(events.wins), bool)),
        ("made the first line", events.per_game(first_line & ours) > 0),
        ("a rival made the first line", events.per_game(first_line & ~ours) > 0),
    ):
        yield events.win_share(case, games)


def of_cells(rules: Rules, events: EventTable) -> Iterator[Figure]:
    """The share of games in which each cell ends up in a line."""
    line = events.kind == EventKind.LINE
    coined = np.zeros((CELLS, len(events.wins)), np.int64)
    coined[WINDOWS[events.subject[line], : rules["line_length"]], events.game[line, None]] = 1
    for cell in board_cells(rules["rows"], rules["columns"]):
        yield Figure("cell", str(cell), coined[cell], np.ones_like(coined[cell]))


def cards(rules: Rules) -> Iterator[Card]:
    """List the special tiles that act under these rules."""
    if has_ditto(rules.options):
        yield Card("ditto", "special", tr("Ditto"), rules["dittos"])
    if has_ball(rules.options):
        yield Card("ball", "special", tr("the Ball"), rules["balls"])


def of_cards(rules: Rules, events: EventTable) -> Iterator[Figure]:
    """Count the lines that Ditto and the Ball bring. One is the Ball's if its action had a warp."""
    line = events.kind == EventKind.LINE
    flip, warp, *_ = ((events.kind == MOVE) & (events.subject == phase) for phase in Phase)
    warped = events.followed_by(flip, warp & (events.amount != STAY))[events.latest(flip)]
    yield from events.of_takers("ditto", line & (events.amount == 1))
    yield from events.of_takers("ball", line & warped)
