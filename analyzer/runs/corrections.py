"""Metrics whose meaning has been corrected since folders were first stored.

The games are the same, so a folder goes on. But a figure of the old meaning is never added to.
"""

import json
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, NamedTuple

from analyzer.common.packed import Packed
from analyzer.model.result_data import ResultData
from analyzer.model.setup import Setup


class Correction(NamedTuple):
    game: str  # a built-in one
    metrics: tuple[str, ...]
    applies_to: Callable[[Setup], bool]
    # A stored result has no Setups. This is asked of its manifest, and its document as text.
    may_be_in: Callable[[Mapping[str, Any], str], bool]
    fault: str


def _needs_unequal_lines(setup: Setup) -> bool:
    return len({(setup.options | each.handicap)["lines_to_win"] for each in setup.lineup}) > 1


def _mentions_lines_handicap(manifest: Mapping[str, Any], document: str) -> bool:
    given = any("lines_to_win" in each["handicap"] for each in manifest["strategies"])
    return given or ":lines_to_win=" in document  # as a suggestion has it


# Only ever add to the end: what is stored refers to these by their number, from 1.
_CORRECTIONS = (
    Correction(
        "three-line",
        ("comeback", "lead_changes", "late_comeback", "deficit", "one_step_decides"),
        _needs_unequal_lines,
        _mentions_lines_handicap,
        "the standings under a handicap by the lines made, and not by those still needed",
    ),
    Correction(
        "unchibasami",
        ("bonus_decides",),
        lambda setup: any(setup.options["bonus"]),
        lambda manifest, document: True,
        "wins by the bonus without those of players who were level before it",
    ),
)
REVISION = len(_CORRECTIONS)


def corrections_to(setups: Iterable[Setup], metrics: Collection[str], since: int = 0) -> list[int]:
    """The numbers of those after a revision that change any of these metrics at these tables."""
    tables = list(setups)
    return [
        number
        for number, each in enumerate(_CORRECTIONS[since:], since + 1)
        if any(name in metrics for name in each.metrics)
        and any(table.game.typed == each.game and each.applies_to(table) for table in tables)
    ]


def outdated_notes(result: ResultData, revision: int, manifest: Mapping[str, Any]) -> list[str]:
    """What to know of a result that was stored at this revision, and is shown as it was."""
    if revision >= REVISION:
        return []
    document = json.dumps(result.document, default=Packed.unpacked)
    return [
        f"An earlier version counted {each.fault}. To correct these figures, give the run's "
        "command again."
        for each in _CORRECTIONS[revision:]
        if any(table["game"] == each.game for table in manifest["tables"])
        and any(f'"{name}"' in document for name in each.metrics)
        and each.may_be_in(manifest, document)
    ]
