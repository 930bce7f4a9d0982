"""Estimates as text, with as many digits as their intervals justify."""

import math
from collections.abc import Iterable
from typing import Any

from reports.language import tr

_MOST_DIGITS = 10
_ROUND_REACH = 0.025  # A rate that is known less well than this is given with its interval.


def format_estimate(
    mean: float,
    low: float | None,
    high: float | None,
    unit: str = "count",
    signed: bool = False,
) -> str:
    """Write `12.31% ±0.20`, or `0% (0 to 5)` for a lopsided interval. Bounds round outwards."""
    value = format_mean(mean, low, high, unit, signed)
    if low is None or high is None or math.isnan(low):
        return tr("{value} (no interval)", value=value)
    if low == high:
        return tr("{value} exactly", value=value)
    mean, low, high = (100 * each if unit == "rate" else each for each in (mean, low, high))
    reach, digits = _reach_and_digits(mean, low, high)
    step = 10**digits
    is_impossible = mean - reach < 0 <= low or (unit == "rate" and abs(mean) + reach > 100)
    if min(mean - low, high - mean) > 0.7 * reach and not is_impossible:
        return f"{value} \N{PLUS-MINUS SIGN}{math.ceil(round(reach * step, 9)) / step:.{digits}f}"
    bounds = math.floor(round(low * step, 9)) / step, math.ceil(round(high * step, 9)) / step
    low_text, high_text = (f"{bound:z.{digits}f}" if bound else "0" for bound in bounds)
    if not mean:
        value = format_mean(0, None, None, unit, signed)
    return tr("{value} ({low} to {high})", value=value, low=low_text, high=high_text)


def format_mean(
    mean: float, low: float | None, high: float | None, unit: str = "count", signed: bool = False
) -> str:
    """Write an estimate without its interval, in as many digits as that justifies."""
    scale, mark = (100, "" if signed else "%") if unit == "rate" else (1, "")
    sign, mean = "+" if signed and mean else "", mean * scale
    if low is None or high is None or math.isnan(low):
        return f"{mean:{sign}.6g}{mark}"
    if low == high:
        return f"{mean:{sign}z.4g}{mark}"
    return f"{mean:{sign}z.{_reach_and_digits(mean, low * scale, high * scale)[1]}f}{mark}"


def format_rounded(mean: float, low: float | None, high: float | None, unit: str) -> str:
    """Write an estimate in round figures, and with its interval unless that is narrow."""
    reach = _ROUND_REACH * (1 if unit == "rate" else 2 * abs(mean))
    if low is None or high is None or not high - low <= 2 * reach:
        return format_estimate(mean, low, high, unit)
    if unit == "rate":
        return f"{mean:z.{0 if abs(mean) >= 0.0095 or not mean else 1}%}"
    return f"{mean:z,.{0 if abs(mean) >= 100 else 1 if abs(mean) >= 1 else 2}f}"


def format_span(values: Iterable[str]) -> str:
    """Give the first and the last of some ordered values, or their one value."""
    least, *others = values
    return tr("{least} to {most}", least=least, most=others[-1]) if {*others} - {least} else least


def _reach_and_digits(mean: float, low: float, high: float) -> tuple[float, int]:
    reach = float(f"{max(mean - low, high - mean):.9g}")
    return reach, min(max(0, -math.floor(math.log10(reach / 3))), _MOST_DIGITS)


def format_columns(row: Any, name: str, unit: str = "count", signed: bool = False) -> str:
    """Write the estimate that a row has in three columns."""
    return format_estimate(row[name], row[f"{name}_low"], row[f"{name}_high"], unit, signed)


def format_change(mean: float, low: float | None, high: float | None, unit: str) -> str:
    """Write a difference with its unit, for a sentence."""
    return format_estimate(mean, low, high, unit, signed=True) + unit_of_change(unit)


def unit_of_change(unit: str) -> str:
    """What follows the figure of a difference."""
    return {"rate": " percentage points", "count": ""}.get(unit, f" {unit}")


def metric_label(metric: str, unit: str) -> str:
    """Label a metric for a table or a chart, with any unit that its name does not give."""
    label = metric.replace("_", " ") if "[" not in metric else metric
    return label if unit in ("rate", "count", label) else f"{label} ({unit})"


def widest_reach(table: Any, name: str) -> str:
    """How far the widest interval of a column of rates goes from its mean."""
    reach = max(
        (table[f"{name}_high"] - table[name]).max(), (table[name] - table[f"{name}_low"]).max()
    )
    return tr("±{reach:.1f} percentage points", reach=math.ceil(1000 * reach) / 10)


def format_amount(value: float, unit: str) -> str:
    """Write a value that has no interval to say how many digits it deserves."""
    return f"{value:z.0%}" if unit == "rate" else f"{_few_digits(value)} {unit}"


def format_range(low: float, high: float, unit: str) -> str:
    """Write two values that have no intervals as a range, such as `3.50 to 12.0 points`."""
    return f"{f'{low:z.0%}' if unit == 'rate' else _few_digits(low)} to {format_amount(high, unit)}"


def _few_digits(value: float) -> str:
    return f"{value:z,.{2 if abs(value) < 10 else 1}f}"
