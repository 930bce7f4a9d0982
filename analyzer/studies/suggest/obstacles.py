"""What stands in the way of the targets, in words."""

from collections.abc import Iterator, Sequence
from math import log

from analyzer.common.text import in_words
from analyzer.stats.metrics import EMPTY_HANDED, LENGTH, unit_of
from analyzer.studies.suggest.search import Search
from analyzer.studies.suggest.trials import Trial
from reports.number_format import format_estimate, metric_label


def conflict(search: Search, shown: Sequence[Trial]) -> str:
    """Where nothing meets the targets: the one that is out of reach, or that they clash."""
    metrics = list(dict.fromkeys(goal.metric for goal in search.goals))
    unmet = [each for each in metrics if len(metrics) == 1 or not search.can_meet(each)]
    if not unmet:
        return "What stands in the way is that the targets clash: each can be met on its own."
    sentences = []
    for metric in unmet:
        goals = [goal for goal in search.goals if goal.metric == metric]
        nearest = min(shown, key=lambda trial: max(map(trial.missed, goals)))
        figures = max(nearest.by_count, key=lambda each: max(map(each.excess, goals)))
        unit = unit_of(figures.setup.game, metric)
        sentences.append(
            f"In the nearest shown, {metric_label(str(metric), unit)} comes to "
            f"{format_estimate(*figures.value(metric), unit)} at {figures.setup.players} players."
        )
    if len(metrics) > 1:
        texts = in_words(goal.text for goal in search.goals if goal.metric in unmet)
        sentences.insert(0, f"What stands in the way is {texts}, which nothing was shown to meet.")
    return " ".join(sentences)


def scarcity(trial: Trial) -> Iterator[str]:
    """Where the rules as given have too few prizes to go round, at the largest table."""
    figures = max(trial.by_count, key=lambda each: each.setup.players)
    terms, players = figures.setup.game.terms, figures.setup.players
    steps, now = (figures.value(metric, side=0).mean for metric in (LENGTH, EMPTY_HANDED))
    bounds = [
        goal.bound + now * goal.is_relative
        for goal in trial.goals
        if goal.metric == EMPTY_HANDED and "<" in goal.sign
    ]
    by_chance = (1 - 1 / players) ** steps
    if terms.has_one_prize_a_step and bounds and 0 < min(bounds) < min(by_chance, now):
        needed = log(min(bounds)) / log(1 - 1 / players)
        yield (
            f"What stands in the way is too few {terms.prize}s for the players. As given, a game "
            f"has {steps:.1f} {terms.step}s for {players} players, with at most one {terms.prize} "
            f"in each. Shared out by chance, those would leave {by_chance:.0%} with none, and the "
            f"target would take {needed:.1f} {terms.prize}s."
        )
