"""All the games behind one game's report."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from analyzer.engine.chunks import Group, new_state, play_games
from analyzer.engine.scheduler import Engine
from analyzer.model.options import Options
from analyzer.model.setup import Setup
from analyzer.stats.estimates import Sample
from analyzer.stats.metrics import DEFICIT, LEAD_CHANGES, LENGTH, TIE, UNFINISHED, metric_specs
from analyzer.stats.tallies import Extra
from analyzer.studies.balance.plan import Plan
from analyzer.studies.balance.weaknesses import Weakness, weaknesses
from analyzer.studies.tournament import Tournament, default_entrants, pairings, tournament

SCANNED_GAMES = 2000


class Batch(NamedTuple):
    """One table under the rules as given, and then under each of some variants."""

    kind: str  # main, skill, reading, deck or board
    label: str
    is_mixed: bool  # one stronger player among weaker ones
    group: Group
    games: int

    @property
    def players(self) -> int:
        return self.group[0].players

    @property
    def extra(self) -> Extra:
        if self.kind == "main" and not self.is_mixed:
            return Extra.DETAILS
        return Extra.CELL_RATES if self.kind == "board" else Extra.NOTHING


@dataclass(frozen=True)
class Evidence:
    plan: Plan
    played: list[tuple[Batch, list[Sample]]]
    by_masters: list[tuple[Batch, list[Sample]]]  # the main tables again
    tournaments: list[Tournament]  # by player count
    typical_game: int
    biggest_comeback: tuple[int, int]  # the game, and the deficit that its winner overcame
    weaknesses: list[Weakness]

    def of_masters(self) -> "Evidence":
        return replace(self, played=self.by_masters)

    def of(self, kind: str, is_mixed: bool = False) -> list[list[Sample]]:
        return [
            each for batch, each in self.played if (batch.kind, batch.is_mixed) == (kind, is_mixed)
        ]


def variants_of(plan: Plan) -> dict[str, Options]:
    """By the name that the report gives each: those of the claim, and then each omission."""
    claimed = plan.game.claim.variants if plan.game.claim else ()
    omitted = {f"without {name}": variant for name, variant in plan.game.omissions.items()}
    return {name: plan.game.variants[name] for name in claimed} | omitted


def games_in(plan: Plan) -> int:
    pairs = sum(len(pairings(default_entrants(plan.game), table.players)) for table in plan.tables)
    batches = [*_batches(plan), *_master_batches(plan)]
    return sum(batch.games * len(batch.group) for batch in batches) + pairs * plan.pair_games


def gather(plan: Plan, engine: Engine) -> Evidence:
    experts, masters = list(_batches(plan)), list(_master_batches(plan))
    batches = experts + masters
    samples: dict[Batch, list[Sample]] = {}
    for size in dict.fromkeys((batch.games, batch.extra) for batch in batches):
        alike = [batch for batch in batches if (batch.games, batch.extra) == size]
        played = engine.play([batch.group for batch in alike], size[0], plan.seed, size[1])
        samples |= dict(zip(alike, played, strict=True))
    tournaments = [
        tournament(table, "", default_entrants(plan.game), plan.pair_games, plan.seed, engine)
        for table in plan.tables
    ]
    by_experts, by_masters = (
        [(each, samples[each]) for each in part] for part in (experts, masters)
    )
    return Evidence(
        plan,
        by_experts,
        by_masters,
        tournaments,
        *_notable_games(plan, engine),
        list(weaknesses(plan, engine)),
    )


def _master_batches(plan: Plan) -> Iterator[Batch]:
    game = plan.game
    claimed = [game.variants[name] for name in game.claim.variants] if game.claim else []
    for table in plan.master_tables:
        skill = table.one_among(game.master, table.skill_table().lineup[-1])
        among = " among ".join(each.name for each in skill.strategies)
        for label, each in (("masters: behind at halfway", table), (among, skill)):
            group = each, *map(each.varied, claimed)
            yield Batch("main", label, each is skill, group, plan.master_games)


def _batches(plan: Plan) -> Iterator[Batch]:
    game, games, claim = plan.game, plan.games, plan.game.claim
    claimed = [game.variants[name] for name in claim.variants] if claim else []

    def batch(kind: str, label: str, table: Setup, count: int) -> Batch:
        variants = variants_of(plan).values() if kind == "main" else claimed
        group = table, *map(table.varied, variants)
        return Batch(kind, label, len(table.strategies) > 1, group, count)

    rungs = plan.ladder
    levels = [(each, each) for each in rungs[1:] if each != game.expert and claim]
    for table in plan.tables:
        skill = table.skill_table()
        yield batch("main", "experts: behind at halfway", table, games)
        yield batch("main", " among ".join(each.name for each in skill.strategies), skill, games)
        for other, one in [*pairwise(rungs), *levels]:
            label = f"{one.name} players" if one == other else f"{one.name} among {other.name}"
            count = plan.search_games if one.budget else games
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
            probes.append(("deck", f"deck {number + 1}", on_deck, plan.deck_games))
        for kind, label, probe, count in probes:
            yield from (batch(kind, label, each, count) for each in (probe, probe.skill_table()))
    if game.event_rates and game.event_rates.of_cells:
        yield Batch("board", "", False, (plan.focus,), plan.board_games)


def _notable_games(plan: Plan, engine: Engine) -> tuple[int, tuple[int, int]]:
    """A typical game is as near as any to the median length, deficit and number of lead changes."""
    [table], numbers = (
        engine.teacher.with_masters([plan.focus]),
        range(min(plan.games, SCANNED_GAMES)),
    )
    outcomes = play_games(table, new_state(table), plan.seed, numbers, detailed=True)
    specs = metric_specs(table)
    rows = outcomes[[specs[each].row for each in (DEFICIT, LENGTH, LEAD_CHANGES, TIE, UNFINISHED)]]
    oddness = np.abs(rows - np.median(rows, axis=1)[:, None]) / (rows.std(axis=1)[:, None] + 1e-9)
    # In a shared win the deficit is a mean over the winners.
    deficits = np.where(outcomes[specs[TIE].row], 0, rows[0]) // specs[DEFICIT].scale
    return int(oddness.sum(axis=0).argmin()), (int(deficits.argmax()), int(deficits.max()))
