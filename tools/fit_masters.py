"""Learns the shipped networks again, to the same bits on any machine. `make fit` runs it.

python -m tools.fit_masters [GAME...] [--keep-start]
"""

import time
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer

from analyzer.cli.progress_bar import watched
from analyzer.common.numbers import worker_count
from analyzer.engine.scheduler import Engine
from analyzer.engine.threads import Threads
from analyzer.games import GAMES, load_game
from analyzer.inputs.player_files import player_bytes
from analyzer.inputs.shipped_masters import START, shipped_path, shipped_tables, starting_network
from analyzer.model.game import Game
from analyzer.model.setup import Lesson
from analyzer.model.strategy import Network
from analyzer.runs.files import write_whole
from kernels.learning.training import Course, Table, begin, train


def fit_start(game: Game, practice: Any, workers: int) -> Network:
    """Learn the starting network from nothing, at many plausible tables in turn."""
    tables = [
        Table(game.pack_rules(rules), list(map(game.pack_handicap, rules.handicaps)))
        for rules in map(practice.practice_rules, range(practice.PRACTICE_TABLES))
    ]
    training = begin(game.kernel, tables[0].rules, None, Course([practice.START_GAMES]), seed=0)
    with ThreadPoolExecutor(workers) as pool:
        train(game.kernel, training, tables, pool=pool)
    return Network.of(training.weights, {"game": game.name})


def ship(game: Game, name: str, network: Network) -> None:
    """Write a network among the game's shipped ones."""
    path: Path = shipped_path(game, name)
    write_whole(path, [player_bytes(game, network)])


def main(
    games: Annotated[list[str] | None, typer.Argument()] = None,
    keep_start: bool = False,
    workers: int = worker_count(None),
) -> None:
    """Learn each game's starting network, and from it the shipped masters."""
    for game in map(load_game, games or GAMES):
        practice, began = import_module(f"{GAMES[game.name]}.practice"), time.process_time()
        if not keep_start:
            print(f"{game.title}: learning the starting network.", flush=True)
            ship(game, START, fit_start(game, practice, workers))
        tables = dict(shipped_tables(game))
        lessons = [
            Lesson("shipped", table, practice.shipped_games(table.rules), starting_network(game))
            for table in tables.values()
        ]
        with watched():
            masters = Engine(Threads(workers)).teacher.learn(lessons)
        for name, network in zip(tables, masters, strict=True):
            ship(game, name, network)
        print(f"{game.title}: {(time.process_time() - began) / 60:.1f} CPU minutes.")


if __name__ == "__main__":
    typer.run(main)
