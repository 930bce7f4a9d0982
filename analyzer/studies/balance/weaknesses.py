"""How far the masters can be beaten."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from analyzer.engine.scheduler import Engine
from analyzer.inputs.shipped_masters import shipped_gain, shipped_master
from analyzer.stats.estimates import Estimate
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
from reports.language import tr, translated
from reports.number_format import format_estimate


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
            table = engine.teacher.with_masters([given])[0].with_master(0)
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


def weakness_finding(plan: Plan, found: Sequence[Weakness]) -> Finding:
    """Say how far the masters can be beaten. That alone does not make them weak."""
    worst = max(found, key=lambda each: each.gain.mean)
    if all(each.exact for each in found):
        headline = tr("No rival can gain over {gain} on a master.", gain=worst)
    else:
        headline = tr(
            "Our best attack on the masters gains {gain} at {counts}, and another might gain more.",
            gain=worst,
            counts=counts([worst.players]),
        )
    text = tr("One attacker, who knows their habits, takes each seat in turn among masters.")
    figures = {
        label: {counts([each.players]): str(each) for each in alike}
        for label, exact in ((tr("Exact gain"), True), (tr("Gain, as a lower bound"), False))
        if (alike := [each for each in found if each.exact == exact])
    }
    commands = [each.command("exploit") for each in plan.master_tables]
    return Finding(headline, text, figures, "exploitability", commands, weight=1)


def _amount(figure: str, unit: str) -> str:
    if unit == "rate":
        return tr("{figure} wins in 100 games", figure=figure)
    return tr("{figure} {unit} a game", figure=figure, unit=translated(unit))
