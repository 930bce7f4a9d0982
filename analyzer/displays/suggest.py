"""Shows suggestions: a summary, the evidence for each, their trade-offs and their side effects."""

from collections.abc import Iterator, Sequence
from functools import partial
from math import inf

import pandas as pd
from rich.console import RenderableType

from analyzer.common.text import command_line, in_words, plural
from analyzer.displays.figures import ranking
from analyzer.displays.shared import DEPENDS, FOREST_CAPTION, Words
from analyzer.model.metrics import Metric
from analyzer.model.result_data import ResultData
from analyzer.stats.estimates import ERROR_RATE
from analyzer.stats.metrics import ROLE_GAP
from analyzer.studies.figure_rows import leading_roles, role_rows
from analyzer.studies.results import as_json
from analyzer.studies.suggest.confirmation import Suggestion, Suggestions
from analyzer.studies.suggest.search import Search
from analyzer.studies.suggest.sensitivity import LITTLE_SHIFT, Sensitivity
from analyzer.studies.suggest.trials import PairedFigures, Trial
from analyzer.studies.tidy_tables import tidy
from analyzer.wording import caveats, counts, describe_lineup, pace_note, rule_sentence, title_of
from reports.exhibits import WHISKERS, Exhibit, Finding
from reports.number_format import format_estimate, format_mean, metric_label
from reports.terminal import text_table


def words(result: Suggestions) -> Words:
    first, search = result.setups[0], result.search
    targets = in_words(goal.text for goal in search.goals)
    heading = (
        f"The smallest change to {title_of(first)} for {targets}: {describe_lineup(first)}, "
        f"at {counts(table.players for table in search.space.tables)}, "
        f"confirmed on {plural(result.games, 'fresh game')} each, seed {result.seed}"
    )
    notes = caveats(first)
    if first.has_masters and first.game.learning and not first.game.learning.has_start:
        notes.append(
            "Where masters had to learn, the search gave them a short lesson, and only the "
            "finalists a whole one."
        )
    verdict, *scope = _summary(result)
    summary = _with_masters(
        [verdict, *_fragility_warning(result.suggestions), *scope], result.suggestions
    )
    evidence = [_evidence(number, each) for number, each in enumerate(result.suggestions, 1)]
    suggestions = [as_json(each) | {"sentence": _sentence(each)} for each in result.suggestions]
    keys = {"suggestions": suggestions, "summary": summary, "evidence": as_json(evidence)}
    findings = [*summary, *(each.as_text() for each in evidence)]
    return Words(heading, findings, [*notes, pace_note(first)], keys)


def _sentence(suggestion: Suggestion) -> str:
    """Put the changes as a rulebook would."""
    game, options = suggestion.setup.game, suggestion.setup.options
    sentences = (
        game.terms.handicap_sentence(*each.handicap)
        if each.handicap
        else rule_sentence(game, each.option, each.value if each.edit else options[each.option])
        for each in suggestion.candidate.changes
    )
    return " ".join(dict.fromkeys(sentences)) or "Keep the rules as they are."


def _summary(result: Suggestions) -> Iterator[str]:
    """Say whether anything meets the targets, what stands in the way, and what was tried."""
    first, close = result.suggestions[0], result.too_close
    if first.meets_targets and not first.changes:
        yield "The rules as given already meet the targets."
        return
    if first.meets_targets:
        yield f"The smallest change found that meets the targets: {_sentence(first)}"
    elif close:
        shown = [n for n, each in enumerate(result.suggestions, 1) if each.candidate in close]
        which = f"suggestion {shown[0]}" if shown else f"a change of {close[0].size[0]} options"
        yield f"Nothing is shown to meet the targets, but more --games may settle {which}."
    else:
        offer = "No simple change comes nearer than the rules as given."
        if result.suggestions[-1].changes:
            offer = "These are the nearest trade-offs, simplest first."
        yield " ".join(["Nothing that was tried meets the targets.", offer, *_obstacles(result)])
    if any(goal.metric == ROLE_GAP for goal in result.search.goals):
        yield from map(_roles_as_given, first.trial.by_count)
    if few := result.scarcity:
        terms = first.setup.game.terms
        yield (
            f"What stands in the way is too few {terms.prize}s for the players. As given, a game "
            f"has {few.steps:.1f} {terms.step}s for {few.players} players, with at most one "
            f"{terms.prize} in each. Shared out by chance, those would leave "
            f"{few.empty_handed:.0%} with none, and the target would take "
            f"{few.prizes_needed:.1f} {terms.prize}s."
        )
    yield _scope(result.search, first.meets_targets)


def _roles_as_given(figures: PairedFigures) -> str:
    """Say which role is too strong, if one is."""
    given = figures.table.baseline
    ranked = ranking(tidy(role_rows(given)), "role", "role", "win_share", leading_roles(given))
    return f"As given, at {counts([given.setup.players])}: {ranked[0].lower()}{ranked[1:]}"


def _scope(search: Search, has_cure: bool) -> str:
    """Say what was tried, and whether a cure may have been missed."""
    space, house_rules = search.space, search.space.spec.game.house_rules
    varied = dict.fromkeys(axis.option for axis in space.axes)
    scope = f"{plural(len(search.trials), 'rule set')} tried, changing {in_words(varied, 'or')}."
    if has_cure:
        return scope
    if search.listed_up_to < len(space.axes):
        return (
            f"{scope} These can be combined in up to {space.count:,} ways, so one that works may "
            "have been missed."
        )
    wider = "--vary house" if house_rules and varied.keys().isdisjoint(house_rules) else "--vary"
    return (
        f"{scope} There are no others in range, and {search.ruled_out():,} of them clearly "
        f"missed. {wider} widens the range."
    )


def _obstacles(result: Suggestions) -> Iterator[str]:
    """Name the targets that are out of reach, or say that they clash."""
    search, trials = result.search, [each.trial for each in result.suggestions]
    unmet = metrics = list(dict.fromkeys(goal.metric for goal in search.goals))
    if len(metrics) > 1:
        unmet = [each for each in metrics if not search.can_meet(each)]
        if texts := [goal.text for goal in search.goals if goal.metric in unmet]:
            yield f"What stands in the way is {in_words(texts)}, which nothing was shown to meet."
        else:
            yield "What stands in the way is that the targets clash: each can be met on its own."
    for metric in unmet:
        goals = [goal for goal in search.goals if goal.metric == metric]
        nearest = min(trials, key=lambda trial: max(map(trial.missed, goals)))
        figures = max(nearest.by_count, key=lambda each: max(map(each.excess, goals)))
        yield f"In the nearest shown, {_comes_to(figures, metric)}."


def _comes_to(figures: PairedFigures, metric: Metric) -> str:
    unit = figures.setup.game.unit_of(metric)
    value = format_estimate(*figures.value(metric), unit)
    return (
        f"{metric_label(str(metric), unit)} comes to {value} at {counts([figures.setup.players])}"
    )


def _with_masters(summary: list[str], suggestions: Sequence[Suggestion]) -> list[str]:
    """Add whether the suggestions hold among masters. A disagreement is said first."""
    if not (adapted := suggestions[0].masters_trial):
        return summary
    holding = [
        n for n, each in enumerate(suggestions, 1) if each.adapted and each.adapted.meets_targets
    ]
    instead = f" Suggestion {holding[0]} meets the targets among masters." if holding else ""
    if not suggestions[0].meets_targets:
        if holding:
            return [f"{DEPENDS}.{instead}", *summary]
        return [*summary, "Among masters, who adapt to the rules, none meets the targets either."]
    if adapted.standing() > 0:
        return [summary[0], "That also holds among masters, who adapt to the rules.", *summary[1:]]
    warning = "Among masters, who adapt to the rules, the first suggestion"
    warning = (
        f"{DEPENDS}. {warning} misses"
        if adapted.standing() < 0
        else f"{warning} may or may not meet"
    )
    goal, figures = adapted.worst_check()
    return [f"{warning} {goal.text}: {_comes_to(figures, goal.metric)}.{instead}", *summary]


def _fragility_warning(suggestions: Sequence[Suggestion]) -> Iterator[str]:
    found = [each.sensitivity for each in suggestions]
    if found[0] and found[0].fragile:
        sturdy = [number for number, each in enumerate(found, 1) if each and not each.fragile]
        instead = f" Suggestion {sturdy[0]} has more room." if sturdy else ""
        yield (
            f"The first suggestion is {_describe_fragility(found[0])}{instead} "
            "`analyzer playtests` finds the levels of real people."
        )


def _describe_fragility(found: Sensitivity) -> str:
    misses = (
        f"{each.win_share.mean:.0%} with {_rivals(found, each.shift)}"
        for each in found.shifts
        if each.misses and abs(each.shift) == LITTLE_SHIFT
    )
    return f"fragile: {found.player} wins {in_words(misses)}, which misses the target."


def _rivals(found: Sensitivity, shift: int) -> str:
    who = in_words(found.levels) if len(found.levels) == 1 else "the others"
    return f"{who} {abs(shift)} levels {'stronger' if shift > 0 else 'weaker'}"


def _evidence(number: int, suggestion: Suggestion) -> Finding:
    """Write up one suggestion: what it meets, whom it is for, and its figures."""
    trial = suggestion.trial
    sentences = [*_misses(trial, "It")] or ["It meets the targets."]
    if trial.standing() != trial.standing(ERROR_RATE):
        sentences.append(
            "That allows for the number of finalists, which the intervals shown do not."
        )
    if adapted := suggestion.masters_trial:
        sentences += [*_misses(adapted, "Among masters it")] or ["Among masters it meets them."]
    if found := suggestion.sensitivity:
        rivals = in_words(
            name if name == f"level:{level}" else f"{name}, who does as well here as level {level}"
            for name, level in found.levels.items()
        )
        sentences.append(f"It is for play against {rivals}.")
        if found.fragile:
            sentences.append(f"It is {_describe_fragility(found)}")
    if suggestion.arguments:
        sentences.append(f"To play it: {command_line(*suggestion.arguments)}")
    headline, figures = f"{number}. {_sentence(suggestion)}", dict(_figures(suggestion))
    return Finding(headline, " ".join(sentences), figures, "trade-offs", [suggestion.command])


def _misses(trial: Trial, subject: str) -> Iterator[str]:
    for standing, verb in ((-1, "misses"), (0, "is too close to call on")):
        for goal in trial.goals:
            if players := trial.counts_that(standing, goal):
                yield f"{subject} {verb} {goal.text} at {counts(players)}."


def _figures(suggestion: Suggestion) -> Iterator[tuple[str, dict[str, str]]]:
    """The rows of a suggestion's small table: its targets, and then its side effects."""
    targeted, found = {goal.metric for goal in suggestion.trial.goals}, suggestion.sensitivity
    for metric in suggestion.notable:
        label = metric_label(str(metric), suggestion.setup.game.unit_of(metric))
        cells = dict(_cells(suggestion, suggestion.trial, metric))
        yield f"{label} (target)" if metric in targeted else label, cells
        if suggestion.masters_trial and metric in targeted:
            cells = dict(_cells(suggestion, suggestion.masters_trial, metric))
            yield f"{label}, among masters", cells
        if found and metric == Metric("win_share", found.player):
            for each in (each for each in found.shifts if each.shift):
                share = format_estimate(*each.win_share, "rate")
                cell = f"{share}, a miss" if each.misses else share
                yield f"  with {_rivals(found, each.shift)}", {counts([suggestion.players]): cell}


def _cells(suggestion: Suggestion, trial: Trial, metric: Metric) -> Iterator[tuple[str, str]]:
    unit = suggestion.setup.game.unit_of(metric)
    for each in trial.by_count:
        now = format_estimate(*each.value(metric), unit)
        was = format_mean(*each.baseline(metric), unit)
        yield counts([each.setup.players]), f"{now}, was {was}" if suggestion.changes else now


def terminal(result: ResultData) -> Iterator[RenderableType]:
    for each in result.document["evidence"]:
        rows = [[label, *cells.values()] for label, cells in each["figures"].items()]
        headers = ["metric", *next(iter(each["figures"].values()))]
        yield text_table(each["headline"], headers, rows, each["text"])


def exhibits(result: ResultData) -> Iterator[Exhibit]:
    from reports.charts import panels, plots

    table, suggestions = result.tables["suggestions"], result.document["suggestions"]
    names = {
        n: f"{n}: {', '.join(each['changes']) or 'no change'}"
        for n, each in enumerate(suggestions, 1)
    }
    players = suggestions[0]["players"]
    here = table[table["players"] == players]
    targeted = list(dict.fromkeys(goal["metric"] for goal in result.document["targets"]))[:2]
    points = pd.DataFrame({"name": ["the rules as given", *names.values()]})
    sizes = [0, *(each["options_changed"] for each in suggestions)]
    points = points.assign(x=sizes, x_low=sizes, x_high=sizes)
    axes = {"x": ("options changed", "whole", -inf, inf)}
    for axis, metric in zip("yx", targeted, strict=False):
        rows = here[here["metric"] == metric]
        for end in ("", "_low", "_high"):
            points[axis + end] = [rows[f"baseline{end}"].iloc[0], *rows[f"value{end}"]]
        unit = rows["unit"].iloc[0]
        axes[axis] = (metric_label(metric, unit), unit, *_wanted(result, metric, points[axis][0]))
    title = (
        "The suggestions against the targets"
        if suggestions[0]["meets_targets"]
        else "Nothing is shown to meet the targets: the nearest trade-offs"
    )
    draw = partial(panels.trade_offs, points=points, axes=[axes["x"], axes["y"]])
    yield Exhibit("trade-offs", title, f"At {counts([players])}. {WHISKERS}", draw, "suggestions")

    if (shifts := result.tables.get("sensitivity")) is not None:
        frame = panels.valued(shifts, "win_share").assign(
            panel=f"The win share of {shifts['player'].iloc[0]}",
            unit="rate",
            x=shifts["shift"],
            series=pd.Categorical(shifts["suggestion"].map(names), ["", *names.values()]),
        )
        wanted = _wanted(result, f"win_share[{shifts['player'].iloc[0]}]", None)
        x_label = "levels by which the other players are stronger"
        draw = partial(plots.plot, frame=frame, x_label=x_label, wanted=wanted)
        yield Exhibit("sensitivity", "Whom each suggestion is for", WHISKERS, draw)

    moved = table[table.groupby("metric")["difference"].transform("any")]
    if not moved.empty:
        frame = moved.assign(
            panel=list(map(metric_label, moved["metric"], moved["unit"])),
            row=[counts([each]) for each in moved["players"]],
            # The rules as given have the first colour in the other chart.
            series=pd.Categorical(moved["suggestion"].map(names), ["", *names.values()]),
        )
        draw = partial(panels.forest, frame=frame, columns=3)
        yield Exhibit(
            "side-effects", "What each suggestion changes", FOREST_CAPTION, draw, "suggestions"
        )


def _wanted(result: ResultData, metric: str, baseline: float | None) -> tuple[float, float]:
    """The range that meets a metric's targets. With no baseline, relative ones are left out."""
    low, high = -inf, inf
    for goal in (each for each in result.document["targets"] if each["metric"] == metric):
        if goal["is_relative"] and baseline is None:
            continue
        bound = goal["bound"] + (baseline if goal["is_relative"] else 0)
        low, high = (low, min(high, bound)) if "<" in goal["sign"] else (max(low, bound), high)
    return low, max(low, high)
