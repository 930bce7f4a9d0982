"""Interleaved, repeated measurements, printed as Markdown tables."""

import statistics
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

Key = TypeVar("Key")
REPEATS = 7


def seconds(work: Callable[[], object]) -> float:
    """The CPU time of the work, on all threads, which is also what the C yardstick counts."""
    started = time.process_time()
    work()
    return time.process_time() - started


def interleaved(
    trials: Mapping[Key, Callable[[], float]], repeats: int = REPEATS
) -> dict[Key, list[float]]:
    """Every trial in turn, again and again, so that all meet the same changes in the machine."""
    rounds = [{key: trial() for key, trial in trials.items()} for _ in range(repeats)]
    return {key: [each[key] for each in rounds] for key in trials}


def ratios(numerators: Sequence[float], denominators: Sequence[float]) -> list[float]:
    return [above / below for above, below in zip(numerators, denominators, strict=True)]


def summary(values: Sequence[float]) -> str:
    """The median, then the least and the most."""
    median, least, most = map(short, (statistics.median(values), min(values), max(values)))
    return f"{median} ({least} to {most})"


def short(value: float, digits: int = 3) -> str:
    scale, suffix = (1e6, "M") if value >= 1e6 else (1e3, "k") if value >= 1e3 else (1, "")
    return f"{float(f'{value / scale:.{digits}g}'):g}{suffix}"


def print_header(*cells: str) -> None:
    print()
    print_row(cells)
    print_row(["---"] * len(cells))


def print_row(cells: Iterable[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)
