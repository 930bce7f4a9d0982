"""What an experiment is. Two runs with equal manifests may share a folder."""

import hashlib
import json
import platform
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, TypedDict

import numba
import numpy as np

from analyzer.common.shapes import fits
from analyzer.common.version import VERSION
from analyzer.model.setup import Setup
from analyzer.model.strategy import MASTER, Code, Strategy
from analyzer.runs.migrations import ALWAYS_LISTED

FORMAT_VERSION = 1
FINGERPRINTS = "fingerprints"  # of users' code.
GAME_FILE = "game_file"  # its text
# Raise this when a seed gives other games, or a tally other keys. Older folders then still open for
# `report`, but their games are not added to. Where only a metric changes, see migrations.py.
PLAY_VERSION = 1


class _StoredStrategy(TypedDict):
    name: str
    source: str | None
    weights: dict[str, float]
    handicap: dict[str, int]


class _StoredTable(TypedDict):
    game: str
    rules: dict[str, Any]
    deck: int
    lineup: Iterable[int]


_SHAPE = {
    "play_version": int,
    "command": str,
    "seed": int,
    "arguments": dict,
    "decks": list,
    "strategies": Iterable[_StoredStrategy],
    "tables": Iterable[_StoredTable],
}


def make_manifest(
    command: str, seed: int, setups: Iterable[Setup], arguments: Mapping[str, Any]
) -> dict[str, Any]:
    """Describe an experiment, but for its number of games, which a later run may raise."""
    setups = list(setups)
    decks: dict[Any, int] = {}
    strategies: dict[Strategy, int] = {}
    tables = [
        _describe_table(setup)
        | {"deck": decks.setdefault(setup.deck, len(decks))}
        | {"lineup": [strategies.setdefault(each, len(strategies)) for each in setup.lineup]}
        for setup in setups
    ]
    manifest = {
        "format_version": FORMAT_VERSION,
        "play_version": PLAY_VERSION,
        "command": command,
        "seed": seed,
        "arguments": _as_stored(arguments),
        "decks": _as_stored([deck and deck.records() for deck in decks]),
        "strategies": _as_stored([_describe_strategy(strategy) for strategy in strategies]),
        "tables": tables,
    }
    if source := setups[0].game.origin.source:
        manifest[GAME_FILE] = source
    # Kept apart from the strategies, whose description names tallies that are already stored.
    codes = [each.player for each in strategies if isinstance(each.player, Code)]
    if codes:
        manifest[FINGERPRINTS] = [code.fingerprint for code in codes]
    return manifest


def _as_stored(value: Any) -> Any:
    """A value as it will be read back from JSON: with lists for tuples, say."""
    return json.loads(json.dumps(value))


def damaged_part(manifest: Mapping[str, Any]) -> str | None:
    """The first key of a stored manifest whose value is not of the shape that was written."""
    if manifest.get("format_version") != FORMAT_VERSION:
        return "format_version"
    damaged = (key for key, shape in _SHAPE.items() if not fits(manifest.get(key), shape))
    if part := next(damaged, None):
        return part
    decks, strategies = (range(len(manifest[key])) for key in ("decks", "strategies"))
    for table in manifest["tables"]:
        if table["deck"] not in decks or any(at not in strategies for at in table["lineup"]):
            return "tables"
    return None if fits(manifest.get("first_tables", 0), int) else "first_tables"


def versions() -> dict[str, str]:
    """The versions of the analyzer and of what it runs on."""
    return {
        "analyzer": VERSION,
        "python": platform.python_version(),
        "numba": numba.__version__,
        "numpy": np.__version__,
    }


def digest(value: Any) -> str:
    """A short hash of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]


def setup_digest(setup: Setup) -> str:
    """A name for a table that is the same in every version. Stored tallies are found by it."""
    lineup = list(map(_strategy_digest, setup.lineup))
    return digest([_describe_table(setup), _deck_digest(setup.deck), lineup])


def rules_digest(setup: Setup) -> str:
    """A name for a table that lasts through any edit that leaves a game file's rules alone."""
    table = _describe_table(setup) | {"fingerprint": setup.game.origin.version_at(setup.rules)}
    return digest([table, _deck_digest(setup.deck), list(map(_strategy_digest, setup.lineup))])


def table_digests(manifest: Mapping[str, Any]) -> Iterator[str]:
    """The `setup_digest` of each table of a manifest."""
    decks, strategies = (list(map(digest, manifest[key])) for key in ("decks", "strategies"))
    for table in manifest["tables"]:
        described = {key: value for key, value in table.items() if key not in ("deck", "lineup")}
        yield digest([described, decks[table["deck"]], [strategies[at] for at in table["lineup"]]])


@lru_cache(maxsize=256)
def _strategy_digest(strategy: Strategy) -> str:
    return digest(_describe_strategy(strategy))


@lru_cache(maxsize=256)
def _deck_digest(deck: Any) -> str:
    return digest(deck and deck.records())


def _describe_table(setup: Setup) -> dict[str, Any]:
    always = ALWAYS_LISTED.get(setup.game.name, "").split()
    rules = [
        (key, value)
        for key, value in setup.options.items()
        if key in always or not setup.is_default(key)
    ]
    file, table = setup.game.origin, dict[str, Any](game=setup.game.name)
    if file.source:
        table["fingerprint"] = digest([file.source, file.fingerprint_at(setup.rules)])
    table |= {
        "rules": {key: list(value) if isinstance(value, tuple) else value for key, value in rules},
        "fixed_seats": setup.fixed_seats,
        "match": setup.match and setup.match._asdict(),
    }
    if setup.has_masters:
        table["learn_games"] = setup.learn_games
    if setup.learn_seed:
        table["learn_seed"] = setup.learn_seed
    return table


def _describe_strategy(strategy: Strategy) -> dict[str, Any]:
    player, seat = strategy.player, {"budget": strategy.budget, "skipped": strategy.skipped}
    learned: dict[str, Any] = {}
    if strategy.player == MASTER:
        learned = {"level": strategy.level, "network": strategy.network and strategy.network.digest}
    if strategy.network and strategy.network.others:
        learned["others"] = [each.digest for each in strategy.network.others]
    if strategy.inner:
        learned = {"inner": _describe_strategy(strategy.inner)}
    return {
        "name": strategy.name,
        "player": player.function if isinstance(player, Code) else player,
        "source": (player.source or player.fingerprint) if isinstance(player, Code) else None,
        "weights": dict(strategy.weights) | {key: value for key, value in seat.items() if value},
        "handicap": dict(strategy.handicap),
    } | learned
