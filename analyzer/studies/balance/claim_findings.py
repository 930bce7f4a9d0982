"""The verdicts on the designer's claim, in words."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from analyzer.stats.metrics import DEFICIT
from analyzer.studies.balance.claims import OTHER_MEASURES
from analyzer.studies.balance.phrases import by_count
from analyzer.studies.balance.plan import Plan
from analyzer.studies.changes import is_same_game
from analyzer.studies.sentences import Finding, counts
from reports.language import listing, paragraph, phrase, tr, translated

DECISIVE = ["supported", "contradicted"]
CLAIMS = {"fewer_comebacks": phrase("fewer comebacks"), "favours_skill": phrase("favours skill")}
VERDICTS = {
    "supported": phrase("supported"),
    "contradicted": phrase("contradicted"),
    "no_effect": phrase("no effect"),
    "undecided": phrase("undecided"),
    "depends": phrase("depends"),
    "at_margin": phrase("at the margin"),
}
_EFFECTS = {
    "fewer_comebacks": {
        "supported": phrase(
            "The {rule} rule makes wins from behind rarer at {counts}, as claimed."
        ),
        "contradicted": phrase(
            "The {rule} rule makes wins from behind more common at {counts}, not rarer as claimed."
        ),
        "no_effect": phrase(
            "At {counts}, what the {rule} rule does to comebacks is too small to matter either way."
        ),
        "undecided": phrase("The {rule} rule may or may not matter for comebacks at {counts}."),
    },
    "favours_skill": {
        "supported": phrase("The {rule} rule favours skill at {counts}, as claimed."),
        "contradicted": phrase(
            "The {rule} rule rewards skill less at {counts}, not more as claimed."
        ),
        "no_effect": phrase(
            "At {counts}, what the {rule} rule does for skill is too small to matter either way."
        ),
        "undecided": phrase("The {rule} rule may or may not matter for skill at {counts}."),
    },
}
_UNTESTED = {
    "fewer_comebacks": phrase(
        "The {rule} rule could not be tested for comebacks: it changes nothing here."
    ),
    "favours_skill": phrase(
        "The {rule} rule could not be tested for skill: it changes nothing here."
    ),
}
_MEASURES = {
    "fewer_comebacks": phrase("Change in wins from behind at halfway, per 100 games"),
    "favours_skill": phrase("Change in the wins of one strong player among novices, per 100 games"),
}
# What a check that goes the other way comes to. Of the measures, it depends on the main verdict.
_BUTS = {
    ("deficit", "contradicted"): phrase("But the swings get smaller."),
    ("deficit", "supported"): phrase("But the swings get bigger."),
    ("measure", "contradicted"): phrase("But last-minute wins get rarer."),
    ("measure", "supported"): phrase("But last-minute wins get more common."),
    "skill": phrase("Among some weaker players it goes the other way."),
    "reading": phrase("It goes the other way at tables that play an unclear rule differently."),
    "deck": phrase("With some other plausible decks it goes the other way."),
}


def shown_verdict(row: Any) -> str:
    """Stored reports may not say what is at the margin."""
    return tr(VERDICTS["at_margin" if row.get("at_margin") else row["verdict"]])


def by_claim(tables: Mapping[str, pd.DataFrame], name: str) -> dict[Any, pd.DataFrame]:
    return dict(list(tables[name].groupby(["claim", "variant"], sort=False)))


def claim_findings(plan: Plan, tables: Mapping[str, pd.DataFrame]) -> Iterator[Finding]:
    checks, of_experts = by_claim(tables, "master-checks"), by_claim(tables, "claims")
    for (claim, variant), rows in by_claim(tables, "master-claims").items():
        experts, own = of_experts[claim, variant], checks[claim, variant]
        commands = list(_commands(plan, rows, experts))
        if is_same_game(rows):
            headline = tr(_UNTESTED[claim], rule=translated(variant))
            text = tr(
                "The rules as given already include it, or the deck lacks the cards that it "
                "changes."
            )
            yield Finding(headline, text, {}, "master-claims", commands, weight=1)
            continue
        verdicts = {counts([row["players"]]): shown_verdict(row) for _, row in rows.iterrows()}
        ranges = {
            counts([row["players"]]): tr(
                "{least:+z.1f} to {most:+z.1f}",
                least=100 * row["least_by_player"],
                most=100 * row["most_by_player"],
            )
            for _, row in rows.iterrows()
        }
        yield Finding(
            paragraph(*effect_sentences(rows), *buts(rows, own)),
            paragraph(*_details(plan, rows, own)),
            {
                tr("Verdict on the claim, among masters"): verdicts,
                tr(_MEASURES[claim]): by_count(rows, "difference"),
                tr("The same among experts"): by_count(experts, "difference"),
                tr("From one kind of player to another"): ranges,
            },
            "master-claims",
            commands,
            weight=1000 if rows["main_verdict"].isin(DECISIVE).any() else 0.9,
        )


def effect_sentences(rows: pd.DataFrame) -> Iterator[str]:
    """Of the player counts with the most to say."""
    verdicts = rows["main_verdict"].mask(rows["at_margin"], "no_effect")
    told = next(
        names for names in (DECISIVE, ["no_effect"], ["undecided"]) if verdicts.isin(names).any()
    )
    messages, rule = _EFFECTS[rows["claim"].iloc[0]], translated(rows["variant"].iloc[0])
    for verdict in told:
        if len(players := rows.loc[verdicts == verdict, "players"]):
            yield tr(messages[verdict], rule=rule, counts=counts(players))


def buts(rows: pd.DataFrame, checks: pd.DataFrame) -> list[str]:
    """What `depends` comes to, in plain words."""
    found = []
    for row, kind, label in _against(rows, checks):
        measure = "deficit" if label == tr(OTHER_MEASURES[DEFICIT]) else kind
        found.append(tr(_BUTS[(measure, row["main_verdict"]) if kind == "measure" else kind]))
    return list(dict.fromkeys(found))


def _against(rows: pd.DataFrame, checks: pd.DataFrame) -> Iterator[tuple[Any, str, str]]:
    """Each verdict that a check reverses, with that check's kind and label."""
    kinds = dict(zip(checks["check"], checks["kind"], strict=True))
    for row in rows[rows["verdict"] == "depends"].to_dict("records"):
        for label in row["depends_on"].split("; "):
            yield row, kinds.get(label, "deck"), label


def _details(plan: Plan, rows: pd.DataFrame, checks: pd.DataFrame) -> Iterator[str]:
    yield plan.game.describe_variant(rows["variant"].iloc[0])
    reversed_at: dict[str, list[int]] = {}
    for row, _, label in _against(rows, checks):
        reversed_at.setdefault(label, []).append(row["players"])
    if reversed_at:
        named = (
            tr("{check} (at {counts})", check=label, counts=counts(players))
            for label, players in reversed_at.items()
        )
        yield tr("These checks go clearly the other way: {checks}.", checks=listing(named))
    for _, row in rows.iterrows():
        if row["decks"] and row["main_verdict"] != "undecided":
            yield tr(
                "At {players} players, experts find the same on {some} of {decks} plausible decks.",
                players=row["players"],
                some=row["holds_on_decks"],
                decks=row["decks"],
            )
        if pd.notna(row["games_needed"]):
            yield tr(
                "At {players} players, about {games:,} games would settle it.",
                players=row["players"],
                games=row["games_needed"],
            )
    if plan.game.readings:
        yield tr(
            "Other decks and other ways to play the rules were tried by experts, at {counts}.",
            counts=counts(each.players for each in plan.probed),
        )


def _commands(plan: Plan, masters: pd.DataFrame, experts: pd.DataFrame) -> Iterator[str]:
    for tables, rows in ((plan.master_tables, masters), (plan.tables, experts)):
        for table, row in zip(tables, rows.to_dict("records"), strict=True):
            # `compare` itself measures skill with an expert.
            is_own = table.has_masters and row["claim"] == "favours_skill"
            played = plan.master_skill_table(table) if is_own else table
            words = "compare", "basic", row["variant"], "--details"
            yield plan.command(played, *words, games=row["games"])
