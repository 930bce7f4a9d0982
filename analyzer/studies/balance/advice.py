"""When to use a rule, with what it gains and costs among masters."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

import pandas as pd

from analyzer.studies.balance.claim_findings import DECISIVE
from analyzer.studies.balance.plan import Plan
from analyzer.studies.changes import is_same_game
from analyzer.studies.sentences import counts
from reports.language import paragraph, phrase, tr, translated

_MOST_LISTED = 2
_NOTICEABLE = 0.05  # of a count such as the length, or in a rate that may be a flaw


class Advice(NamedTuple):
    variant: str
    rule: str
    text: str


class _Effect(NamedTuple):
    wanted: int  # the sign of a gain
    rise: str
    fall: str


# The most telling first. Fewer and smaller comebacks are a gain only as the designer's aim.
_EFFECTS = {
    "unfinished": _Effect(
        -1,
        phrase("{size:.0f} more unfinished games in 100"),
        phrase("{size:.0f} fewer unfinished games in 100"),
    ),
    "skill_edge": _Effect(
        1,
        phrase("{size:.0f} more wins in 100 for a master among novices"),
        phrase("{size:.0f} fewer wins in 100 for a master among novices"),
    ),
    "comeback": _Effect(
        -1,
        phrase("{size:.0f} more wins from behind in 100"),
        phrase("{size:.0f} fewer wins from behind in 100"),
    ),
    "deficit": _Effect(-1, phrase("bigger swings"), phrase("smaller swings")),
    "empty_handed": _Effect(
        -1,
        phrase("{size:.0f} more players in 100 left with nothing"),
        phrase("{size:.0f} fewer players in 100 left with nothing"),
    ),
    "tie": _Effect(
        -1, phrase("{size:.0f} more ties in 100"), phrase("{size:.0f} fewer ties in 100")
    ),
    "length": _Effect(-1, phrase("longer games"), phrase("shorter games")),
}
_CLAIMED = {"fewer_comebacks": "comeback", "favours_skill": "skill_edge"}
_AIMS = ("comeback", "deficit")


def advice(plan: Plan, tables: Mapping[str, pd.DataFrame]) -> Iterator[Advice]:
    if "master-effects" not in tables:
        return
    for name, effects in tables["master-effects"].groupby("variant", sort=False):
        variant = str(name)
        if is_same_game(effects):
            continue
        claims = tables["master-claims"] if variant in plan.claimed else None
        claims = claims if claims is None else claims[claims["variant"] == variant]
        changes = _changes(plan, effects, claims)
        gains, costs = (
            tr("; ").join(islice(_in_words(changes, side), _MOST_LISTED)) for side in (1, -1)
        )
        sentences, players = [_when(plan, changes, claims)], plan.focus.players
        if gains:
            sentences.append(
                tr("Gains at {players} players: {gains}.", players=players, gains=gains)
            )
        if costs:
            after_gains, alone = (
                phrase("Costs: {costs}."),
                phrase("Costs at {players} players: {costs}."),
            )
            sentences.append(tr(after_gains if gains else alone, players=players, costs=costs))
        rule = plan.game.describe_variant(variant)
        yield Advice(translated(variant), rule, paragraph(*sentences))


def _changes(plan: Plan, effects: pd.DataFrame, claims: pd.DataFrame | None) -> dict[str, float]:
    """Those that are clear and matter, by metric. A claim's own verdict had more games."""
    least = (_NOTICEABLE * effects["baseline"].abs()).mask(effects["unit"] == "rate", plan.margin)
    clear = effects[effects["clear"] & (effects["difference"].abs() >= least)]
    found = dict(zip(clear["metric"], clear["difference"], strict=True))
    if claims is None:
        found = {metric: size for metric, size in found.items() if metric not in _AIMS}
    else:
        for row in claims[claims["players"] == plan.focus.players].to_dict("records"):
            found.pop(_CLAIMED[row["claim"]], None)
            if row["main_verdict"] in DECISIVE:
                found[_CLAIMED[row["claim"]]] = row["difference"]
    return {metric: found[metric] for metric in _EFFECTS if metric in found}


def _in_words(changes: Mapping[str, float], side: int) -> Iterator[str]:
    for metric, change in changes.items():
        effect = _EFFECTS[metric]
        if change * effect.wanted * side > 0:
            yield tr(effect.rise if change > 0 else effect.fall, size=max(100 * abs(change), 1))


def _when(plan: Plan, changes: Mapping[str, float], claims: pd.DataFrame | None) -> str:
    if max(changes.get(metric, 0) for metric in ("unfinished", "tie")) > _NOTICEABLE:
        return tr("Do not use it.")
    skill = changes.get("skill_edge", 0)
    players = [plan.focus.players] * (skill > 0)
    is_settled = False
    if claims is not None:
        rows = claims[claims["claim"] == "favours_skill"]
        players = list(rows.loc[rows["main_verdict"] == "supported", "players"])
        is_settled = bool(claims["games_needed"].isna().all())
    if players:
        return tr("Use it at {counts}, to make skill count for more.", counts=counts(players))
    if skill < 0:
        return tr("Use it to give beginners a better chance.")
    if any(_in_words(changes, 1)):
        return tr("Use it if what it gains matters to your table.")
    if changes:
        return tr("There is little reason to use it.")
    if is_settled:
        return tr("Use it or not, as you like: its effect is too small to matter either way.")
    return tr("These games show no clear effect, though it may have one.")
