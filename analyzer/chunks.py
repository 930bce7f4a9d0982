"""The unit of work: some Setups, a seed and a range of game numbers."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analyzer.errors import StrategyError
from analyzer.games.game import Game
from analyzer.habits import Events
from analyzer.setups import Setup
from analyzer.strategies import Code, Strategy
from analyzer.strategy_files import compile_code
from analyzer.tallies import Outcomes, Tally, count_up
from kernels.jit import Record
from kernels.loop import PlayerError
from kernels.story import STORY

# Setups that are played on the same deals. The first is the baseline of the others.
Group = tuple[Setup, ...]


@dataclass(frozen=True)
class Chunk:
    group: Group
    seed: int
    games: range
    with_habits: bool = False  # of the baseline's first strategy


def play_chunk(chunk: Chunk) -> list[Tally]:
    tallies, baseline = [], None
    for setup in chunk.group:
        observed = chunk.with_habits and baseline is None
        stories = np.empty(len(chunk.games), STORY) if observed else None
        outcomes = play_games(setup, new_state(setup), chunk.seed, chunk.games, stories)
        tallies.append(count_up(setup, outcomes, baseline))
        if stories is not None:
            for habit in setup.game.count_habits(setup, Events.read(setup, stories, outcomes)):
                tallies[-1].habits[habit.name].update(habit.totals())
        baseline = baseline or (setup, outcomes)
    return tallies


def new_state(setup: Setup) -> Record:
    return setup.game.machine.new_state(setup.packed_rules)


def compiled_player(game: Game, strategy: Strategy) -> Any:
    if isinstance(strategy.player, Code):
        return compile_code(game.name, strategy.player)
    return game.machine.player(strategy.player)


def play_games(
    setup: Setup, state: Record, seed: int, games: range, stories: NDArray[np.void] | None = None
) -> Outcomes:
    game = setup.game
    players = [
        (compiled_player(game, each), game.suit_table(dict(each.weights), setup.players))
        for each in setup.strategies
    ]
    try:
        return game.machine.play(state, players, setup.seat_orders, seed, games, stories)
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
