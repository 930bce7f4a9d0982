"""Shows a strategy's habits, and what its choices are worth."""

from collections.abc import Iterator
from functools import partial

from rich.console import RenderableType

from analyzer.common.text import plural
from analyzer.displays.shared import FOREST_CAPTION, Words, differences_footer, table_heading
from analyzer.model.result_data import ResultData
from analyzer.studies.advise import Advice
from analyzer.wording import caveats
from reports.exhibits import WHISKERS, Exhibit
from reports.tables import cell_text
from reports.terminal import frame_table


def words(result: Advice) -> Words:
    findings = []
    for row in result.choices.to_dict("records"):
        verdict = "rises" if row["difference"] > 0 else "falls"
        findings.append(
            f"If {result.strategy} {row['without']}, its win share "
            f"{verdict if row['clear'] else 'does not clearly change'}: "
            f"{cell_text(row, 'difference')} percentage points."
        )
    played = f"one {result.strategy} among {result.opponent} players, {result.players} in all"
    causes = "Rates show what goes together. Only taking a choice away shows what it causes."
    heading = table_heading(result, f"{played}, {plural(result.games, 'game')}")
    return Words(heading, findings, [*caveats(result.setups[0]), causes])


def terminal(result: ResultData) -> Iterator[RenderableType]:
    habits, choices = result.tables["habits"], result.tables["choices"]
    habits = habits.assign(games=habits["games"].map("{:,}".format))
    for topic, cases in habits.groupby("topic", sort=False):
        yield frame_table(str(topic), cases, {"case": "", "rate": "rate", "games": "from games"})
    headers = {
        "without": "if it",
        "baseline": "win share",
        "value": "becomes",
        "difference": "difference",
    }
    yield frame_table("What a choice is worth", choices, headers, differences_footer(choices))


def exhibits(result: ResultData) -> Iterator[Exhibit]:
    from reports.charts import panels

    habits, choices = panels.valued(result.tables["habits"], "rate"), result.tables["choices"]
    frame = habits.assign(panel=habits["topic"], row=habits["case"], unit="rate")
    draw = partial(panels.bars, frame=frame, columns=2)
    yield Exhibit("habits", "What it does, and how that pays", WHISKERS, draw)
    frame = choices.assign(panel="Change in win share", row=choices["without"], unit="rate")
    title = "What a choice is worth: the change when it is taken away"
    yield Exhibit("choices", title, FOREST_CAPTION, partial(panels.forest, frame=frame, columns=1))
