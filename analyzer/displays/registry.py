"""Finds each command's display, and through it gives a result its words and its charts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib import import_module
from typing import Any

from analyzer.displays.charts.words import footer_notes, weak_masters
from analyzer.displays.privacy import without_private_texts
from analyzer.displays.shared import Words
from analyzer.displays.trust import with_trust
from analyzer.model.result_data import ResultData
from analyzer.model.setup import Setup
from analyzer.studies.results import StudyResult, WordedResult, as_json
from reports.exhibits import Exhibit
from reports.language import speaking

DISPLAYED = (
    *("advise", "balance", "compare", "dry_run", "exploit", "learn"),
    *("playtests", "simulate", "suggest", "sweep", "tournament", "tune"),
)


def display_of(command: str) -> Any:
    """Import the display of one of those commands."""
    return import_module(f"{__package__}.{command}")


def result_data(command: str, result: StudyResult, masters: Sequence[Setup]) -> ResultData:
    """Put a study's result into words, and into the form that is stored and shown.

    `masters` are the tables whose masters it seated.
    """
    if isinstance(result, WordedResult):
        words, document = Words(result.heading, result.findings, result.notes), as_json(result)
    else:
        words = display_of(command).words(result)
        document = {"game": result.setups[0].game.name} | as_json(result)
    document |= {**words.keys, "findings": words.findings, "notes": words.notes}
    document = with_trust(command, document, result.setups[0], masters)
    paths = {path for setup in result.setups for path in _paths(setup)}
    notes = {note for setup in result.setups if setup.deck for note in setup.deck.notes}
    private, files = sorted({*notes, *result.private_notes}), {**result.files, **words.files}
    return ResultData(
        command, words.heading, document, result.tables, files, sorted(paths), private
    )


def _paths(setup: Setup) -> Iterator[str]:
    """Each name in a Setup that a user may have given as a path."""
    yield setup.game.typed
    if setup.deck:
        yield setup.deck.path
    for strategy in setup.strategies:
        yield from (strategy.name, strategy.typed)


def exhibits(result: ResultData, even_if_idle: bool = False) -> list[Exhibit]:
    """List a result's charts. Each says where it comes from, since it may be passed on alone."""
    result = without_private_texts(result)
    with speaking(result.language):
        source = " ".join([f"{result.heading}.", *footer_notes(result.notes)])
        shared = {
            "heading": result.document.get("title") or "",
            "warning": weak_masters(result.document),
            "language": result.language,
        }
        return [
            replace(each, source=each.source or source, **shared)
            for each in display_of(result.command).exhibits(result)
            if even_if_idle or not each.says_nothing
        ]
