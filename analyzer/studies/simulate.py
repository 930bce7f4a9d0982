"""Play one Setup many times."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from analyzer.engine import Engine
from analyzer.estimates import ERROR_RATE, Sample
from analyzer.games.game import Game
from analyzer.measures import of_seat
from analyzer.setups import Setup
from analyzer.studies.result import Result, in_words, plural
from analyzer.studies.tables import describe_lineup, sample_document, sample_tables
from reports.numbers import format_estimate

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from rich.console import RenderableType

OUTPUTS = ("seats", "strategies", "metrics", "scores", "lengths")


def simulate(setup: Setup, variant: str, games: int, seed: int, engine: Engine) -> Result:
    """`variant` only names the rules in the output."""
    [[sample]] = engine.play([(setup,)], games, seed)
    game, findings = setup.game, list(_findings(sample))
    return Result(
        command="simulate",
        heading=f"{game.title}, {variant}: {setup.players} players, {describe_lineup(setup)}, "
        f"{plural(games, 'game')}, seed {seed}",
        document=sample_document(sample, seed) | {"findings": findings},
        findings=findings,
        notes=game.caveats(setup),
        tables=sample_tables([(variant, sample)]),
        show=partial(_show, game),
        draw=partial(draw_samples, game),
    )


def _findings(sample: Sample) -> Iterator[str]:
    setup = sample.setup
    names = [of_seat("win_share", seat) for seat in range(setup.players)]
    sides = [
        sample.estimate(name, ERROR_RATE / setup.players).side_of(1 / setup.players)
        for name in names
    ]
    fair = f"the fair share of {100 / setup.players:.3g}%"
    for side, than in ((1, "More"), (-1, "Less")):
        seats = [
            f"seat {seat} ({format_estimate(*sample.estimate(name), unit='rate')})"
            for seat, name in enumerate(names)
            if sides[seat] == side
        ]
        if seats:
            yield f"{than} than {fair} goes to {in_words(seats)}."
    if not any(sides):
        yield f"No seat clearly wins more or less than {fair}."
    elif setup.fixed_seats and len(setup.strategies) > 1:
        yield "The seats are fixed, so a seat's share reflects its strategy too."
    if sample.tally.sums["unfinished"]:
        unfinished = format_estimate(*sample.estimate("unfinished"), unit="rate")
        yield f"{unfinished} of games are unfinished."


def _show(game: Game, result: Result) -> Iterator["RenderableType"]:
    from reports import terminal

    yield terminal.win_table(result.tables["seats"], "seat", game.score_unit)
    yield terminal.win_table(result.tables["strategies"], "strategy", game.score_unit)
    yield terminal.metric_table(result.tables["metrics"])


def draw_samples(game: Game, result: Result) -> Iterator[tuple[str, "Figure"]]:
    from reports import charts

    tables, caption = result.tables, result.caption
    yield "seats", charts.win_shares(tables["seats"], "seat", caption)
    yield "strategies", charts.win_shares(tables["strategies"], "strategy", caption)
    yield "scores", charts.distribution(tables["scores"], "score", game.score_unit, caption)
    yield "lengths", charts.distribution(tables["lengths"], "length", game.step_unit, caption)
