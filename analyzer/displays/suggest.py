"""Shows suggestions: a summary, the evidence for each, their trade-offs and their side effects."""

from collections.abc import Iterator, Sequence
from functools import partial
from math import inf

import pandas as pd
from rich.console import RenderableType

from analyzer.common.text import command_line, in_words, plural
from analyzer.displays.shared import FOREST_CAPTION, Words
from analyzer.displays.wording import (
    caveats,
    counts,
    describe_lineup,
    pace_note,
    players_of,
    rule_sentence,
    title_of,
    whom_it_helps,
)
from analyzer.model.metrics import Metric
from analyzer.model.result_data import ResultData
from analyzer.stats.estimates import ERROR_RATE, Estimate
from analyzer.studies.results import as_json
from analyzer.studies.suggest.confirmation import Suggestion, Suggestions
from analyzer.studies.suggest.for_whom import ForKind
from analyzer.studies.suggest.search import Search
from analyzer.studies.suggest.sensitivity import LITTLE_SHIFT, Sensitivity
from analyzer.studies.suggest.trials import Trial
from reports.exhibits import WHISKERS, Exhibit, Finding
from reports.number_format import format_estimate, format_mean, metric_label
from reports.terminal import text_table

_SERVED = ("mends", "no_flaw")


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
    shown = result.suggestions
    summary = [verdict, *_whom_in_short(shown), *_fragility_warning(shown), *scope]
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
        yield " ".join(
            ["Nothing that was tried meets the targets.", offer, *_obstacle(result.search)]
        )
    yield _scope(result.search, first.meets_targets)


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


def _obstacle(search: Search) -> Iterator[str]:
    """Of several targets, name those that are out of reach, or say that they clash."""
    if len({goal.metric for goal in search.goals}) == 1:
        return
    if texts := [goal.text for goal in search.goals if not search.can_meet(goal.metric)]:
        yield f"What stands in the way is {in_words(texts)}, which nothing was shown to meet."
    else:
        yield "What stands in the way is that the targets clash: each can be met on its own."


def _whom_in_short(suggestions: Sequence[Suggestion]) -> Iterator[str]:
    """Say for whom the first suggestion works, and name any other that works for more."""
    served = [sum(row.verdict in _SERVED for row in each.for_whom) for each in suggestions]
    sentences = list(_for_whom(suggestions[0]))
    if (best := served.index(max(served))) > 0:
        whom = in_words(_who(row) for row in suggestions[best].for_whom if row.verdict in _SERVED)
        sentences.append(f"With suggestion {best + 1}, {whom} meet the targets.")
    if sentences:
        yield " ".join(sentences)


def _for_whom(suggestion: Suggestion) -> Iterator[str]:
    verdicts = {_who(row): row.verdict for row in suggestion.for_whom}
    unmet = [] if suggestion.changes else [who for who in verdicts if verdicts[who] not in _SERVED]
    yield from whom_it_helps({who: each for who, each in verdicts.items() if who not in unmet})
    if unmet:
        yield f"Among {in_words(unmet)} the targets are not shown to be met."


def _who(row: ForKind) -> str:
    name = players_of(row.player)
    return f"{name} who have not learned it" if row.unpractised else name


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
    sentences = [*_misses(trial)] or ["It meets the targets."]
    if trial.standing() != trial.standing(ERROR_RATE):
        sentences.append(
            "That allows for the number of finalists, which the intervals shown do not."
        )
    sentences += _for_whom(suggestion)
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


def _misses(trial: Trial) -> Iterator[str]:
    for standing, verb in ((-1, "misses"), (0, "is too close to call on")):
        for goal in trial.goals:
            if players := trial.counts_that(standing, goal):
                yield f"It {verb} {goal.text} at {counts(players)}."


def _figures(suggestion: Suggestion) -> Iterator[tuple[str, dict[str, str]]]:
    """The rows of a suggestion's small table: its targets, and then its side effects."""
    trial, found = suggestion.trial, suggestion.sensitivity
    for metric in filter(trial.is_notable, trial.metrics):
        unit = suggestion.setup.game.unit_of(metric)
        label, cell = metric_label(str(metric), unit), partial(_cell, suggestion, unit)
        cells = {
            counts([each.setup.players]): cell(each.baseline(metric), each.value(metric))
            for each in trial.by_count
        }
        is_target = any(goal.metric == metric for goal in trial.goals)
        yield f"{label} (target)" if is_target else label, cells
        for row in (each for each in suggestion.for_whom if each.metric == metric):
            yield (
                f"  {label} among {_who(row)}",
                {counts([row.players]): cell(row.before, row.after)},
            )
        if found and metric == Metric("win_share", found.player):
            for each in (each for each in found.shifts if each.shift):
                share = format_estimate(*each.win_share, "rate") + (", a miss" * each.misses)
                yield f"  with {_rivals(found, each.shift)}", {counts([suggestion.players]): share}


def _cell(suggestion: Suggestion, unit: str, before: Estimate, after: Estimate) -> str:
    now = format_estimate(*after, unit)
    return f"{now}, was {format_mean(*before, unit)}" if suggestion.changes else now


def terminal(result: ResultData) -> Iterator[RenderableType]:
    for each in result.document["evidence"]:
        columns = list(next(iter(each["figures"].values())))
        rows = [
            [label, *(cells.get(name, "") for name in columns)]
            for label, cells in each["figures"].items()
        ]
        yield text_table(each["headline"], ["metric", *columns], rows, each["text"])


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
        x_label = "levels by which the others are weaker (-) or stronger (+)"
        draw = partial(plots.plot, frame=frame, x_label=x_label, wanted=wanted)
        yield Exhibit("sensitivity", "If the other players are weaker or stronger", WHISKERS, draw)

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
