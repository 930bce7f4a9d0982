"""Lets the folder of a sweep or a comparison take more cells, or fewer, and lose nothing.

Its manifest lists every table that it was ever given, in the order that they came. A run is some
of those, and finds their tallies wherever earlier runs stored them.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple

from analyzer.model.setup import Setup
from analyzer.runs.manifest import FINGERPRINTS, digest, table_digests
from analyzer.runs.migrations import first_groups

GROWING = ("sweep", "compare")
# How many tables the folder began with. Only one that was given others since has this key.
FIRST_TABLES = "first_tables"

Manifest = Mapping[str, Any]


class Growth(NamedTuple):
    """How a run stands to the tables of its folder."""

    tables: Sequence[int] = ()  # the place of each cell among them. With none, it is its number.
    left_out: int = 0
    # What the folder's first run played together. A table that this run lacks is a digest.
    first_groups: Sequence[Sequence[Setup | str]] = ()


def obstacle(stored: Manifest, today: Manifest) -> str | None:
    """The key of the manifest that keeps today's tables from joining the stored ones, if any."""
    named = {_name(each): each for each in stored["strategies"]}
    if any(named.get(_name(each), each) != each for each in today["strategies"]):
        return "strategies"
    known = _fingerprints(stored)
    if any(known.get(name, each) != each for name, each in _fingerprints(today).items()):
        return FINGERPRINTS
    # Decks have no names here, so one that takes another's place is taken to have been edited.
    old, new = (set(map(digest, each["decks"])) for each in (stored, today))
    if not (old <= new or new <= old):
        return "decks"
    if set(table_digests(stored)).isdisjoint(table_digests(today)):
        return (
            "tables"
            if any(each in named.values() for each in today["strategies"])
            else "strategies"
        )
    return None


def is_nested(stored: Manifest, today: Manifest) -> bool:
    """Whether one of the two has all the tables of the other."""
    old, new = (set(table_digests(each)) for each in (stored, today))
    return old <= new or new <= old


def joined(stored: Manifest, today: Manifest) -> dict[str, Any]:
    """The stored manifest, with whatever today's adds at the end of each list."""
    decks, strategies = (
        [*stored[key], *(each for each in today[key] if each not in stored[key])]
        for key in ("decks", "strategies")
    )
    added = [
        table
        | {"deck": decks.index(today["decks"][table["deck"]])}
        | {"lineup": [strategies.index(today["strategies"][at]) for at in table["lineup"]]}
        for table, place in zip(today["tables"], _places(stored, today), strict=True)
        if place >= len(stored["tables"])
    ]
    manifest = {FIRST_TABLES: len(stored["tables"]), **stored}
    manifest |= {"decks": decks, "strategies": strategies, "tables": [*stored["tables"], *added]}
    if known := _fingerprints(stored) | _fingerprints(today):
        manifest[FINGERPRINTS] = [known.get(_name(each)) for each in strategies if each["source"]]
    return manifest


def growth_of(stored: Manifest, today: Manifest, setups: Sequence[Setup]) -> Growth:
    """Place today's tables, which are these Setups, in a manifest that has been joined to them."""
    if FIRST_TABLES not in stored:
        return Growth()
    places = _places(stored, today)
    tables: dict[int, Any] = dict(enumerate(table_digests(stored)))
    tables.update(zip(places, setups, strict=True))
    players = [len(each["lineup"]) for each in stored["tables"][: stored[FIRST_TABLES]]]
    groups = [[tables[at] for at in group] for group in first_groups(today["command"], players)]
    if today["command"] == "compare" and setups[0].game.roster:
        whole = (group for group in groups if str not in map(type, group))
        groups += [[each.skill_table() for each in group] for group in whole]
    return Growth(places, len(tables) - len(places), groups)


def _places(stored: Manifest, today: Manifest) -> list[int]:
    """Where each of today's tables stands among the stored ones. New ones come after them."""
    known = {name: at for at, name in enumerate(_numbered(table_digests(stored)))}
    further = count(len(known))
    names = _numbered(table_digests(today))
    return [known[name] if name in known else next(further) for name in names]


def _numbered(names: Iterable[str]) -> Iterator[Hashable]:
    """Tell repeats apart, as two cells may be the same table."""
    seen = Counter[str]()
    for name in names:
        seen[name] += 1
        yield name, seen[name]


def _name(strategy: Mapping[str, Any]) -> str:
    return digest([strategy["name"], strategy["handicap"]])


def _fingerprints(manifest: Manifest) -> dict[str, str]:
    """Those of users' functions that the manifest knows, by the strategy."""
    names = (_name(each) for each in manifest["strategies"] if each["source"])
    pairs = zip(names, manifest.get(FINGERPRINTS, ()), strict=False)
    return {name: fingerprint for name, fingerprint in pairs if fingerprint}
