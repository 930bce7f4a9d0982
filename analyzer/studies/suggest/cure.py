"""The best single change for a flaw, and its price, within a fixed budget and with no lessons.

The changes race by successive halving, and the last two are confirmed on fresh deals.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, pairwise
from math import ceil
from typing import Any, NamedTuple

from analyzer.common.errors import InputError, StrategyError
from analyzer.common.numbers import seed_after
from analyzer.engine.scheduler import Engine
from analyzer.inputs.table_spec import TableSpec
from analyzer.model.metrics import Metric
from analyzer.model.options import Numbers, Options, as_typed
from analyzer.model.setup import Setup
from analyzer.model.strategy import Network
from analyzer.stats.estimates import ERROR_RATE, Estimate
from analyzer.stats.metrics import MINUTES, SKILL_EDGE
from analyzer.studies.pairing import tables_played
from analyzer.studies.results import NOT_IN_JSON
from analyzer.studies.suggest.for_whom import Verdict, can_play, judge, masters_of
from analyzer.studies.suggest.space import Candidate, Space, read_space
from analyzer.studies.suggest.targets import Goal, within_limit
from analyzer.studies.suggest.trials import PairedFigures, Trial, play_trials, shows_skill

# The plausible values of a number, as steps from the one that it has.
_STEPS = (1, 2, 3, 4, 6, 9, 14, 24)
# The budget's games for each change that is tried. A game file has to be run again for each.
_GAMES_A_CHANGE, _GAMES_A_FILES_CHANGE, _FEWEST_CHANGES = 150, 2000, 8
_SEARCH_SHARE = 0.5
_KEPT_SHARE = 1 / 3  # after each round
_FINALISTS = 2
_COST_OF_DISTANCE = 0.05  # Doubling a number counts as much as moving a rate by this.


class Change(NamedTuple):
    """An option's new value and its old one, or a change of the deck and its number."""

    option: str
    value: Any
    was: Any  # None for the deck


class Effect(NamedTuple):
    """A side effect that is clear and not small."""

    metric: Metric
    unit: str
    before: Estimate
    after: Estimate
    difference: Estimate
    is_new_flaw: bool


@dataclass(frozen=True, kw_only=True)
class Cure:
    """The best single change that was found. It has no `change` where none clearly helps."""

    metric: Metric
    players: int
    player: str
    unpractised: bool  # Masters or levels played the changes with no lesson on them.
    tried: int = 0
    untried: int = 0
    verdict: Verdict = "no_clear_help"
    meets_target: bool = False
    change: Change | None = None
    arguments: list[str] = field(default_factory=list)
    games: int = 0  # that confirmed it, of which alone the figures are
    before: Estimate | None = None
    after: Estimate | None = None
    difference: Estimate | None = None
    price: list[Effect] = field(default_factory=list)
    setup: Setup | None = field(default=None, metadata=NOT_IN_JSON)
    files: dict[str, str] = field(default_factory=dict, metadata=NOT_IN_JSON)  # a changed deck


def find_cure(
    table: Setup,
    goals: Sequence[Goal],
    games: int,
    seed: int,
    engine: Engine,
    keys: Sequence[str] = (),
) -> Cure:
    """Find the single change that meets the goals and upsets least, or else that helps most.

    It plays at most so many games in all. `keys` narrow the changes, as --vary does.
    """
    masters = masters_of(table, engine) if table.has_masters else None
    cost = _GAMES_A_FILES_CHANGE if table.game.origin.source else _GAMES_A_CHANGE
    space = _space_of(table, keys)
    changes, untried = _playable(space, masters, max(games // cost, _FEWEST_CHANGES))
    cure = Cure(
        metric=goals[0].metric,
        players=table.players,
        player=table.lineup[0].name,
        unpractised=masters is not None,
        tried=len(changes),
        untried=untried,
    )
    race = _Race(table, changes, goals, masters, engine)
    with engine.within(games):
        finalists = race.finalists(int(games * _SEARCH_SHARE), seed)
        trials = race.confirm(finalists, int(games * (1 - _SEARCH_SHARE)), seed)
    if not (trials := {each: trial for each, trial in trials.items() if not _harms_more(trial)}):
        return cure
    best = min(trials, key=partial(_rank, trials, _is_sure))
    found = judge(trials[best], cure.player)
    if found.verdict not in ("mends", "may_mend", "not_enough"):
        return replace(cure, verdict="no_flaw") if found.verdict == "no_flaw" else cure
    return replace(
        _with_change(cure, table, best, changes[best]),
        verdict=found.verdict,
        meets_target=found.verdict == "mends",
        metric=found.metric,
        games=trials[best].by_count[0].table.sample.tally.games,
        before=found.before,
        after=found.after,
        difference=found.difference,
        price=_price(trials[best]),
    )


def search_command(table: Setup, goal: Goal) -> str:
    """Write the `suggest` command that looks further for a cure."""
    game, words = table.game, ["--target", goal.text]
    # An option that was set may be the cause, and is searched only if it is named.
    wider = _set_options(table)
    if game.decks:
        wider += reversed(list(game.decks.changes(table.deck)))
    for each in ["options", *wider] if wider else []:
        words += ["--vary", each]
    return table.command("suggest", *words)


def _set_options(table: Setup) -> list[str]:
    return [key for key in table.changed_options if key not in table.game.readings]


def _space_of(table: Setup, keys: Sequence[str]) -> Space:
    """The axes that these keys name, or by default all but the readings and the blank cells."""
    game = table.game
    spec = TableSpec(
        game,
        settings=Options(table.changed_options),
        deck=table.deck,
        strategies=table.lineup,
        fixed_seats=table.fixed_seats,
        learn_games=table.learn_games,
        pace=table.pace,
        learn_seed=table.learn_seed,
    )
    cards = game.decks.changes(table.deck) if game.decks else {}
    lists = [each.name for each in game.options if isinstance(each, Numbers)]
    names = keys or ["options", "house", *_set_options(table), *cards, *lists]
    return read_space([(name, None) for name in names], spec, [table], [])


def _single_changes(space: Space) -> Iterator[Candidate]:
    """Each axis at its plausible values: first one step along every axis, then two, and so on."""
    for last, step in pairwise((0, *_STEPS)):
        for at, axis in enumerate(space.axes):
            for sign, side in ((-1, axis.down), (1, axis.up)):
                # A step beyond an axis stops at its end.
                if last < len(side) and side[:step][-1].distance:
                    yield space.at([sign * step * (at == each) for each in range(len(space.axes))])


def _playable(
    space: Space, masters: Network | None, most: int
) -> tuple[dict[Candidate, Setup], int]:
    """Find the tables of the first so many changes that can be played, and count those left out.

    A change that the rules refuse is neither.
    """
    [table], found, untried = space.tables, dict[Candidate, Setup](), list[frozenset[str]]()
    for candidate in _single_changes(space):
        # An option that cannot be played at one value is not run again for the next.
        if len(found) == most or candidate.options in untried:
            untried.append(candidate.options)
            continue
        with suppress(InputError):
            [changed] = space.setups(candidate)
            if can_play(masters, table, changed):
                changed.refuse_flawed_rules()
                found[candidate] = changed
            else:
                untried.append(candidate.options)
    return found, len(untried)


@dataclass(frozen=True)
class _Race:
    table: Setup
    changes: dict[Candidate, Setup]
    goals: Sequence[Goal]
    masters: Network | None
    engine: Engine

    def finalists(self, budget: int, seed: int) -> list[Candidate]:
        """Keep the best third after each round, with an equal part of the budget for each."""
        sizes = [len(self.changes)]
        while sizes[-1] > _FINALISTS:
            sizes.append(max(ceil(sizes[-1] * _KEPT_SHARE), _FINALISTS))
        alive, one_master = list(self.changes), self.masters and self.masters.alone(0)
        with_skill = any(goal.metric == SKILL_EDGE for goal in self.goals)
        for number, kept in enumerate(sizes[1:], 1):
            games = budget // (len(sizes) - 1) // tables_played(len(alive)) // (1 + with_skill)
            trials = self._play(alive, one_master, with_skill, games, seed_after(seed, number))
            # Half are the mildest that seem to work, and half the mildest that clearly do.
            orders = (
                sorted(trials, key=partial(_rank, trials, works))
                for works in (_is_sure, _seems_to_work)
            )
            alive = list(dict.fromkeys(chain(*zip(*orders, strict=True))))[:kept]
        return alive

    def confirm(self, finalists: list[Candidate], budget: int, seed: int) -> dict[Candidate, Trial]:
        """Play the finalists, with their effect on skill. Each is a chance to pass by luck."""
        with_skill = shows_skill(self.table, self.goals)
        games = budget // tables_played(len(finalists)) // (1 + with_skill)
        trials = self._play(finalists, self.masters, with_skill, games, seed)
        return {
            each: replace(trial, error_rate=ERROR_RATE / len(trials))
            for each, trial in trials.items()
        }

    def _play(
        self, alive: list[Candidate], masters: Network | None, skill: bool, games: int, seed: int
    ) -> dict[Candidate, Trial]:
        """Play some candidates, and drop any under which a game file's rules break."""
        if not alive:
            return {}
        tables, size = [[self.changes[each]] for each in alive], (max(games, 1), seed)
        seat = partial(Setup.with_network, network=masters) if masters else None
        try:
            trials = play_trials([self.table], tables, self.goals, skill, *size, self.engine, seat)
        except StrategyError:
            if len(alive) == 1:
                return {}
            first, second = (self._play(alive[at::2], masters, skill, *size) for at in (0, 1))
            return first | second
        return dict(zip(alive, trials, strict=True))


def _is_sure(trial: Trial) -> bool:
    return trial.standing() > 0


def _seems_to_work(trial: Trial) -> bool:
    return trial.shortfall <= 0


def _rank(
    trials: dict[Candidate, Trial], works: Callable[[Trial], bool], candidate: Candidate
) -> tuple[bool, int, float]:
    """Put those that work first, by their new flaws and what they upset. The nearest follow.

    Last come those that do more harm than the flaw.
    """
    trial = trials[candidate]
    if (harms := _harms_more(trial)) or not works(trial):
        return True, harms, trial.shortfall
    [figures], unit_of = trial.by_count, trial.by_count[0].setup.game.unit_of
    others = [each for each in _other_metrics(trial) if unit_of(each) == "rate" or each == MINUTES]
    upset = sum(map(figures.size_of_change, others)) + _COST_OF_DISTANCE * candidate.size[1]
    return False, sum(_is_new_flaw(figures, each) for each in others), upset


def _other_metrics(trial: Trial) -> list[Metric]:
    return [each for each in trial.metrics if all(each != goal.metric for goal in trial.goals)]


def _harms_more(trial: Trial) -> bool:
    """Whether a change clearly adds more to another flaw than the whole of the one to be mended.

    A game that nobody can win has fair seats, for example.
    """
    [figures], known = trial.by_count, trial.by_count[0].setup.game.metrics
    flaw = max(0, *(goal.excess(figures.baseline(goal.metric).mean) for goal in trial.goals))
    others = filter(None, (known.get(str(each)) for each in _other_metrics(trial)))
    for goal in (within_limit(each) for each in others if each.limit):
        was = max(goal.excess(figures.baseline(goal.metric).mean), 0)
        further = (was + flaw) * (1 if "<" in goal.sign else -1)
        if goal._replace(bound=goal.bound + further).standing(figures.value(goal.metric)) < 0:
            return True
    return False


def _is_new_flaw(figures: PairedFigures, metric: Metric) -> bool:
    """Whether a change takes a metric clearly past its limit, which it was not past."""
    known = figures.setup.game.metrics.get(str(metric))
    if not known or not known.limit:
        return False
    goal = within_limit(known)
    before, after = map(goal.standing, (figures.baseline(metric), figures.value(metric)))
    if after >= 0 or before < 0:
        return False
    return before > 0 or figures.difference(metric).side_of(0) != 0


def _price(trial: Trial) -> list[Effect]:
    """List the side effects: the new flaws, and then the largest."""
    [figures] = trial.by_count
    effects = (
        Effect(
            metric,
            figures.setup.game.unit_of(metric),
            figures.baseline(metric),
            figures.value(metric),
            figures.difference(metric),
            _is_new_flaw(figures, metric),
        )
        for metric in _other_metrics(trial)
        if trial.is_notable(metric) or _is_new_flaw(figures, metric)
    )
    return sorted(
        effects, key=lambda each: (not each.is_new_flaw, -figures.size_of_change(each.metric))
    )


def _with_change(cure: Cure, table: Setup, candidate: Candidate, changed: Setup) -> Cure:
    """Add a change as data, and as the arguments and any file that give it."""
    [change], decks = candidate.changes, table.game.decks
    cure, key = replace(cure, setup=changed), change.option
    if change.edit and decks and decks.write:
        name = f"{table.game.name}-cure.csv"
        files = {name: decks.write(changed.deck).decode()}
        made = Change(key, change.value, None)
        return replace(cure, change=made, arguments=["--deck", name], files=files)
    made = Change(key, changed.options[key], table.options[key])
    return replace(cure, change=made, arguments=["--set", f"{key}={as_typed(made.value)}"])
