"""Many Setups, each paired with a baseline."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import Any, NamedTuple

from analyzer.engine.scheduler import Engine
from analyzer.model.setup import Setup
from analyzer.stats.estimates import Sample
from analyzer.stats.tallies import Extra

# Each group plays its baseline again. A larger one would hold too many games in memory at once.
_MOST_IN_GROUP = 24


class Paired(NamedTuple):
    """A sample, and its baseline on the same deals."""

    baseline: Sample
    sample: Sample


def pair_in_turn(
    families: Sequence[Sequence[Setup]],
    games: int,
    seed: int,
    extra: Extra,
    engine: Engine,
    cells: Sequence[Sequence[int]] | None = None,
) -> Iterator[Paired]:
    """Play each family, and yield each of its Setups paired with the first, that one included."""
    parts = [
        (family, range(first, min(first + _MOST_IN_GROUP, len(setups))))
        for family, setups in enumerate(families)
        for first in range(1, max(len(setups), 2), _MOST_IN_GROUP)
    ]
    groups = [tuple(families[family][at] for at in (0, *part)) for family, part in parts]
    numbers: Any = cells and [
        [cells[family][0] if part.start == 1 else None, *(cells[family][at] for at in part)]
        for family, part in parts
    ]
    for (_, part), samples in zip(
        parts, engine.play_in_turn(groups, games, seed, extra, numbers), strict=True
    ):
        for sample in samples if part.start == 1 else samples[1:]:
            yield Paired(samples[0], sample)


def tables_played(others: int) -> int:
    """Count the tables that `pair_in_turn` plays, for a baseline and so many others."""
    return others + max(ceil(others / _MOST_IN_GROUP), 1)
