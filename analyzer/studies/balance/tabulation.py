"""A report's games as tidy tables."""

from collections.abc import Iterator

import pandas as pd

from analyzer.stats.estimates import Sample, ratio
from analyzer.stats.metrics import LEADER_WINS, PERCENTILES, SKILL_EDGE, Metric, wins_of
from analyzer.studies.balance.claims import check_claims
from analyzer.studies.balance.evidence import Evidence, variants_of
from analyzer.studies.compare import paired_differences
from analyzer.studies.tidy_tables import Row, metric_estimates, metric_rows, sample_tables, tidy


def tabulate(evidence: Evidence) -> dict[str, pd.DataFrame]:
    plan, main, skill = evidence.plan, evidence.of("main"), evidence.of("main", is_mixed=True)
    given = [samples[0] for samples in main]
    plain = sample_tables([("", sample) for sample in given])
    tables = {}
    if plan.game.claim:
        tables["claims"], tables["checks"] = check_claims(evidence, plan.game.claim)
    tables |= {
        "metrics": _metric_table(evidence),
        "seats": plain["seats"].drop(columns="variant"),
        "lengths": plain["lengths"].drop(columns="variant"),
        "ladder": tidy(_ladder(evidence)),
        "strategies": pd.concat([each.pairs for each in evidence.tournaments], ignore_index=True),
    }
    if "leader_wins" not in plan.game.lacks:
        tables["leader"] = tidy(
            {"players": sample.setup.players, "percent_played": 100 * stage // len(LEADER_WINS)}
            | {"leader_wins": sample.estimate(metric)}
            for sample in given
            for stage, metric in enumerate(LEADER_WINS, 1)
        )
    if variants_of(plan):
        tables["effects"] = paired_differences(["", *variants_of(plan)], main, skill)
    if evidence.weaknesses:
        tables["exploitability"] = tidy(each._asdict() for each in evidence.weaknesses)
    for [sample] in evidence.of("board"):
        tables["board"] = tidy(
            {"players": sample.setup.players, "cell": int(cell), "rate": ratio(totals)}
            for (_, cell), totals in sample.tally.event_rates.items()
        )
    if evidence.by_masters:
        tables["master-metrics"] = _metric_table(evidence.of_masters())
        if plan.game.file:
            masters = [("", samples[0]) for samples in evidence.of_masters().of("main")]
            tables["master-seats"] = sample_tables(masters)["seats"].drop(columns="variant")
        if plan.game.claim:
            checked = check_claims(evidence.of_masters(), plan.game.claim)
            tables["master-claims"], tables["master-checks"] = checked
    return tables


def _metric_table(evidence: Evidence) -> pd.DataFrame:
    pairs = zip(evidence.of("main"), evidence.of("main", is_mixed=True), strict=True)
    return tidy(row for main, skill in pairs for row in _metrics(main[0], skill[0]))


def _metrics(sample: Sample, skill: Sample) -> list[Row]:
    found = metric_estimates(sample)
    if sample.has(SKILL_EDGE.name):
        found[SKILL_EDGE] = skill.skill_edge()
    found |= {name: sample.length_percentile(percent) for name, percent in PERCENTILES.items()}
    return [{"players": sample.setup.players} | row for row in metric_rows(sample, found)]


def _ladder(evidence: Evidence) -> Iterator[Row]:
    for batch, (sample, *_) in evidence.played:
        if batch.is_mixed and batch.kind in ("main", "skill"):
            one, other = sample.setup.strategies
            scores = {"score": one, "opponent_score": other} if sample.setup.game.for_points else {}
            yield {
                "players": batch.players,
                "strategy": one.name,
                "opponent": other.name,
                "games": batch.games,
                "win_share": sample.estimate(wins_of(one)),
                "edge": sample.skill_edge(),
            } | {key: sample.estimate(Metric("score", each.name)) for key, each in scores.items()}
