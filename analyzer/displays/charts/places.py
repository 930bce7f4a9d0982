"""Gives each key that varies a place in a chart."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import pandas as pd

from analyzer.common.errors import InputError
from analyzer.displays.charts.rows import Chosen, Request

# The most that are given without being asked for.
_USUAL_SERIES, _USUAL_PANELS, _USUAL_BARS = 7, 6, 6
_MOST = {"series": 21, "panels": 24, "bars": 600}


class Places(NamedTuple):
    """Where a chart has its keys."""

    kind: str
    x: str
    series: str | None
    panel: Sequence[str]
    held: dict[str, Any]  # Those that found no place are shown at their first value.


def place_keys(chosen: Chosen, request: Request) -> Places:
    """Place the keys that the request leaves open, and choose the kind of chart if it is open."""
    keys, kind, series = chosen.keys, request.kind, request.series
    named, sizes = list(request.named.values()), keys.nunique()
    if len(set(named)) < len(named):
        raise InputError("a key has one place. Give --x, --series and --panel different keys.")
    free = _telling_keys(keys, named)

    def rank_for_x(key: str) -> tuple[int, ...]:
        is_usual = (key == "players") != (kind == "map")
        is_long = sizes[key] > _USUAL_SERIES and is_numeric(keys[key])
        return key == chosen.split, key not in ("run", "game"), is_long, is_usual, sizes[key]

    unnamed = [key for key in keys.columns if key not in named]
    x = request.x or max(free or unnamed or named, key=rank_for_x)
    free = [key for key in free if key != x]
    has_room = len(request.metrics) < 2  # for more panels
    # Seats of tables of different sizes, and different games, are better apart.
    apart = ["game", *["players"] * (x == chosen.split)] if has_room and not request.panel else []
    if not series and (wanted := [key for key in free if key not in apart or kind == "map"]):
        best = max(
            wanted, key=lambda key: (key == "run", key != "players", sizes[key] <= _USUAL_SERIES)
        )
        if sizes[best] > _USUAL_SERIES and has_room:
            kind = kind or "map"
        series = best if kind == "map" or sizes[best] <= _USUAL_SERIES else None
    if kind == "map" and not series:
        raise InputError("a map needs two keys, for --x and --series, and only one varies here.")

    panel, held = [request.panel] if request.panel else [], {}
    for key in sorted(free, key=lambda key: (key not in ("run", "game"), key != "players")):
        if key == series:
            continue
        if has_room and _count(keys, [*panel, key]) <= _USUAL_PANELS:
            panel.append(key)
        else:
            held[key] = _first_shared(keys, key)
            keys = keys[keys[key] == held[key]]
    is_long = sizes[x] > _USUAL_BARS and is_numeric(keys[x])
    kind = kind or ("lines" if is_long or len(keys) > _MOST["bars"] else "bars")
    places = Places(kind, x, series, panel, held)
    if not request.may_be_crowded:
        _refuse_a_crowd(keys, places)
    return places


def is_numeric(values: "pd.Series[Any]") -> bool:
    return all(type(each) is int for each in values.unique().tolist())


def _telling_keys(keys: pd.DataFrame, named: Sequence[str]) -> list[str]:
    """The keys that need a place. One that follows from others, as a run's rules may, does not."""
    placed = list(named)
    for key in sorted(keys.columns, key=lambda key: (key != "run", key == "variant")):
        tells_more = _count(keys, [*placed, key]) > _count(keys, placed)
        if key not in placed and (tells_more or key == "opponent"):
            placed.append(key)
    return placed[len(named) :]


def _first_shared(keys: pd.DataFrame, key: str) -> Any:
    """A key's first value, of those that most runs have."""
    if "run" not in keys:
        return keys[key].iloc[0]
    runs = keys.groupby(key, sort=False)["run"].transform("nunique")
    return keys[key][runs == runs.max()].iloc[0]


def _count(keys: pd.DataFrame, names: Sequence[str]) -> int:
    """How many combinations some keys have."""
    return len(keys.drop_duplicates(list(names))) if names else 1


def _refuse_a_crowd(keys: pd.DataFrame, places: Places) -> None:
    counts = {"panels": _count(keys, places.panel), "bars": len(keys) * (places.kind == "bars")}
    if places.series and places.kind != "map":
        counts["series"] = _count(keys, [places.series])
    for what, count in counts.items():
        if count > _MOST[what]:
            raise InputError(
                f"that is {count:,} {what}, and a chart has room for {_MOST[what]}. Give --x the "
                "key with most values, and use --kind lines or map."
            )
