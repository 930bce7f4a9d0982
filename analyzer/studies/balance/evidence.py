"""All the games behind one game's report."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from analyzer.common.numbers import seed_after
from analyzer.engine.chunks import Group, new_state, play_games
from analyzer.engine.scheduler import Engine
from analyzer.model.description import Claim
from analyzer.model.metrics import Metric
from analyzer.model.options import Options
from analyzer.model.setup import Setup
from analyzer.stats.estimates import Sample
from analyzer.stats.metrics import (
    DEFICIT,
    LEAD_CHANGES,
    LENGTH,
    SEAT_GAP,
    TIE,
    UNFINISHED,
    metric_specs,
    wins_of,
)
from analyzer.stats.tallies import Extra
from analyzer.studies.balance.luck import Depth, depth_games, depths
from analyzer.studies.balance.plan import Plan
from analyzer.studies.balance.verdicts import games_to_settle, learning_reach
from analyzer.studies.balance.weaknesses import Weakness, weaknesses
from analyzer.studies.pairing import Paired, games_to_play_on, play_on
from analyzer.studies.tournament import Tournament, default_entrants, pairings, tournament
from analyzer.wording import among
from reports.language import tr, translated

SCANNED_GAMES = 2000


class Batch(NamedTuple):
    """One table under the rules as given, and then under each of some variants."""

    kind: str  # main, skill, reading, deck, omission, board or cards
    label: str
    is_mixed: bool  # one stronger player among weaker ones
    group: Group
    games: int

    @property
    def players(self) -> int:
        return self.group[0].players

    @property
    def extra(self) -> Extra:
        if self.kind in ("main", "omission") and not self.is_mixed:
            return Extra.DETAILS
        return {"board": Extra.CELL_RATES, "cards": Extra.CARD_RATES}.get(self.kind, Extra.NOTHING)

    def measure_of(self, claim: Claim) -> Metric:
        """The metric whose change tests a claim here."""
        return wins_of(self.group[0].lineup[0]) if self.is_mixed else claim.metric


PlayedBatches = list[tuple[Batch, list[Sample]]]


@dataclass(frozen=True)
class Evidence:
    """All that was played for one game's report."""

    plan: Plan
    played: PlayedBatches
    by_masters: PlayedBatches
    # By main batch and variant: its two tables played on, where the verdict needs more games.
    longer: dict[tuple[Batch, str], Paired]
    games: int  # in all
    tournaments: list[Tournament]  # by player count
    typical_game: int
    biggest_comeback: tuple[int, int]  # the game, and the deficit that its winner overcame
    weaknesses: list[Weakness]
    depths: list[Depth]
    warnings: Sequence[str] = ()  # of weak masters, from which nothing is concluded

    @property
    def masters(self) -> list[Sample]:
        """The main tables of masters under the rules as given, by player count."""
        return [samples[0] for samples in self.of_masters().of("main")]

    @property
    def has_open_seats(self) -> bool:
        """Whether only a solution could settle the seats, and there is none."""
        return any(each.setup.has_no_luck and not each.settles(SEAT_GAP) for each in self.masters)

    def of_masters(self) -> "Evidence":
        """The same evidence, with the masters' batches in place of the experts'."""
        return replace(self, played=self.by_masters)

    def of(self, kind: str, is_mixed: bool = False) -> list[list[Sample]]:
        """The samples of each batch of one kind."""
        return [
            each for batch, each in self.played if (batch.kind, batch.is_mixed) == (kind, is_mixed)
        ]


def without(name: str) -> str:
    """Name the variant that leaves out one special card or tile."""
    return tr("without {special}", special=translated(name))


def variants_of(plan: Plan) -> dict[str, Options]:
    """The claims' variants and then each omission, by the name that the report gives it."""
    return plan.claimed | {without(name): each for name, each in plan.game.omissions.items()}


def games_in(plan: Plan) -> int:
    """Count the games that are known before the pilots."""
    pairs = sum(len(pairings(default_entrants(plan.game), table.players)) for table in plan.tables)
    batches = [*_batches(plan), *_master_batches(plan)]
    played = sum(each.games * len(each.group) for each in [*batches, *_pilots(plan, batches)])
    return played + pairs * plan.games_for("pairs") + depth_games(plan)


def gather(plan: Plan, engine: Engine) -> Evidence:
    """Play all that a plan calls for."""
    experts, masters = list(_batches(plan)), list(_master_batches(plan))
    samples = _play_batches(experts + masters, plan.seed, engine)
    wanted = dict(_games_wanted(plan, experts + masters, engine))
    more_games = sum(games_to_play_on(batch.games, games) for batch, games in wanted.items())
    engine.announce(more_games)
    longer = {
        (batch, list(plan.claimed)[place - 1]): paired
        for batch, games in wanted.items()
        for place, paired in play_on(samples[batch], games, plan.seed, engine).items()
    }
    tournaments = [
        tournament(
            table, "", default_entrants(plan.game), plan.games_for("pairs"), plan.seed, engine
        )
        for table in plan.tables
    ]
    return Evidence(
        plan,
        [(each, samples[each]) for each in experts],
        [(each, samples[each]) for each in masters],
        longer,
        games_in(plan) + more_games,
        tournaments,
        *_notable_games(plan, engine),
        list(weaknesses(plan, engine)),
        depths(plan, engine),
    )


def _play_batches(batches: Sequence[Batch], seed: int, engine: Engine) -> dict[Batch, list[Sample]]:
    samples: dict[Batch, list[Sample]] = {}
    for games, extra in dict.fromkeys((batch.games, batch.extra) for batch in batches):
        alike = [batch for batch in batches if (batch.games, batch.extra) == (games, extra)]
        played = engine.play([batch.group for batch in alike], games, seed, extra)
        samples |= dict(zip(alike, played, strict=True))
    return samples


def _sized(plan: Plan, batches: Sequence[Batch]) -> list[Batch]:
    return [each for each in batches if each.kind == "main" and plan.claimed and plan.may_grow]


def _pilots(plan: Plan, batches: Sequence[Batch]) -> list[Batch]:
    tables = 1 + len(plan.claimed)
    return [
        each._replace(kind="pilot", group=each.group[:tables], games=plan.pilot_games)
        for each in _sized(plan, batches)
    ]


def _games_wanted(
    plan: Plan, batches: Sequence[Batch], engine: Engine
) -> Iterator[tuple[Batch, dict[int, int]]]:
    """Play the pilots, and give each main batch the games that its variants need, by place."""
    pilots = _pilots(plan, batches)
    piloted = _play_batches(pilots, seed_after(plan.seed, 1), engine)
    for batch, pilot in zip(_sized(plan, batches), pilots, strict=True):
        (baseline, *samples), wanted = piloted[pilot], dict[int, int]()
        tables = plan.master_tables if baseline.setup.has_masters else plan.tables
        for (place, sample), claim in product(
            enumerate(samples, 1), plan.claims_at(batch.is_mixed)
        ):
            by_luck = sample.by_luck.minus(baseline.by_luck, batch.measure_of(claim))
            needed = games_to_settle(
                by_luck,
                pilot.games,
                plan.margin,
                learning_reach(sample.minus(baseline, batch.measure_of(claim)), by_luck),
                len(plan.claims) * len(tables) * len(plan.claimed),
                plan.effort.finest * plan.margin,
            )
            if (games := min(needed, plan.most_games)) > wanted.get(place, batch.games):
                wanted[place] = games
        yield batch, wanted


def _master_batches(plan: Plan) -> Iterator[Batch]:
    """List what masters play: the main tables, and at the usual count omissions and cards."""
    game = plan.game
    for table in plan.master_tables:
        skill = plan.master_skill_table(table)
        labels = tr("masters"), among(*(each.name for each in skill.strategies))
        is_focus = table.players == plan.focus.players
        for label, each in zip(labels, (table, skill), strict=True):
            group = each, *map(each.varied, plan.claimed.values())
            yield Batch("main", label, each is skill, group, plan.games_for("masters"))
            if is_focus and plan.advised_omissions:
                group = each, *map(each.varied, plan.advised_omissions.values())
                yield Batch("omission", label, each is skill, group, plan.games_for("omissions"))
        if is_focus and game.cards:
            yield Batch("cards", "", False, (table,), plan.games_for("cards"))


def _batches(plan: Plan) -> Iterator[Batch]:
    """List what the others play: the main tables, the ladder, readings, decks and the board."""
    game, games, claim = plan.game, plan.games, plan.game.claims

    def batch(kind: str, label: str, table: Setup, count: int) -> Batch:
        variants = variants_of(plan) if kind == "main" else plan.claimed
        group = table, *map(table.varied, variants.values())
        return Batch(kind, label, len(table.strategies) > 1, group, count)

    rungs = plan.ladder
    levels = [(each, each) for each in rungs[1:] if each != game.expert and claim]
    for table in plan.tables:
        skill = table.skill_table()
        yield batch("main", tr("experts"), table, games)
        yield batch("main", among(*(each.name for each in skill.strategies)), skill, games)
        for other, one in [*pairwise(rungs), *levels]:
            alike = tr("{level} players", level=translated(one.name))
            label = alike if one == other else among(one.name, other.name)
            count = plan.games_for("search") if one.budget else games
            yield batch("skill", label, table.one_among(one, other), count)
    for table in plan.probed if claim else ():
        assert claim
        probes = []
        for name, option in game.readings.items():
            word = option.other if table.options[name] == option.default else option.default
            probes.append(("reading", f"{name}={word}", table.varied(Options({name: word})), games))
        for number in range(plan.decks):
            rules = claim.on_plausible_deck(number, table.rules)
            on_deck = replace(table, options=rules.options, deck=rules.deck)
            label = tr("deck {number}", number=number + 1)
            probes.append(("deck", label, on_deck, plan.deck_games))
        for kind, label, probe, count in probes:
            yield from (batch(kind, label, each, count) for each in (probe, probe.skill_table()))
    if game.event_rates and game.event_rates.of_cells:
        yield Batch("board", "", False, (plan.focus,), plan.games_for("board"))


def _notable_games(plan: Plan, engine: Engine) -> tuple[int, tuple[int, int]]:
    """Find the game nearest to the medians, and the biggest comeback with its deficit."""
    [table] = engine.teacher.with_masters([plan.focus])
    numbers = range(min(plan.games, SCANNED_GAMES))
    outcomes = play_games(table, new_state(table), plan.seed, numbers, detailed=True)
    specs = metric_specs(table)
    metrics = DEFICIT, LENGTH, LEAD_CHANGES, TIE, UNFINISHED
    rows = np.array([specs[each].values(outcomes) for each in metrics])
    oddness = np.abs(rows - np.median(rows, axis=1)[:, None]) / (rows.std(axis=1)[:, None] + 1e-9)
    # In a shared win the deficit is a mean over the winners.
    deficits = np.where(specs[TIE].values(outcomes), 0, rows[0]) // specs[DEFICIT].scale
    return int(oddness.sum(axis=0).argmin()), (int(deficits.argmax()), int(deficits.max()))
