"""Games per second as `simulate` plays them, tallies included, beside plain C and OpenSpiel."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

from analyzer.engine.scheduler import Engine
from analyzer.engine.threads import Threads
from analyzer.games import GAMES, load_game
from analyzer.inputs.table_spec import read_table
from analyzer.stats.metrics import DECISIONS
from analyzer.stats.tallies import Extra
from benchmarks import open_spiel
from benchmarks.timing import interleaved, print_header, print_row, ratios, seconds, short, summary
from benchmarks.yardstick import Yardstick

_PLAYERS = 4
_STRATEGIES = ("random", "casual", "expert", "master")
_EXAMPLES = Path(__file__).parent.parent / "examples"
_OWN = {"unchibasami": "unchibasami.py:picky", "three-line": "three_line.py:greedy"}
_YARDSTICK_GAMES = {"unchibasami": 300_000, "three-line": 40_000}
_TRIAL_SECONDS = 0.3


def our_games(game: str, strategy: str) -> Callable[[], float]:
    """A trial that returns the games a second of this strategy, on one core."""
    groups = [(read_table(game, strategies=strategy).setup(_PLAYERS),)]
    play = partial(Engine(Threads(1)).play, groups, seed=0, extra=Extra.HISTOGRAMS)
    play(1)
    games = 4
    while (taken := seconds(partial(play, games))) < _TRIAL_SECONDS / 4:
        games *= 4
    games = int(games * _TRIAL_SECONDS / taken) + 1
    return lambda: games / seconds(partial(play, games))


def by_strategy(yardstick: Yardstick) -> None:
    labels = ["Plain C, at random", *(f"`{name}`" for name in _STRATEGIES), "Your own strategy"]
    columns = [list(_column(yardstick, game)) for game in GAMES]
    titles = (load_game(game).title for game in GAMES)
    print_header("players", *(cell for title in titles for cell in (title, "times C")))
    for label, *pairs in zip(labels, *columns, strict=True):
        print_row([label, *(cell for pair in pairs for cell in pair)])


def _column(yardstick: Yardstick, game: str) -> Iterator[tuple[str, str]]:
    """The games a second and their ratio to the yardstick: its own, and then each strategy's."""

    def in_c() -> float:
        return float(yardstick.play(game, _PLAYERS, _YARDSTICK_GAMES[game])["games_per_second"])

    # The machine's speed drifts, so the yardstick runs again just before each trial.
    names = (*_STRATEGIES, str(_EXAMPLES / _OWN[game]))
    rates = [interleaved({"c": in_c, "ours": our_games(game, name)}) for name in names]
    yield short(median(rate for each in rates for rate in each["c"])), "1"
    for each in rates:
        yield short(median(each["ours"])), short(median(ratios(each["ours"], each["c"])), digits=2)


def against_open_spiel() -> None:
    if not open_spiel.is_installed():
        print("\nOpenSpiel is not installed, so it is not measured.")
        return
    print_header("our game", "decisions/s", "OpenSpiel's game", "decisions/s", "ratio")
    for game in GAMES:
        table = read_table(game, strategies="random").setup(_PLAYERS)
        [[sample]] = Engine().play([(table,)], 20_000, 0)
        trials = {"ours": our_games(game, "random"), "theirs": open_spiel.decisions(game)}
        rates = interleaved(trials)
        ours = [rate * sample.estimate(DECISIONS).mean for rate in rates["ours"]]
        theirs = open_spiel.NEAREST_GAMES[game].label, short(median(rates["theirs"]))
        ratio = summary(ratios(ours, rates["theirs"]))
        print_row([table.game.title, short(median(ours)), *theirs, ratio])
