"""How fast OpenSpiel plays at random."""

import random
import statistics
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any, NamedTuple

from benchmarks.timing import seconds


class OtherGame(NamedTuple):
    label: str
    name: str  # as OpenSpiel loads it


# OpenSpiel has neither of our games.
NEAREST_GAMES = {
    "unchibasami": OtherGame(
        "Goofspiel, 8 cards",
        "turn_based_simultaneous_game(game=goofspiel(num_cards=8,players=4,imp_info=True))",
    ),
    "three-line": OtherGame("Gomoku, 9 by 9", "gomoku(size=9)"),
}
_ROLLOUTS = 10_000


def is_installed() -> bool:
    return find_spec("pyspiel") is not None


def decisions(game_name: str) -> Callable[[], float]:
    """A trial that returns decisions a second, from one tree search that never leaves C++."""
    import pyspiel

    game = pyspiel.load_game(NEAREST_GAMES[game_name].name)
    start = game.new_initial_state()
    if start.is_chance_node():
        start.apply_action(start.legal_actions()[0])
    chance = random.Random(0)
    decisions = statistics.mean(_decisions_from(start.clone(), chance) for _ in range(3000))
    evaluator = pyspiel.RandomRolloutEvaluator(_ROLLOUTS, 0)
    bot = pyspiel.MCTSBot(game, evaluator, 2.0, 1, 1000, False, 0, False)
    return lambda: _ROLLOUTS * decisions / seconds(lambda: bot.mcts_search(start))


def _decisions_from(state: Any, chance: random.Random) -> int:
    decisions = 0
    while not state.is_terminal():
        decisions += not state.is_chance_node()
        state.apply_action(chance.choice(state.legal_actions()))
    return decisions
