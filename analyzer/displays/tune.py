"""Shows a fit."""

from collections.abc import Iterator
from functools import partial

from rich.console import RenderableType

from analyzer.common.text import in_words, plural
from analyzer.displays.shared import Words, differences_footer, gain_verdict
from analyzer.displays.wording import caveats, title_of
from analyzer.inputs.strategy_files import weights_text
from analyzer.model.result_data import ResultData
from analyzer.studies.optimiser import POPULATION
from analyzer.studies.tune import ITSELF, Tuning
from reports.exhibits import Exhibit
from reports.number_format import format_change
from reports.terminal import frame_table, text_table


def words(result: Tuning) -> Words:
    first, gains = result.setups[0], result.gains
    opponents = dict.fromkeys(
        each.opponent.name if each.opponent else ITSELF for each in result.matchups
    )
    heading = (
        f"{title_of(first)}: {result.strategy} tuned for {in_words(gains['variant'].unique())}, at "
        f"{in_words(gains['players'].unique())} players, against {in_words(opponents)}. "
        f"{plural(result.generations, 'generation')} of {POPULATION}, "
        f"{plural(result.games, 'game')} each at each table, seed {result.seed}"
    )
    finding = (
        f"On {result.check_games:,} fresh games at each table, tuning changes the win share by "
        f"{format_change(*result.gain, 'rate')}: {gain_verdict(result.gain)}."
    )
    weights = weights_text(first.game, result.weights, [" ".join(f"{heading}.".split())])
    return Words(heading, [finding], caveats(first), files={"weights.toml": weights})


def terminal(result: ResultData) -> Iterator[RenderableType]:
    weights, gains = result.tables["weights"], result.tables["gains"]
    rows = [[name, f"{start:g}", f"{tuned:g}"] for name, start, tuned in weights.to_numpy()]
    yield text_table("Weights", ["weight", "start", "tuned"], rows)
    tables = map(
        "{}, {} players, against {}".format, gains["variant"], gains["players"], gains["opponent"]
    )
    headers = {"table": "table", "baseline": "start", "value": "tuned", "difference": "gain"}
    gains = gains.assign(table=list(tables))
    yield frame_table("Win share on fresh deals", gains, headers, differences_footer(gains))


def exhibits(result: ResultData) -> Iterator[Exhibit]:
    from reports.charts import plots

    shares = result.tables["progress"].melt("generation", ["best", "median", "worst"], "series")
    exact = {"value_low": shares["value"], "value_high": shares["value"]}
    frame = shares.assign(panel="", unit="rate", x=shares["generation"], **exact)
    caption = "These are the games of the fit, so the best are partly lucky."
    draw = partial(plots.plot, frame=frame, x_label="generation")
    yield Exhibit("progress", "Win share of the candidates", caption, draw)
