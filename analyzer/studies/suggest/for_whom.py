"""For whom a change works: the same change at tables of novices, and so on up to masters."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, get_args

from analyzer.common.errors import StrategyError
from analyzer.engine.scheduler import Engine
from analyzer.model.metrics import Metric
from analyzer.model.setup import Setup
from analyzer.model.strategy import Network, Strategy
from analyzer.stats.estimates import Estimate, Unsettled
from analyzer.stats.metrics import SKILL_EDGE
from analyzer.studies.suggest.targets import Goal
from analyzer.studies.suggest.trials import PairedFigures, Trial, play_trials

# From the worst to the best.
Verdict = Literal["worse", "no_clear_help", "not_enough", "may_mend", "mends", "no_flaw"]


@dataclass(frozen=True, kw_only=True)
class ForKind:
    """What a change does for one kind of player, on the target and at the count that does worst."""

    player: str
    players: int
    metric: Metric
    before: Estimate
    after: Estimate
    difference: Estimate
    verdict: Verdict
    unpractised: bool  # Masters or levels played the change with no lesson on it.


def for_whom(
    given: Sequence[Setup],
    changed: Sequence[Setup],
    goals: Sequence[Goal],
    games: Mapping[str, int],
    seed: int,
    engine: Engine,
    learn: bool = False,
) -> list[ForKind]:
    """Judge a change at tables of each kind of player that `games` names, with so many games.

    Unless they `learn` the change, masters and levels play it as they learned the given rules. A
    kind is left out if it cannot play so, breaks the changed rules, or is too weak to judge by.
    """
    game, rows = given[0].game, []
    goals = [each for each in goals if each.metric != SKILL_EDGE]  # That has its own table.
    for name, count in games.items():
        with engine.within(2 * count * len(given)):
            if not (goals and (kind := game.strategies.get(name))):
                continue
            masters = None
            if kind.is_master and not learn:
                masters = {each.players: masters_of(each, engine) for each in given}
                if not all(map(can_play, masters.values(), given, changed)):
                    continue
            seat = partial(_all_of, kind, masters)
            try:
                [trial] = play_trials(given, [changed], goals, False, count, seed, engine, seat)
            except StrategyError:
                continue
            row = judge(trial, name, unpractised=masters is not None)
            rows += [] if isinstance(row.difference, Unsettled) else [row]
    return rows


def _all_of(kind: Strategy, masters: Mapping[int, Network] | None, table: Setup) -> Setup:
    """The table with this kind in every seat, and with any masters of its player count."""
    table = replace(table, lineup=(kind,) * table.players)
    return table.with_network(masters[table.players]) if masters else table


def masters_of(table: Setup, engine: Engine) -> Network:
    """Find the masters of a table's rules, which are learned if they are not stored."""
    [seated] = engine.teacher.with_masters([table.self_play])
    assert seated.lineup[0].network
    return seated.lineup[0].network


def can_play(masters: Network | None, given: Setup, changed: Setup) -> bool:
    """Whether a change needs no new compile, and any masters of the given rules can play it.

    A network fits only a state of its own shape, and a solution only its own rules.
    """
    shape_at = given.game.origin.shape_at
    if (masters and masters.is_solved) or shape_at(changed.rules) != shape_at(given.rules):
        return False
    return changed.has_no_luck == given.has_no_luck


def judge(trial: Trial, player: str, unpractised: bool = False) -> ForKind:
    """Give a trial's verdict, which is the worst of those on its goals and player counts."""
    checks = [(_verdict(*each, trial.error_rate), *each) for each in trial.checks()]
    verdict, goal, figures = min(
        checks, key=lambda each: (get_args(Verdict).index(each[0]), -each[2].excess(each[1]))
    )
    return ForKind(
        player=player,
        players=figures.setup.players,
        metric=goal.metric,
        before=figures.baseline(goal.metric),
        after=figures.value(goal.metric),
        difference=figures.difference(goal.metric),
        verdict="may_mend" if verdict == "mends" and trial.standing() <= 0 else verdict,
        unpractised=unpractised,
    )


def _verdict(goal: Goal, figures: PairedFigures, error_rate: float) -> Verdict:
    as_given = Estimate(0, 0, 0) if goal.is_relative else figures.baseline(goal.metric)
    before, after = goal.standing(as_given), goal.standing(figures.bounded(goal, error_rate))
    rises = figures.difference(goal.metric, error_rate).side_of(0)
    helps = -rises if "<" in goal.sign else rises
    if before > 0:
        return "no_flaw" if after >= 0 else "worse"
    if after > 0:
        return "mends" if before < 0 or helps > 0 else "no_flaw"
    if helps > 0:
        return "not_enough" if after < 0 else "may_mend"
    return "worse" if helps < 0 else "no_clear_help"
