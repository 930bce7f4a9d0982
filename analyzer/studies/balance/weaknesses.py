"""How far a master can be beaten, where nobody has measured that beforehand."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from analyzer.engine.scheduler import Engine
from analyzer.stats.estimates import Estimate, Sample
from analyzer.studies.balance.plan import Plan
from analyzer.studies.exact_gain import exact_gain
from analyzer.studies.exploit import Attack, gain_in_words, gain_of, learned_attackers
from analyzer.studies.sentences import Finding, at_counts

TOO_WEAK = "The master is too weak to trust"
_MOST_GAIN = 0.03  # of the stake
_BEFORE_ALL, _WORTH_SAYING = 3000, 1


class Weakness(NamedTuple):
    players: int
    exact: bool  # Otherwise it is a lower bound.
    gain: Estimate
    unit: str


def weaknesses(plan: Plan, engine: Engine) -> Iterator[Weakness]:
    """Where the game is too large to solve, a reply is learned, at the usual count only."""
    if not (plan.game.learning and plan.game.learning.best_reply):
        return
    for table in engine.teacher.with_masters(plan.master_tables):
        gain = exact_gain(table, engine)
        if isinstance(gain, Estimate):
            yield Weakness(table.players, True, gain, plan.game.aim_unit)
        elif table.players == plan.focus.players:
            *_, (name, reply) = learned_attackers(table, plan.seed, engine, from_nothing=False)
            gain = gain_of(table, Attack("learned", name, reply, plan.games), plan.seed, engine)
            yield Weakness(table.players, False, gain, plan.game.aim_unit)


def weakness_finding(plan: Plan, found: Sequence[Weakness], masters: Sequence[Sample]) -> Finding:
    limits = {each.setup.players: _MOST_GAIN * each.stake for each in masters}
    weak = [each for each in found if each.gain.side_of(limits[each.players]) > 0]
    worst = max(weak or found, key=lambda each: each.gain.mean)
    reply = "the best reply" if worst.exact else "a learned reply"
    gains = f"{reply} gains {gain_in_words(worst.gain, worst.unit)}"
    if weak:
        headline = f"{TOO_WEAK} {at_counts(each.players for each in weak)}: {gains} on it."
    elif all(each.exact for each in found):
        headline = f"The master is hard to beat: {gains} on it."
    else:
        headline = (
            f"The master is not shown to be weak: {gains} on it, but another might gain more."
        )
    limit = limits[worst.players]
    most = (
        f"{100 * limit:g} percentage points"
        if worst.unit == "rate"
        else f"{limit:.2g} {worst.unit}"
    )
    text = (
        "One attacker takes each seat in turn among masters. Every other player here but random "
        f"is made from the master, and we distrust it beyond a gain of {most}. A larger "
        "--learn-games may help, and so may a field for whatever a person would remember."
    )
    figures = {
        label: {f"{each.players} players": gain_in_words(each.gain, each.unit) for each in alike}
        for label, exact in (("Exact gain", True), ("Gain, as a lower bound", False))
        if (alike := [each for each in found if each.exact == exact])
    }
    commands = [each.command("exploit") for each in plan.master_tables]
    weight = _BEFORE_ALL if weak else _WORTH_SAYING
    return Finding(headline, text, figures, "exploitability", commands, weight=weight)
