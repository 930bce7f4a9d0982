"""The verdicts on the designer's claim, in words."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from analyzer.model.description import Claim
from analyzer.stats.metrics import SKILL_EDGE
from analyzer.studies.balance.claims import verdict_of
from analyzer.studies.balance.plan import Plan
from analyzer.studies.compare import is_same_game
from analyzer.wording import by_count, counts, describe_variant
from reports.exhibits import Finding
from reports.language import listing, paragraph, phrase, tr, translated

DECISIVE = ["supported", "contradicted"]
VERDICTS = {
    "supported": phrase("supported"),
    "contradicted": phrase("contradicted"),
    "no_effect": phrase("no effect"),
    "undecided": phrase("undecided"),
    "depends": phrase("depends"),
    "at_margin": phrase("at the margin"),
}
_NO_EFFECT = phrase(
    "At {counts}, what the {rule} rule does for {topic} is too small to matter either way."
)
_UNDECIDED = phrase("The {rule} rule may or may not matter for {topic} at {counts}.")
_UNTESTED = phrase("The {rule} rule could not be tested for {topic}: it changes nothing here.")
# By its kind, what a check that goes the other way comes to. Other measures have their own words.
_BUTS = {
    "skill": phrase("Among some weaker players it goes the other way."),
    "reading": phrase("It goes the other way at tables that play an unclear rule differently."),
    "deck": phrase("With some other plausible decks it goes the other way."),
}


def shown_verdict(row: Any) -> str:
    """Put a row's verdict in words. Stored reports may not say what is at the margin."""
    return tr(VERDICTS["at_margin" if row.get("at_margin") else row["verdict"]])


def by_claim(tables: Mapping[str, pd.DataFrame], name: str) -> dict[Any, pd.DataFrame]:
    """Split the table of this name by claim and variant."""
    return dict(list(tables[name].groupby(["claim", "variant"], sort=False)))


def claim_findings(plan: Plan, tables: Mapping[str, pd.DataFrame]) -> Iterator[Finding]:
    """Write a finding for each claim about each variant."""
    checks, of_experts = by_claim(tables, "master-checks"), by_claim(tables, "claims")
    for (name, variant), rows in by_claim(tables, "master-claims").items():
        claim, experts, own = plan.claims[name], of_experts[name, variant], checks[name, variant]
        commands = list(_commands(plan, claim, rows, experts))
        if is_same_game(rows):
            headline = tr(_UNTESTED, rule=translated(variant), topic=translated(claim.topic))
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
            paragraph(*effect_sentences(claim, rows), *buts(claim, rows, own)),
            paragraph(*_details(plan, rows, own)),
            {
                tr("Verdict on the claim, among masters"): verdicts,
                translated(claim.figure): by_count(rows, "difference"),
                tr("The same among experts"): by_count(experts, "difference"),
                tr("From one kind of player to another"): ranges,
            },
            "master-claims",
            commands,
            weight=1000 if rows["main_verdict"].isin(DECISIVE).any() else 0.9,
        )


def effect_sentences(claim: Claim, rows: pd.DataFrame) -> Iterator[str]:
    """Say what a rule does, at the player counts that have the most decisive verdicts."""
    verdicts = rows["main_verdict"].mask(rows["at_margin"], "no_effect")
    messages = {"supported": claim.if_supported, "contradicted": claim.if_contradicted}
    if not verdicts.isin(DECISIVE).any():
        has_no_effect = (verdicts == "no_effect").any()
        messages = {"no_effect": _NO_EFFECT} if has_no_effect else {"undecided": _UNDECIDED}
    rule, topic = translated(rows["variant"].iloc[0]), translated(claim.topic)
    for verdict, message in messages.items():
        if len(players := rows.loc[verdicts == verdict, "players"]):
            yield tr(message, rule=rule, topic=topic, counts=counts(players))


def buts(claim: Claim, rows: pd.DataFrame, checks: pd.DataFrame) -> list[str]:
    """Put each check that reverses a verdict into a plain sentence."""
    found, measures = [], {tr(each.label): each for each in claim.other_measures}
    for row, kind, label in _reversed_verdicts(rows, checks):
        if kind != "measure":
            found.append(tr(_BUTS[kind]))
        elif row["main_verdict"] == "supported":
            found.append(tr(measures[label].if_supported))
        else:
            found.append(tr(measures[label].if_contradicted))
    return list(dict.fromkeys(found))


def _reversed_verdicts(rows: pd.DataFrame, checks: pd.DataFrame) -> Iterator[tuple[Any, str, str]]:
    """Each verdict that a check reverses, with that check's kind and label."""
    kinds = dict(zip(checks["check"], checks["kind"], strict=True))
    for row in rows.to_dict("records"):
        for label in verdict_of(checks[checks["players"] == row["players"]]).depends_on:
            yield row, kinds.get(label, "deck"), label


def _details(plan: Plan, rows: pd.DataFrame, checks: pd.DataFrame) -> Iterator[str]:
    """Say what the rule is, which checks disagree, and what would settle an open verdict."""
    yield describe_variant(plan.game, rows["variant"].iloc[0])
    reversed_at: dict[str, list[int]] = {}
    for row, _, label in _reversed_verdicts(rows, checks):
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


def _commands(
    plan: Plan, claim: Claim, masters: pd.DataFrame, experts: pd.DataFrame
) -> Iterator[str]:
    """List the commands that reproduce a claim's main comparisons."""
    for tables, rows in ((plan.master_tables, masters), (plan.tables, experts)):
        for table, row in zip(tables, rows.to_dict("records"), strict=True):
            # `compare` itself measures skill with an expert.
            is_own = table.has_masters and claim.metric == SKILL_EDGE
            played = plan.master_skill_table(table) if is_own else table
            words = "compare", "basic", row["variant"], "--details"
            yield plan.command(played, *words, games=row["games"])
