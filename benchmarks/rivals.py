"""Other ways to play random games: OpenSpiel, and plain Python. Each gives a rate per second."""

import random
import statistics
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

from analyzer.inputs.table_spec import read_table
from analyzer.studies.replay import replay
from benchmarks.timing import seconds
from tests.support.referee import three_line, unchibasami

# OpenSpiel has neither of our games. These are its nearest ones.
OPEN_SPIEL_GAMES = {
    "unchibasami": "turn_based_simultaneous_game"
    "(game=goofspiel(num_cards=8,players=4,imp_info=True))",
    "three-line": "gomoku(size=9)",
}
_ROLLOUTS = 10_000
_REFEREES: dict[str, Any] = {"unchibasami": unchibasami, "three-line": three_line}


def open_spiel_decisions(game_name: str) -> Callable[[], float] | None:
    """One tree-search simulation of many rollouts, which never leaves C++. None without it."""
    if not find_spec("pyspiel"):
        return None
    import pyspiel

    game = pyspiel.load_game(OPEN_SPIEL_GAMES[game_name])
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


def referee_games(game_name: str, games: int) -> Callable[[], float]:
    """The deals are made beforehand, which flatters it a little."""
    setup, chance = read_table(game_name, strategies="random").setup(4), random.Random(0)
    deals = [played.document()["deal"] for played in replay(setup, 0, range(games))]

    def play_all() -> None:
        for deal in deals:
            _REFEREES[game_name].play(
                deal, dict(setup.options), [{}] * 4, lambda _, __, legal: chance.choice(legal)
            )

    return lambda: games / seconds(play_all)
