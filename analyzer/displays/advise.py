"""Shows a strategy's habits, where another differs, and what its choices are worth."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd
from rich.console import RenderableType

from analyzer.common.text import plural
from analyzer.displays.charts.estimates import WIN_SHARES
from analyzer.displays.figures import CAPTION, MOST_DRAWN, NOT_WHY, ends_of, table_of_ends
from analyzer.displays.shared import FOREST_CAPTION, Words, differences_footer, table_heading
from analyzer.displays.wording import caveats
from analyzer.model import figures
from analyzer.model.result_data import ResultData
from analyzer.studies.advise import Advice
from reports.exhibits import Exhibit
from reports.number_format import format_estimate
from reports.tables import cell_text
from reports.terminal import frame_table

_MOST_TOLD = 5
# A built-in game's topics are titles already.
_TITLES = {
    figures.MOVE_CHOSEN.name: "Chooses each move, when it is legal",
    figures.MOVE_WINS.name: "Its win share, where it made the move",
    figures.MOVE_SCORE.name: "Its score, where it made the move",
    figures.OPENING_WINS.name: "Its win share, by opening card",
    figures.OPENING_SCORE.name: "Its score, by opening card",
    "win_share": "Its win share, by role or team",
    "score": "Its score, by role or team",
}


def words(result: Advice) -> Words:
    findings = list(_comparison(result))
    for row in result.choices.to_dict("records"):
        verdict = "rises" if row["difference"] > 0 else "falls"
        findings.append(
            f"If {result.strategy} {row['without']}, its win share "
            f"{verdict if row['clear'] else 'does not clearly change'}: "
            f"{cell_text(row, 'difference')} percentage points."
        )
    played = f"one {result.strategy} among {result.opponent} players, {result.players} in all"
    played = played if result.players > 1 else f"{result.strategy} alone"
    causes = "Rates show what goes together. Only taking a choice away shows what it causes."
    heading = table_heading(result, f"{played}, {plural(result.games, 'game')}")
    notes = dict.fromkeys(note for setup in result.setups for note in caveats(setup))
    return Words(heading, findings, [*notes, causes if len(result.choices) else NOT_WHY])


def _comparison(result: Advice) -> Iterator[str]:
    """Say how the strategy fares, and where it differs most from any other."""
    game, one, other = result.setups[0].game, result.strategy, result.other
    verb, unit = ("scores", "count") if game.for_points else ("wins", "rate")
    aims = [format_estimate(*each, unit) for each in result.aims]
    if result.differences is None:
        yield f"{one} {verb} {aims[0]}."
        return
    yield f"In the same seats, {one} {verb} {aims[0]} and {other} {aims[1]}."
    clear = [row for row in result.differences.to_dict("records") if row["clear"]]
    if not clear:
        yield f"These games show no clear difference in what {one} and {other} do."
    for place, row in enumerate(clear[:_MOST_TOLD]):
        yield f"They {'also differ' if place else 'differ most'} in {_gap(row, one, str(other))}."


def _gap(row: Any, one: str, other: str) -> str:
    ours, theirs = cell_text(row, "value"), cell_text(row, "baseline")
    if row["topic"] == figures.MOVE_CHOSEN.name:
        told = f"when it is legal, {one} chooses it {ours} of the time, and {other} {theirs}"
        return f"the move '{row['case']}': {told}"
    if row["unit"] == "count":
        return f"{_label(row)}: {one} has {ours} in a game, and {other} {theirs}"
    return f"'{_label(row)}', which is {ours} for {one}, and {theirs} for {other}"


def _label(row: Any) -> str:
    """Name a habit in one line."""
    if row["topic"] == figures.MOVE_CHOSEN.name:
        return f"chooses {row['case']}"
    if row["unit"] == "count":
        return f"{row['topic']}[{row['case']}]".removesuffix("[]")
    return f"{row['topic']}: {row['case']}"


def _by_topic(habits: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    """Split the habits by their titles. Tallies with no names go together."""
    is_plain = habits["case"] == ""
    habits = habits.assign(case=habits["case"].mask(is_plain, habits["topic"]))
    titles = habits["topic"].replace(_TITLES).mask(is_plain, "Its tallies, in a game")
    return ((str(title), cases) for title, cases in habits.groupby(titles, sort=False))


def terminal(result: ResultData) -> Iterator[RenderableType]:
    tables, names = result.tables, result.document
    for title, cases in _by_topic(tables["habits"]) if "habits" in tables else ():
        kind = "rate" if cases.iloc[0].get("unit", "rate") == "rate" else "mean"
        headers = {"case": "", "rate": kind, "games": "from games"}
        shown = cases.assign(games=cases["games"].map("{:,}".format))
        yield table_of_ends(title, shown, "rate", headers)
    if "differences" in tables and len(clear := tables["differences"].query("clear")):
        shown = clear[:MOST_DRAWN].assign(habit=clear.apply(_label, axis="columns"))
        headers = {"habit": "", "value": names["strategy"], "baseline": names["other"]}
        yield frame_table("Where they differ most", shown, headers)
    if (choices := tables.get("choices")) is not None:
        headers = {
            "without": "if it",
            "baseline": "win share",
            "value": "becomes",
            "difference": "difference",
        }
        yield frame_table("What a choice is worth", choices, headers, differences_footer(choices))


def exhibits(result: ResultData) -> Iterator[Exhibit]:
    from reports.charts import panels

    if "habits" in result.tables:
        habits = pd.concat(
            ends_of(cases, "rate", MOST_DRAWN).assign(panel=title)
            for title, cases in _by_topic(result.tables["habits"])
        )
        units = habits.get("unit", pd.Series("rate", habits.index))
        frame = panels.valued(habits, "rate").assign(row=habits["case"])
        frame = frame.assign(unit=units.where(units == "rate", "count"))
        frame["fair"] = habits["topic"].map(
            dict.fromkeys(WIN_SHARES, result.document.get("fair_share"))
        )
        draw = partial(panels.bars, frame=frame, columns=2)
        yield Exhibit("habits", "What it does, and how that pays", CAPTION, draw)
    if (choices := result.tables.get("choices")) is not None:
        frame = choices.assign(panel="Change in win share", row=choices["without"], unit="rate")
        title = "What a choice is worth: the change when it is taken away"
        draw = partial(panels.forest, frame=frame, columns=1)
        yield Exhibit("choices", title, FOREST_CAPTION, draw)
