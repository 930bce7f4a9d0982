"""When to use a rule, with what it gains and costs among masters."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

import pandas as pd

from analyzer.studies.balance.claim_findings import DECISIVE
from analyzer.studies.balance.plan import Plan
from analyzer.studies.compare import is_same_game
from analyzer.wording import change_in_words, counts, describe_variant
from reports.language import paragraph, phrase, tr, translated

_MOST_LISTED = 2
_NOTICEABLE = 0.05  # of a count such as the length, or in a rate that may be a flaw


class RuleAdvice(NamedTuple):
    """A variant, what its rule is, and when to use it."""

    variant: str
    rule: str
    text: str


def advice(plan: Plan, tables: Mapping[str, pd.DataFrame]) -> Iterator[RuleAdvice]:
    """Advise on each variant that masters played, and that changes the game."""
    if "master-effects" not in tables:
        return
    for name, effects in tables["master-effects"].groupby("variant", sort=False):
        variant = str(name)
        if is_same_game(effects):
            continue
        claims = None
        if variant in plan.claimed:
            claims = tables["master-claims"][tables["master-claims"]["variant"] == variant]
        changes = _changes(plan, effects, claims)
        gains, costs = (
            tr("; ").join(islice(_in_words(plan, changes, side), _MOST_LISTED)) for side in (1, -1)
        )
        sentences, players = [_when(plan, changes, claims)], plan.focus.players
        if gains:
            sentences.append(
                tr("Gains at {players} players: {gains}.", players=players, gains=gains)
            )
        if costs and gains:
            sentences.append(tr("Costs: {costs}.", costs=costs))
        elif costs:
            sentences.append(
                tr("Costs at {players} players: {costs}.", players=players, costs=costs)
            )
        rule = describe_variant(plan.game, variant)
        yield RuleAdvice(translated(variant), rule, paragraph(*sentences))


def _changes(plan: Plan, effects: pd.DataFrame, claims: pd.DataFrame | None) -> dict[str, float]:
    """The changes that are clear and matter, by metric. A claim's own verdict had more games."""
    least = (_NOTICEABLE * effects["baseline"].abs()).mask(effects["unit"] == "rate", plan.margin)
    clear = effects[effects["clear"] & (effects["difference"].abs() >= least)]
    found = dict(zip(clear["metric"], clear["difference"], strict=True))
    if claims is not None:
        for row in claims[claims["players"] == plan.focus.players].to_dict("records"):
            metric = str(plan.claims[row["claim"]].metric)
            found.pop(metric, None)
            if row["main_verdict"] in DECISIVE:
                found[metric] = row["difference"]
    # What is a matter of taste counts only for the rules whose aim it is.
    aims = _hoped_signs(plan) if claims is not None else {}
    weighed = (
        name for name, each in plan.game.weighed_metrics.items() if each.better or name in aims
    )
    return {name: found[name] for name in weighed if name in found}


def _hoped_signs(plan: Plan) -> dict[str, int]:
    """By metric, the sign of the change that the designer hopes for."""
    aims: dict[str, int] = {}
    for claim in plan.claims.values():
        metrics = [claim.metric, *(each.metric for each in claim.other_measures if each.is_aim)]
        aims |= {str(metric): claim.hoped for metric in metrics}
    return aims


def _in_words(plan: Plan, changes: Mapping[str, float], side: int) -> Iterator[str]:
    """Tell the gains for a side of 1, and the costs for -1."""
    for name, change in changes.items():
        metric = plan.game.metrics[name]
        if change * side * (metric.better or _hoped_signs(plan)[name]) <= 0:
            continue
        if metric.unit == "rate":
            more = metric.rise_by or phrase("{size:.0f} more {noun} in 100")
            fewer = metric.fall_by or phrase("{size:.0f} fewer {noun} in 100")
            size = max(100 * abs(change), 1)
            yield tr(more if change > 0 else fewer, size=size, noun=translated(metric.noun))
        else:
            yield change_in_words(metric, change)


def _when(plan: Plan, changes: Mapping[str, float], claims: pd.DataFrame | None) -> str:
    """Say in one sentence whether to use a rule, and when."""
    if max(changes.get(metric, 0) for metric in ("unfinished", "tie")) > _NOTICEABLE:
        return tr("Do not use it.")
    skill = changes.get("skill_edge", 0)
    players = [plan.focus.players] if skill > 0 else []
    is_settled = False
    if claims is not None:
        rows = claims[claims["claim"].isin([each.name for each in plan.claims_at(is_mixed=True)])]
        players = list(rows.loc[rows["main_verdict"] == "supported", "players"])
        is_settled = bool(claims["games_needed"].isna().all())
    if players:
        return tr("Use it at {counts}, to make skill count for more.", counts=counts(players))
    if skill < 0:
        return tr("Use it to give beginners a better chance.")
    if any(_in_words(plan, changes, 1)):
        return tr("Use it if what it gains matters to your table.")
    if changes:
        return tr("There is little reason to use it.")
    if is_settled:
        return tr("Use it or not, as you like: its effect is too small to matter either way.")
    return tr("These games show no clear effect, though it may have one.")
