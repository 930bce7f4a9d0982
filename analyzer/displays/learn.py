"""Shows what learning brought."""

from collections.abc import Iterator
from functools import partial

from rich.console import RenderableType

from analyzer.common.text import plural
from analyzer.displays.shared import GAIN_VERDICTS, Words, fair_share, table_heading
from analyzer.model.result_data import ResultData
from analyzer.studies.learn import Against, Learned
from reports.exhibits import WHISKERS, Exhibit
from reports.number_format import format_change, format_columns, format_estimate
from reports.terminal import text_table


def words(result: Learned) -> Words:
    setup, to_play = result.setups
    way = f"a reply to {setup.lineup[-1].label}" if result.is_reply else "self-play"
    start = "nothing" if result.is_fresh else setup.lineup[0].name
    played = f"{result.players} players, {way} from {start}, {plural(result.games, 'game')}"
    findings = [_finding(each, result.players, result.unit) for each in result.against]
    findings.append(f"To play it: {to_play.command('simulate')}")
    return Words(table_heading(result, played), findings, setup.game.terms.caveats(setup.rules))


def _finding(result: Against, players: int, unit: str) -> str:
    wins, gain = format_estimate(*result.win_share, "rate"), format_change(*result.gain, unit)
    verdict = GAIN_VERDICTS[result.gain.side_of(0)]
    if unit != "rate":
        return f"Among {result.opponent} players, learning brought it {gain} a game: {verdict}."
    return (
        f"Among {result.opponent} players it wins {wins}, where a fair share is "
        f"{fair_share(players)}. Learning changed that by {gain}: {verdict}."
    )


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
    headers = ["games learned from", *(f"among {name}" for name in curve["opponent"].unique())]
    yield text_table(f"{aim.replace('_', ' ').capitalize()} while learning", headers, rows)


def exhibits(result: ResultData) -> Iterator[Exhibit]:
    from reports.charts import panels

    aim, unit = _aim(result)
    curve = panels.valued(result.tables["curve"], aim)
    frame = curve.assign(
        panel=f"The learner's {aim.replace('_', ' ')}",
        unit=unit,
        x=curve["games"],
        series="among " + curve["opponent"] + " players",
        fair=1 / result.document["players"],
    )
    frame = frame if unit == "rate" else frame.drop(columns="fair")
    draw = partial(panels.lines, frame=frame, x_label="games learned from")
    caption = (
        f"One learner takes each seat in turn, on deals that it never learned from. {WHISKERS}"
    )
    yield Exhibit("curve", "The learning curve", caption, draw)
