"""What the terminal says of a run's progress."""

from types import SimpleNamespace

from analyzer.cli import progress_bar
from analyzer.engine import paces
from analyzer.engine.scheduler import Engine
from analyzer.inputs.table_spec import read_table
from analyzer.stats.tallies import Extra

LEVELS = "random", "casual"


def test_no_games_are_no_progress_however_long_they_took(monkeypatch, capsys):
    """A master may learn from none, after a person has thought for a while."""
    monkeypatch.setattr(progress_bar, "_SECONDS_BETWEEN_LINES", -1)
    display = progress_bar.ProgressBar()
    display.played(0)
    display.planned(4)
    display.played(1)
    assert capsys.readouterr().err == "Played 1 of 4 games, with about 1 second left\n"


def test_the_time_left_goes_by_the_weight_of_the_games(monkeypatch, capsys):
    now = [0]
    monkeypatch.setattr(progress_bar, "time", SimpleNamespace(monotonic=lambda: now[0]))
    monkeypatch.setattr(paces, "_seconds_per_game", lambda chunk: costs[chunk.group[0]])
    quick, slow = (read_table("unchibasami", strategies=each).setup() for each in LEVELS)
    costs, display = {quick: 1, slow: 30}, progress_bar.ProgressBar()
    played = display.played

    def tick(games):
        now[0] += games * per_game
        played(games)

    monkeypatch.setattr(display, "played", tick)
    engine, plays = Engine(watcher=display), [((quick,), 90_000), ((slow,), 12_000)]
    engine.get_ready([(*each, Extra.NOTHING) for each in plays])
    engine.announce(102_000)
    per_game = 1 / 9000
    engine.play([(quick,)], 90_000, 0)
    assert display._in_words() == "90,000 of 102,000 games, with about 40 seconds left"
    per_game *= 30
    engine.play([(slow,)], 12_000, 0)
    assert display._in_words() == "102,000 of 102,000 games, with about 1 second left"
