"""Where the report's answers change when masters take the experts' seats."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import pandas as pd

from analyzer.studies.balance import flaws
from analyzer.studies.balance.phrases import by_count
from analyzer.studies.balance.plan import Plan
from analyzer.studies.sentences import Finding, counts
from reports.language import paragraph, phrase, tr, translated

# The rates that are set side by side, each as the subject of a sentence.
COMPARED = {
    "unfinished": phrase("unfinished games"),
    "comeback": phrase("wins from behind"),
    "empty_handed": phrase("players who take nothing"),
    "tie": phrase("tied games"),
    "seat_gap": phrase("the best seat's lead"),
}
DEPENDS = phrase("The answer depends on how well people play.")
# A rate that moves this far changes the answer, even if it stays on its side of every limit.
_LARGE_MOVE = 0.05
_CLAIMS = {
    "fewer_comebacks": phrase(
        "At {counts}, the claim that {rule} leaves fewer comebacks {experts} among experts but "
        "{masters} among masters."
    ),
    "favours_skill": phrase(
        "At {counts}, the claim that {rule} favours skill {experts} among experts but {masters} "
        "among masters."
    ),
}
_SETTLED = {
    "supported": phrase("holds"),
    "contradicted": phrase("is reversed"),
    "no_effect": phrase("comes to nothing"),
}
_FIRST, _UNREMARKABLE = 2000, 1


class Contrast(NamedTuple):
    """Of masters and experts. Flaws go by metric, with the player counts that have them."""

    doubted: pd.DataFrame  # the masters' metrics, with intervals that allow for learning
    moves: list[Any]  # each rate's largest clear change, the largest first
    masters_flaws: dict[str, list[int]]
    experts_flaws: dict[str, list[int]]

    @property
    def large_moves(self) -> list[Any]:
        return [each for each in self.moves if each["size"] >= _LARGE_MOVE]

    def depends(self, metric: str) -> bool:
        moved = (each["metric"] for each in self.large_moves)
        return metric in {*moved, *self.masters_flaws, *self.experts_flaws}


def contrast(plan: Plan, tables: Mapping[str, pd.DataFrame]) -> Contrast:
    experts, masters = tables["metrics"], tables["master-metrics"]
    spread = masters["metric"].map(plan.game.require(plan.game.learning, "master").spread_of)
    doubted = masters.assign(
        value_low=masters["value_low"] - spread, value_high=masters["value_high"] + spread
    )
    only = _flaws_only_among(doubted, experts), _flaws_only_among(experts, doubted)
    return Contrast(doubted, _moves(experts, doubted, plan.margin), *only)


def master_finding(plan: Plan, tables: Mapping[str, pd.DataFrame]) -> Finding:
    found = contrast(plan, tables)
    changes = [
        *map(_move_in_words, found.large_moves),
        *_flaws_in_words(found.masters_flaws, phrase("At {counts}, only masters show {flaw}.")),
        *_flaws_in_words(found.experts_flaws, phrase("At {counts}, only experts show {flaw}.")),
        *(_verdict_changes(tables) if "claims" in tables else ()),
    ]
    if changes:
        headline = paragraph(tr(DEPENDS), changes[0])
    elif found.moves:
        overturns = tr("Stronger players overturn no finding.")
        headline = paragraph(overturns, _move_in_words(found.moves[0]))
    else:
        headline = tr("Stronger players are not shown to change any finding.")
    sentences = changes[1:]
    if len(plan.master_tables) < len(plan.tables):
        sentences.append(
            tr("Masters played only at {counts}.", counts=counts([plan.focus.players]))
        )

    figures = {}
    for metric in dict.fromkeys([*(each["metric"] for each in found.moves), *found.masters_flaws]):
        subject = tr(COMPARED.get(metric, phrase("the edge over novices")))
        for label, table in (
            (tr("Among experts: {rate}", rate=subject), tables["metrics"]),
            (tr("Among masters: {rate}", rate=subject), tables["master-metrics"]),
        ):
            figures[label] = by_count(table[table["metric"] == metric])
    commands = [
        plan.command(each, "simulate", "--details", games=plan.master_games)
        for each in plan.master_tables
    ]
    cure = ""
    for metric, players in list(found.masters_flaws.items())[:1] if plan.game.options else ():
        flawed = next(each for each in plan.master_tables if each.players == players[0])
        cure = flawed.command("suggest", "--target", flaws.LIMITS[metric].target(metric))
    weight = _FIRST if changes else _UNREMARKABLE
    return Finding(
        headline, paragraph(*sentences), figures, "master-metrics", commands, cure, weight
    )


def _moves(experts: pd.DataFrame, masters: pd.DataFrame, margin: float) -> list[Any]:
    """A change is clear if the two intervals are over the margin apart."""
    both = experts.merge(masters, on=["players", "metric"], suffixes=("", "_master"))
    both = both[both["metric"].isin(list(COMPARED))]
    rise, fall = (
        both["value_low_master"] - both["value_high"],
        both["value_low"] - both["value_high_master"],
    )
    clear = both.assign(size=(both["value_master"] - both["value"]).abs())[
        (rise > margin) | (fall > margin)
    ]
    return clear.sort_values("size", ascending=False).drop_duplicates("metric").to_dict("records")


def _move_in_words(row: Any) -> str:
    return tr(
        "At {players} players, the figure for {rate} is {experts:.0%} among experts and "
        "{masters:.0%} among masters.",
        players=row["players"],
        rate=tr(COMPARED[row["metric"]]),
        experts=row["value"],
        masters=row["value_master"],
    )


def _flaws_only_among(some: pd.DataFrame, others: pd.DataFrame) -> dict[str, list[int]]:
    """Where a metric is clearly past its limit here, and clearly not there."""
    here, there = flaws.excesses(some), flaws.excesses(others)
    only = here[here["least"] > 0].merge(there[there["most"] == 0], on=["players", "metric"])
    return {str(metric): list(rows["players"]) for metric, rows in only.groupby("metric")}


def _flaws_in_words(found: Mapping[str, list[int]], message: str) -> Iterator[str]:
    for metric, players in found.items():
        flaw = tr("the flaw of {flaw}", flaw=tr(flaws.LIMITS[metric].flaw))
        yield tr(message, counts=counts(players), flaw=flaw)


def _verdict_changes(tables: Mapping[str, pd.DataFrame]) -> Iterator[str]:
    keys, verdicts = ["claim", "variant"], ["main_verdict", "main_verdict_master"]
    experts, masters = tables["claims"], tables["master-claims"]
    both = experts.merge(masters, on=[*keys, "players"], suffixes=("", "_master"))
    settled = both[both[verdicts].isin(list(_SETTLED)).all(axis="columns")]
    for (claim, variant, was, now), rows in settled.groupby([*keys, *verdicts], sort=False):
        if was != now:
            yield tr(
                _CLAIMS[str(claim)],
                counts=counts(rows["players"]),
                rule=translated(str(variant)),
                experts=tr(_SETTLED[str(was)]),
                masters=tr(_SETTLED[str(now)]),
            )
