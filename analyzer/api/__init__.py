"""The functions that `analyzer` exports, and from whose arguments the commands are made.

Each is a body that `@public` joins to a class of arguments. It checks all that it is given before
it plays. Heavy libraries are imported inside the bodies, which keeps --help quick.
"""

from analyzer.api.charts import chart
from analyzer.api.design import balance, suggest
from analyzer.api.experiments import compare, load, report, run, simulate, sweep
from analyzer.api.players import advise, exploit, learn, tournament, tune
from analyzer.api.public import Result
from analyzer.api.real_games import playtests
from analyzer.api.replays import replay
from analyzer.api.showing import deck, new, rules
from analyzer.common.errors import InputError, RunError

__all__ = [
    "InputError",
    "Result",
    "RunError",
    "advise",
    "balance",
    "chart",
    "compare",
    "deck",
    "exploit",
    "learn",
    "load",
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
