"""Confirms the search's finalists on deals that it never saw, and measures what they do."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from math import ceil
from typing import Any

import pandas as pd

from analyzer.common.text import duration
from analyzer.engine.progress import Countdown
from analyzer.engine.scheduler import Engine
from analyzer.engine.teacher import Cost
from analyzer.model.metrics import Metric
from analyzer.model.setup import Setup
from analyzer.model.strategy import CASUAL, EXPERT, MASTER, NOVICE
from analyzer.stats.estimates import ERROR_RATE, Estimate, Unsettled
from analyzer.studies.results import NOT_IN_JSON, StudyResult
from analyzer.studies.suggest.for_whom import ForKind, for_whom, judge
from analyzer.studies.suggest.search import MOST_PARTS_OF_A_MISS, WANTED, Search
from analyzer.studies.suggest.sensitivity import Sensitivity, sensitivity
from analyzer.studies.suggest.space import Candidate, Space
from analyzer.studies.suggest.targets import Goal
from analyzer.studies.suggest.trials import PairedFigures, Trial, play_trials, shows_skill
from analyzer.studies.tidy_tables import TidyRow, tidy

_MOST_GROWTH = 4
_KINDS, _KINDS_SHARE = (NOVICE, CASUAL, EXPERT, MASTER), 1 / 4  # of the games, for each
_SEARCH_GAMES = 50  # times those that confirm a finalist: more than a search usually plays
_WORTH_SAYING_SECONDS = 3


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
    for_whom: list[ForKind]
    adapted: Confirmed | None = None  # with masters in the experts' seats
    sensitivity: Sensitivity | None = None
    candidate: Candidate = field(metadata=NOT_IN_JSON)
    setup: Setup = field(metadata=NOT_IN_JSON)
    trial: Trial = field(metadata=NOT_IN_JSON)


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


def suggest(
    space: Space, goals: Sequence[Goal], games: int, may_grow: bool, seed: int, engine: Engine
) -> Suggestions:
    """Search for the smallest changes that meet the goals, and confirm them on fresh deals."""
    first, counts, kinds_games = space.tables[0], len(space.tables), ceil(games * _KINDS_SHARE)
    # An expert was fitted to the printed rules, so a cure may last only until people adapt.
    can_adapt = bool(first.game.learning and first.game.roster and first.adapted() != first)
    will_learn = can_adapt or first.has_masters or _suits_other_tables(first, goals)
    cost = _lessons_ahead(space, engine) if will_learn and first.game.learning else Cost(0, 0, 0)

    def games_after_search(finalists: int, each: int) -> int:
        """At most: those that confirm, with their tables of skill, and those of each suggestion."""
        shown = min(finalists, WANTED)
        confirming = 2 * each * (finalists + 1 + can_adapt * (shown + 1))
        return counts * confirming + shown * (counts * 2 * len(_KINDS) * kinds_games + cost.games)

    searching = _SEARCH_GAMES * counts * games
    later = games_after_search(2 * WANTED, games * (_MOST_GROWTH if may_grow else 1))
    engine.watcher = progress = Countdown(engine.watcher, searching + later)
    progress.stage(searching, later, WANTED * cost.seconds)
    search = Search(space.unlearned(), goals, games, may_grow, seed, engine)
    finalists = search.finalists()
    # Any that passes is shown, so each is a chance to pass by luck. One finalist's several targets
    # need no such allowance, since it must meet them all.
    error_rate = ERROR_RATE / len(finalists)
    if may_grow:
        raced = [search.trials[each] for each in finalists if each in search.trials]
        games = _games_to_confirm(raced, games, error_rate)
    lessons = min(len({each.options for each in finalists}), WANTED)
    progress.stage(games_after_search(len(finalists), games), 0, lessons * cost.seconds)

    def confirm(candidates: Sequence[Candidate], adapted: bool) -> dict[Candidate, Trial]:
        setups, with_skill = list(map(space.setups, candidates)), shows_skill(first, goals)
        size, seat = (games, seed, engine), Setup.adapted if adapted else None
        played = play_trials(space.tables, setups, goals, with_skill, *size, seat, error_rate)
        return dict(zip(candidates, played, strict=True))

    trials = confirm(finalists, adapted=False)
    chosen, files, suggestions = _choose(trials), dict[str, str](), []
    adapted = confirm(chosen, adapted=True) if can_adapt else {}
    for number, candidate in enumerate(chosen, 1):
        trial, setup = trials[candidate], space.setups(candidate)[0]
        kinds = _for_whom(space, trial, adapted.get(candidate), kinds_games, seed, engine)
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
            for_whom=kinds,
            sensitivity=shifted,
            candidate=candidate,
            setup=setup,
            trial=trial,
            **_confirmed_fields(trial),
        )
        suggestions.append(suggestion)
    progress.stage(0)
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
        tables=_tables(suggestions),
        files=files,
    )


def _lessons_ahead(space: Space, engine: Engine) -> Cost:
    """Estimate the cost of the masters of one suggestion, and say it if it is large."""
    # With a seed of their own, these stand for rules that nobody has learned.
    tables = [replace(each.self_play, learn_seed=each.learn_seed + 1) for each in space.tables]
    cost = Engine(engine.backend, None, engine.watcher).teacher.cost(tables)
    if cost.seconds > _WORTH_SAYING_SECONDS:
        engine.watcher.said(
            f"After the search, masters learn up to {WANTED} suggestions, in roughly "
            f"{duration(cost.seconds)} each. They are kept for later runs."
        )
    return cost


def _suits_other_tables(table: Setup, goals: Sequence[Goal]) -> bool:
    """Whether to try other kinds of player. A handicap or a player's share means nothing to them.

    Nor are a game file's masters learned for a search among its plain players.
    """
    names = {each.name for each in table.strategies}
    is_personal = any(table.rules.handicaps) or any(goal.metric.of in names for goal in goals)
    return table.shows_skill and not is_personal


def _for_whom(
    space: Space, trial: Trial, adapted: Trial | None, games: int, seed: int, engine: Engine
) -> list[ForKind]:
    """Judge a suggestion from novice to master. Those who confirmed it do not play again."""
    changed = [each.setup for each in trial.by_count]
    rows = [judge(adapted, MASTER)] if adapted else []
    if _suits_other_tables(changed[0], trial.goals):
        own, *rivals = changed[0].strategies
        rows = [] if rivals else [judge(trial, own.name), *rows]
        others = {name: games for name in _KINDS if all(name != each.player for each in rows)}
        learn = bool(adapted) or trial.standing() >= 0  # Masters learn only what may be a cure.
        rows += for_whom(space.tables, changed, trial.goals, others, seed, engine, learn)
    by_kind = {each.player: each for each in rows if not isinstance(each.difference, Unsettled)}
    return [by_kind[name] for name in _KINDS if name in by_kind]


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
