"""The designer's claims, put to every check."""

from collections import Counter
from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

import pandas as pd

from analyzer.model.description import Claim
from analyzer.model.metrics import Metric
from analyzer.stats.estimates import ERROR_RATE, Estimate, Sample
from analyzer.studies.balance.evidence import Evidence, PlayedBatches
from analyzer.studies.balance.verdicts import (
    Verdict,
    games_needed,
    is_at_margin,
    judge,
    learning_reach,
    weigh,
)
from analyzer.studies.tidy_tables import TidyRow, tidy
from reports.language import tr


class _Check(NamedTuple):
    claim: Claim
    variant: str
    kind: str  # main, measure, skill, reading or deck
    label: str
    metric: Metric
    baseline: Sample
    sample: Sample
    scale: int = 1  # of which it is shown as a share, so that one margin fits every measure

    def difference(self, comparisons: int = 1) -> Estimate:
        """Estimate the change from the baseline, allowing for this many comparisons."""
        found = self.sample.minus(self.baseline, self.metric, ERROR_RATE / comparisons)
        return found.scaled(1 / self.scale)


def check_claims(evidence: Evidence, among_masters: bool) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The verdicts, and the checks behind them. What experts find is a check on the masters."""
    plan, checks = evidence.plan, list(_checks(evidence, evidence.played))
    if among_masters:
        own = list(_checks(evidence, evidence.by_masters))
        counts = {each.sample.setup.players for each in own}
        checks = own + [
            each._replace(kind="skill") if each.kind == "main" else each
            for each in checks
            if each.kind != "measure" and each.sample.setup.players in counts
        ]
    families = Counter(map(_family, checks))
    checks.sort(key=lambda each: list(plan.claims).index(each.claim.name))
    table = tidy(_row(each, families[_family(each)], plan.margin) for each in checks)
    table = table.astype({"games_needed": "Int64"})
    verdicts = pd.DataFrame(
        _verdict(part, plan.games)
        for name, variant in product(plan.claims, plan.claimed)
        for _, part in table[(table["claim"] == name) & (table["variant"] == variant)].groupby(
            "players"
        )
    )
    return verdicts.astype({"games_needed": "Int64"}), table


def _row(check: _Check, comparisons: int, margin: float) -> TidyRow:
    """Judge one check, allowing for the comparisons in its family."""
    adjusted, games = check.difference(comparisons), check.sample.tally.games
    # No number of games narrows the part of an interval that allows for learning.
    lucky = check._replace(baseline=check.baseline.by_luck, sample=check.sample.by_luck)
    strict = lucky.difference(comparisons)
    spread = learning_reach(adjusted, strict)
    verdict = judge(adjusted, margin, check.claim.hoped)
    at_margin = verdict == "undecided" and is_at_margin(strict, margin)
    is_open = verdict == "undecided" and not at_margin
    return (
        {"claim": check.claim.name, "variant": check.variant, "players": check.sample.setup.players}
        | {"kind": check.kind, "check": check.label, "games": games, "verdict": verdict}
        | {"difference": check.difference(), "adjusted_difference": adjusted}
        | {"games_needed": games_needed(strict, margin, games, spread) if is_open else None}
        | {"at_margin": at_margin}
    )


def _family(check: _Check) -> object:
    """The comparisons that share one 5% chance of error."""
    if check.kind == "deck":
        return check.claim.name, check.variant, check.sample.setup.players
    return check.kind == "main"


def _checks(evidence: Evidence, played: PlayedBatches) -> Iterator[_Check]:
    """List every comparison in some batches that bears on a claim."""
    plan = evidence.plan
    for batch, (baseline, *samples) in played:
        variants = zip(plan.claimed if batch.kind != "omission" else (), samples, strict=False)
        for (variant, sample), claim in product(variants, plan.claims_at(batch.is_mixed)):
            label = batch.label
            if batch.kind == "main" and claim.measure:
                label = tr("{players}: {measure}", players=label, measure=tr(claim.measure))
            longer = evidence.longer.get((batch, variant), (baseline, sample))
            yield _Check(claim, variant, batch.kind, label, batch.measure_of(claim), *longer)
            for other in claim.other_measures if sample.has_details else ():
                label, scale = tr(other.label), other.scale(sample.setup.rules)
                yield _Check(
                    claim, variant, "measure", label, other.metric, baseline, sample, scale
                )


def verdict_of(checks: pd.DataFrame) -> Verdict:
    """Weigh all the checks of one claim about one variant, at one player count."""
    [main] = checks.loc[checks["kind"] == "main", "verdict"]
    others = checks[~checks["kind"].isin(["main", "deck"])]
    decks = list(checks.loc[checks["kind"] == "deck", "verdict"])
    return weigh(main, list(zip(others["check"], others["verdict"], strict=True)), decks)


def _verdict(checks: pd.DataFrame, usual_games: int) -> TidyRow:
    """Sum up the checks of one claim, variant and player count as a row."""
    main: Any = checks[checks["kind"] == "main"].iloc[0]
    decks = list(checks.loc[checks["kind"] == "deck", "verdict"])
    others, verdict = checks[~checks["kind"].isin(["main", "deck"])], verdict_of(checks)
    # Players who search play so few games that their figures would be mostly luck.
    levels = others[(others["kind"] == "skill") & (others["games"] >= usual_games)]["difference"]
    by_player = [main["difference"], *levels]
    return main.drop(["kind", "check"]).to_dict() | {
        "verdict": verdict.verdict,
        "main_verdict": main["verdict"],
        "depends_on": "; ".join(verdict.depends_on),
        "checks": len(others),
        "decks": len(decks),
        "holds_on_decks": decks.count(main["verdict"]),
        "least_by_player": min(by_player),
        "most_by_player": max(by_player),
    }
