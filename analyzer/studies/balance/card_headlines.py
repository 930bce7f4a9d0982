"""The cards that decide games, or do nothing."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from analyzer.model.description import CardMeasure
from analyzer.studies.balance.headlines import BLAMED, FLAWED, NOTABLE, Headline
from analyzer.studies.balance.plan import Plan
from analyzer.wording import estimate_in, measure_title, units
from reports.language import paragraph, phrase, tr, translated

# These rules of thumb must hold for a whole interval.
_MOST_OF_THE_POINTS = 0.5
_NEXT_TO_NOTHING = 0.02
_DECISIVE_SHARE, _TIMES_THE_NEXT = 0.15, 2  # for each copy of a prize card
_DECISIVE_WINS = 0.06  # off the fair share
_DOOMED = 0.2  # of what the takers of a typical card win
_IDLE = 0.2  # of a typical card's rate
_MOST_ROWS = 5

_MOST = phrase("Most of the winners' {unit} come from {card}: {share:.0%} at {players} players.")
_SOME = phrase("At {players} players, {share:.0%} of the winners' {unit} come from {card}.")
_NOTHING = phrase(
    "Next to nothing comes of {card}: {share:z.1%} of the winners' {unit} at {players} players."
)


def card_headlines(plan: Plan, cards: pd.DataFrame) -> Iterator[Headline]:
    """Give a headline to each card that stands out, as a special, as a prize or by any measure."""
    specials, prizes = cards[cards["kind"] == "special"], cards[cards["kind"] == "prize"]
    yield from _specials(plan, specials.dropna(axis="columns", how="all"), prizes)
    yield from _prizes(plan, prizes.dropna(axis="columns", how="all"))
    for measure in plan.game.require(plan.game.cards, "cards").measures:
        if measure.name in cards and measure.if_decisive:
            yield from _decisive(plan, cards.dropna(subset=measure.name), measure)
        if measure.name in cards and measure.if_idle:
            yield from _idle(plan, cards.dropna(subset=measure.name), measure)


def _chart_rows(rows: pd.DataFrame, name: str, **more: float) -> list[Any]:
    shown = rows.dropna(subset=name).head(_MOST_ROWS).to_dict("records")
    return [{"row": row["label"], "value": estimate_in(row, name)} | more for row in shown]


def _share_axis_label(plan: Plan) -> str:
    return tr("Share of the winners' {unit}", unit=units(plan.game.terms.score))


def _specials(plan: Plan, specials: pd.DataFrame, prizes: pd.DataFrame) -> Iterator[Headline]:
    """Find the specials that bring most of the points, or next to none."""
    if "points_share_low" not in specials:
        return
    ranked = specials.dropna(subset="points_share_low").sort_values("points_share", ascending=False)
    prizes = prizes.sort_values("points_share", ascending=False)
    chart = _chart_rows(pd.concat([ranked, prizes]), "points_share")
    listed = plan.game.require(plan.game.cards, "cards").listed(plan.focus.rules)
    powers = {card.name: card.power for card in listed}
    for place, row in enumerate(ranked.to_dict("records")):
        values = {"card": row["label"], "share": row["points_share"], "players": plan.focus.players}
        values["unit"] = units(plan.game.terms.score)
        if row["points_share_low"] > _MOST_OF_THE_POINTS:
            weight, message = BLAMED, _MOST
        elif max(-row["points_share_low"], row["points_share_high"]) < _NEXT_TO_NOTHING:
            weight, message = FLAWED, _NOTHING
        elif not place:
            weight, message = NOTABLE, _SOME
        else:
            continue
        text = paragraph(tr(message, **values), powers[row["card"]])
        yield Headline(weight, text, _share_axis_label(plan), "rate", chart)


def _prizes(plan: Plan, prizes: pd.DataFrame) -> Iterator[Headline]:
    """Find a prize card that decides games, or that loses them."""
    if "points_share_low" not in prizes or len(prizes) < 2:
        return
    ends = "points_share", "points_share_low", "points_share_high"
    each = prizes.assign(**{name: prizes[name] / prizes["copies"] for name in ends})
    ranked = each.sort_values("points_share", ascending=False)
    top, following = ranked.iloc[0], ranked.iloc[1]
    values = {"players": plan.focus.players, "unit": units(plan.game.terms.score)}
    if top["points_share_low"] > max(_DECISIVE_SHARE, _TIMES_THE_NEXT * following["points_share"]):
        text = tr(
            "One card decides games: {card}. At {players} players, whoever takes it wins "
            "{wins:.0%} of the time, and it makes {share:.0%} of the winners' {unit}.",
            card=top["label"],
            wins=top["taker_wins"],
            share=top["points_share"] * top["copies"],
            **values,
        )
        chart = _chart_rows(prizes.loc[ranked.index], "points_share")
        yield Headline(BLAMED + 1, text, _share_axis_label(plan), "rate", chart)
        return
    ranked = prizes.sort_values("taker_wins")
    worst = ranked.iloc[0]
    if worst["taker_wins_high"] < _DOOMED * prizes["taker_wins"].median():
        text = tr(
            "One card loses games: {card}. At {players} players, whoever takes it wins only "
            "{wins:.0%} of the time.",
            card=worst["label"],
            wins=worst["taker_wins"],
            **values,
        )
        chart = _chart_rows(ranked, "taker_wins", fair=1 / plan.focus.players)
        yield Headline(BLAMED, text, tr("Its taker's wins"), "rate", chart)


def _decisive(plan: Plan, cards: pd.DataFrame, measure: CardMeasure) -> Iterator[Headline]:
    """Find the card whose win share is furthest from the fair one, if that is far."""
    name, players, fair = measure.name, plan.focus.players, 1 / plan.focus.players
    beyond = pd.concat([cards[f"{name}_low"] - fair, fair - cards[f"{name}_high"]], axis=1)
    ranked = cards.assign(beyond=beyond.max(axis=1)).sort_values("beyond", ascending=False)
    if (top := ranked.iloc[0])["beyond"] > _DECISIVE_WINS:
        text = tr(
            measure.if_decisive, players=players, card=top["label"], wins=top[name], fair=fair
        )
        chart = _chart_rows(ranked, name, fair=fair)
        yield Headline(BLAMED - 1, text, measure_title(plan.game, measure), "rate", chart)


def _idle(plan: Plan, cards: pd.DataFrame, measure: CardMeasure) -> Iterator[Headline]:
    """Find the card with the lowest rate, if that is far below a typical card's."""
    name, ranked = measure.name, cards.sort_values(measure.name)
    idle = ranked[ranked[f"{name}_high"] < _IDLE * cards[name].mean()]
    if len(idle):
        values = {"card": idle["label"].iloc[0], "rate": idle[name].iloc[0]}
        prize, players = translated(plan.game.terms.prize), plan.focus.players
        text = tr(measure.if_idle, prize=prize, players=players, **values)
        chart = _chart_rows(ranked, name)
        yield Headline(NOTABLE - 1, text, measure_title(plan.game, measure), "rate", chart)
