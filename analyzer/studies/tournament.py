"""Every strategy among every other."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, permutations
from statistics import fmean

import numpy as np
import pandas as pd

from analyzer.engine.scheduler import Engine
from analyzer.model.game import Game
from analyzer.model.metrics import Metric
from analyzer.model.options import Options
from analyzer.model.setup import Setup
from analyzer.model.strategy import MASTER, Strategy
from analyzer.stats import ratings
from analyzer.stats.estimates import ERROR_RATE, Estimate, Sample
from analyzer.stats.metrics import of_seat
from analyzer.studies.results import StudyResult
from analyzer.studies.tidy_tables import tidy, ties_and_unfinished


@dataclass(frozen=True, kw_only=True)
class Tournament(StudyResult):
    """Each pair's result, the ratings, and who clearly beats whom."""

    players: int
    games: int
    rules: Options
    pairs: pd.DataFrame
    ratings: pd.DataFrame
    equilibrium: pd.DataFrame | None = None
    dominant: str | None
    cycles: list[list[str]]
    beats: list[list[str]]
    in_teams: bool | None = None  # Then no share of the wins is the fair one.


def tournament(
    setup: Setup, variant: str, entrants: Sequence[Strategy], games: int, seed: int, engine: Engine
) -> Tournament:
    """Play each entrant among each other one, at the Setup's rules and number of players."""
    game, players = setup.game, setup.players
    names = [entrant.name for entrant in entrants]
    samples = _play_pairs(setup, entrants, games, seed, engine)
    shares = {pair: sample.estimate(_win_share_metric(pair)) for pair, sample in samples.items()}
    pairs = tidy(
        {"strategy": pair[0], "opponent": pair[1], "players": players, "win_share": shares[pair]}
        | (_score_estimates(pair, sample) if game.for_points else {})
        | ties_and_unfinished(sample)
        for pair, sample in samples.items()
    )
    # In teams a seat's usual share depends on their sizes, so it is taken from the games.
    seats = (
        each.estimate(of_seat("win_share", n)) for each in samples.values() for n in range(players)
    )
    usual = game.fair_share(players) or float(
        np.clip(fmean(each.mean for each in seats), 0.01, 0.99)
    )
    rated = ratings.ratings(names, shares, 1 / usual, games)
    table = tidy({"strategy": name, "rating": rated[name]} for name in names)
    tables = {"pairs": pairs, "ratings": table.sort_values("rating", ascending=False)}

    error_rate = ERROR_RATE / len(samples)
    sides = {pair: _advantage_sign(pair, sample, error_rate) for pair, sample in samples.items()}
    beats = {(one, other) for one, other in sides if sides[one, other] > 0 > sides[other, one]}
    dominant = next(
        (one for one in names if sum(pair[0] == one for pair in beats) == len(names) - 1), None
    )
    if game.fair_share(players) == 0.5 and not game.for_points:
        mix = ratings.equilibrium(names, shares, np.random.default_rng(seed))
        tables["equilibrium"] = tidy({"strategy": name, "part": mix[name]} for name in names)
    return Tournament(
        setups=[setup, *(setup.one_among(each, each) for each in entrants)],
        rules_name=variant,
        players=players,
        games=games,
        seed=seed,
        rules=setup.options,
        pairs=pairs,
        ratings=tables["ratings"],
        equilibrium=tables.get("equilibrium"),
        dominant=dominant,
        cycles=ratings.cycles(names, beats),
        beats=[list(pair) for pair in sorted(beats)],
        in_teams=game.terms.has_teams or None,
        tables=tables,
    )


def _win_share_metric(pair: ratings.Pair) -> Metric:
    return Metric("win_share", pair[0])


def _score_estimates(pair: ratings.Pair, sample: Sample) -> dict[str, Estimate]:
    own, others = (sample.estimate(Metric("score", name)) for name in pair)
    return {"score": own, "opponent_score": others}


def _advantage_sign(pair: ratings.Pair, sample: Sample, error_rate: float) -> int:
    """1 if the pair's first clearly gets more than its share, -1 if clearly less, and else 0."""
    game, players = sample.setup.game, sample.setup.players
    if (fair := game.fair_share(players)) and not game.for_points:
        return sample.estimate(_win_share_metric(pair), error_rate).side_of(fair)
    own, others = (
        sample.estimate(Metric(game.aim(players), name), error_rate / 2) for name in pair
    )
    if own.low is None or others.low is None:
        return 0
    if own.low > (others.high or 0):
        return 1
    return -1 if (own.high or 0) < others.low else 0


def default_entrants(game: Game) -> list[Strategy]:
    """Every built-in strategy but the slow ones: those that search, and the master."""
    return [each for each in game.strategies.values() if not (each.budget or each.name == MASTER)]


def _play_pairs(
    setup: Setup, entrants: Sequence[Strategy], games: int, seed: int, engine: Engine
) -> dict[ratings.Pair, Sample]:
    """Seat one of each pair's first among players of its second."""
    # At two players a pair is the same table both ways round, so its shares add up to 1.
    tables = list((combinations if setup.players == 2 else permutations)(entrants, 2))
    played = engine.play([(setup.one_among(*pair),) for pair in tables], games, seed)
    samples = {pair: sample for pair, [sample] in zip(tables, played, strict=True)}
    return {
        (one.name, other.name): samples.get((one, other)) or samples[other, one]
        for one, other in permutations(entrants, 2)
    }
