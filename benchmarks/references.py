"""What is known of the example games from outside. None of it uses the analyzer's code."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def optimal_pig(goal: int) -> tuple[float, NDArray[np.bool_]]:
    """The first player's chance, and whether to roll by own score, the other's and the pot.

    Value iteration, from the highest sum of scores down, as no score ever falls.
    """
    wins = np.zeros((goal, goal))  # at the start of a turn
    rolls = np.ones((goal, goal, goal), bool)
    for total in range(2 * goal - 2, -1, -1):
        mine = np.arange(max(total - goal + 1, 0), min(total, goal - 1) + 1)
        theirs, change = total - mine, 1.0
        while change > 1e-12:
            by_pot, bust = np.ones((goal + 6, len(mine))), 1 - wins[theirs, mine]
            for pot in range(goal - 1 - mine[0], -1, -1):
                roll = (bust + by_pot[pot + 2 : pot + 7].sum(axis=0)) / 6
                hold = (1 - wins[theirs, np.minimum(mine + pot, goal - 1)]) * (pot > 0)
                by_pot[pot] = np.where(mine + pot >= goal, 1, np.maximum(roll, hold))
                rolls[mine, theirs, pot] = roll > hold
            change = np.abs(by_pot[0] - wins[mine, theirs]).max()
            wins[mine, theirs] = by_pot[0]
    return float(wins[0, 0]), rolls


def goofspiel_gain(cards: int, chances: Any) -> float:
    """By OpenSpiel: what the best reply gains in win share, over the seats.

    `chances(seat, hands, prizes, prize, scores)` gives a strategy's chance of each card. Hands and
    the prizes still to come are sets of cards, which count from 1.
    """
    import pyspiel
    from open_spiel.python import policy
    from open_spiel.python.algorithms import exploitability

    game = pyspiel.convert_to_turn_based(pyspiel.load_game("goofspiel", {"num_cards": cards}))
    suit = set(range(1, cards + 1))

    class Strategy(policy.Policy):  # type: ignore[misc]
        def action_probabilities(self, state: Any, player_id: Any = None) -> dict[int, float]:
            history = [action + 1 for action in state.history()]
            prizes, bids = history[::3], list(zip(history[1::3], history[2::3], strict=False))
            hands = [suit - {pair[seat] for pair in bids} for seat in (0, 1)]
            scores = [
                sum(won for won, pair in zip(prizes, bids, strict=False) if pair[s] > pair[1 - s])
                for s in (0, 1)
            ]
            found = chances(state.current_player(), hands, suit - set(prizes), prizes[-1], scores)
            return {card - 1: found.get(card, 0.0) for card in hands[state.current_player()]}

    # A win is worth 2 more than a loss, and the sum is over two seats.
    return float(exploitability.nash_conv(game, Strategy(game, [0, 1]))) / 4
