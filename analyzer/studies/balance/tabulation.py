"""A report's games as tidy tables."""

from collections.abc import Iterator
from math import inf

import pandas as pd

from analyzer.model.metrics import Metric
from analyzer.stats.estimates import Estimate, Sample
from analyzer.stats.intervals import signed_ratio
from analyzer.stats.metrics import LEADER_WINS, PERCENTILES, SKILL_EDGE, wins_of
from analyzer.studies.balance.claims import check_claims
from analyzer.studies.balance.evidence import Evidence, variants_of
from analyzer.studies.compare import paired_differences
from analyzer.studies.tidy_tables import TidyRow, metric_estimates, metric_rows, sample_tables, tidy


def tabulate(evidence: Evidence) -> dict[str, pd.DataFrame]:
    """Make all of one game's tables, by name."""
    plan, main, skill = evidence.plan, evidence.of("main"), evidence.of("main", is_mixed=True)
    given = [samples[0] for samples in main]
    plain = sample_tables([("", sample) for sample in given])
    tables = {}
    if plan.game.claims:
        tables["claims"], tables["checks"] = check_claims(evidence, False)
    tables |= {
        "metrics": _metric_table(evidence),
        "seats": plain["seats"].drop(columns="variant"),
        "lengths": plain["lengths"].drop(columns="variant"),
        "ladder": tidy(_ladder(evidence)),
        "strategies": pd.concat([each.pairs for each in evidence.tournaments], ignore_index=True),
    }
    if plan.game.has("leader_wins"):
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
            {"players": sample.setup.players, "cell": int(cell.of), "rate": sample.estimate(cell)}
            for cell in sample.figures
        )
    return tables | _master_tables(evidence)


def _master_tables(evidence: Evidence) -> dict[str, pd.DataFrame]:
    """Make the tables of what masters played."""
    plan, masters = evidence.plan, evidence.of_masters()
    given = [("", sample) for sample in evidence.masters]
    tables = {
        "master-metrics": _metric_table(masters),
        "master-seats": sample_tables(given)["seats"].drop(columns="variant"),
    }
    if plan.game.claims:
        tables["master-claims"], tables["master-checks"] = check_claims(evidence, True)
    effects = [
        paired_differences(["", *names], _at_focus(masters, kind), _at_focus(masters, kind, True))
        for kind, names in (("main", plan.claimed), ("omission", plan.advised_omissions))
        if names
    ]
    if effects:
        tables["master-effects"] = pd.concat(effects, ignore_index=True)
    for [sample] in masters.of("cards"):
        if rows := list(card_rows(sample)):
            tables["cards"] = tidy(rows)
    if evidence.depths:
        tables["luck"] = tidy(each._asdict() | {"unit": "count"} for each in evidence.depths)
    return tables


def _at_focus(evidence: Evidence, kind: str, is_mixed: bool = False) -> list[list[Sample]]:
    players = evidence.plan.focus.players
    return [each for each in evidence.of(kind, is_mixed) if each[0].setup.players == players]


def _metric_table(evidence: Evidence) -> pd.DataFrame:
    pairs = zip(evidence.of("main"), evidence.of("main", is_mixed=True), strict=True)
    return tidy(row for main, skill in pairs for row in _metrics(main[0], skill[0]))


def _metrics(sample: Sample, skill: Sample) -> list[TidyRow]:
    found = metric_estimates(sample)
    if sample.setup.game.has(SKILL_EDGE):
        found[SKILL_EDGE] = skill.estimate(SKILL_EDGE)
    found |= {metric: sample.estimate(metric) for metric in PERCENTILES}
    return [{"players": sample.setup.players} | row for row in metric_rows(sample, found)]


def _ladder(evidence: Evidence) -> Iterator[TidyRow]:
    """A row for each table of one stronger player among weaker ones."""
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
                "edge": sample.estimate(SKILL_EDGE),
            } | {key: sample.estimate(Metric("score", each.name)) for key, each in scores.items()}


def card_rows(sample: Sample) -> Iterator[TidyRow]:
    """A row for each card, with only the measures that can be taken of it."""
    cards = sample.setup.game.require(sample.setup.game.cards, "cards")
    for card in cards.listed(sample.setup.rules):
        found = {each.name: _card_estimate(sample, each.name, card.name) for each in cards.measures}
        named = {"card": card.name, "kind": card.kind, "label": card.label, "copies": card.copies}
        yield named | {measure: value for measure, value in found.items() if value}


def _card_estimate(sample: Sample, measure: str, card: str) -> Estimate | None:
    if not sample.has_figure(metric := Metric(measure, card)):
        return None
    if measure == "points_share":
        return sample.measure(
            lambda tally, _: signed_ratio(tally.figures[metric], tally.games),
            metric,
            ends=(-inf, inf),
        )
    return sample.estimate(metric)
