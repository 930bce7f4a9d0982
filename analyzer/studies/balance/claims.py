"""The designer's claim, put to every check."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import pandas as pd

from analyzer.model.parts import Claim
from analyzer.stats.estimates import ERROR_RATE, Estimate, Sample
from analyzer.stats.metrics import COMEBACK, DEFICIT, LATE_COMEBACK, Metric, wins_of
from analyzer.studies.balance.evidence import Evidence
from analyzer.studies.balance.verdicts import games_needed, judge, weigh
from analyzer.studies.tidy_tables import Row, tidy

# The sign of the difference that each claim expects.
HOPED = {"fewer_comebacks": -1, "favours_skill": 1}
_OTHER_MEASURES = {LATE_COMEBACK: "behind before the last step", DEFICIT: "deficit overcome"}


class _Check(NamedTuple):
    claim: str
    variant: str
    kind: str  # main, measure, skill, reading or deck
    label: str
    metric: Metric
    baseline: Sample
    sample: Sample
    scale: int = 1  # A deficit is shown as a share of the points in play, so one margin fits all.

    def difference(self) -> Estimate:
        return self._scaled(self.sample.minus(self.baseline, self.metric))

    def adjusted(self, comparisons: int) -> Estimate:
        """Widened for the number of comparisons, and among masters for their learning."""
        strict = self.sample.minus(self.baseline, self.metric, ERROR_RATE / comparisons)
        return self._scaled(self.sample.doubted(self.metric, strict))

    def _scaled(self, found: Estimate) -> Estimate:
        mean, *bounds = found
        return Estimate(mean / self.scale, *(bound and bound / self.scale for bound in bounds))


def check_claims(evidence: Evidence, claim: Claim) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The verdicts, and the checks behind them."""
    checks, margin = list(_checks(evidence, claim)), evidence.plan.margin
    families = Counter(map(_family, checks))
    rows = []
    for check in checks:
        adjusted = check.adjusted(families[_family(check)])
        verdict = judge(adjusted, margin, HOPED[check.claim])
        games = check.sample.tally.games
        # No number of games narrows the part of an interval that allows for learning.
        learning = check.sample.setup.has_masters and evidence.plan.game.learning
        spread = learning.spread_of(check.metric.name) if learning else 0
        at_margin = verdict == "undecided" and abs(abs(adjusted.mean) - margin) < spread
        needed = None
        if verdict == "undecided" and not at_margin:
            needed = games_needed(adjusted, margin, games, spread)
        rows.append(
            {"claim": check.claim, "variant": check.variant, "players": check.sample.setup.players}
            | {"kind": check.kind, "check": check.label, "games": games, "verdict": verdict}
            | {"difference": check.difference(), "adjusted_difference": adjusted}
            | {"games_needed": needed}
            | ({"at_margin": at_margin} if learning else {})
        )
    table = tidy(rows).astype({"games_needed": "Int64"})
    table = table.sort_values("claim", key=lambda names: names.map(HOPED), kind="stable")
    groups = table.groupby(["claim", "variant", "players"], sort=False)
    verdicts = pd.DataFrame(_verdict(part) for _, part in groups)
    verdicts = verdicts.astype({"games_needed": "Int64"})
    order = [(name, variant) for name in HOPED for variant in claim.variants]
    places = [order.index(key) for key in zip(verdicts["claim"], verdicts["variant"], strict=True)]
    return verdicts.iloc[pd.Series(places).argsort(kind="stable")].reset_index(drop=True), table


def _family(check: _Check) -> object:
    """The comparisons that share one 5% chance of error."""
    if check.kind == "deck":
        return check.claim, check.variant, check.sample.setup.players
    return check.kind == "main"


def _checks(evidence: Evidence, claim: Claim) -> Iterator[_Check]:
    for batch, (baseline, *samples) in evidence.played:
        for variant, sample in zip(claim.variants, samples, strict=False):
            if batch.is_mixed:
                name, metric = "favours_skill", wins_of(baseline.setup.lineup[0])
            else:
                name, metric = "fewer_comebacks", COMEBACK
            yield _Check(name, variant, batch.kind, batch.label, metric, baseline, sample)
            for other, label in _OTHER_MEASURES.items() if DEFICIT in sample.metrics else ():
                scale = max(claim.points_in_play(sample.setup.rules), 1) if other == DEFICIT else 1
                yield _Check(name, variant, "measure", label, other, baseline, sample, scale)


def _verdict(checks: pd.DataFrame) -> Row:
    main: Any = checks[checks["kind"] == "main"].iloc[0]
    decks = list(checks.loc[checks["kind"] == "deck", "verdict"])
    others = checks[~checks["kind"].isin(["main", "deck"])]
    verdict = weigh(
        main["verdict"], list(zip(others["check"], others["verdict"], strict=True)), decks
    )
    return main.drop(["kind", "check", "games"]).to_dict() | {
        "verdict": verdict.verdict,
        "main_verdict": main["verdict"],
        "depends_on": "; ".join(verdict.depends_on),
        "checks": len(others),
        "decks": len(decks),
        "holds_on_decks": decks.count(main["verdict"]),
    }
