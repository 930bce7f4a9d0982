"""Whether the suggestions hold among players who have adapted to them, in words."""

from collections.abc import Sequence

from analyzer.stats.metrics import unit_of
from analyzer.studies.sentences import DEPENDS
from analyzer.studies.suggest.trials import Trial
from reports.number_format import format_estimate, metric_label


def with_masters_said(summary: list[str], trials: Sequence[tuple[Trial, Trial]]) -> list[str]:
    """Each suggestion's trial as given, and among masters. A disagreement is said first."""
    given, adapted = trials[0]
    holding = [number for number, pair in enumerate(trials, 1) if pair[1].standing() > 0]
    instead = f" Suggestion {holding[0]} meets the targets among masters." if holding else ""
    if given.standing() <= 0:
        if holding:
            return [f"{DEPENDS}.{instead}", *summary]
        return [*summary, "Among masters, who adapt to the rules, none meets the targets either."]
    if adapted.standing() > 0:
        return [summary[0], "That also holds among masters, who adapt to the rules.", *summary[1:]]

    goal, figures = max(
        ((goal, each) for goal in adapted.goals for each in adapted.by_count),
        key=lambda pair: (
            -pair[0].standing(pair[1].bounded(pair[0], adapted.error_rate)),
            pair[1].excess(pair[0]),
        ),
    )
    unit = unit_of(figures.setup.game, goal.metric)
    found = (
        f"{metric_label(str(goal.metric), unit)} comes to "
        f"{format_estimate(*figures.value(goal.metric), unit)} at {figures.setup.players} players"
    )
    if adapted.standing() < 0:
        warning = f"{DEPENDS}. Among masters, who adapt to the rules, the first suggestion misses"
    else:
        warning = "Among masters, who adapt to the rules, the first suggestion may or may not meet"
    return [f"{warning} {goal.text}: {found}.{instead}", *summary]
