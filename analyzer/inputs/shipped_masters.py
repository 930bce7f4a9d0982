"""The networks that come with a game: a master for each variant and player count, and a start."""

import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from analyzer.inputs.player_files import read_player
from analyzer.inputs.table_spec import TableSpec
from analyzer.model.game import Game
from analyzer.model.setup import Setup
from analyzer.model.strategy import Network
from analyzer.model.trust import UNCHECKED, Check, Disagreement

START = "start"
NEW_RULES = "new rules"


def shipped_path(game: Game, name: str) -> Path:
    """The path of the shipped network of this name."""
    folder = game.require(game.learning, "player that learns").folder
    return game.require(folder, "shipped masters") / f"{name}.npz"


def shipped_tables(game: Game) -> Iterator[tuple[str, Setup]]:
    """Each table that has a shipped master, with that master's name."""
    for variant, options in game.variants.items():
        for players in game.usual_counts:
            table = TableSpec(game, variant=options, strategies=(game.master,))
            yield f"{variant}-{players}", table.setup(players)


def starting_network(game: Game) -> Network | None:
    """The shipped network from which new masters are learned, if the game has one."""
    return _read(game, START) if _has_any(game) else None


def shipped_master(setup: Setup) -> Network | None:
    """Find the shipped master for a table's rules, however they were written."""
    if not _has_any(setup.game):
        return None
    name = _names_by_packed_rules(setup.game).get(setup.packed_rules.tobytes())
    if name is None or any(setup.rules.real_handicaps):
        return None
    return _read(setup.game, name)


def checks_path(game: Game) -> Path:
    """The file of each shipped master's check, by its digest, and of the masters' disagreement."""
    return shipped_path(game, START).with_name("checks.json")


def shipped_check(game: Game, network: Network) -> Check:
    """What was measured of a shipped master."""
    if check := _measurements(game).get("checks", {}).get(network.digest):
        found = Check.from_json({key: each for key, each in check.items() if key != "variant"})
        return found._replace(disagreement=shipped_disagreement(game, check["variant"]))
    return UNCHECKED


def shipped_disagreement(game: Game, variant: str = NEW_RULES) -> Disagreement | None:
    """How far masters of a variant, or of new rules, were seen to differ, if the game ships any."""
    measured = _measurements(game).get("disagreement", {}).get(variant)
    return measured and Disagreement(**measured)


@cache
def _measurements(game: Game) -> dict[str, Any]:
    path = _has_any(game) and checks_path(game)
    return json.loads(path.read_bytes()) if path and path.exists() else {}


def gains_path(game: Game) -> Path:
    """The file of what `exploit` gained on some shipped masters, by each network's digest."""
    return shipped_path(game, START).with_name("gains.json")


def shipped_gain(setup: Setup) -> list[float] | None:
    """What an attack gained on a table's shipped master: the mean and its bounds."""
    network, path = shipped_master(setup), _has_any(setup.game) and gains_path(setup.game)
    if not (network and path and path.exists()):
        return None
    return json.loads(path.read_bytes()).get(network.digest, {}).get("gain")


def _has_any(game: Game) -> bool:
    return bool(game.learning and game.learning.has_start)


@cache
def _names_by_packed_rules(game: Game) -> dict[bytes, str]:
    tables = shipped_tables(game)
    return {
        table.packed_rules.tobytes(): name
        for name, table in tables
        if shipped_path(game, name).exists()
    }


@cache
def _read(game: Game, name: str) -> Network:
    return read_player(game, shipped_path(game, name))
