"""The functions that `analyzer` exports, and from whose arguments the commands are made.

Each is marked `@public`, and checks all that it is given before it plays. Heavy libraries are
imported inside them, which keeps --help quick.
"""

from analyzer.api.design import balance, suggest
from analyzer.api.experiments import report, run, sweep
from analyzer.api.learning import exploit, learn
from analyzer.api.real_games import playtests
from analyzer.api.result import Result
from analyzer.api.showing import deck, new, replay, rules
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
