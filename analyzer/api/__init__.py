"""The functions that `analyzer` exports, and from whose arguments the commands are made.

Each is a body that `@public` joins to a class of arguments. It checks all that it is given before
it plays. Heavy libraries are imported inside the bodies, which keeps --help quick.
"""

from analyzer.api.design import balance, suggest
from analyzer.api.experiments import report, run, sweep
from analyzer.api.learning import exploit, learn
from analyzer.api.real_games import playtests
from analyzer.api.replays import replay
from analyzer.api.result import Result
from analyzer.api.showing import deck, new, rules
from analyzer.api.simulations import compare, simulate
from analyzer.api.strategy_studies import advise, tournament, tune
from analyzer.common.errors import InputError, RunError

__all__ = [
    "InputError",
    "Result",
    "RunError",
    "advise",
    "balance",
    "compare",
    "deck",
    "exploit",
    "learn",
    "new",
    "playtests",
    "replay",
    "report",
    "rules",
    "run",
    "simulate",
    "suggest",
    "sweep",
    "tournament",
    "tune",
]
