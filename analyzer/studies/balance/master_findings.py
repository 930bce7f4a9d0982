"""Where the report's answers change when masters take the experts' seats."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import pandas as pd

from analyzer.model.description import Description
from analyzer.stats.metrics import SKILL_EDGE
from analyzer.studies.balance import flaws
from analyzer.studies.balance.plan import Plan
from analyzer.wording import by_count, counts
from reports.exhibits import Finding
from reports.language import paragraph, phrase, tr, translated

DEPENDS = phrase("The answer depends on how well people play.")
# A rate that moves this far changes the answer, even if it stays on its side of every limit.
_LARGE_MOVE = 0.05
_SETTLED = {
    "supported": phrase("holds"),
    "contradicted": phrase("is reversed"),
    "no_effect": phrase("comes to nothing"),
}
_FIRST, _UNREMARKABLE = 2000, 1


class Contrast(NamedTuple):
    """How masters and experts differ. Flaws go by metric, with the counts that have them."""

    excesses: pd.DataFrame  # of the masters' metrics over their limits
    moves: list[Any]  # each rate's largest clear change, the largest first
    masters_flaws: dict[str, list[int]]
    experts_flaws: dict[str, list[int]]

    @property
    def large_moves(self) -> list[Any]:
        return [each for each in self.moves if each["size"] >= _LARGE_MOVE]

    def depends(self, metric: str) -> bool:
        """Whether the answer on this metric depends on how well people play."""
        moved = (each["metric"] for each in self.large_moves)
        return metric in {*moved, *self.masters_flaws, *self.experts_flaws}


def contrast(plan: Plan, tables: Mapping[str, pd.DataFrame]) -> Contrast:
    """Find the rates and the flaws in which masters differ from experts."""
    experts, masters = tables["metrics"], tables["master-metrics"]
    ours, theirs = flaws.excesses(plan.game, masters), flaws.excesses(plan.game, experts)
    only = _flaws_only_among(ours, theirs), _flaws_only_among(theirs, ours)
    return Contrast(ours, _clear_rate_changes(plan, experts, masters), *only)


def compared_rates(game: Description) -> list[str]:
    """The rates that are set side by side. An edge over novices is bound to differ."""
    rates = (name for name, each in game.weighed_metrics.items() if each.unit == "rate")
    return [name for name in rates if name != SKILL_EDGE.name]


def master_finding(plan: Plan, tables: Mapping[str, pd.DataFrame]) -> Finding:
    """Say whether masters overturn anything that experts showed."""
    found = contrast(plan, tables)
    changes = [
        *(_move_in_words(plan, each) for each in found.large_moves),
        *_flaws_in_words(
            plan, found.masters_flaws, phrase("At {counts}, only masters show {flaw}.")
        ),
        *_flaws_in_words(
            plan, found.experts_flaws, phrase("At {counts}, only experts show {flaw}.")
        ),
        *(_verdict_changes(plan, tables) if "claims" in tables else ()),
    ]
    if changes:
        headline = paragraph(tr(DEPENDS), changes[0])
    elif found.moves:
        overturns = tr("Stronger players overturn no finding.")
        headline = paragraph(overturns, _move_in_words(plan, found.moves[0]))
    else:
        headline = tr("Stronger players are not shown to change any finding.")
    sentences = changes[1:]
    if len(plan.master_tables) < len(plan.tables):
        sentences.append(
            tr("Masters played only at {counts}.", counts=counts([plan.focus.players]))
        )

    figures = {}
    for metric in dict.fromkeys([*(each["metric"] for each in found.moves), *found.masters_flaws]):
        subject = translated(plan.game.metrics[metric].noun)
        for label, table in (
            (tr("Among experts: {rate}", rate=subject), tables["metrics"]),
            (tr("Among masters: {rate}", rate=subject), tables["master-metrics"]),
        ):
            figures[label] = by_count(table[table["metric"] == metric])
    commands = [
        plan.command(each, "simulate", "--details", games=plan.games_for("masters"))
        for each in plan.master_tables
    ]
    cure = ""
    for metric, players in list(found.masters_flaws.items())[:1] if plan.game.options else ():
        flawed = next(each for each in plan.master_tables if each.players == players[0])
        cure = flawed.command("suggest", "--target", flaws.target(plan.game.metrics[metric]))
    weight = _FIRST if changes else _UNREMARKABLE
    return Finding(
        headline, paragraph(*sentences), figures, "master-metrics", commands, cure, weight
    )


def _clear_rate_changes(plan: Plan, experts: pd.DataFrame, masters: pd.DataFrame) -> list[Any]:
    """List each rate's largest clear change from experts to masters.

    A change is clear if the two intervals are more than the margin apart.
    """
    both = experts.merge(masters, on=["players", "metric"], suffixes=("", "_master"))
    both = both[both["metric"].isin(compared_rates(plan.game))]
    rises = both["value_low_master"] - both["value_high"] > plan.margin
    falls = both["value_low"] - both["value_high_master"] > plan.margin
    clear = both.assign(size=(both["value_master"] - both["value"]).abs())[rises | falls]
    return clear.sort_values("size", ascending=False).drop_duplicates("metric").to_dict("records")


def _move_in_words(plan: Plan, row: Any) -> str:
    return tr(
        "At {players} players, the figure for {rate} is {experts:.0%} among experts and "
        "{masters:.0%} among masters.",
        players=row["players"],
        rate=translated(plan.game.metrics[row["metric"]].noun),
        experts=row["value"],
        masters=row["value_master"],
    )


def _flaws_only_among(here: pd.DataFrame, there: pd.DataFrame) -> dict[str, list[int]]:
    """Where a metric is clearly past its limit here, and clearly not there."""
    only = here[here["least"] > 0].merge(there[there["most"] == 0], on=["players", "metric"])
    return {str(metric): list(rows["players"]) for metric, rows in only.groupby("metric")}


def _flaws_in_words(plan: Plan, found: Mapping[str, list[int]], message: str) -> Iterator[str]:
    for metric, players in found.items():
        flaw = tr("the flaw of {flaw}", flaw=flaws.flaw_name(plan.game.metrics[metric]))
        yield tr(message, counts=counts(players), flaw=flaw)


def _verdict_changes(plan: Plan, tables: Mapping[str, pd.DataFrame]) -> Iterator[str]:
    """Tell each claim whose settled verdict differs between experts and masters."""
    keys, verdicts = ["claim", "variant"], ["main_verdict", "main_verdict_master"]
    experts, masters = tables["claims"], tables["master-claims"]
    both = experts.merge(masters, on=[*keys, "players"], suffixes=("", "_master"))
    settled = both[both[verdicts].isin(list(_SETTLED)).all(axis="columns")]
    for (claim, variant, was, now), rows in settled.groupby([*keys, *verdicts], sort=False):
        if was != now:
            yield tr(
                "At {counts}, the claim that {rule} {says} {experts} among experts but {masters} "
                "among masters.",
                says=translated(plan.claims[str(claim)].says),
                counts=counts(rows["players"]),
                rule=translated(str(variant)),
                experts=tr(_SETTLED[str(was)]),
                masters=tr(_SETTLED[str(now)]),
            )
