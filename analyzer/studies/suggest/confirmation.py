"""Confirms the search's finalists on deals that it never saw, and measures what they do."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from math import ceil, log
from typing import Any, NamedTuple

import pandas as pd

from analyzer.engine.scheduler import Engine
from analyzer.model.metrics import Metric
from analyzer.model.setup import Setup
from analyzer.stats.estimates import ERROR_RATE, Estimate
from analyzer.stats.metrics import EMPTY_HANDED, LENGTH, SKILL_EDGE
from analyzer.studies.results import NOT_IN_JSON, StudyResult
from analyzer.studies.suggest.search import MOST_PARTS_OF_A_MISS, Search
from analyzer.studies.suggest.sensitivity import Sensitivity, sensitivity
from analyzer.studies.suggest.space import Candidate, Space
from analyzer.studies.suggest.targets import Goal
from analyzer.studies.suggest.trials import PairedFigures, Trial, play_trials
from analyzer.studies.tidy_tables import TidyRow, tidy

_MOST_GROWTH = 4


@dataclass(frozen=True, kw_only=True)
class CountFigures:
    """A candidate's metrics at one player count, and their changes from the rules as given."""

    players: int
    metrics: dict[Metric, Estimate]
    differences: dict[Metric, Estimate]


@dataclass(frozen=True, kw_only=True)
class Confirmed(CountFigures):
    """A candidate's figures on fresh deals, at each player count.

    `metrics` and `differences` are those of the count that does worst against the targets.
    """

    meets_targets: bool
    by_players: list[CountFigures]


@dataclass(frozen=True, kw_only=True)
class Suggestion(Confirmed):
    """A confirmed candidate, with its changes and how to play it."""

    arguments: list[str]
    changes: list[str]
    options_changed: int
    command: str
    adapted: Confirmed | None = None  # with masters in the experts' seats
    sensitivity: Sensitivity | None = None
    candidate: Candidate = field(metadata=NOT_IN_JSON)
    setup: Setup = field(metadata=NOT_IN_JSON)
    trial: Trial = field(metadata=NOT_IN_JSON)
    masters_trial: Trial | None = field(metadata=NOT_IN_JSON)
    notable: list[Metric] = field(metadata=NOT_IN_JSON)  # the targets, and then the side effects


class Scarcity(NamedTuple):
    """The rules as given have too few prizes for every player to take one."""

    players: int
    steps: float  # in a game, each with at most one prize
    empty_handed: float  # the share that chance would leave with none
    prizes_needed: float


@dataclass(frozen=True, kw_only=True)
class Suggestions(StudyResult):
    """The suggestions, best first, and the search that found them."""

    games: int
    targets: list[TidyRow]
    tried: int
    finalists: int
    suggestions: list[Suggestion]
    search: Search = field(metadata=NOT_IN_JSON)
    too_close: list[Candidate] = field(metadata=NOT_IN_JSON)  # finalists that may or may not work
    scarcity: Scarcity | None = field(metadata=NOT_IN_JSON)


def suggest(
    space: Space, goals: Sequence[Goal], games: int, may_grow: bool, seed: int, engine: Engine
) -> Suggestions:
    """Search for the smallest changes that meet the goals, and confirm them on fresh deals."""
    search, first = Search(space.unlearned(), goals, games, may_grow, seed, engine), space.tables[0]
    finalists = search.finalists()
    # Any that passes is shown, so each is a chance to pass by luck. One finalist's several targets
    # need no such allowance, since it must meet them all.
    error_rate = ERROR_RATE / len(finalists)
    if may_grow:
        raced = [search.trials[each] for each in finalists if each in search.trials]
        games = _games_to_confirm(raced, games, error_rate)

    def confirm(candidates: Sequence[Candidate], adapted: bool) -> dict[Candidate, Trial]:
        setups = list(map(space.setups, candidates))
        is_wanted = first.shows_skill or any(goal.metric == SKILL_EDGE for goal in goals)
        with_skill = is_wanted and first.game.has(SKILL_EDGE, first.players)
        size, seat = (games, seed, engine), Setup.adapted if adapted else None
        played = play_trials(space.tables, setups, goals, with_skill, *size, seat, error_rate)
        return dict(zip(candidates, played, strict=True))

    trials = confirm(finalists, adapted=False)
    chosen, files, suggestions = _choose(trials), dict[str, str](), []
    # An expert was fitted to the printed rules, so a cure may last only until people adapt.
    can_adapt = first.game.learning and first.game.roster and first.adapted() != first
    adapted = confirm(chosen, adapted=True) if can_adapt else {}
    for number, candidate in enumerate(chosen, 1):
        trial, setup = trials[candidate], space.setups(candidate)[0]
        shifted = sensitivity(setup, trial, games, seed, engine)
        write = first.game.decks and first.game.decks.write
        if write and engine.checkpoints and any(each.edit for each in candidate.changes):
            path = engine.checkpoints.folder / f"suggestion-{number}.csv"
            files[path.name] = write(setup.deck).decode()
            setup = replace(setup, deck=replace(setup.deck, path=str(path)))
        suggestion = Suggestion(
            arguments=setup.rule_arguments(),
            changes=[change.label for change in candidate.changes],
            options_changed=candidate.size[0],
            command=setup.command("simulate", "--details", "--games", games, "--seed", seed),
            adapted=Confirmed(**_confirmed_fields(adapted[candidate])) if adapted else None,
            sensitivity=shifted,
            candidate=candidate,
            setup=setup,
            trial=trial,
            masters_trial=adapted.get(candidate),
            notable=list(filter(trial.is_notable, trial.metrics)),
            **_confirmed_fields(trial),
        )
        suggestions.append(suggestion)
    return Suggestions(
        setups=[first, *(each.setup for each in suggestions)],
        games=games,
        seed=seed,
        targets=[goal._asdict() | {"text": goal.text} for goal in goals],
        tried=len(search.trials),
        finalists=len(finalists),
        suggestions=suggestions,
        search=search,
        too_close=[each for each in trials if trials[each].standing() == 0],
        scarcity=_scarcity(trials[chosen[0]]),
        tables=_tables(suggestions),
        files=files,
    )


def _games_to_confirm(trials: Sequence[Trial], games: int, error_rate: float) -> int:
    """Choose how many games to confirm with: more where a finalist only just meets a target.

    The number is fixed before any of those games is seen.
    """
    needed = games
    for trial in (each for each in trials if each.shortfall < 0):
        for figures in trial.by_count:
            for goal in trial.goals:
                mean, low, high = figures.bounded(goal, error_rate)
                if low is not None and high is not None and goal.excess(mean):
                    reach = max(goal.excess(low), goal.excess(high)) - goal.excess(mean)
                    played = figures.table.sample.tally.games
                    needed = max(needed, ceil(played * (1.5 * reach / goal.excess(mean)) ** 2))
    return games * min(ceil(needed / games), _MOST_GROWTH)


def _choose(trials: dict[Candidate, Trial]) -> list[Candidate]:
    """Choose the smallest that works for each set of options, or failing any, the simple ones."""
    works: list[Candidate] = []
    for candidate in sorted(trials, key=lambda each: (each.size, trials[each].shortfall)):
        if trials[candidate].standing() > 0 and not any(
            each.options <= candidate.options for each in works
        ):
            works.append(candidate)

    def order(each: Candidate) -> tuple[bool, int, float, object]:
        """Put any that is merely unproven before the trade-offs."""
        missed_by = max(trials[each].shortfall, 0)
        return missed_by > 0, each.size[0], missed_by, each.size

    simple = (each for each in trials if each.size[0] <= MOST_PARTS_OF_A_MISS)
    return works or sorted(simple, key=order)


def _confirmed_fields(trial: Trial) -> dict[str, Any]:
    tightest = max(trial.by_count, key=lambda each: max(map(each.excess, trial.goals)))
    by_players = [_count_figures(trial, each) for each in trial.by_count]
    more = {"meets_targets": trial.standing() > 0, "by_players": by_players}
    return vars(_count_figures(trial, tightest)) | more


def _count_figures(trial: Trial, figures: PairedFigures) -> CountFigures:
    return CountFigures(
        players=figures.setup.players,
        metrics={metric: figures.value(metric) for metric in trial.metrics},
        differences={metric: figures.difference(metric) for metric in trial.metrics},
    )


def _tables(suggestions: Sequence[Suggestion]) -> dict[str, pd.DataFrame]:
    rows, shifts = list[TidyRow](), list[TidyRow]()
    for number, each in enumerate(suggestions, 1):
        rows += ({"suggestion": number} | row for row in _metric_rows(each.trial))
        if found := each.sensitivity:
            shifts += (
                {"suggestion": number, "player": found.player} | vars(row) for row in found.shifts
            )
    return {"suggestions": tidy(rows)} | ({"sensitivity": tidy(shifts)} if shifts else {})


def _metric_rows(trial: Trial) -> Iterator[TidyRow]:
    for figures in trial.by_count:
        for metric in trial.metrics:
            yield {
                "players": figures.setup.players,
                "metric": metric,
                "unit": figures.setup.game.unit_of(metric),
                "baseline": figures.baseline(metric),
                "value": figures.value(metric),
                "difference": figures.difference(metric),
                "clear": trial.is_clear(figures, metric),
            }


def _scarcity(trial: Trial) -> Scarcity | None:
    """Find whether too few prizes stand in the way of a target, at the largest table."""
    figures = max(trial.by_count, key=lambda each: each.setup.players)
    terms, players = figures.setup.game.terms, figures.setup.players
    steps, now = (figures.baseline(metric).mean for metric in (LENGTH, EMPTY_HANDED))
    bounds = [
        goal.bound + now if goal.is_relative else goal.bound
        for goal in trial.goals
        if goal.metric == EMPTY_HANDED and "<" in goal.sign
    ]
    by_chance = (1 - 1 / players) ** steps
    if terms.has_one_prize_a_step and bounds and 0 < min(bounds) < min(by_chance, now):
        return Scarcity(players, steps, by_chance, log(min(bounds)) / log(1 - 1 / players))
    return None
