"""All that it takes to open and extend the run folders of earlier versions.

Nothing stored is converted. It is read as it is, and what it lacks is made up for here.
"""

import json
import re
import shlex
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from analyzer.model.result_data import Packed, ResultData
from analyzer.model.setup import Setup
from analyzer.runs.outputs import Outputs
from analyzer.stats.metrics import MOMENTS
from analyzer.stats.tallies import Extra
from reports.tables import csv_parts

# Manifests.

# Stored runs list these options whatever their values. Any other is listed only where changed,
# so that adding one to a game leaves its runs the same experiments. Never edit this.
ALWAYS_LISTED = {
    "unchibasami": "doubles toilets second_double entry mismatch specials short_round bonus",
    "three-line": "lines_to_win actions first_turn_actions ditto ball opening mover exhausted",
}


def upgraded_manifest(stored: Mapping[str, Any], today: Mapping[str, Any]) -> dict[str, Any]:
    """A stored manifest, with today's values where only its age makes it differ."""
    upgraded = {"fingerprints": today.get("fingerprints"), **stored}  # The first release had none.
    if today["command"] == "balance":  # It plays today's built-in ones, and tallies name their own.
        upgraded["strategies"] = today["strategies"]
    return upgraded


# Tallies and saved games. Where a metric's meaning was corrected the games are the same, so a
# folder goes on. But a figure of the old meaning is never added to.


class Correction(NamedTuple):
    """A change in the meaning of some metrics of one game."""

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
    """The numbers of the corrections since a revision that change these metrics at any table."""
    tables = list(setups)
    return [
        number
        for number, each in enumerate(_CORRECTIONS[since:], since + 1)
        if any(name in metrics for name in each.metrics)
        and any(table.game.typed == each.game and each.applies_to(table) for table in tables)
    ]


# Any other metric is named in a tally's key, so no tally without it is added to. Never edit this.
_FIRST_METRICS = {
    *("length", "decisions", "tie", "unfinished", "comeback", "lead_changes", "late_comeback"),
    *("deficit", "empty_handed", "one_step_decides", "bonus_decides", "moments"),
}


def tally_revisions(group: Sequence[Setup], extra: Extra) -> list[int | str]:
    """What sets today's tallies of a group apart from older ones, which are then played again."""
    game, has_details = group[0].game, extra.has_details
    revisions: list[int | str] = [
        *corrections_to(group, list(map(str, game.listed_metrics(has_details))))
    ]
    # Older tallies lack the moments, which only sealed choices set apart from the decisions.
    if has_details and game.kernel.has_sealed_choices:
        revisions.append(MOMENTS.name)
    # The release could compile a rare branch of a game file to what Python would not do.
    if game.origin.source:
        revisions.append("as in Python")
    tallied = (name for name, each in game.metrics.items() if each.spec)
    return [*revisions, *(name for name in tallied if name not in _FIRST_METRICS)]


def first_groups(command: str, players: Sequence[int]) -> Iterator[list[int]]:
    """Which cells of a sweep or a comparison were played together, given each one's players.

    Earlier versions kept no list of that. Never edit this.
    """
    families = [[at for at, each in enumerate(players) if each == size] for size in set(players)]
    if command == "compare":
        yield from families
        return
    for baseline, *others in [range(len(players))] if len(families) == len(players) else families:
        for first in range(0, max(len(others), 1), 24):
            yield [baseline, *others[first : first + 24]]


# Results.

# How releases quoted from a user's file. A balance report of two games puts a title before it.
_NOTE_ON_A_FILE = re.compile(r"""(In ['"]|Ignored in the sheet: ).*""", re.DOTALL)


def upgraded_result(stored: dict[str, Any], manifest: Mapping[str, Any]) -> ResultData:
    """A result from its stored parts, knowing what in it is private and what is outdated."""
    revision = stored.pop("revision", 0)
    result = ResultData(**stored)
    if "paths" not in stored:
        notes = [found[0] for found in map(_NOTE_ON_A_FILE.search, result.notes) if found]
        result = replace(result, paths=_paths_in(result, manifest), private_notes=notes)
    return replace(result, outdated=_outdated_notes(result, revision, manifest))


def _outdated_notes(result: ResultData, revision: int, manifest: Mapping[str, Any]) -> list[str]:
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


def balance_tables(result: ResultData, game: str) -> dict[str, pd.DataFrame]:
    """One game's tables of a balance report, by their own names, as today's report has them.

    Earlier ones had no column for the kind of player: NAME was of experts, and master-NAME not.
    """
    prefix = f"{game}-"
    own = {
        key.removeprefix(prefix): each
        for key, each in result.tables.items()
        if key.startswith(prefix)
    }
    if "strategy" in own["metrics"]:
        return own
    tables = {
        name: each if "strategy" in each else each.assign(strategy="expert")
        for name, each in own.items()
    }
    for name in ("metrics", "seats", "claims", "checks"):
        if (masters := tables.pop(f"master-{name}", None)) is not None:
            experts = [tables[name]] if name in ("metrics", "seats") else []
            tables[name] = pd.concat(
                [*experts, masters.assign(strategy="master")], ignore_index=True
            )
    if (
        bars := tables.get("first-page")
    ) is not None and "band_from" in bars:  # A band from 0 was a flaw's limit.
        is_limit = bars["band_from"] == 0
        bands = {name: bars[name].mask(is_limit) for name in ("band_from", "band_to")}
        tables["first-page"] = bars.assign(limit=bars["band_to"].where(is_limit), **bands)
    return tables


def _paths_in(result: ResultData, manifest: Mapping[str, Any]) -> list[str]:
    """Every name and word that may be a path."""
    document, cells = result.document, result.tables.get("cells")
    return [
        *(strategy["name"] for strategy in manifest["strategies"]),
        document.get("strategy", "").removeprefix("a rough "),
        *(cells["deck"].unique() if cells is not None and "deck" in cells else ()),
        *(word for command in _commands(document) for word in _words(command)),
    ]


def _commands(document: Mapping[str, Any]) -> Iterator[str]:
    """The command lines that a result suggests."""
    for finding in document.get("evidence", ()):
        yield from (*finding["commands"], finding.get("cure", ""))
    if "player" in document:  # The last finding of `learn` says how to play it.
        yield document["findings"][-1]


def _words(command: str) -> list[str]:
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.escape = True, ""  # A backslash is part of a Windows path.
    return list(words)


def record_outputs(outputs: Outputs, stored: ResultData, charts: Mapping[str, str]) -> None:
    """Record what a stored result wrote, in a folder from before there was such a record.

    `charts` has each chart's name today, by the name that it had.
    """
    for text in stored.files.values():
        outputs.record([text.encode()])
    for notes in {" ".join(stored.document.get("notes", ())), " ".join(stored.notes)}:
        for table in stored.tables.values():
            outputs.record(csv_parts(table, notes=notes))
    # No chart or page comes out the same twice, so an edit to one cannot be told.
    for old, new in ({name: name for name in stored.tables} | dict(charts)).items():
        for suffix in (".png", ".svg"):
            outputs.adopt(old + suffix, new + suffix)
    for name in ("report.html", "cells.parquet"):
        outputs.adopt(name, name)
