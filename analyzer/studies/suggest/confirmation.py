"""Confirms the search's finalists on deals that it never saw, and says what they do."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import ceil
from typing import Any

from analyzer.common.text import command_line, in_words, plural
from analyzer.engine.scheduler import Engine
from analyzer.model.setup import Setup
from analyzer.stats.estimates import ERROR_RATE, Estimate
from analyzer.stats.metrics import (
    DETAILS,
    LENGTH,
    METRICS,
    MINUTES,
    SEAT_GAP,
    SKILL_EDGE,
    Metric,
    unit_of,
    wins_of,
)
from analyzer.studies.results import StudyResult
from analyzer.studies.sentences import Finding, at_counts, describe_lineup
from analyzer.studies.suggest.adaptation import with_masters_said
from analyzer.studies.suggest.obstacles import conflict, scarcity
from analyzer.studies.suggest.search import MOST_PARTS_OF_A_MISS, Search
from analyzer.studies.suggest.sensitivity import Sensitivity, fragility_said, sensitivity
from analyzer.studies.suggest.space import Candidate, Space
from analyzer.studies.suggest.targets import Goal
from analyzer.studies.suggest.trials import Figures, Trial, play_trials
from analyzer.studies.tidy_tables import Row, tidy
from reports.number_format import format_estimate, metric_label

_MOST_GROWTH = 4
# A side effect is named if it is clear, and at least this: a point of a rate, or 2% of a count.
_NOTABLE_RATE, _NOTABLE_SHARE = 0.01, 0.02


@dataclass(frozen=True, kw_only=True)
class CountFigures:
    players: int
    metrics: dict[Metric, Estimate]
    differences: dict[Metric, Estimate]


@dataclass(frozen=True, kw_only=True)
class Adapted(CountFigures):
    """With masters in the experts' seats, at the player count that has the least room for them."""

    meets_targets: bool
    by_players: list[CountFigures]


@dataclass(frozen=True, kw_only=True)
class Suggestion(CountFigures):
    """Its own figures are those of the player count that has the least room."""

    arguments: list[str]
    meets_targets: bool
    sentence: str
    changes: list[str]
    options_changed: int
    command: str
    by_players: list[CountFigures]
    adapted: Adapted | None = None
    sensitivity: Sensitivity | None = None


@dataclass(frozen=True, kw_only=True)
class Suggestions(StudyResult):
    game: str
    games: int
    seed: int
    targets: list[Row]
    tried: int
    finalists: int
    suggestions: list[Suggestion]
    summary: list[str]
    evidence: list[Finding]


def suggest(
    space: Space, goals: Sequence[Goal], games: int, may_grow: bool, seed: int, engine: Engine
) -> Suggestions:
    search = Search(space.unlearned(), goals, games, may_grow, seed, engine)
    finalists = search.finalists()
    # Any that passes is shown, so each is a chance to pass by luck. One finalist's several targets
    # need no such allowance, since it must meet them all.
    error_rate = ERROR_RATE / len(finalists)
    if may_grow:
        raced = [search.trials[each] for each in finalists if each in search.trials]
        games = _enough_games(raced, games, error_rate)
    first, counts = space.tables[0], [table.players for table in space.tables]
    setups, with_skill = list(map(space.setups, finalists)), first.game.roster is not None
    played = play_trials(space.tables, setups, goals, with_skill, games, seed, engine)
    trials = {
        candidate: replace(trial, error_rate=error_rate)
        for candidate, trial in zip(finalists, played, strict=True)
    }
    chosen, files = _choose(trials), dict[str, str]()
    adapted = _adapted_trials(space, chosen, goals, games, seed, error_rate, engine)
    suggestions, evidence, rows, shown = [], [], list[Row](), [first]
    for number, candidate in enumerate(chosen, 1):
        trial, setup = trials[candidate], space.setups(candidate)[0]
        if first.game.decks and engine.checkpoints and any(each.edit for each in candidate.changes):
            path = engine.checkpoints.folder / f"suggestion-{number}.csv"
            files[path.name] = first.game.decks.write(setup.deck).decode()
            setup = replace(setup, deck=replace(setup.deck, path=str(path)))
        by_masters = adapted.get(candidate)
        suggestion = Suggestion(
            arguments=setup.rule_arguments(),
            meets_targets=trial.standing() > 0,
            sentence=space.sentence(candidate),
            changes=[change.label for change in candidate.changes],
            options_changed=candidate.size[0],
            command=setup.command("simulate", "--details", "--games", games, "--seed", seed),
            adapted=_adapted(by_masters) if by_masters else None,
            sensitivity=sensitivity(space.setups(candidate)[0], trial, games, seed, engine),
            **_all_figures(trial),
        )
        suggestions.append(suggestion)
        shown.append(setup)
        evidence.append(_evidence(number, suggestion, trial, by_masters))
        rows += ({"suggestion": number} | row for row in _rows(trial))

    shifts = [
        {"suggestion": number, "player": each.sensitivity.player} | vars(shifted)
        for number, each in enumerate(suggestions, 1)
        if each.sensitivity
        for shifted in each.sensitivity.shifts
    ]
    summary = list(_summary(search, trials, chosen))
    summary[1:1] = fragility_said([each.sensitivity for each in suggestions])
    if adapted:
        summary = with_masters_said(summary, [(trials[each], adapted[each]) for each in chosen])
    return Suggestions(
        heading=f"The smallest change to {first.title} for {in_words(g.text for g in goals)}: "
        f"{describe_lineup(first)}, {at_counts(counts)}, confirmed on "
        f"{plural(games, 'fresh game')} each, seed {seed}",
        game=first.game.name,
        games=games,
        seed=seed,
        targets=[goal._asdict() | {"text": goal.text} for goal in goals],
        tried=len(search.trials),
        finalists=len(finalists),
        suggestions=suggestions,
        summary=summary,
        evidence=evidence,
        findings=[*summary, *(each.as_text() for each in evidence)],
        notes=[*first.caveats, *_search_notes(first), first.pace_note],
        tables={"suggestions": tidy(rows)} | ({"sensitivity": tidy(shifts)} if shifts else {}),
        files=files,
        setups=shown,
    )


def _search_notes(table: Setup) -> Iterator[str]:
    if table.has_masters and table.game.learning and not table.game.learning.has_start:
        yield "The search used masters with a short lesson. Only the finalists had a whole one."


def _adapted_trials(
    space: Space,
    chosen: Sequence[Candidate],
    goals: Sequence[Goal],
    games: int,
    seed: int,
    error_rate: float,
    engine: Engine,
) -> dict[Candidate, Trial]:
    """An expert was fitted to the printed rules, so a cure may last only until people adapt."""
    first = space.tables[0]
    if not (first.game.learning and first.game.roster) or first.adapted() == first:
        return {}
    setups = list(map(space.setups, chosen))
    played = play_trials(space.tables, setups, goals, True, games, seed, engine, adapted=True)
    return {
        candidate: replace(trial, error_rate=error_rate)
        for candidate, trial in zip(chosen, played, strict=True)
    }


def _enough_games(trials: Sequence[Trial], games: int, error_rate: float) -> int:
    """More where a finalist has little room. It is fixed before the games that confirm are seen."""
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
    """The smallest that works for each set of options, or failing any, the simple ones."""
    works: list[Candidate] = []
    for candidate in sorted(trials, key=lambda each: (each.size, trials[each].shortfall)):
        if trials[candidate].standing() > 0 and not any(
            each.options <= candidate.options for each in works
        ):
            works.append(candidate)

    def order(each: Candidate) -> tuple[bool, int, float, object]:
        """Any that is merely unproven comes before the trade-offs."""
        missed_by = max(trials[each].shortfall, 0)
        return missed_by > 0, each.size[0], missed_by, each.size

    simple = (each for each in trials if each.size[0] <= MOST_PARTS_OF_A_MISS)
    return works or sorted(simple, key=order)


def _metrics(trial: Trial) -> list[Metric]:
    first = trial.by_count[0]
    shares = map(wins_of, first.setup.strategies) if len(first.setup.strategies) > 1 else []
    others = [*shares, *METRICS, *([SKILL_EDGE] if first.skill else []), SEAT_GAP, *DETAILS]
    others.insert(others.index(LENGTH) + 1, MINUTES)
    others = [each for each in others if each.name not in first.setup.game.lacks]
    return list(dict.fromkeys([*(goal.metric for goal in trial.goals), *others]))


def _adapted(trial: Trial) -> Adapted:
    return Adapted(meets_targets=trial.standing() > 0, **_all_figures(trial))


def _all_figures(trial: Trial) -> dict[str, Any]:
    tightest = max(trial.by_count, key=lambda each: max(map(each.excess, trial.goals)))
    by_players = [_count_figures(trial, each) for each in trial.by_count]
    return vars(_count_figures(trial, tightest)) | {"by_players": by_players}


def _count_figures(trial: Trial, figures: Figures) -> CountFigures:
    return CountFigures(
        players=figures.setup.players,
        metrics={metric: figures.value(metric) for metric in _metrics(trial)},
        differences={metric: figures.difference(metric) for metric in _metrics(trial)},
    )


def _rows(trial: Trial) -> Iterator[Row]:
    for figures in trial.by_count:
        for metric in _metrics(trial):
            yield {
                "players": figures.setup.players,
                "metric": metric,
                "unit": unit_of(figures.setup.game, metric),
                "baseline": figures.value(metric, side=0),
                "value": figures.value(metric),
                "difference": figures.difference(metric),
                "clear": _is_clear(trial, figures, metric),
            }


def _is_clear(trial: Trial, figures: Figures, metric: Metric) -> bool:
    comparisons = len(_metrics(trial)) * len(trial.by_count)
    strict = figures.difference(metric, ERROR_RATE / comparisons)
    return figures.doubted(metric, strict).side_of(0) != 0


def _evidence(number: int, suggestion: Suggestion, trial: Trial, adapted: Trial | None) -> Finding:
    """The targets' figures, and then the side effects that are clear and not small."""
    targeted, figures = {goal.metric for goal in trial.goals}, {}
    for metric in _metrics(trial):
        unit, is_notable = unit_of(trial.by_count[0].setup.game, metric), metric in targeted
        for each in trial.by_count:
            was, now = each.value(metric, side=0), each.value(metric)
            least = _NOTABLE_RATE if unit == "rate" else _NOTABLE_SHARE * abs(was.mean)
            is_notable |= abs(now.mean - was.mean) >= least and _is_clear(trial, each, metric)
        label, is_change = metric_label(str(metric), unit), bool(suggestion.changes)
        if is_notable:
            cells = _cells(trial, metric, is_change)
            figures[f"{label} (target)" if metric in targeted else label] = cells
        if adapted and metric in targeted:
            figures[f"{label}, among masters"] = _cells(adapted, metric, is_change)
        if suggestion.sensitivity and metric == Metric("win_share", suggestion.sensitivity.player):
            shifted = suggestion.sensitivity.figures()
            figures |= {row: {f"{suggestion.players} players": text} for row, text in shifted}
    text = " ".join(_misses(trial)) or "It meets the targets."
    if trial.standing() != trial.standing(ERROR_RATE):
        text += " That allows for the number of finalists, which the intervals shown do not."
    if adapted:
        text += " " + (
            " ".join(_misses(adapted, "Among masters it")) or "Among masters it meets them."
        )
    if suggestion.sensitivity:
        text += f" {suggestion.sensitivity.sentence}"
    if suggestion.arguments:
        text += f" To play it: {command_line(*suggestion.arguments)}"
    headline = f"{number}. {suggestion.sentence}"
    return Finding(headline, text, figures, "trade-offs", [suggestion.command])


def _cells(trial: Trial, metric: Metric, is_change: bool) -> dict[str, str]:
    cells = {}
    for each in trial.by_count:
        unit = unit_of(each.setup.game, metric)
        was, now = (format_estimate(*each.value(metric, side=side), unit) for side in (0, 1))
        cells[f"{each.setup.players} players"] = (
            f"{now}, was {was.split()[0]}" if is_change else now
        )
    return cells


def _misses(trial: Trial, subject: str = "It") -> Iterator[str]:
    for standing, words in ((-1, "misses"), (0, "is too close to call on")):
        for goal in trial.goals:
            counts = [
                each.setup.players
                for each in trial.by_count
                if goal.standing(each.bounded(goal, trial.error_rate)) == standing
            ]
            if counts:
                yield f"{subject} {words} {goal.text} {at_counts(counts)}."


def _summary(
    search: Search, trials: dict[Candidate, Trial], chosen: Sequence[Candidate]
) -> Iterator[str]:
    space, first = search.space, trials[chosen[0]]
    close = [each for each in trials if trials[each].standing() == 0]
    if first.standing() > 0:
        if not chosen[0].changes:
            yield "The rules as given already meet the targets."
            return
        yield f"The smallest change found that meets the targets: {space.sentence(chosen[0])}"
    elif close:
        shown = [number for number, each in enumerate(chosen, 1) if each in close]
        which = f"suggestion {shown[0]}" if shown else f"a change of {close[0].size[0]} options"
        yield f"Nothing is shown to meet the targets, but more --games may settle {which}."
    else:
        offer = "No simple change comes nearer than the rules as given."
        if chosen[-1].changes:
            offer = "These are the nearest trade-offs, simplest first."
        obstacle = conflict(search, [trials[each] for each in chosen])
        yield f"Nothing that was tried meets the targets. {offer} {obstacle}"
    yield from scarcity(first)
    varied = dict.fromkeys(axis.option for axis in space.axes)
    scope = f"{plural(len(search.trials), 'rule set')} tried, changing {in_words(varied, 'or')}."
    house_rules = space.spec.game.house_rules
    wider = "--vary house" if house_rules and varied.keys().isdisjoint(house_rules) else "--vary"
    if first.standing() > 0:
        yield scope
    elif search.listed_up_to == len(space.axes):
        yield (
            f"{scope} There are no others in range, and {search.ruled_out():,} of them clearly "
            f"missed. {wider} widens the range."
        )
    else:
        yield (
            f"{scope} These can be combined in up to {space.count:,} ways, so one that works may "
            "have been missed."
        )
