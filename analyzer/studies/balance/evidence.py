"""All the games behind one game's report."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from analyzer.chunks import Extra, Group, new_state, play_games
from analyzer.engine import Engine
from analyzer.estimates import Sample
from analyzer.measures import SKILL_PAIR, measures
from analyzer.reading import find_strategy, varied
from analyzer.result import Result
from analyzer.setups import Setup
from analyzer.strategies import Strategy
from analyzer.studies.balance.plan import Plan
from analyzer.studies.tournament import default_entrants, pairings, tournament

LADDER = ("random", "novice", "casual", "expert")
SEARCH = "search:200"
STORY_GAMES = 2000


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
        return Extra.PLACES if self.kind == "board" else Extra.NOTHING


@dataclass(frozen=True)
class Evidence:
    plan: Plan
    played: list[tuple[Batch, list[Sample]]]
    tournaments: list[Result]  # by player count
    typical_game: int
    biggest_comeback: tuple[int, int]  # the game, and the deficit that its winner overcame

    def of(self, kind: str, is_mixed: bool = False) -> list[list[Sample]]:
        return [
            each for batch, each in self.played if (batch.kind, batch.is_mixed) == (kind, is_mixed)
        ]


def variants_of(plan: Plan) -> dict[str, str]:
    """By the name that the report gives each: those of the claim, and then each omission."""
    claimed = plan.game.claim.variants if plan.game.claim else ()
    omitted = {f"without {name}": variant for name, variant in plan.game.omissions.items()}
    return {name: name for name in claimed} | omitted


def entrants(plan: Plan) -> list[Strategy]:
    return [find_strategy(plan.game, name) for name in default_entrants(plan.game)]


def games_in(plan: Plan) -> int:
    pairs = sum(len(pairings(entrants(plan), table.players)) for table in plan.tables)
    return sum(batch.games * len(batch.group) for batch in _batches(plan)) + pairs * plan.pair_games


def gather(plan: Plan, engine: Engine) -> Evidence:
    batches = list(_batches(plan))
    samples: dict[Batch, list[Sample]] = {}
    for size in dict.fromkeys((batch.games, batch.extra) for batch in batches):
        alike = [batch for batch in batches if (batch.games, batch.extra) == size]
        played = engine.play([batch.group for batch in alike], size[0], plan.seed, size[1])
        samples |= dict(zip(alike, played, strict=True))
    tournaments = [
        tournament(table, "", entrants(plan), plan.pair_games, plan.seed, engine)
        for table in plan.tables
    ]
    return Evidence(
        plan, [(batch, samples[batch]) for batch in batches], tournaments, *_stories(plan)
    )


def _batches(plan: Plan) -> Iterator[Batch]:
    game, games, claim = plan.game, plan.games, plan.game.claim
    every, claimed = list(variants_of(plan).values()), claim.variants if claim else ()

    def both(kind: str, label: str, table: Setup, count: int) -> Iterator[Batch]:
        for is_mixed, seated in enumerate([table, table.among(*SKILL_PAIR)]):
            variants = every if kind == "main" else claimed
            yield Batch(
                kind, label, bool(is_mixed), (seated, *(varied(seated, v) for v in variants)), count
            )

    rungs = [*LADDER, SEARCH] if plan.effort.is_thorough else list(LADDER)
    for table in plan.tables:
        yield from both("main", "", table, games)
        levels = [(name, name) for name in rungs[1:] if name != "expert" and claim]
        for one, other in [*(pair[::-1] for pair in pairwise(rungs)), *levels]:
            seated = table.one_among(find_strategy(game, one), find_strategy(game, other))
            label = f"{one} players" if one == other else f"{one} among {other}"
            group = seated, *(varied(seated, variant) for variant in claimed)
            yield Batch(
                "skill", label, one != other, group, plan.search_games if one == SEARCH else games
            )
    if claim:
        for table in plan.probed:
            for name, option in game.readings.items():
                other = option.other if table.rules[name] == option.default else option.default
                setting = f"{name}={other}"
                yield from both("reading", setting, varied(table, setting), games)
            for number in range(plan.decks):
                on_deck = claim.on_plausible_deck(number, table)
                yield from both("deck", f"deck {number + 1}", on_deck, plan.deck_games)
    if game.count_places:
        yield Batch("board", "", False, (plan.focus,), plan.board_games)


def _stories(plan: Plan) -> tuple[int, tuple[int, int]]:
    """A typical game is as near as any to the median length, deficit and number of lead changes."""
    table, numbers = plan.focus, range(min(plan.games, STORY_GAMES))
    outcomes = play_games(table, new_state(table), plan.seed, numbers, detailed=True)
    known = measures(table)
    rows = outcomes[
        [known[name].row for name in ("deficit", "length", "lead_changes", "tie", "unfinished")]
    ]
    oddness = np.abs(rows - np.median(rows, axis=1)[:, None]) / (rows.std(axis=1)[:, None] + 1e-9)
    # In a shared win the deficit is a mean over the winners.
    deficits = rows[0] * (outcomes[known["tie"].row] == 0) // known["deficit"].scale
    return int(oddness.sum(axis=0).argmin()), (int(deficits.argmax()), int(deficits.max()))
