"""How good the learned players are. `make strength` prints this, and docs/strategies.md quotes it.

python -m benchmarks.masters [GAME...] [SECTION...]
"""

import os
import sys
import tempfile
import time
from dataclasses import replace
from itertools import pairwise
from typing import Any

import analyzer
from analyzer.engine.scheduler import Engine
from analyzer.engine.threads import Threads
from analyzer.games import GAMES, load_game
from analyzer.games.unchibasami.other_decks import plausible_deck
from analyzer.inputs.table_spec import read_table
from analyzer.model.setup import Setup
from analyzer.stats.estimates import Estimate
from analyzer.stats.metrics import (
    SKILL_EDGE,
)
from benchmarks.strength import ENGINE, GAMES_PLAYED, SEED, VARIANTS
from benchmarks.timing import print_header, print_row
from reports.number_format import format_estimate

# None of these is among the starting network's practice tables as it stands here.
UNSEEN: dict[str, list[tuple[int, str, int | None]]] = {
    "unchibasami": [
        (2, "basic", 3),
        (2, "entry=mandatory,mismatch=carries,bonus=6,0,9,0,3", None),
        (2, "hand=3,entry_flips=2,catch_up=2", 5),
        (4, "specials=on_draw", 11),
    ],
    "three-line": [
        (2, "lines_to_win=7,actions=3,ball=false", None),
        (2, "ditto=false,ball=false,mover=any_face_up,actions=1", None),
        (4, "lines_to_win=2,first_turn_actions=4,exhausted=draw", None),
    ],
}
SHORT_LESSON = {"unchibasami": 500_000, "three-line": 4000}  # under 30 CPU seconds
SEARCH_GAMES = {"unchibasami": 8000, "three-line": 300}
DIAL_GAMES = {"unchibasami": 20_000, "three-line": 3000}


def one_wins(setup: Setup, games: int) -> Estimate:
    [[sample]] = ENGINE.play([(setup,)], games, SEED)
    return sample.estimate(SKILL_EDGE).shifted(1 / setup.players)


def percent(estimate: Estimate, signed: bool = False) -> str:
    return format_estimate(*estimate, unit="rate", signed=signed)


def shipped(name: str) -> None:
    game = load_game(name)
    print_header(
        f"{game.title}: one master among experts", *(f"{n} players" for n in game.usual_counts)
    )
    for variant in game.variants:
        tables = [read_table(name, variant).setup(players) for players in game.usual_counts]
        games = GAMES_PLAYED[name] * (2 if variant in VARIANTS[name] else 0.25)
        shares = [one_wins(each.one_among(game.master, game.expert), int(games)) for each in tables]
        print_row([f"`{variant}`", *map(percent, shares)])


def attacks(name: str) -> None:
    title = f"{load_game(name).title}: points gained on"
    print_header(title, "the master", "its reply", "a fresh reply", "search", "the best, again")
    for strategy, players in (("expert", 2), ("master", 2), ("master", 4)):
        table: dict[str, Any] = {"strategy": strategy, "players": players, "seed": SEED}
        result = analyzer.exploit(name, **table, search_games=SEARCH_GAMES[name]).document
        gains = [Estimate(**each["gain"]) for each in [*result["attacks"], result]]
        print_row([f"`{strategy}`, {players} players", *(percent(each, True) for each in gains)])


def unseen(name: str) -> None:
    game, alone = load_game(name), Engine(Threads(1))
    print_header(f"{game.title}: one master among experts", "unlearned", "learned", "CPU seconds")
    for players, rules, deck in UNSEEN[name]:
        table = replace(read_table(name, rules), deck=deck and plausible_deck(deck))
        setup = table.setup(players).one_among(game.master, game.expert)
        setup = replace(setup, learn_games=SHORT_LESSON[name])
        alone.teacher.with_masters([replace(setup, learn_games=1)])  # This compiles.
        began = time.process_time()
        [learned] = alone.teacher.with_masters([setup])
        seconds, games = time.process_time() - began, GAMES_PLAYED[name] // 2
        shares = one_wins(replace(setup, learn_games=0), games), one_wins(learned, games)
        label = f"{players} players, `{rules}`" + (f", plausible deck {deck}" if deck else "")
        print_row([label, *map(percent, shares), f"{seconds:.0f}"])


def dial(name: str) -> None:
    def duel(one: str, other: str) -> Estimate:
        return one_wins(read_table(name, strategies=[one, other]).setup(), DIAL_GAMES[name])

    levels, title = range(0, 101, 10), load_game(name).title
    print_header(f"{title}: level", *map(str, levels[1:]))
    steps = [duel(f"level:{high}", f"level:{low}") for low, high in pairwise(levels)]
    print_row(["wins against ten lower", *(f"{step.mean:.1%}" for step in steps)])
    print_header(title, "plays even with level")
    for rival in ("novice", "casual", "expert"):
        low, high = 0, 100
        while high - low > 1:
            middle = (low + high) // 2
            is_weaker = duel(f"level:{middle}", rival).mean < 0.5
            low, high = (middle, high) if is_weaker else (low, middle)
        print_row([f"`{rival}`", str(high)])


SECTIONS = {each.__name__: each for each in (shipped, unseen, dial, attacks)}

if __name__ == "__main__":
    # An empty cache, so that the learning is really done.
    with tempfile.TemporaryDirectory() as os.environ["XDG_CACHE_HOME"]:
        for game_name in [each for each in sys.argv if each in GAMES] or GAMES:
            for section in [each for each in sys.argv if each in SECTIONS] or SECTIONS:
                SECTIONS[section](game_name)
