"""A game's first page: what a publisher who reads nothing else should know."""

from collections.abc import Iterator, Mapping
from pathlib import PurePath
from textwrap import shorten
from typing import NamedTuple

import pandas as pd

from analyzer.common.text import readable
from analyzer.studies.balance import together
from analyzer.studies.balance.advice import RuleAdvice, advice
from analyzer.studies.balance.card_headlines import card_headlines
from analyzer.studies.balance.evidence import Evidence
from analyzer.studies.balance.headlines import Headline, headlines
from analyzer.studies.balance.plan import Plan
from analyzer.studies.tidy_tables import tidy
from analyzer.wording import counts, rule_caveats, rule_sentence
from reports.language import ENGLISH, paragraph, speaking, tr, translated

_MOST_FINDINGS = 5
# Of the sheet's 350 words, the rest are for its headings and the key to its charts.
_MOST_WORDS = 305
_MOST_SUMMARY_LETTERS, _MOST_CHANGES_TOLD = 200, 2


class FirstPage(NamedTuple):
    """The words of one game's first page."""

    title: str
    about: str
    findings: list[str]
    advice: list[RuleAdvice]
    limits: str

    @property
    def words(self) -> int:
        advised = (text for each in self.advice for text in each)
        return len(" ".join([self.about, *self.findings, *advised, self.limits]).split())


def first_page(
    evidence: Evidence, tables: Mapping[str, pd.DataFrame]
) -> tuple[FirstPage, pd.DataFrame]:
    """Write the page, and the rows of its charts by the number of the finding."""
    if evidence.warnings:
        page = _page(evidence, tables, [])
        return page._replace(about=paragraph(*evidence.warnings, page.about), advice=[]), tidy([])
    # Every language has the findings that fit in English.
    with speaking(ENGLISH):
        found = _ranked(evidence, tables)[:_MOST_FINDINGS]
        while len(found) > 1 and _page(evidence, tables, found).words > _MOST_WORDS:
            found.pop()
    found = _ranked(evidence, tables)[: len(found)]
    rows = tidy(
        {"finding": number, "axis": each.axis, "unit": each.unit} | row
        for number, each in enumerate(found, 1)
        for row in each.rows
    )
    return _page(evidence, tables, found), rows


def _ranked(evidence: Evidence, tables: Mapping[str, pd.DataFrame]) -> list[Headline]:
    if not evidence.plan.has_rivals:
        return together.headlines(evidence.plan, tables)
    found = list(headlines(evidence, tables))
    if "cards" in tables:
        found += card_headlines(evidence.plan, tables["cards"])
    return sorted(found, key=lambda each: -each.weight)


def _page(
    evidence: Evidence, tables: Mapping[str, pd.DataFrame], found: list[Headline]
) -> FirstPage:
    plan = evidence.plan
    return FirstPage(
        translated(plan.game.title),
        paragraph(*_about(plan)),
        [each.text for each in found],
        list(advice(plan, tables)),
        paragraph(*_limits(evidence)),
    )


def _about(plan: Plan) -> Iterator[str]:
    """Introduce the game, and how it was tested."""
    yield shorten(translated(plan.game.terms.summary), _MOST_SUMMARY_LETTERS, placeholder="…")
    where, deck = counts(each.players for each in plan.master_tables), plan.focus.deck
    if deck and deck.path:
        yield tr(
            "We tested the cards in {file} at {counts} with masters: simulated players that taught "
            "themselves to play.",
            file=readable(PurePath(deck.path).name),
            counts=where,
        )
    else:
        yield tr(
            "We tested it at {counts} with masters: simulated players that taught themselves to "
            "play.",
            counts=where,
        )


def _limits(evidence: Evidence) -> Iterator[str]:
    """Say what the page assumes, and how far its masters can be trusted."""
    plan, changes = evidence.plan, evidence.plan.focus.changed_options
    if len(changes) > _MOST_CHANGES_TOLD:
        yield tr("{count} rules were changed, which the evidence lists.", count=len(changes))
    elif changes:
        rules = (rule_sentence(plan.game, *each) for each in changes.items())
        yield tr("The rules were changed: {rules}", rules=paragraph(*rules))
    yield from rule_caveats(plan.focus, briefly=True)
    if evidence.weaknesses:
        worst = max(evidence.weaknesses, key=lambda each: each.gain.mean)
        if worst.exact:
            yield tr("No rival can gain over {gain} on a master.", gain=worst)
        else:
            yield tr(
                "Our best attack on a master gained {gain}, at {counts}.",
                gain=worst,
                counts=counts([worst.players]),
            )
    elif not plan.has_rivals:
        yield tr("The best play may do better than these masters.")
    else:
        yield tr("How far these masters can be beaten was not measured.")
    yield tr("People may play differently.")
