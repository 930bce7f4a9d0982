"""The verdicts on the designer's claim, in words."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from analyzer.common.text import in_words
from analyzer.studies.balance.plan import Plan
from analyzer.studies.changes import is_same_game
from analyzer.studies.sentences import Finding, at_counts, by_count

_EFFECTS = {
    "fewer_comebacks": {
        "supported": "leaves fewer comebacks",
        "contradicted": "gives more comebacks, not fewer,",
        "no_effect": "makes no practical difference to comebacks",
        "undecided": "may or may not matter for comebacks",
    },
    "favours_skill": {
        "supported": "favours skill",
        "contradicted": "rewards skill less, not more,",
        "no_effect": "makes no practical difference to skill",
        "undecided": "may or may not matter for skill",
    },
}
_MEASURES = {
    "fewer_comebacks": "Change in wins from behind at halfway, per 100 games",
    "favours_skill": "Change in an expert's wins among novices, per 100 games",
}
# For each kind of check: what the verdict then depends on, and how one such check is named.
_KINDS = {
    "measure": ("the measure", "by the measure \u201c{}\u201d"),
    "skill": ("the players", "for {}"),
    "reading": ("the reading of the rules", "under {}"),
    "deck": ("the deck", "on {}"),
}
_SUBJECTS = {"fewer_comebacks": "comebacks", "favours_skill": "skill"}
_DECISIVE = ["supported", "contradicted"]


def claim_findings(plan: Plan, claims: pd.DataFrame, checks: pd.DataFrame) -> Iterator[Finding]:
    for _, rows in claims.groupby(["claim", "variant"], sort=False):
        claim, variant = rows["claim"].iloc[0], rows["variant"].iloc[0]
        own = checks[(checks["claim"] == claim) & (checks["variant"] == variant)]
        if is_same_game(rows):
            headline = (
                f"The {variant} rule could not be tested for {_SUBJECTS[claim]}: it changes "
                "nothing here."
            )
            text = (
                "The rules as given already include it, or the deck lacks the cards that it "
                "changes."
            )
            yield Finding(headline, text, {}, "claims", plan.comparisons(variant), weight=1)
            continue
        against = _against(own, rows)
        named = [
            f"{_KINDS[kind][1].format(label)} ({at_counts(counts)})"
            for (kind, label), counts in against.items()
        ]
        changes = plan.game.variants[variant].items()
        sentences = [
            f"The rule: {' '.join(plan.game.terms.rule_sentence(*each) for each in changes)}"
        ]
        if named:
            sentences.append(f"The effect goes clearly the other way {in_words(named)}.")
        for row in rows.to_dict("records"):
            if row["decks"]:
                sentences.append(_on_decks(own, row))
            if row["verdict"] == "undecided":
                needed = f"about {row['games_needed']:,} games would settle it"
                sentences.append(f"At {row['players']} players, {needed}.")
        if len(plan.probed) < len(plan.tables):
            varied = "Decks and readings" if plan.decks else "Readings"
            sentences.append(f"{varied} were varied only at {plan.focus.players} players.")
        verdicts = {
            f"{row['players']} players": row["verdict"].replace("_", " ")
            for row in rows.to_dict("records")
        }
        yield Finding(
            _headline(claim, variant, rows, [_KINDS[kind][0] for kind, _ in against]),
            " ".join(sentences),
            {"Verdict on the claim": verdicts, _MEASURES[claim]: by_count(rows, "difference")},
            "claims",
            plan.comparisons(variant),
            weight=1000 if rows["main_verdict"].isin(_DECISIVE).any() else 0.9,
        )


def _headline(claim: str, variant: str, rows: pd.DataFrame, depends_on: list[str]) -> str:
    """It names the counts with the most to say. The figures below it have them all."""
    decisive = rows[rows["main_verdict"].isin(_DECISIVE)]
    told = next(
        part for part in (decisive, rows[rows["verdict"] == "no_effect"], rows) if len(part)
    )
    effects = [
        f"{_EFFECTS[claim][str(verdict)]} {at_counts(alike['players'])}"
        for verdict, alike in told.groupby("main_verdict", sort=False)
    ]
    doubted = rows.loc[rows["verdict"] == "depends", "players"]
    where = f"{at_counts(doubted)} " if 0 < len(doubted) < len(decisive) else ""
    but = (
        f", but {where}that depends on {in_words(dict.fromkeys(depends_on))}" if depends_on else ""
    )
    return f"The {variant} rule {in_words(effects)}{but}."


def _against(checks: pd.DataFrame, verdicts: pd.DataFrame) -> dict[tuple[str, str], list[int]]:
    """The player counts at which each check reverses the verdict, by its kind and label."""
    kinds = dict(zip(checks["check"], checks["kind"], strict=True))
    found: dict[tuple[str, str], list[int]] = {}
    for row in verdicts[verdicts["verdict"] == "depends"].to_dict("records"):
        for label in row["depends_on"].split("; "):
            found.setdefault((kinds.get(label, "deck"), label), []).append(row["players"])
    return found


def _on_decks(checks: pd.DataFrame, row: Any) -> str:
    decks = checks.loc[
        (checks["kind"] == "deck") & (checks["players"] == row["players"]), "verdict"
    ]
    start, counts = f"At {row['players']} players", decks.value_counts()
    if row["main_verdict"] == "undecided":
        found = [
            f"{str(verdict).replace('_', ' ')} on {count}" for verdict, count in counts.items()
        ]
        return f"{start}, of {len(decks)} plausible decks, the verdict is {in_words(found)}."
    unsettled = counts.get("undecided", 0)
    rest = f", and {unsettled} are too close to call" if unsettled else ""
    return f"{start} the finding holds on {row['holds_on_decks']} of {len(decks)} decks{rest}."
