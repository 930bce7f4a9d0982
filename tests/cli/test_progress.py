"""What the terminal says of a run's progress."""

from analyzer.cli import progress_bar


def test_no_games_are_no_progress_however_long_they_took(monkeypatch, capsys):
    """A master may learn from none, after a person has thought for a while."""
    monkeypatch.setattr(progress_bar, "_SECONDS_BETWEEN_LINES", -1)
    display = progress_bar.ProgressBar()
    display.played(0)
    display.planned(4)
    display.played(1)
    assert capsys.readouterr().err == "Played 1 of 4 games (25%)\n"
