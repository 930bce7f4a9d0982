"""Shows what learning brought."""

from collections.abc import Iterator
from functools import partial

from rich.console import RenderableType

from analyzer.common.text import plural
from analyzer.displays.shared import Words, fair_share, gain_verdict, table_heading
from analyzer.displays.wording import counts
from analyzer.model.result_data import ResultData
from analyzer.studies.learn import ITSELF, Against, Learned
from reports.exhibits import WHISKERS, Exhibit
from reports.number_format import format_change, format_columns, format_estimate
from reports.terminal import text_table


def words(result: Learned) -> Words:
    setup, to_play = result.setups
    way = f"a reply to {setup.lineup[-1].label}" if result.is_reply else "self-play"
    start = "nothing" if result.is_fresh else setup.lineup[0].name
    played = f"{counts([result.players])}, {way} from {start}, {plural(result.games, 'game')}"
    findings = [_finding(each, result) for each in result.against]
    findings.append(f"To play it: {to_play.command('simulate')}")
    return Words(table_heading(result, played), findings, setup.game.terms.caveats(setup.rules))


def _finding(row: Against, result: Learned) -> str:
    wins, gain = format_estimate(*row.win_share, "rate"), format_change(*row.gain, result.unit)
    verdict, where = gain_verdict(row.gain), _among(row.opponent)
    where = where[0].upper() + where[1:]
    if result.unit != "rate":
        return f"{where}, learning brought it {gain} a game: {verdict}."
    fair = "" if result.wins_together else f", where a fair share is {fair_share(result.players)}"
    return f"{where} it wins {wins}{fair}. Learning changed that by {gain}: {verdict}."


def _among(opponent: str) -> str:
    return "in every seat" if opponent == ITSELF else f"among {opponent} players"


def _aim(result: ResultData) -> tuple[str, str]:
    """The curve's column, and its unit."""
    unit = result.document.get("unit", "rate")
    return "win_share" if unit == "rate" else "score", unit


def terminal(result: ResultData) -> Iterator[RenderableType]:
    curve, (aim, unit) = result.tables["curve"], _aim(result)
    rows = [
        [f"{games:,}", *(format_columns(row, aim, unit) for _, row in part.iterrows())]
        for games, part in curve.groupby("games")
    ]
    columns = map(_among, curve["opponent"].unique())
    headers = ["games learned from", *(each.removesuffix(" players") for each in columns)]
    yield text_table(f"{aim.replace('_', ' ').capitalize()} while learning", headers, rows)


def exhibits(result: ResultData) -> Iterator[Exhibit]:
    from reports.charts import panels, plots

    aim, unit = _aim(result)
    curve = panels.valued(result.tables["curve"], aim)
    frame = curve.assign(
        panel=f"The learner's {aim.replace('_', ' ')}",
        unit=unit,
        x=curve["games"],
        series=curve["opponent"].map(_among),
        fair=1 / result.document["players"],
    )
    if unit != "rate" or "wins_together" in result.document:
        frame = frame.drop(columns="fair")
    draw = partial(plots.plot, frame=frame, x_label="games learned from")
    seats = "every seat" if (curve["opponent"] == ITSELF).all() else "each seat in turn"
    caption = f"The learner takes {seats}, on deals that it never learned from. {WHISKERS}"
    yield Exhibit("curve", "The learning curve", caption, draw)
