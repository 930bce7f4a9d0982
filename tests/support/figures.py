"""Samples of one made-up figure."""

from analyzer.model.figures import Figure
from analyzer.model.metrics import Metric
from analyzer.stats.estimates import Sample
from analyzer.stats.tallies import Tally, add_figures
from tests.support.driver import setup_of

# These borrow the units of their namesakes: a rate, and a count with no range.
SHARE, COUNT = Metric("win_share", "made up"), Metric("decisions", "made up")


def sample_of(setup, metric, counts, baseline=None):
    """`counts` and any `baseline` are what was taken and the chances, by game."""
    tally, theirs = Tally(len(counts[0])), {metric: Figure(*metric, *baseline)} if baseline else {}
    add_figures(tally, setup.game, {metric: Figure(*metric, *counts)}, theirs)
    return Sample(setup, tally)


def totals_of(taken, chances):
    return sample_of(setup_of("three-line"), SHARE, (taken, chances)).tally.figures[SHARE]
