"""How far the masters can be beaten."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from analyzer.engine.scheduler import Engine
from analyzer.inputs.shipped_masters import shipped_gain, shipped_master
from analyzer.stats.estimates import Estimate, Sample
from analyzer.studies.balance.plan import Plan
from analyzer.studies.exploit import (
    Attack,
    exact_gain,
    exploit,
    gain_of,
    learned_attackers,
    usual_search_games,
)
from analyzer.wording import counts
from reports.exhibits import Finding
from reports.language import paragraph, tr, translated
from reports.number_format import format_estimate

_MOST_GAIN = 0.03  # of the stake
BEFORE_ALL, _WORTH_SAYING = 3000, 1


class Weakness(NamedTuple):
    """What one attacker gains at a table of masters. As text, it is that gain in words."""

    players: int
    exact: bool  # Otherwise it is a lower bound.
    gain: Estimate
    unit: str

    def __str__(self) -> str:
        figure = format_estimate(*self.gain, self.unit, signed=True)
        if self.exact:
            figure = f"{self.gain.mean * (100 if self.unit == 'rate' else 1):.2g}"
        return _amount(figure, self.unit)


def weaknesses(plan: Plan, engine: Engine) -> Iterator[Weakness]:
    """Each master's weakness, as shipped or as solved. Any other is attacked at one count."""
    unit, learning = plan.game.aim_unit, plan.game.learning
    for given in plan.master_tables:
        is_focus = given.players == plan.focus.players
        if learning and learning.best_reply:
            [table] = engine.teacher.with_masters([given])
            if isinstance(gain := exact_gain(table, engine), Estimate):
                yield Weakness(table.players, True, gain, unit)
            elif is_focus:
                *_, reply = learned_attackers(table, plan.seed, engine, from_nothing=False)
                gain = gain_of(table, Attack("learned", *reply, plan.games), plan.seed, engine)
                yield Weakness(table.players, False, gain, unit)
        elif shipped := shipped_gain(given):
            yield Weakness(given.players, False, Estimate(*shipped), unit)
        elif (
            is_focus and plan.may_grow and not (plan.effort.learns_little or shipped_master(given))
        ):
            searched = min(plan.games_for("masters"), usual_search_games(given))
            found = exploit(given, "", plan.games_for("masters"), searched, plan.seed, engine)
            yield Weakness(given.players, False, found.gain, unit)


def weakness_finding(plan: Plan, found: Sequence[Weakness], masters: Sequence[Sample]) -> Finding:
    """Say how far the masters can be beaten, and whether that is too far to trust them."""
    limits = {each.setup.players: _MOST_GAIN * each.stake for each in masters}
    weak = [each for each in found if each.gain.side_of(limits[each.players]) > 0]
    worst = max(weak or found, key=lambda each: each.gain.mean)
    values = {"gain": worst, "counts": counts([worst.players])}
    if weak:
        headline = tr(
            "The master is too weak to trust at {counts}: a rival who knows its habits gains "
            "{gain}.",
            counts=counts(each.players for each in weak),
            gain=worst,
        )
    elif all(each.exact for each in found):
        headline = tr("The master is hard to beat: no rival can gain over {gain}.", **values)
    else:
        headline = tr(
            "Our best attack on the masters gains {gain} at {counts}, and another might gain more.",
            **values,
        )
    limit = limits[worst.players]
    most = _amount(f"{100 * limit:g}" if worst.unit == "rate" else f"{limit:.2g}", worst.unit)
    text = tr(
        "One attacker takes each seat in turn among masters. We distrust them beyond a gain of "
        "{limit}.",
        limit=most,
    )
    if plan.game.expert.is_master:
        advice = tr(
            "Every other player here but random is made from the master. A larger --learn-games "
            "may help, and so may a field for whatever a person would remember."
        )
        text = paragraph(text, advice)
    figures = {
        label: {counts([each.players]): str(each) for each in alike}
        for label, exact in ((tr("Exact gain"), True), (tr("Gain, as a lower bound"), False))
        if (alike := [each for each in found if each.exact == exact])
    }
    commands = [each.command("exploit") for each in plan.master_tables]
    weight = BEFORE_ALL if weak else _WORTH_SAYING
    return Finding(headline, text, figures, "exploitability", commands, weight=weight)


def _amount(figure: str, unit: str) -> str:
    if unit == "rate":
        return tr("{figure} wins in 100 games", figure=figure)
    return tr("{figure} {unit} a game", figure=figure, unit=translated(unit))
