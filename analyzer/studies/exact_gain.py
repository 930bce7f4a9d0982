"""What the best reply to a strategy gains, where the game is small enough to try everything."""

from enum import Enum, auto
from functools import partial
from typing import Any

from analyzer.common.errors import InputError, StrategyError
from analyzer.engine.chunks import compile_for, seat_for
from analyzer.engine.scheduler import Engine
from analyzer.engine.threads import interruptibly
from analyzer.model.setup import Setup
from analyzer.model.strategy import Code
from analyzer.stats.estimates import Estimate
from kernels.compiler.jit import on_compile
from kernels.compiler.user_code import UserFunction, UserModule, instructions
from kernels.core.loop import PlayerError
from kernels.game_files.best_reply import TooLargeError


class Unsolved(Enum):
    """Why a game has no exact best reply."""

    NO_SOLVER = auto()
    UNKNOWN_CHANCES = auto()  # of the strategy's moves
    TOO_LARGE = auto()


def exact_gain(setup: Setup, engine: Engine) -> Estimate | Unsolved:
    """The best reply's mean gain over the seats, at a table of one strategy with any network."""
    strategy, learning = setup.lineup[0], setup.game.learning
    if not (learning and learning.best_reply):
        return Unsolved.NO_SOLVER
    if isinstance(strategy.player, Code) and _reads_more(strategy.player.copy):
        return Unsolved.UNKNOWN_CHANCES
    with on_compile(engine.watcher.compiling):
        interruptibly(partial(compile_for, [setup]))
        setup.refuse_flawed_rules()
        seat, has_dial = seat_for(setup, strategy), not isinstance(strategy.player, Code)
        if strategy.player == "random":
            seat = seat._replace(level=0)
        try:
            worths = [
                interruptibly(partial(learning.best_reply, setup.rules, seat, has_dial, hero))
                for hero in range(setup.players)
            ]
        except TooLargeError:
            return Unsolved.TOO_LARGE
        except (InputError, MemoryError):
            raise
        except Exception as fault:
            if not isinstance(strategy.player, Code):
                raise
            raised = fault if isinstance(fault, PlayerError) else f"raised {fault!r}"
            raise StrategyError(f"{strategy.player} {raised}, in one of the positions.") from None
    gain = round(sum(reply - own for reply, own in worths) / setup.players, 6) + 0.0
    return Estimate(gain, gain, gain)


def _reads_more(copy: Any) -> bool:
    """Whether a user's strategy reads more than the position."""
    if isinstance(copy, UserFunction) and any(
        step.argval in ("chance", "memory") for step in instructions(copy.code)
    ):
        return True
    is_users = isinstance(copy, UserFunction | UserModule)
    return is_users and any(map(_reads_more, copy.values.values()))
