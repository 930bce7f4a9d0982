"""The example game files, against what is known from outside.

python -m benchmarks.game_files [SECTION...]
"""

import os
import sys
import tempfile
import time
from importlib import resources
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from analyzer.common.text_files import Named
from analyzer.engine.chunks import new_state, seat_for
from analyzer.engine.scheduler import Engine
from analyzer.engine.threads import Threads
from analyzer.games import EXAMPLES
from analyzer.inputs.table_spec import read_table
from analyzer.model.metrics import Metric
from analyzer.model.setup import Lesson, Setup
from analyzer.stats.estimates import Estimate, Sample
from analyzer.stats.metrics import COMEBACK, DECISIONS, LENGTH, TIE, of_seat, wins_of
from analyzer.studies.exploit import exact_gain
from analyzer.tabletop.declaration import declare
from analyzer.tabletop.tables import table_of
from analyzer.tabletop.texts import GameText
from benchmarks.references import goofspiel_gain, optimal_pig
from benchmarks.strength import SEED
from benchmarks.timing import interleaved, print_header, print_row, ratios, summary
from kernels.compiler.jit import uncached
from kernels.game_files import state
from kernels.game_files.chances import move_chances
from kernels.game_files.rules import ask, take_table
from reports.number_format import format_estimate

ENGINE = Engine(Threads(1))
CASUAL = f"{Path(__file__).parent.parent / 'examples' / 'unchibasami_file.py'}:casual"
GAMES = 2_000_000
FIRST_WINS, FIRST_SCORE = of_seat("win_share", 0), of_seat("score", 0)


def path_of(example: str) -> str:
    return str(resources.files("analyzer") / "examples" / f"{example}.py")


def table(example: str, *lineup: Any, players: int = 2, rules: str = "basic") -> Setup:
    return read_table(path_of(example), rules, strategies=list(lineup)).setup(players)


def play(setup: Setup, games: int = GAMES) -> Sample:
    [[sample]] = ENGINE.play([(setup,)], games, SEED)
    return sample


def learned(setup: Setup, times: float = 1, seed: int = 0) -> tuple[Setup, str]:
    """A table of masters from so many times the usual lesson, and what that took."""
    learning = setup.game.require(setup.game.learning, "master")
    games = int(times * learning.games_at(setup.rules, learning.first_use_games))
    ENGINE.teacher.learn([Lesson("compiling", setup.self_play, 1, None)])
    began = time.process_time()
    [network] = ENGINE.teacher.learn([Lesson("master", setup.self_play, games, None, seed=seed)])
    return setup.with_network(network), f"{games:,} games, {time.process_time() - began:.0f} CPU s"


def facing(masters: Setup, rival: Setup) -> Estimate:
    """The win share of one of these masters, among the other table's players."""
    master = masters.lineup[0]
    return play(masters.one_among(master, rival.lineup[0]), GAMES // 8).estimate(wins_of(master))


def gain_on(setup: Setup) -> float:
    found = exact_gain(setup, ENGINE)
    assert isinstance(found, Estimate), found
    return found.mean


def percent(estimate: Estimate) -> str:
    return format_estimate(*estimate, unit="rate")


def check(what: str, measured: str, target: str, is_met: bool) -> None:
    print_row([what, measured, target + ("" if is_met else ", **missed**")])


def agrees(estimate: Estimate, value: float) -> bool:
    """Within about four standard errors."""
    return abs(estimate.mean - value) <= (estimate.high or 0) - (estimate.low or 0)


def tic_tac_toe() -> None:
    sample = play(table("tic-tac-toe", "random"))
    first, drawn = sample.estimate(FIRST_WINS), sample.estimate(TIE)
    shares = first.mean - drawn.mean / 2, 1 - first.mean - drawn.mean / 2, drawn.mean
    is_met = agrees(drawn, 8 / 63) and agrees(first, 737 / 1260 + 4 / 63)
    measured = ", ".join(f"{share:.2%}" for share in shares)
    check("Tic-tac-toe at random: first, second, drawn", measured, "58.49%, 28.81%, 12.70%", is_met)
    masters, lesson = learned(table("tic-tac-toe", "master"))
    drawn = play(masters).estimate(TIE)
    check(f"Masters draw ({lesson})", percent(drawn), "99% or more", drawn.mean >= 0.99)
    print_row(["The exact gain on them, in points", f"{100 * gain_on(masters):.2f}", ""])


def pig() -> None:
    chance, rolls = optimal_pig(100)

    def optimal(view: Any) -> int:
        return 0 if rolls[view.score[view.seat], view.score[1 - view.seat], view.pot] else 1

    masters, lesson = learned(table("pig", "master"))
    first = play(masters, GAMES // 4).estimate(FIRST_WINS)
    what, is_met = f"Pig: the first of two masters ({lesson})", abs(first.mean - chance) <= 0.005
    check(what, percent(first), f"{chance:.2%} ±0.5, as under optimal play", is_met)
    share = facing(masters, table("pig", Named("optimal", optimal)))
    check("The master against the optimal player", percent(share), "48.5%", share.mean >= 0.485)


def kuhn() -> None:
    gain = gain_on(table("kuhn", "random"))
    check("Kuhn: the exact gain on `random`", f"{gain:.4f}", "0.4583", f"{gain:.4f}" == "0.4583")
    masters, lesson = learned(table("kuhn", "master"))
    chips, gain = play(masters).estimate(FIRST_SCORE), gain_on(masters)
    what, is_met = f"The first of two masters ({lesson})", abs(chips.mean + 1 / 18) <= 0.006
    check(what, f"{format_estimate(*chips)} chips", "-1/18, or -0.0556 ±0.006", is_met)
    check("The exact gain on them", f"{gain:.4f}", "0.025 or less", gain <= 0.025)


def goofspiel() -> None:
    for times in (1, 5):
        masters, lesson = learned(table("goofspiel", "master"), times)
        what, gain = f"Goofspiel: the exact gain, in points ({lesson})", 100 * gain_on(masters)
        check(what, f"{gain:.1f}", "under 10" * (times > 1), gain < 10 or times == 1)


def open_spiel() -> None:
    for name in ("random", "master"):
        what = f"Goofspiel with four cards: the exact gain on `{name}`"
        if not find_spec("pyspiel"):
            print_row([what, "not measured: OpenSpiel is not installed", ""])
            continue
        setup = table("goofspiel", name, rules="cards=4")
        setup = learned(setup, 0.1)[0] if name == "master" else setup
        ours, theirs = gain_on(setup), goofspiel_gain(4, _goofspiel_chances(setup))
        check(what, f"{ours:.6f}", f"{theirs:.6f}, by OpenSpiel", abs(ours - theirs) < 1e-5)


def _goofspiel_chances(setup: Setup) -> Any:
    """Of each card, for `goofspiel_gain`."""
    path, seat = setup.game.typed, seat_for(setup, setup.lineup[0])
    game = declare(GameText(path, Path(path).read_text("utf-8")), setup.options, 2)
    position = new_state(setup)

    def chances(asked: int, hands: Any, prizes: Any, prize: int, scores: Any) -> dict[int, float]:
        if setup.lineup[0].network is None:
            return dict.fromkeys(hands[asked], 1 / len(hands[asked]))
        cells, suit = position.secrets.cells, range(1, len(game.moves) + 1)
        values = {
            "hand": [[card in hand for card in suit] for hand in hands],
            "prizes": [card in prizes for card in suit],
            "prize": prize,
            "score": scores,
        }
        for name, value in values.items():
            cells[game.fields[name].cells] = value
        made = 2 * (len(suit) - len(hands[0])) + asked
        cells[: state.SEALED + 1] = state.EVERYONE, asked, made, asked * (min(hands[0]) - 1)
        by_place = np.zeros(len(hands[asked]))
        _ask_chances(position, seat.config()[()], by_place)
        return dict(zip(sorted(hands[asked]), by_place, strict=True))

    return chances


@uncached
def _ask_chances(position: Any, config: Any, chances: Any) -> None:
    take_table(position)
    ask(position)
    move_chances(position.known, config, chances)


def unchibasami() -> None:
    for lineup in (["random"], [CASUAL, "random"]):
        ours = play(table("unchibasami", *lineup), GAMES // 2)
        names = [each.rpartition(":")[2] for each in lineup]
        built_in = play(read_table("unchibasami", strategies=names).setup(2))
        metrics = [LENGTH, DECISIONS, TIE, COMEBACK]
        pairs = [(ours.estimate(each), built_in.estimate(each)) for each in metrics]
        pairs.append(
            tuple(s.estimate(Metric("score", s.setup.lineup[0].name)) for s in (ours, built_in))  # type: ignore[arg-type]
        )
        check(
            f"Unchibasami, `{'` against `'.join(names)}`: length, moves, ties, comebacks, score",
            ", ".join(f"{one.mean:.4g}" for one, _ in pairs),
            ", ".join(f"{other.mean:.4g}" for _, other in pairs) + ", as built in",
            all(agrees(one, other.mean) for one, other in pairs),
        )
    for players, times in ((2, 1), (4, 1), (4, 15)):
        masters, lesson = learned(table("unchibasami", "master", players=players), times)
        share = facing(masters, table("unchibasami", CASUAL, players=players))
        what = f"One master among {players - 1} of `casual` ({lesson})"
        check(what, percent(share), f"over {1 / players:.0%}", (share.low or 0) > 1 / players)


def speed() -> None:
    def decisions(game: str, players: int) -> Any:
        setup = read_table(game, strategies="random").setup(players)
        games = int(3_000_000 / play(setup, 1000).estimate(DECISIONS).mean)

        def rate() -> float:
            began = time.process_time()
            return play(setup, games).tally.sums[DECISIONS] / (time.process_time() - began)

        return rate

    def compiling(example: str) -> float:
        # A text that the cache has not seen.
        text = f"{Path(path_of(example)).read_text('utf-8')}# {time.time()}"
        began = time.process_time()
        table_of(declare(GameText(f"{example}.py", text), {}, None))
        return time.process_time() - began

    print_header(
        "example", "to compile and check, CPU s", "random decisions a CPU second", "over built-in"
    )
    built_in = decisions("unchibasami", 4)
    for example in EXAMPLES:
        ours = decisions(path_of(example), 4 if example in ("unchibasami", "draft") else 2)
        found = interleaved({"ours": ours, "built in": built_in})
        seconds = [compiling(example) for _ in range(3)]
        rates = found["ours"], ratios(found["ours"], found["built in"])
        print_row([f"`{example}`", *map(summary, (seconds, *rates))])


CHECKS = (tic_tac_toe, pig, kuhn, open_spiel, goofspiel, unchibasami)
SECTIONS = {each.__name__: each for each in (*CHECKS, speed)}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= SECTIONS.keys():
        sys.exit(f"usage: python -m benchmarks.game_files [{' | '.join(SECTIONS)}]...")
    # An empty cache, so that the learning is really done.
    with tempfile.TemporaryDirectory() as os.environ["XDG_CACHE_HOME"]:
        ENGINE = Engine(Threads(1))
        print_header("check", "measured", "target")
        for section in sys.argv[1:] or SECTIONS:
            SECTIONS[section]()
