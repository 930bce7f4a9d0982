"""Finds each command's display, and through it gives a result its words and its charts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib import import_module
from math import nan
from typing import Any

import pandas as pd

from analyzer.common.errors import InputError
from analyzer.displays.charts.words import footer_notes, warning_of
from analyzer.displays.privacy import without_private_texts
from analyzer.displays.trust import with_trust
from analyzer.model.result_data import ResultData
from analyzer.model.setup import Setup
from analyzer.studies.results import StudyResult, as_json
from reports.exhibits import Exhibit
from reports.language import LANGUAGES, speaking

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
    data = _in_words(command, result, masters)
    if command != "balance":
        return data
    # Only the running game can name its rules and cards, so each language's words are kept.
    translations: dict[str, dict[str, Any]] = {}
    for language in LANGUAGES:
        with speaking(language):
            worded = _in_words(command, result, masters) if language != data.language else data
        tables = {
            name: table.astype(object).where(table.notna(), None).to_dict("list")
            for name, table in worded.tables.items()
            if table is not result.tables.get(name)
        }
        translations[language] = {"heading": worded.heading, "document": worded.document}
        translations[language]["tables"] = tables
    return replace(data, translations=translations)


def _in_words(command: str, result: StudyResult, masters: Sequence[Setup]) -> ResultData:
    words = display_of(command).words(result)
    game = {} if "by_game" in words.keys else {"game": result.setups[0].game.name}
    document = game | as_json(result) | dict(words.keys)
    document |= {"findings": words.findings, "notes": words.notes}
    document = with_trust(command, document, result.setups, masters)
    paths = {path for setup in result.setups for path in _paths(setup)}
    notes = {note for setup in result.setups if setup.deck for note in setup.deck.notes}
    private, files = sorted({*notes, *result.private_notes}), {**result.files, **words.files}
    tables = {**result.tables, **words.tables}
    return ResultData(command, words.heading, document, tables, files, sorted(paths), private)


def in_language(result: ResultData, language: str) -> ResultData:
    """The same result with its words in a language. Only a balance report has several."""
    if language == result.language:
        return result
    if result.command != "balance":
        raise InputError("only a balance report has --lang. For a chart, `analyzer chart` has it.")
    if not (words := result.translations.get(language)):
        raise InputError(
            "an earlier version stored this report in one language. Give its `analyzer balance` "
            f"command again, with --lang {language}."
        )
    stored = words["tables"].items()
    tables = {name: pd.DataFrame(each).fillna(nan).infer_objects() for name, each in stored}
    heading, document = words["heading"], words["document"]
    return replace(result, heading=heading, document=document, tables={**result.tables, **tables})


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
            "warning": warning_of(result.document),
            "language": result.language,
        }
        return [
            replace(each, source=each.source or source, **shared)
            for each in display_of(result.command).exhibits(result)
            if even_if_idle or not each.says_nothing
        ]
