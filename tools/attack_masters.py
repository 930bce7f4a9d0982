"""Measures how far the shipped masters can be beaten, for the report to state. `make fit` runs it.

python -m tools.attack_masters [GAME...] [--players N] [--search-games N]
"""

import json
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Annotated

import typer

from analyzer.cli.progress_bar import watched
from analyzer.common.numbers import worker_count
from analyzer.engine.scheduler import Engine
from analyzer.engine.threads import Threads
from analyzer.games import GAMES, load_game
from analyzer.inputs.shipped_masters import gains_path, shipped_master, shipped_tables
from analyzer.model.game import Game
from analyzer.model.setup import Setup
from analyzer.stats.estimates import Estimate
from analyzer.studies.exploit import Attack, search_attack, try_attacks, usual_search_games
from reports.number_format import format_change
from tools.three_line_luck import gain_in_game, mean_gain

_COUNTS = (2, 4)


def search_without_luck(table: Setup, games: int, engine: Engine) -> tuple[Attack, Estimate]:
    """Measure search on a Three-Line master. It is too slow to play until the luck evens out."""
    search = search_attack(table, games)
    attacked = table.one_among(search.attacker, table.lineup[0])
    engine.compile([attacked], logged=True)
    with ThreadPoolExecutor(engine.backend.workers()) as pool:
        return search, mean_gain(list(pool.map(partial(gain_in_game, attacked, 1), range(games))))


def attack(game: Game, players: int, search_games: int | None, engine: Engine) -> None:
    """Attack a shipped master, and store the largest gain. That errs on the safe side."""
    tables, name = dict(shipped_tables(game)), f"basic-{players}"
    [table] = engine.teacher.with_masters([tables[name]])
    searched = usual_search_games(table) if search_games is None else search_games
    with watched():
        if game.name == "three-line" and searched:
            tried = try_attacks(table, game.report_games, 0, 0, engine)
            tried.append(search_without_luck(table, searched, engine))
        else:
            tried = try_attacks(table, game.report_games, searched, 0, engine)
    for each, gain in tried:
        print(f"{game.title}, {name}, {each.name}: {format_change(*gain, 'rate')}", flush=True)
    best, gain = max(tried, key=lambda pair: pair[1].mean)

    path, network = gains_path(game), shipped_master(tables[name])
    assert network
    stored = json.loads(path.read_bytes()) if path.exists() else {}
    stored = {digest: each for digest, each in stored.items() if each["master"] != name}
    found = {"master": name, "attack": best.name, "games": best.games, "gain": list(gain)}
    path.write_text(json.dumps(stored | {network.digest: found}, indent=1) + "\n")


def main(
    games: Annotated[list[str] | None, typer.Argument()] = None,
    players: list[int] | None = None,
    search_games: int | None = None,
    workers: int = worker_count(None),
) -> None:
    """Attack each game's basic master at each player count."""
    for game in map(load_game, games or GAMES):
        for count in players or _COUNTS:
            attack(game, count, search_games, Engine(Threads(workers)))


if __name__ == "__main__":
    typer.run(main)
