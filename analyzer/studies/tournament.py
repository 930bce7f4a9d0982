"""Every strategy among every other."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

import numpy as np
import pandas as pd

from analyzer.engine import Engine
from analyzer.estimates import ERROR_RATE, Sample
from analyzer.games.game import Game
from analyzer.measures import of_strategy
from analyzer.result import Result
from analyzer.setups import Setup
from analyzer.strategies import Strategy
from analyzer.studies import standings
from analyzer.studies.tables import columns, records, ties_and_unfinished
from analyzer.words import in_words, plural

_SMALLEST_PART = 0.005
_UNSETTLED = 0.5


def tournament(
    setup: Setup, variant: str, entrants: Sequence[Strategy], games: int, seed: int, engine: Engine
) -> Result:
    """The Setup gives the rules and the number of players."""
    game, players = setup.game, setup.players
    names = [entrant.name for entrant in entrants]
    samples = _play_pairs(setup, entrants, games, seed, engine)
    shares = {pair: sample.estimate(_wins(pair)) for pair, sample in samples.items()}
    pairs = pd.DataFrame(
        {"strategy": pair[0], "opponent": pair[1], "players": players}
        | columns("win_share", shares[pair])
        | ties_and_unfinished(sample)
        for pair, sample in samples.items()
    )
    rated = standings.ratings(names, shares, players, games)
    ratings = pd.DataFrame({"strategy": name} | columns("rating", rated[name]) for name in names)
    tables = {"pairs": pairs, "ratings": ratings.sort_values("rating", ascending=False)}

    error_rate = ERROR_RATE / len(samples)
    sides = {
        pair: sample.estimate(_wins(pair), error_rate).side_of(1 / players)
        for pair, sample in samples.items()
    }
    beats = {(one, other) for one, other in sides if sides[one, other] > 0 > sides[other, one]}
    dominant = next(
        (one for one in names if sum(pair[0] == one for pair in beats) == len(names) - 1), None
    )
    cycles = standings.cycles(names, beats)
    findings = list(_findings(names, beats, dominant, cycles))
    if players == 2:
        mix = standings.equilibrium(names, shares, np.random.default_rng(seed))
        tables["equilibrium"] = pd.DataFrame(
            {"strategy": name} | columns("part", mix[name]) for name in names
        )
        parts = [
            f"{name} {mix[name].mean:.0%}" for name in names if mix[name].mean > _SMALLEST_PART
        ]
        if max((part.high or 1) - (part.low or 0) for part in mix.values()) > _UNSETTLED:
            findings.append("These games do not settle the mix that none of them can beat.")
        else:
            findings.append(f"The mix of these that none of them can beat is {in_words(parts)}.")

    return Result(
        command="tournament",
        heading=f"{setup.title}, {variant}: {players} players, seats rotated, "
        f"{plural(games, 'game')} for each pair, seed {seed}",
        document={
            "game": game.name,
            "players": players,
            "games": games,
            "seed": seed,
            "rules": setup.rules,
            **{name: records(table) for name, table in tables.items()},
            "dominant": dominant,
            "cycles": cycles,
            "beats": [list(pair) for pair in sorted(beats)],
            "findings": findings,
            "notes": game.caveats(setup),
        },
        tables=tables,
    )


def _wins(pair: standings.Pair) -> str:
    return of_strategy("win_share", pair[0])


def default_entrants(game: Game) -> list[str]:
    """Look-ahead is too slow to meet everyone."""
    return [each.name for each in game.strategies if each.player != "search"]


def pairings(entrants: Sequence[Strategy], players: int) -> list[tuple[Strategy, ...]]:
    # At two players a pair is the same table both ways round, so its shares add up to 1.
    return list((combinations if players == 2 else permutations)(entrants, 2))


def _play_pairs(
    setup: Setup, entrants: Sequence[Strategy], games: int, seed: int, engine: Engine
) -> dict[standings.Pair, Sample]:
    tables = pairings(entrants, setup.players)
    played = engine.play([(setup.one_among(*pair),) for pair in tables], games, seed)
    samples = {pair: sample for pair, [sample] in zip(tables, played, strict=True)}
    return {
        (one.name, other.name): samples.get((one, other)) or samples[other, one]
        for one, other in permutations(entrants, 2)
    }


def _findings(
    names: list[str], beats: set[standings.Pair], dominant: str | None, cycles: list[list[str]]
) -> Iterator[str]:
    if dominant:
        yield (
            f"{dominant} dominates: it clearly wins more than its share among each of the others, "
            "and none of them wins its share against it."
        )
    else:
        unbeaten = [name for name in names if all(loser != name for _, loser in beats)]
        rest = f" Nothing clearly beats {in_words(unbeaten, 'or')}." if unbeaten else ""
        yield f"No strategy is shown to dominate.{rest}"
    for cycle in cycles:
        chain = ", which beats ".join([*cycle[1:], cycle[0]])
        yield f"Rock-paper-scissors: {cycle[0]} beats {chain}."
    if not cycles and len(names) > 2:
        yield "The clear results hold no rock-paper-scissors cycle."
