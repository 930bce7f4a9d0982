"""What the commands' displays have in common."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import pandas as pd

from analyzer.displays.wording import title_of
from analyzer.stats.estimates import Estimate
from analyzer.studies.results import StudyResult
from reports.language import phrase

FOREST_CAPTION = phrase(
    "Lines are 95% intervals of differences on the same deals. A filled mark is a clear change, "
    "allowing for the number of comparisons. Each panel has its own scale."
)


class Words(NamedTuple):
    """A result in words."""

    heading: str
    findings: list[str]  # what the numbers say
    notes: list[str]  # what they assume
    keys: Mapping[str, Any] = {}  # any others of the JSON that hold sentences
    files: Mapping[str, str] = {}
    tables: Mapping[str, pd.DataFrame] = {}  # any that hold words


def table_heading(result: StudyResult, played: str) -> str:
    """Head a study of one table with its game, rules and seed, around what was played."""
    return f"{title_of(result.setups[0])}, {result.rules_name}: {played}, seed {result.seed}"


def fair_share(players: int) -> str:
    """Write each player's equal share of the wins, such as `25%`."""
    return f"{100 / players:.3g}%"


def differences_footer(table: pd.DataFrame) -> str:
    """Give the range of a table's ties and unfinished games, without which win shares mislead."""
    tied, unfinished = (
        f"{table[name].min():.1%} to {table[name].max():.1%}" for name in ("tie", "unfinished")
    )
    return f"Tied {tied}. Unfinished {unfinished}. Differences are in percentage points."


def gain_verdict(gain: Estimate) -> str:
    """Judge what a player gains. That is no claim about the game, so its rivals may be weak."""
    return {1: "a clear gain", 0: "no clear gain", -1: "a loss"}[gain.of_these_players.side_of(0)]
