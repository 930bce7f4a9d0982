"""Where the report's answers change when masters take the experts' seats."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from analyzer.common.text import in_words
from analyzer.studies.balance import flaws
from analyzer.studies.balance.plan import Plan
from analyzer.studies.sentences import DEPENDS, Finding, at_counts, by_count

# The rates that are set side by side, each as the subject of a sentence.
COMPARED = {
    "unfinished": "unfinished games",
    "comeback": "wins from behind",
    "empty_handed": "players who take nothing",
    "tie": "tied games",
    "seat_gap": "the best seat's lead",
}
# A rate that moves this far changes the answer, even if it stays on its side of every limit.
_LARGE_MOVE = 0.05
_CLAIMS = {"fewer_comebacks": "leaves fewer comebacks", "favours_skill": "favours skill"}
_SETTLED = {"supported": "holds", "contradicted": "is reversed", "no_effect": "comes to nothing"}
_FIRST, _UNREMARKABLE = 2000, 1


def master_finding(plan: Plan, tables: Mapping[str, pd.DataFrame]) -> Finding:
    experts, masters = tables["metrics"], tables["master-metrics"]
    spread = masters["metric"].map(plan.game.require(plan.game.learning, "master").spread_of)
    doubted = masters.assign(
        value_low=masters["value_low"] - spread, value_high=masters["value_high"] + spread
    )
    moves = _moves(experts, doubted, plan.margin)
    new_flaws = _flaws_only_among(doubted, experts)
    changes = [
        *(_move_in_words(each) for each in moves if each["size"] >= _LARGE_MOVE),
        *_flaws_in_words(new_flaws, "masters"),
        *_flaws_in_words(_flaws_only_among(experts, doubted), "experts"),
        *(
            _verdict_changes(tables["claims"], tables["master-claims"])
            if "claims" in tables
            else ()
        ),
    ]
    if changes:
        headline = f"{DEPENDS}: {changes[0]}."
    elif moves:
        headline = f"Stronger players overturn no finding, though {_move_in_words(moves[0])}."
    else:
        headline = "Stronger players are not shown to change any finding."
    sentences = [f"Also, {change}." for change in changes[1:]]
    sentences.append("Masters are players that learned these very rules by playing each other.")
    if len(plan.master_tables) < len(plan.tables):
        sentences.append(f"They played only at {plan.focus.players} players.")

    figures = {}
    for metric in dict.fromkeys([*(each["metric"] for each in moves), *new_flaws]):
        for who, table in (("experts", experts), ("masters", masters)):
            label = f"{COMPARED.get(metric, 'edge over novices').capitalize()}, among {who}"
            figures[label] = by_count(table[table["metric"] == metric])
    commands = [
        plan.command(each, "simulate", "--details", games=plan.master_games)
        for each in plan.master_tables
    ]
    cure = ""
    for metric, counts in list(new_flaws.items())[:1] if plan.game.options else ():
        flawed = next(each for each in plan.master_tables if each.players == counts[0])
        cure = flawed.command("suggest", "--target", flaws.LIMITS[metric].target(metric))
    weight = _FIRST if changes else _UNREMARKABLE
    return Finding(headline, " ".join(sentences), figures, "master-metrics", commands, cure, weight)


def _moves(experts: pd.DataFrame, masters: pd.DataFrame, margin: float) -> list[Any]:
    """Each rate's largest change, if the two intervals are over the margin apart. Largest first."""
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
    return (
        f"at {row['players']} players, the figure for {COMPARED[row['metric']]} is "
        f"{row['value']:.0%} among experts and {row['value_master']:.0%} among masters"
    )


def _flaws_only_among(some: pd.DataFrame, others: pd.DataFrame) -> dict[str, list[int]]:
    """By metric: the counts at which it is clearly past its limit here, and clearly not there."""
    here, there = flaws.excesses(some), flaws.excesses(others)
    only = here[here["least"] > 0].merge(there[there["most"] == 0], on=["players", "metric"])
    return {str(metric): list(rows["players"]) for metric, rows in only.groupby("metric")}


def _flaws_in_words(found: Mapping[str, list[int]], who: str) -> Iterator[str]:
    for metric, counts in found.items():
        yield f"{at_counts(counts)}, only {who} show the flaw of {flaws.LIMITS[metric].flaw}"


def _verdict_changes(experts: pd.DataFrame, masters: pd.DataFrame) -> Iterator[str]:
    keys, verdicts = ["claim", "variant"], ["main_verdict", "main_verdict_master"]
    both = experts.merge(masters, on=[*keys, "players"], suffixes=("", "_master"))
    settled = both[both[verdicts].isin(list(_SETTLED)).all(axis="columns")]
    for (claim, variant, was, now), rows in settled.groupby([*keys, *verdicts], sort=False):
        if was != now:
            among = [f"{_SETTLED[str(was)]} among experts", f"{_SETTLED[str(now)]} among masters"]
            yield (
                f"{at_counts(rows['players'])}, the claim that {variant} {_CLAIMS[str(claim)]} "
                f"{in_words(among, 'but')}"
            )
