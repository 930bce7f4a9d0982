"""Bounds on metrics, as a designer writes them."""

import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from analyzer.common.errors import InputError, one_of, quoted
from analyzer.model.metrics import Metric, MetricDefinition
from analyzer.model.setup import Setup
from analyzer.stats.estimates import Estimate, Unsettled
from analyzer.stats.figures import figure_names
from analyzer.stats.metrics import (
    MINUTES,
    MOMENTS,
    PERCENTILES,
    ROLE_GAP,
    SEAT_GAP,
    SKILL_EDGE,
    metric_specs,
)

EXAMPLE = '"unfinished<0.05", "0.4<win_share[novice]<0.6" or "comeback<baseline-0.05"'

_NUMBER = r"[0-9]{0,9}\.?[0-9]{1,12}(?:e-?[0-9])?%?"
_BOUND = re.compile(rf"(?P<base>baseline)?(?P<number>(?(base)[-+]|[-+]?){_NUMBER})?")
_SIGNS = str.maketrans(
    {"\u2264": "<=", "\u2265": ">=", "\u2266": "<=", "\u2267": ">=", "\u2212": "-"}
)


class Goal(NamedTuple):
    """One bound on one metric."""

    metric: Metric
    sign: str  # <, <=, > or >=
    bound: float
    is_relative: bool  # The bound is on the change from the rules as given.

    @property
    def text(self) -> str:
        change = f"baseline{self.bound:+g}" if self.bound else "baseline"
        return f"{self.metric}{self.sign}{change if self.is_relative else f'{self.bound:g}'}"

    def excess(self, value: float) -> float:
        """How far a value is on the wrong side."""
        return value - self.bound if "<" in self.sign else self.bound - value

    def standing(self, estimate: Estimate) -> int:
        """1 if the whole interval meets the bound, -1 if none of it does, and else 0."""
        if estimate.low is None or estimate.high is None or isinstance(estimate, Unsettled):
            return 0
        excesses = self.excess(estimate.low), self.excess(estimate.high)
        return sum(each <= 0 if "=" in self.sign else each < 0 for each in excesses) - 1


def within_limit(metric: MetricDefinition) -> Goal:
    """The goal that a metric is no flaw."""
    return Goal(metric.key, ">" if metric.better > 0 else "<", metric.limit or 0, False)


def read_targets(text: str, tables: Sequence[Setup]) -> list[Goal]:
    """Read a target as one goal, or as two where the metric stands between its bounds."""
    cleaned = _plain(text).strip().strip("'\"")
    # A sign within the brackets is part of a name, as of the move a->b.
    name = next(iter(re.findall(r"\[.*\]", cleaned)), "[]")
    parts = re.split("(<=|>=|<|>)", cleaned.replace(name, "[]"))
    parts = [part.strip().replace("[]", name) for part in parts]
    terms, signs = parts[::2], parts[1::2]
    bounds = [_BOUND.fullmatch(term.lower().replace(" ", "")) if term else None for term in terms]
    shape = [bound is not None for bound in bounds]
    if shape not in ([False, True], [True, False], [True, False, True]) or not all(terms):
        raise InputError(f"a target is written like {EXAMPLE}, not {quoted(text)}.")
    at = shape.index(False)
    metric = _parse_metric(terms[at], tables)
    goals = []
    for place, bound in enumerate(bounds):
        if bound:
            sign = signs[at] if place > at else signs[0].translate(str.maketrans("<>", "><"))
            number = bound["number"] or "0"
            value = float(Decimal(number.rstrip("%")) / (100 if "%" in number else 1))
            if tables[0].game.unit_of(metric) == "rate" and abs(value) > 1:
                raise InputError(
                    f"{metric} is a share from 0 to 1. Did you mean {number.rstrip('%')}%?"
                )
            goals.append(Goal(metric, sign, value, bool(bound["base"])))
    return goals


def _plain(text: str) -> str:
    """Put full-width letters and mathematical signs in their usual forms."""
    return unicodedata.normalize("NFKC", text).translate(_SIGNS)


def _parse_metric(name: str, tables: Sequence[Setup]) -> Metric:
    smallest = min(tables, key=lambda table: table.players)
    skill = [SKILL_EDGE] if smallest.game.roster else []
    means = [MINUTES if each == MOMENTS else each for each in metric_specs(smallest)]
    known = {str(each): each for each in [*means, SEAT_GAP, *skill, *PERCENTILES]}
    game, sizes = smallest.game, [table.players for table in tables]
    known = {key: each for key, each in known.items() if all(game.has(each, n) for n in sizes)}
    if game.has_rivals(max(sizes)):  # Each seat then has a score of its own.
        known.pop("score", None)
    figures = [figure_names(table, with_moves=True) for table in tables]
    known |= {_plain(str(each)): each for each in figures[0] if all(each in own for own in figures)}
    if smallest.counted.roles:
        known[str(ROLE_GAP)] = ROLE_GAP
    if name not in known:
        name = re.sub(r"\[(?:seat ?)?(\d)\]$", r"[seat \1]", name)
    try:
        return known[one_of(name, known, "metric")]
    except InputError as error:
        raise InputError(f"{error} A target is written like {EXAMPLE}.") from None
