"""Confirms the search's finalists on deals that it never saw, and says what they do."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import ceil

import pandas as pd

from analyzer.engine import Engine
from analyzer.estimates import ERROR_RATE
from analyzer.measures import DETAILS, METRICS, of_strategy
from analyzer.result import Result
from analyzer.studies.suggest.search import Search
from analyzer.studies.suggest.space import Candidate, Space
from analyzer.studies.suggest.targets import Goal
from analyzer.studies.suggest.trials import Figures, Trial, play_trials
from analyzer.studies.tables import Row, columns, describe_lineup, unit_of
from analyzer.studies.wording import Finding, at_counts
from analyzer.words import in_words, plural
from reports.numbers import format_estimate, metric_label

_MOST_GROWTH = 4
# A side effect is named if it is clear, and at least this: a point of a rate, or 2% of a count.
_NOTABLE_RATE, _NOTABLE_SHARE = 0.01, 0.02


def suggest(
    space: Space, goals: Sequence[Goal], games: int, may_grow: bool, seed: int, engine: Engine
) -> Result:
    search = Search(space, goals, games, may_grow, seed, engine)
    finalists = search.finalists()
    if may_grow:
        games = _enough_games(
            [search.trials[each] for each in finalists if each in search.trials], games
        )
    played = play_trials(
        space.tables, list(map(space.setups, finalists)), goals, True, games, seed, engine
    )
    trials = dict(zip(finalists, played, strict=True))
    chosen, files = _choose(trials), dict[str, str]()
    suggestions, rows = [], list[Row]()
    for number, candidate in enumerate(chosen, 1):
        trial, setup = trials[candidate], space.setups(candidate)[0]
        if (
            setup.game.write_deck
            and engine.progress
            and any(each.edit for each in candidate.changes)
        ):
            name = f"suggestion-{number}.csv"
            files[name] = setup.game.write_deck(setup.deck).decode()
            setup = replace(
                setup, deck=replace(setup.deck, path=str(engine.progress.folder / name))
            )
        suggestions.append(
            {
                "arguments": setup.rule_arguments(),
                "meets_targets": trial.standing() > 0,
                "sentence": space.sentence(candidate),
                "changes": [change.label for change in candidate.changes],
                "options_changed": candidate.size[0],
                "command": setup.command("simulate", "--details", "--games", games, "--seed", seed),
                **_figures(trial),
            }
        )
        rows += ({"suggestion": number} | row for row in _rows(trial))

    first, counts = space.tables[0], [table.players for table in space.tables]
    evidence = [
        _evidence(number, each, trials[candidate])
        for number, (each, candidate) in enumerate(zip(suggestions, chosen, strict=True), 1)
    ]
    summary = list(_summary(search, [trials[each] for each in chosen], chosen))
    return Result(
        command="suggest",
        heading=(
            f"The smallest change to {first.title} for {in_words(goal.text for goal in goals)}: "
            f"{describe_lineup(first)}, {at_counts(counts)}, confirmed on "
            f"{plural(games, 'fresh game')} each, seed {seed}"
        ),
        document={
            "game": first.game_name,
            "games": games,
            "seed": seed,
            "targets": [goal._asdict() | {"text": goal.text} for goal in goals],
            "tried": len(search.trials),
            "suggestions": suggestions,
            "summary": summary,
            "evidence": [each.document() for each in evidence],
            "findings": [*summary, *(each.as_text() for each in evidence)],
            "notes": first.game.caveats(first),
        },
        tables={"suggestions": pd.DataFrame(rows)},
        files=files,
    )


def _enough_games(trials: Sequence[Trial], games: int) -> int:
    """More where a finalist has little room. It is fixed before the games that confirm are seen."""
    needed = games
    for trial in (each for each in trials if each.shortfall < 0):
        for figures in trial.by_count:
            for goal in trial.goals:
                mean, low, high = figures.bounded(goal)
                if low is not None and high is not None and goal.excess(mean):
                    reach = max(goal.excess(low), goal.excess(high)) - goal.excess(mean)
                    played = figures.table.sample.tally.games
                    needed = max(needed, ceil(played * (1.5 * reach / goal.excess(mean)) ** 2))
    return games * min(ceil(needed / games), _MOST_GROWTH)


def _choose(trials: dict[Candidate, Trial]) -> list[Candidate]:
    """The smallest that works for each set of options, or failing any, all by their nearness."""
    works: list[Candidate] = []
    for candidate in sorted(trials, key=lambda each: (each.size, trials[each].shortfall)):
        if trials[candidate].standing() > 0 and not any(
            each.options <= candidate.options for each in works
        ):
            works.append(candidate)
    return works or sorted(trials, key=lambda each: (max(trials[each].shortfall, 0), each.size))


def _metrics(trial: Trial) -> list[str]:
    setup = trial.by_count[0].table.sample.setup
    shares = [of_strategy("win_share", each.name) for each in setup.strategies]
    others = [*shares * (len(shares) > 1), *METRICS, "skill_edge", "seat_gap", *DETAILS]
    return list(dict.fromkeys([*(goal.metric for goal in trial.goals), *others]))


def _figures(trial: Trial) -> Row:
    """At the top level, those of the player count that has the least room."""
    by_players = [
        {
            "players": each.table.sample.setup.players,
            "metrics": {name: each.value(name)._asdict() for name in _metrics(trial)},
            "differences": {name: each.difference(name)._asdict() for name in _metrics(trial)},
        }
        for each in trial.by_count
    ]
    excesses = [max(map(each.excess, trial.goals)) for each in trial.by_count]
    return by_players[excesses.index(max(excesses))] | {"by_players": by_players}


def _rows(trial: Trial) -> Iterator[Row]:
    for figures in trial.by_count:
        setup = figures.table.sample.setup
        for name in _metrics(trial):
            yield (
                {"players": setup.players, "metric": name, "unit": unit_of(setup.game, name)}
                | columns("baseline", figures.value(name, side=0))
                | columns("value", figures.value(name))
                | columns("difference", figures.difference(name))
                | {"clear": _is_clear(trial, figures, name)}
            )


def _is_clear(trial: Trial, figures: Figures, name: str) -> bool:
    comparisons = len(_metrics(trial)) * len(trial.by_count)
    return figures.difference(name, ERROR_RATE / comparisons).side_of(0) != 0


def _evidence(number: int, suggestion: Row, trial: Trial) -> Finding:
    """The targets' figures, and then the side effects that are clear and not small."""
    targeted, figures = {goal.metric for goal in trial.goals}, {}
    for name in _metrics(trial):
        cells, is_notable = {}, name in targeted
        for each in trial.by_count:
            setup = each.table.sample.setup
            unit, was, now = unit_of(setup.game, name), each.value(name, side=0), each.value(name)
            least = _NOTABLE_RATE if unit == "rate" else _NOTABLE_SHARE * abs(was.mean)
            is_notable |= abs(now.mean - was.mean) >= least and _is_clear(trial, each, name)
            before, after = (format_estimate(*value, unit) for value in (was, now))
            change = f", was {before.split()[0]}" * bool(suggestion["changes"])
            cells[f"{setup.players} players"] = after + change
        if is_notable:
            figures[metric_label(name, unit) + " (target)" * (name in targeted)] = cells
    text = " ".join(_misses(trial)) or "It meets the targets."
    if suggestion["arguments"]:
        text += f" To play it: {shlex.join(suggestion['arguments'])}"
    headline = f"{number}. {suggestion['sentence']}"
    return Finding(headline, text, figures, "trade-offs", [suggestion["command"]])


def _misses(trial: Trial) -> Iterator[str]:
    for standing, words in ((-1, "It misses {} {}."), (0, "It is too close to call on {} {}.")):
        for goal in trial.goals:
            counts = [
                each.table.sample.setup.players
                for each in trial.by_count
                if goal.standing(each.bounded(goal)) == standing
            ]
            if counts:
                yield words.format(goal.text, at_counts(counts))


def _summary(search: Search, trials: Sequence[Trial], chosen: Sequence[Candidate]) -> Iterator[str]:
    space, tried = search.space, len(search.trials)
    if trials[0].standing() > 0:
        if not chosen[0].changes:
            yield "The rules as given already meet the targets."
            return
        yield f"The smallest change found that meets the targets: {space.sentence(chosen[0])}"
    elif any(trial.standing() == 0 for trial in trials):
        yield "Nothing is shown to meet the targets, but more --games may settle the nearest."
    else:
        yield "Nothing that was tried meets the targets. These are the nearest trade-offs."
    changes = (change for knob in space.knobs for change in knob.down + knob.up)
    scope = (
        f"{plural(tried, 'rule set')} tried, changing "
        f"{in_words(dict.fromkeys(each.option for each in changes), 'or')}."
    )
    if trials[0].standing() > 0:
        yield scope
    elif search.listed_up_to == len(space.knobs):
        yield (
            f"{scope} There are no others in range, and {search.ruled_out():,} of them clearly "
            "missed. --vary widens the range."
        )
    else:
        yield (
            f"{scope} These can be combined in {space.count:,} ways, so one that works may have "
            "been missed."
        )
