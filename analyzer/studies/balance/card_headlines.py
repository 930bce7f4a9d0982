"""The cards that decide games, or do nothing."""

from collections.abc import Iterator
from math import inf
from typing import Any

import pandas as pd

from analyzer.studies.balance.headlines import BLAMED, FLAWED, NOTABLE, Headline
from analyzer.studies.balance.phrases import estimate_in, units
from analyzer.studies.balance.plan import Plan
from reports.language import paragraph, phrase, tr, translated

# These rules of thumb must hold for a whole interval.
_MOST_OF_THE_POINTS = 0.5
_NEXT_TO_NOTHING = 0.02
_DECISIVE_SHARE, _TIMES_THE_NEXT = 0.15, 2  # for each copy of a prize card
_DECISIVE_OPENING = 0.06  # off the fair share
_DOOMED = 0.2  # of what the takers of a typical card win
_IDLE = 0.2  # of how often a typical bid card takes a pot
_MOST_ROWS = 5

_MOST = phrase("Most of the winners' {unit} come from {card}: {share:.0%} at {players} players.")
_SOME = phrase("At {players} players, {share:.0%} of the winners' {unit} come from {card}.")
_NOTHING = phrase(
    "Next to nothing comes of {card}: {share:z.1%} of the winners' {unit} at {players} players."
)


def card_headlines(plan: Plan, cards: pd.DataFrame) -> Iterator[Headline]:
    for kind, tell in (("special", _specials), ("prize", _prizes), ("bid", _bids)):
        rows = cards[cards["kind"] == kind].dropna(axis="columns", how="all")
        yield from tell(plan, rows, cards) if len(rows) else ()


def _chart(rows: pd.DataFrame, name: str, **more: float) -> list[Any]:
    shown = rows.dropna(subset=name).head(_MOST_ROWS).to_dict("records")
    return [{"row": row["label"], "value": estimate_in(row, name)} | more for row in shown]


def _share_axis(plan: Plan) -> str:
    return tr("Share of the winners' {unit}", unit=units(plan.game.terms.score))


def _specials(plan: Plan, specials: pd.DataFrame, cards: pd.DataFrame) -> Iterator[Headline]:
    """Find the specials that bring most of the points, or next to none."""
    if "points_share_low" not in specials:
        return
    ranked = specials.dropna(subset="points_share_low").sort_values("points_share", ascending=False)
    prizes = cards[cards["kind"] == "prize"].sort_values("points_share", ascending=False)
    chart = _chart(pd.concat([ranked, prizes]), "points_share")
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
        yield Headline(weight, text, _share_axis(plan), "rate", chart)


def _prizes(plan: Plan, prizes: pd.DataFrame, cards: pd.DataFrame) -> Iterator[Headline]:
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
        chart = _chart(prizes.loc[ranked.index], "points_share")
        yield Headline(BLAMED + 1, text, _share_axis(plan), "rate", chart)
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
        chart = _chart(ranked, "taker_wins", fair=1 / plan.focus.players)
        yield Headline(BLAMED, text, tr("Its taker's wins"), "rate", chart)


def _bids(plan: Plan, bids: pd.DataFrame, cards: pd.DataFrame) -> Iterator[Headline]:
    """Find a bid card that makes the first hand decisive, and one that is idle."""
    players, fair = plan.focus.players, 1 / plan.focus.players
    beyond = pd.concat([bids["opening_wins_low"] - fair, fair - bids["opening_wins_high"]], axis=1)
    ranked = bids.assign(beyond=beyond.max(axis=1).fillna(-inf)).sort_values(
        "beyond", ascending=False
    )
    if (top := ranked.iloc[0])["beyond"] > _DECISIVE_OPENING:
        text = tr(
            "The first hand decides too much. At {players} players, one with {card} in it wins "
            "{wins:.0%} of the time, against a fair {fair:.0%}.",
            players=players,
            card=top["label"],
            wins=top["opening_wins"],
            fair=fair,
        )
        chart = _chart(ranked, "opening_wins", fair=fair)
        yield Headline(BLAMED - 1, text, tr("Wins with it in the first hand"), "rate", chart)
    is_idle = bids["takes_pot_high"] < _IDLE * bids["takes_pot"].mean()
    if is_idle.any():
        ranked, prize = bids.sort_values("takes_pot"), translated(plan.game.terms.prize)
        idlest = ranked[is_idle[ranked.index]].iloc[0]
        text = tr(
            "One card almost never takes a {prize}: {card}. At {players} players it does so for "
            "{rate:.1%} of its holders.",
            prize=prize,
            card=idlest["label"],
            players=players,
            rate=idlest["takes_pot"],
        )
        chart = _chart(ranked, "takes_pot")
        yield Headline(
            NOTABLE - 1, text, tr("How often it takes a {prize}", prize=prize), "rate", chart
        )
