"""The verdicts on the designer's claim, in words."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from analyzer.studies.balance.plan import Plan
from analyzer.studies.balance.wording import Finding, at_counts, by_count
from analyzer.words import in_words

_EFFECTS = {
    "fewer_comebacks": {
        "supported": "leaves fewer comebacks",
        "contradicted": "gives more comebacks, not fewer,",
        "no_effect": "makes no practical difference to comebacks",
        "undecided": "has no settled effect on comebacks",
    },
    "favours_skill": {
        "supported": "favours skill",
        "contradicted": "rewards skill less, not more,",
        "no_effect": "makes no practical difference to skill",
        "undecided": "has no settled effect on skill",
    },
}
_MEASURES = {
    "fewer_comebacks": "Among experts, wins from behind at halfway change by",
    "favours_skill": "The win share of one expert among novices changes by",
}


def claim_findings(plan: Plan, claims: pd.DataFrame, checks: pd.DataFrame) -> Iterator[Finding]:
    for _, rows in claims.groupby(["claim", "variant"], sort=False):
        claim, variant = rows["claim"].iloc[0], rows["variant"].iloc[0]
        own = checks[(checks["claim"] == claim) & (checks["variant"] == variant)]
        verdicts = [
            f"{str(verdict).replace('_', ' ')} {at_counts(alike['players'])}"
            for verdict, alike in rows.groupby("verdict", sort=False)
        ]
        sentences = [f"Verdict: {'; '.join(verdicts)}."]
        sentences.append(f"{_MEASURES[claim]} {by_count(rows, 'difference')}.")
        sentences += _dependence(own, rows)
        sentences += [_on_decks(own, row) for row in rows.to_dict("records") if row["decks"]]
        sentences += [
            f"At {row['players']} players, about {row['games_needed']:,} games would settle it."
            for row in rows[rows["verdict"] == "undecided"].to_dict("records")
        ]
        commands = [
            plan.command(table, "compare", "basic", variant, "--details") for table in plan.tables
        ]
        is_decisive = rows["main_verdict"].isin(["supported", "contradicted"]).any()
        headline = _headline(claim, variant, rows)
        yield Finding(
            headline, " ".join(sentences), "claims", commands, weight=1000 if is_decisive else 0.9
        )


def _headline(claim: str, variant: str, rows: pd.DataFrame) -> str:
    effects = [
        f"{_EFFECTS[claim][str(verdict)]} {at_counts(alike['players'])}"
        for verdict, alike in rows.groupby("main_verdict", sort=False)
    ]
    doubted = rows.loc[rows["verdict"] == "depends", "players"]
    decisive = rows["main_verdict"].isin(["supported", "contradicted"]).sum()
    where = "" if len(doubted) == decisive or doubted.empty else f" {at_counts(doubted)}"
    but = f" But{where} some other checks point the other way." * (not doubted.empty)
    return f"The {variant} rule {in_words(effects)}.{but}"


def _dependence(checks: pd.DataFrame, verdicts: pd.DataFrame) -> Iterator[str]:
    counts_by_label: dict[str, list[int]] = {}
    for row in verdicts[verdicts["verdict"] == "depends"].to_dict("records"):
        for label in row["depends_on"].split("; "):
            counts_by_label.setdefault(label, []).append(row["players"])
    kinds = dict(zip(checks["check"], checks["kind"], strict=True))
    words = {"measure": "by the measure \u201c{}\u201d", "skill": "for {}", "reading": "under {}"}
    against = [
        f"{words.get(kinds.get(label, ''), 'on {}').format(label)} ({at_counts(counts)})"
        for label, counts in counts_by_label.items()
    ]
    if against:
        yield f"It goes clearly the other way {in_words(against)}."


def _on_decks(checks: pd.DataFrame, row: Any) -> str:
    decks = checks.loc[
        (checks["kind"] == "deck") & (checks["players"] == row["players"]), "verdict"
    ]
    start, counts = f"At {row['players']} players", decks.value_counts()
    if row["main_verdict"] == "undecided":
        found = [
            f"{str(verdict).replace('_', ' ')} on {count}" for verdict, count in counts.items()
        ]
        return f"{start}, of {len(decks)} plausible decks, it is {in_words(found)}."
    unsettled = counts.get("undecided", 0)
    rest = f" {unsettled} more are too close to call." if unsettled else ""
    return f"{start} this holds on {row['holds_on_decks']} of {len(decks)} decks.{rest}"
