"""Playtest sheets made by simulation, from levels that are known."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from analyzer.engine.scheduler import Engine
from analyzer.inputs.table_spec import TableSpec
from kernels.core.details import Detail
from kernels.core.records import Row

PACE = 8
# Of the logarithm of one game's minutes.
_TIME_SPREAD = 0.3


def simulated_sheets(
    table: TableSpec, levels: Sequence[int], games: int, sheets: int, seed: int, has_length: bool
) -> list[bytes]:
    """People P0, P1 and so on take the seats in turn, at PACE seconds for a decision."""
    people = [f"P{index}" for index in range(len(levels))]
    seats = zip(people, levels, strict=True)
    lineup = tuple(replace(table.game.master, name=name, level=level) for name, level in seats)
    [played] = Engine().outcomes(
        [(replace(table, strategies=lineup).setup(), games * sheets)], seed
    )
    first = Row.STRATEGY_WIN if "score" in table.game.lacks else Row.STRATEGY_SCORE
    luck = np.random.default_rng(seed).lognormal(
        -(_TIME_SPREAD**2) / 2, _TIME_SPREAD, games * sheets
    )
    columns = dict(zip(people, played[first:].tolist(), strict=False))
    columns["minutes"] = (played[Detail.MOMENTS] * luck * PACE / 60).round(3).tolist()
    if has_length:
        columns[f"{table.game.terms.step}s"] = played[Row.LENGTH].tolist()
    rows = [",".join(map(str, row)) for row in zip(*columns.values(), strict=True)]
    return [
        "\n".join([",".join(columns), *rows[start : start + games]]).encode()
        for start in range(0, len(rows), games)
    ]
