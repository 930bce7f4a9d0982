"""Solves a table, where that can be done in a few seconds. Its master then needs no learning."""

from functools import partial

from analyzer.engine.threads import interruptibly
from analyzer.model.setup import Setup
from analyzer.model.strategy import BY_MEMORY, BY_SIGHT, SOLVED, Network
from kernels.solving.solutions import remembers


def may_solve(table: Setup) -> bool:
    """Whether to try. A number of games asks for a network, unless it only shortens a screening."""
    is_left_open = table.learn_games is None or (table.is_rough and table.learn_games > 0)
    return is_left_open and bool(table.game.learning and table.game.learning.solve)


def solved_master(table: Setup) -> Network | None:
    """The table's solution. None if it is too large, or of a kind that has none."""
    solve = table.game.learning and table.game.learning.solve
    solution = interruptibly(partial(solve, table.rules)) if solve else None
    if solution is None:
        return None
    how = BY_MEMORY if remembers(solution) else BY_SIGHT
    return Network.of(solution, table.learned_for | {SOLVED: how})
