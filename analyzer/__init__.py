"""Monte Carlo balance analysis for Unchibasami and Three-Line.

These names are public, as are `analyzer.unchibasami` and `analyzer.three_line`. Each function takes
the arguments of the command of the same name. All other modules are internal.
"""

from analyzer.api.design import balance, suggest
from analyzer.api.experiments import report, run, sweep
from analyzer.api.result import Result
from analyzer.api.simulations import compare, simulate
from analyzer.api.strategy_studies import advise, tournament, tune
from analyzer.common.errors import InputError, RunError
from analyzer.common.version import VERSION

__version__ = VERSION
__all__ = [
    "InputError",
    "Result",
    "RunError",
    "advise",
    "balance",
    "compare",
    "report",
    "run",
    "simulate",
    "suggest",
    "sweep",
    "tournament",
    "tune",
]
