"""A report's games as tidy tables."""

from collections.abc import Iterator

import pandas as pd

from analyzer.estimates import Sample, ratio
from analyzer.measures import of_stage, of_strategy
from analyzer.studies.balance.claims import check_claims
from analyzer.studies.balance.evidence import Evidence, variants_of
from analyzer.studies.compare import paired_differences
from analyzer.studies.tables import (
    PERCENTILES,
    Row,
    columns,
    metric_estimates,
    sample_tables,
    unit_of,
)
from kernels.details import STAGES


def tabulate(evidence: Evidence) -> dict[str, pd.DataFrame]:
    plan, main, skill = evidence.plan, evidence.of("main"), evidence.of("main", is_mixed=True)
    given = [samples[0] for samples in main]
    plain = sample_tables([("", sample) for sample in given])
    tables = {}
    if plan.game.claim:
        tables["claims"], tables["checks"] = check_claims(evidence, plan.game.claim)
    tables |= {
        "metrics": pd.DataFrame(
            row
            for sample, mixed in zip(given, skill, strict=True)
            for row in _metrics(sample, mixed[0])
        ),
        "seats": plain["seats"].drop(columns="variant"),
        "lengths": plain["lengths"].drop(columns="variant"),
        "ladder": pd.DataFrame(_ladder(evidence)),
        "strategies": pd.concat(
            [each.tables["pairs"] for each in evidence.tournaments], ignore_index=True
        ),
        "leader": pd.DataFrame(
            {"players": sample.setup.players, "percent_played": 100 * (stage + 1) // STAGES}
            | columns("leader_wins", sample.estimate(of_stage(stage)))
            for sample in given
            for stage in range(STAGES)
        ),
        "effects": paired_differences(["", *variants_of(plan)], main, skill),
    }
    for [sample] in evidence.of("board"):
        tables["board"] = pd.DataFrame(
            {"players": sample.setup.players, "cell": int(name.split("|")[1])}
            | columns("rate", ratio(totals))
            for name, totals in sample.tally.habits.items()
        )
    return tables


def _metrics(sample: Sample, skill: Sample) -> Iterator[Row]:
    setup = sample.setup
    found = metric_estimates(sample)
    found["skill_edge"] = skill.skill_edge()
    found |= {name: sample.length_percentile(percent) for name, percent in PERCENTILES.items()}
    for name, value in found.items():
        yield {
            "players": setup.players,
            "metric": name,
            "unit": unit_of(setup.game, name),
        } | columns("value", value)


def _ladder(evidence: Evidence) -> Iterator[Row]:
    for batch, (sample, *_) in evidence.played:
        if batch.is_mixed and batch.kind in ("main", "skill"):
            one, other = sample.setup.strategies
            share = sample.estimate(of_strategy("win_share", one.name))
            yield (
                {
                    "players": batch.players,
                    "strategy": one.name,
                    "opponent": other.name,
                    "games": batch.games,
                }
                | columns("win_share", share)
                | columns("edge", share.shifted(-1 / batch.players))
            )
