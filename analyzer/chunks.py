"""The unit of work: some Setups, a seed and a range of game numbers."""

import threading
import time
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from analyzer.errors import StrategyError
from analyzer.games import load_game
from analyzer.games.game import Game
from analyzer.habits import Events
from analyzer.matches import count_matches, match_lengths
from analyzer.setups import Setup
from analyzer.strategies import Code, Strategy
from analyzer.strategy_files import compile_code
from analyzer.tallies import Outcomes, Tally, count_histograms, count_up
from kernels.jit import Record
from kernels.loop import PlayerError
from kernels.story import STORY

# Setups that are played on the same deals. The first is the baseline of the others.
Group = tuple[Setup, ...]

_compiling = threading.Lock()


class Extra(StrEnum):
    """What is tallied besides the sums of the metrics."""

    NOTHING = auto()
    HISTOGRAMS = auto()
    DETAILS = auto()  # and the histograms
    HABITS = auto()  # of the baseline's first strategy
    PLACES = auto()  # on the baseline's board

    @property
    def needs_stories(self) -> bool:
        return self in (Extra.HABITS, Extra.PLACES)


@dataclass(frozen=True)
class Chunk:
    group: Group
    seed: int
    games: range
    extra: Extra = Extra.HISTOGRAMS
    keeps_games: bool = False


class Played(NamedTuple):
    """Each list goes by Setup. There are outcomes only if the chunk keeps its games."""

    tallies: list[Tally]
    outcomes: list[Outcomes]
    seconds: float


def play_chunk(chunk: Chunk) -> Played:
    compile_for(chunk.group)
    started, games, extra = time.perf_counter(), chunk.games, chunk.extra
    tallies, kept, baseline = [], [], None
    for setup in chunk.group:
        stories = np.empty(len(games), STORY) if extra.needs_stories and not baseline else None
        numbers = range(games.start, games.stop + match_lengths(setup)[-1] - 1)
        state, detailed = new_state(setup), extra == Extra.DETAILS
        played = play_games(setup, state, chunk.seed, numbers, stories, detailed)
        outcomes = played[:, : len(games)]
        tally = count_up(setup, outcomes, baseline)
        if extra in (Extra.HISTOGRAMS, Extra.DETAILS):
            tally.histograms.update(count_histograms(setup, outcomes))
        if setup.match:
            tally.matches.update(count_matches(setup, games, played))
        count = setup.game.count_places if extra == Extra.PLACES else setup.game.count_habits
        if count and stories is not None:
            for habit in count(setup, Events.read(setup, stories, outcomes)):
                tally.habits[habit.name].update(habit.totals())
        tallies.append(tally)
        kept += [outcomes] * chunk.keeps_games
        baseline = baseline or (setup, outcomes)
    return Played(tallies, kept, time.perf_counter() - started)


def compile_for(setups: Iterable[Setup]) -> None:
    """Compile all that these need, one thread at a time."""
    needs = {(setup.game_name, each.player): each for setup in setups for each in setup.strategies}
    with _compiling:
        for (game_name, _), strategy in needs.items():
            game = load_game(game_name)
            compiled_player(game, strategy)
            game.machine.compiled_loop()


def new_state(setup: Setup) -> Record:
    return setup.game.machine.new_state(setup.packed_rules)


def compiled_player(game: Game, strategy: Strategy) -> Any:
    if isinstance(strategy.player, Code):
        return compile_code(game.name, strategy.player)
    return game.machine.player(strategy.player)


def kernel_weights(setup: Setup, strategy: Strategy) -> dict[str, float]:
    return setup.game.suit_table(dict(strategy.weights), setup.players) | dict(strategy.handicap)


def play_games(
    setup: Setup,
    state: Record,
    seed: int,
    games: range,
    stories: NDArray[np.void] | None = None,
    detailed: bool = False,
) -> Outcomes:
    game = setup.game
    players = [
        (compiled_player(game, each), kernel_weights(setup, each)) for each in setup.strategies
    ]
    try:
        return game.machine.play(state, players, setup.seat_orders, seed, games, stories, detailed)
    except PlayerError as fault:
        seated = setup.seated(fault.game_number)
        culprit = seated[fault.seat]
        is_users = isinstance(culprit.player, Code)
        message = (
            f"{culprit.player if is_users else culprit.name} {fault.cause}, at the "
            f"{game.phases[fault.phase]} in game {fault.game_number}, seat {fault.seat}."
        )
        if all(strategy.typed for strategy in seated):
            message += f" To see it: {setup.replay_command(seed, fault.game_number)}"
        raise (StrategyError if is_users else RuntimeError)(message) from fault
