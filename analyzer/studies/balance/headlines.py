"""What a first page might say, each with the rows of its chart. All of it is among masters."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import pandas as pd

from analyzer.model.metrics import MetricDefinition
from analyzer.stats.metrics import SEAT_GAP
from analyzer.studies.balance import flaws
from analyzer.studies.balance.claim_findings import DECISIVE, buts, by_claim, effect_sentences
from analyzer.studies.balance.evidence import Evidence
from analyzer.studies.balance.master_findings import Contrast, compared_rates, contrast
from analyzer.studies.balance.plan import Plan
from analyzer.studies.balance.points_findings import seat_scores
from analyzer.studies.tidy_tables import TidyRow
from analyzer.wording import (
    SEATS_NOT_ESTABLISHED,
    counts,
    describe_variant,
    estimate_in,
    over_counts,
    seat_name,
    units,
)
from reports.language import paragraph, phrase, tr, tr_count, translated

# The order of the page, from the top.
DEPENDING, REVERSED, BLAMED, FLAWED, LUCK, UPHELD, NOTABLE, FILLER = range(80, 0, -10)
_MOST_BUTS = 2
_ANY_RATE = phrase("The figure for {noun} is {range}.")


class Headline(NamedTuple):
    """One finding for a first page, and its small chart. The heaviest come first."""

    weight: float
    text: str
    axis: str
    unit: str  # rate, change or count
    # Each has its `row` and `value`. It may have the `least` and `most` among other kinds of
    # player, the `fair` share, and what is too small to matter, from `band_from` to `band_to`.
    rows: list[TidyRow]


def headlines(evidence: Evidence, tables: Mapping[str, pd.DataFrame]) -> Iterator[Headline]:
    """Give every headline that is not about cards, in no order."""
    plan, found = evidence.plan, contrast(evidence.plan, tables)
    yield from _rates(plan, tables, found)
    for each in _seats(plan, tables, found):
        unsettled = each._replace(text=tr(SEATS_NOT_ESTABLISHED), weight=NOTABLE)
        yield unsettled if evidence.has_open_seats else each
    if "master-claims" in tables:
        yield from _claims(plan, tables)
    if "luck" in tables:
        yield from _luck(tables["luck"])


def _rates(plan: Plan, tables: Mapping[str, pd.DataFrame], found: Contrast) -> Iterator[Headline]:
    """Give a headline to each rate that is a flaw, depends on skill or is not tiny."""
    both = tables["master-metrics"].merge(
        tables["metrics"], on=["players", "metric"], suffixes=("", "_expert")
    )
    rates = [each for each in plan.game.weighed_metrics.values() if each.unit == "rate"]
    # Of equal weights, those with a limit come first. The seats have a headline of their own.
    rates.sort(key=lambda each: (-_weight(found, str(each.key)), not each.limit, each.better))
    best, works = flaws.best_counts(plan.game, tables["master-metrics"]), ""
    # Only the first finding that could say each of these does so.
    if len(best) < len(plan.master_tables):
        works = tr("The game works best at {counts}.", counts=counts(best))
    weaker = phrase(
        "The answer depends on how well people play: among slightly weaker players it is {range}."
    )
    for metric in rates:
        name = str(metric.key)
        rows, weight = both[both["metric"] == name], _weight(found, name)
        flawed = flaws.clearly_past(found.excesses, name)
        if metric.key == SEAT_GAP or (weight == FILLER and not rows["value"].gt(plan.margin).any()):
            continue
        shown = rows[rows["players"].isin(flawed["players"])] if len(flawed) else rows
        message = (metric.if_flawed if len(flawed) else metric.if_sound) or _ANY_RATE
        noun, prize = translated(metric.noun), translated(plan.game.terms.prize)
        text = tr(message, range=over_counts(shown), noun=noun, prize=prize)
        if found.depends(name):
            text = paragraph(text, tr(weaker, range=over_counts(shown, "value_expert")))
            weaker = phrase("Among slightly weaker players it is {range}.")
        if len(flawed):
            text, works = paragraph(text, works), ""
        chart = [_rate_row(plan, row, metric) for row in rows.to_dict("records")]
        yield Headline(weight, text, translated(metric.title or metric.noun), "rate", chart)


def _weight(found: Contrast, metric: str) -> float:
    """How high a rate stands on the page. Within its rank, a worse flaw comes first."""
    excess = min(max(flaws.clearly_past(found.excesses, metric)["least"], default=0), 9)
    return excess + (DEPENDING if found.depends(metric) else FLAWED if excess else FILLER)


def _rate_row(plan: Plan, row: Any, metric: MetricDefinition) -> TidyRow:
    drawn: TidyRow = {"row": counts([row["players"]]), "value": estimate_in(row)}
    if str(metric.key) in compared_rates(plan.game):
        drawn |= {"least": row["value_expert"], "most": row["value_expert"]}
    if metric.limit and metric.better <= 0:
        drawn |= {"band_from": 0, "band_to": metric.limit}
    return drawn


def _seats(plan: Plan, tables: Mapping[str, pd.DataFrame], found: Contrast) -> Iterator[Headline]:
    """Give the headline on the seats, at the player count where they are least fair."""
    if plan.game.terms.has_alike_seats:
        return
    name, flawed = (
        "score" if plan.game.for_points else "win_share",
        flaws.clearly_past(found.excesses, "seat_gap"),
    )
    players = flawed.sort_values("least")["players"].iloc[-1] if len(flawed) else plan.focus.players
    seats, of_experts = (
        tables[each][tables[each]["players"] == players] for each in ("master-seats", "seats")
    )
    rows = [
        {"row": seat_name(row["seat"]), "value": estimate_in(row, name)}
        | {"least": expert, "most": expert}
        for row, expert in zip(seats.to_dict("records"), of_experts[name], strict=True)
    ]
    if plan.game.for_points:
        axis = tr("Mean {unit}", unit=units(plan.game.terms.score))
        yield Headline(FLAWED, seat_scores(plan, seats), axis, "count", rows)
        return
    gaps = tables["master-metrics"].query("metric == 'seat_gap' and players == @players")
    best, worst = (seats.sort_values(name).iloc[at] for at in (-1, 0))
    values = {
        "players": players,
        "best": seat_name(best["seat"]),
        "worst": seat_name(worst["seat"]),
    }
    values |= {"most": best[name], "least": worst[name]}
    if len(flawed):
        message = phrase(
            "The seats are unequal. At {players} players, {best} wins {most:.0%} of games and "
            "{worst} wins {least:.0%}."
        )
    elif gaps["value_high"].iloc[0] < flaws.limits(plan.game)["seat_gap"]:
        message = phrase(
            "The seats are close. At {players} players, each wins {least:.0%} to {most:.0%} of "
            "games."
        )
    else:
        message = phrase(
            "These games do not show whether the seats are fair. At {players} players, each won "
            "{least:.0%} to {most:.0%} of games."
        )
    text = tr(message, **values)
    if found.depends("seat_gap"):
        text = paragraph(text, tr("That depends on how well people play."))
    weight = max(_weight(found, "seat_gap"), NOTABLE - 1)
    rows = [row | {"fair": plan.game.fair_share(players)} for row in rows]
    yield Headline(weight, text, tr("Games won"), "rate", rows)


def _claims(plan: Plan, tables: Mapping[str, pd.DataFrame]) -> Iterator[Headline]:
    """Give a headline to each claim that has a decisive verdict."""
    checks, described = by_claim(tables, "master-checks"), set[str]()
    for (name, variant), rows in by_claim(tables, "master-claims").items():
        if not rows["main_verdict"].isin(DECISIVE).any():
            continue
        claim = plan.claims[name]
        sentences = [
            *effect_sentences(claim, rows),
            *buts(claim, rows, checks[name, variant])[:_MOST_BUTS],
        ]
        chart = [
            {"row": counts([row["players"]]), "value": estimate_in(row, "difference")}
            | {"least": row["least_by_player"], "most": row["most_by_player"]}
            | {"band_from": -plan.margin, "band_to": plan.margin}
            for row in rows.to_dict("records")
        ]
        weight = REVERSED if (rows["main_verdict"] == "contradicted").any() else UPHELD
        if variant not in described:
            sentences.append(tr("The rule is: {rule}", rule=describe_variant(plan.game, variant)))
        described.add(variant)
        size = rows["difference"].abs().max()
        yield Headline(
            weight + size, paragraph(*sentences), translated(claim.axis), "change", chart
        )


def _luck(depths: pd.DataFrame) -> Iterator[Headline]:
    """Give the headline on skill against luck."""
    given = depths.iloc[0]
    if given["steps_high"] - given["steps_low"] > max(given["steps"], 2):
        return  # Too few games were played to say.
    steps = round(given["steps"])
    if given["players"] == 2:
        text = tr_count(
            "Skill against luck: a master is about {count} step above random play, where each "
            "step wins two games in three against the last.",
            "Skill against luck: a master is about {count} steps above random play, where each "
            "step wins two games in three against the last.",
            steps,
        )
    else:
        text = tr_count(
            "Skill against luck: at {players} players, a master is about {count} step above "
            "random play, where each step wins twice as often as the last.",
            "Skill against luck: at {players} players, a master is about {count} steps above "
            "random play, where each step wins twice as often as the last.",
            steps,
            players=given["players"],
        )
    rows = [
        {"row": variant_label(row["variant"]), "value": estimate_in(row, "steps")}
        for row in depths.to_dict("records")
    ]
    yield Headline(LUCK, text, tr("Steps of skill"), "count", rows)


def variant_label(name: str) -> str:
    """Label a variant's row in a chart."""
    return tr("as it is") if name == "basic" else translated(name)
