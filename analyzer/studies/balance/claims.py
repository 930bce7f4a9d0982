"""The designer's claim, put to every check."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import pandas as pd

from analyzer.model.parts import Claim
from analyzer.stats.estimates import ERROR_RATE, Estimate, Sample
from analyzer.stats.metrics import DEFICIT, LATE_COMEBACK, Metric
from analyzer.studies.balance.evidence import Evidence, Played
from analyzer.studies.balance.verdicts import games_needed, is_at_margin, judge, weigh
from analyzer.studies.tidy_tables import Row, tidy
from reports.language import phrase, tr

# The sign of the difference that each claim expects.
HOPED = {"fewer_comebacks": -1, "favours_skill": 1}
OTHER_MEASURES = {
    LATE_COMEBACK: phrase("behind before the last step"),
    DEFICIT: phrase("deficit overcome"),
}


class _Check(NamedTuple):
    claim: str
    variant: str
    kind: str  # main, measure, skill, reading or deck
    label: str
    metric: Metric
    baseline: Sample
    sample: Sample
    scale: int = 1  # A deficit is shown as a share of the points in play, so one margin fits all.

    def difference(self, comparisons: int = 1) -> Estimate:
        found = self.sample.minus(self.baseline, self.metric, ERROR_RATE / comparisons)
        mean, *bounds = found
        return Estimate(mean / self.scale, *(bound and bound / self.scale for bound in bounds))


def check_claims(
    evidence: Evidence, claim: Claim, among_masters: bool
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The verdicts, and the checks behind them. What experts find is a check on the masters."""
    checks = list(_checks(evidence, evidence.played, claim))
    if among_masters:
        own = list(_checks(evidence, evidence.by_masters, claim))
        counts = {each.sample.setup.players for each in own}
        checks = own + [
            each._replace(kind="skill") if each.kind == "main" else each
            for each in checks
            if each.kind != "measure" and each.sample.setup.players in counts
        ]
    families = Counter(map(_family, checks))
    rows = (_row(each, families[_family(each)], evidence.plan.margin) for each in checks)
    table = tidy(rows).astype({"games_needed": "Int64"})
    table = table.sort_values("claim", key=lambda names: names.map(HOPED), kind="stable")
    groups = table.groupby(["claim", "variant", "players"], sort=False)
    verdicts = pd.DataFrame(_verdict(part, evidence.plan.games) for _, part in groups)
    verdicts = verdicts.astype({"games_needed": "Int64"})
    order = [(name, variant) for name in HOPED for variant in claim.variants]
    places = [order.index(key) for key in zip(verdicts["claim"], verdicts["variant"], strict=True)]
    return verdicts.iloc[pd.Series(places).argsort(kind="stable")].reset_index(drop=True), table


def _row(check: _Check, comparisons: int, margin: float) -> Row:
    strict, games = check.difference(comparisons), check.sample.tally.games
    # No number of games narrows the part of an interval that allows for learning.
    spread = 0 if strict == (0, 0, 0) else check.sample.spread(check.metric) / check.scale
    adjusted = strict.widened(spread)
    verdict = judge(adjusted, margin, HOPED[check.claim])
    at_margin = verdict == "undecided" and is_at_margin(strict, margin)
    is_open = verdict == "undecided" and not at_margin
    return (
        {"claim": check.claim, "variant": check.variant, "players": check.sample.setup.players}
        | {"kind": check.kind, "check": check.label, "games": games, "verdict": verdict}
        | {"difference": check.difference(), "adjusted_difference": adjusted}
        | {"games_needed": games_needed(strict, margin, games, spread) if is_open else None}
        | {"at_margin": at_margin}
    )


def _family(check: _Check) -> object:
    """The comparisons that share one 5% chance of error."""
    if check.kind == "deck":
        return check.claim, check.variant, check.sample.setup.players
    return check.kind == "main"


def _checks(evidence: Evidence, played: Played, claim: Claim) -> Iterator[_Check]:
    for batch, (baseline, *samples) in played:
        name = "favours_skill" if batch.is_mixed else "fewer_comebacks"
        variants = claim.variants if batch.kind != "omission" else ()
        for variant, sample in zip(variants, samples, strict=False):
            before, after = evidence.longer.get((batch, variant), (baseline, sample))
            metric = batch.claimed_metric
            yield _Check(name, variant, batch.kind, batch.label, metric, before, after)
            for other, label in OTHER_MEASURES.items() if DEFICIT in sample.metrics else ():
                scale = max(claim.points_in_play(sample.setup.rules), 1) if other == DEFICIT else 1
                yield _Check(name, variant, "measure", tr(label), other, baseline, sample, scale)


def _verdict(checks: pd.DataFrame, usual_games: int) -> Row:
    main: Any = checks[checks["kind"] == "main"].iloc[0]
    decks = list(checks.loc[checks["kind"] == "deck", "verdict"])
    others = checks[~checks["kind"].isin(["main", "deck"])]
    verdict = weigh(
        main["verdict"], list(zip(others["check"], others["verdict"], strict=True)), decks
    )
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
