"""Shows one table's games."""

from collections.abc import Iterator
from functools import partial

from rich.console import RenderableType

from analyzer.common.text import in_words, plural
from analyzer.displays import figures
from analyzer.displays.charts.chart import distribution, stock_chart
from analyzer.displays.charts.estimates import Estimates, estimates_of
from analyzer.displays.shared import Words, fair_share, table_heading
from analyzer.displays.wording import SEATS_NOT_ESTABLISHED, caveats, counts, describe_lineup
from analyzer.games import description_of
from analyzer.model.metrics import SCORE, SUCCESS
from analyzer.model.result_data import ResultData
from analyzer.model.setup import Setup
from analyzer.stats.estimates import Estimate, Unsettled
from analyzer.stats.matches import match_lengths
from analyzer.stats.metrics import MINUTES, UNFINISHED
from analyzer.studies.simulate import BetterPlayer, Simulation
from analyzer.studies.summaries import MatchSummary
from reports.exhibits import WHISKERS, Exhibit
from reports.number_format import format_columns, format_estimate, metric_label
from reports.tables import cell_text
from reports.terminal import frame_table, text_table

_SPLITS = {"seats": "seat", "strategies": "strategy", "roles": "role", "teams": "team"}


def words(result: Simulation) -> Words:
    [setup], findings = result.setups, [*_findings(result), *figures.findings(result)]
    if result.match:
        findings += _match_findings(setup, result.match, result.better_player)
    played = f"{counts([setup.players])}, {describe_lineup(setup)}, {plural(result.games, 'game')}"
    notes = [*caveats(setup, MINUTES in result.metrics), *figures.notes(result.tables)]
    return Words(table_heading(result, played), findings, notes)


def _findings(result: Simulation) -> Iterator[str]:
    [setup], metrics = result.setups, result.metrics
    if SCORE in metrics and setup.game.for_points:
        yield f"In {setup.game.terms.score}s, a game brings {format_estimate(*metrics[SCORE])}."
    if SUCCESS in metrics:
        yield f"{format_estimate(*metrics[SUCCESS], 'rate')} of games are won."
    if setup.game.has_rivals(result.players):
        yield from _seat_findings(result)
    if metrics[UNFINISHED].mean:
        lost = ", and so lost" if SUCCESS in metrics else ""
        yield f"{format_estimate(*metrics[UNFINISHED], 'rate')} of games are unfinished{lost}."


def _seat_findings(result: Simulation) -> Iterator[str]:
    [setup], fair = result.setups, f"the fair share of {fair_share(result.players)}"
    if setup.game.terms.has_teams:
        fair = "the seats' mean share"
    if setup.game.for_points:
        told = (f"{format_estimate(*row['score'])} to seat {row['seat']}" for row in result.seats)
        yield f"In {setup.game.terms.score}s, a game brings {in_words(told)}."
    shares: list[Estimate] = [row["win_share"] for row in result.seats]
    for side, than in ((1, "More"), (-1, "Less")):
        if seats := [seat for seat, each in enumerate(result.seat_sides) if each == side]:
            told = (f"seat {seat} ({format_estimate(*shares[seat], 'rate')})" for seat in seats)
            yield f"{than} than {fair} goes to {in_words(told)}."
    if isinstance(shares[0], Unsettled):
        yield SEATS_NOT_ESTABLISHED
    elif not any(result.seat_sides):
        yield f"No seat clearly wins more or less than {fair}."
    elif setup.fixed_seats and len(setup.strategies) > 1:
        yield "The seats are fixed, so a seat's share reflects its strategy too."


def _match_findings(
    setup: Setup, match: MatchSummary, better: BetterPlayer | None
) -> Iterator[str]:
    tied = format_estimate(*match.tie, "rate")
    kind = f"matches of {plural(match.games, 'game')}, decided by {match.by}"
    if not better:
        yield f"No player is clearly better. {tied} of {kind}, are tied."
        return
    name, is_alone = better.strategy.name, setup.lineup.count(better.strategy) == 1
    shares: dict[str, Estimate] = {row["strategy"]: row["win_share"] for row in match.strategies}
    share = format_estimate(*shares[name], "rate")
    yield f"{name} wins {share} of {kind}{'' if is_alone else ', per seat'}. {tied} are tied."
    who = name if is_alone else f"one of the {name} players"
    if better.reliable_from:
        yield (
            f"Of the lengths tried, {plural(better.reliable_from, 'game')} is the shortest at "
            f"which {who} clearly wins 9 matches in 10."
        )
    else:
        yield (
            f"No length up to {match_lengths(setup)[-1]} games is shown to let {who} win 9 matches "
            "in 10. More --games, or a longer --match, may find one."
        )


def terminal(result: ResultData) -> Iterator[RenderableType]:
    tables, first = result.tables, result.tables["seats"].to_dict("records")[0]
    game, players = description_of(result.document), first["players"]
    results = {"win_share": "win share", "score": f"score ({game.terms.score}s)"}
    if game.for_points:
        results = dict(reversed(results.items()))
    footer = f"Tied {cell_text(first, 'tie')}. Unfinished {cell_text(first, 'unfinished')}."
    if game.fair_share(players):
        footer = f"Fair share {fair_share(players)}. {footer}"
    for name, by in (("seats", "seat"), ("strategies", "strategy")):
        if game.has_rivals(players):  # Otherwise all have the same figures, which come next.
            yield frame_table(f"By {by}", tables[name], {by: by, **results}, footer)
    metrics = tables["metrics"][~tables["metrics"]["metric"].str.endswith("]")]
    metrics = metrics.assign(metric=list(map(metric_label, metrics["metric"], metrics["unit"])))
    yield frame_table("Per game", metrics, {"metric": "metric", "value": "mean"})
    yield from figures.terminal(tables, results)
    if "matches" in tables:
        rows = []
        for games, part in tables["matches"].groupby("games"):
            shares = [format_columns(row, "win_share", "rate") for _, row in part.iterrows()]
            rows.append([str(games), *shares, format_columns(part.iloc[0], "tie", "rate")])
        names = tables["matches"]["strategy"].unique()
        yield text_table("Win share of a match, by its length", ["games", *names, "tied"], rows)


def exhibits(result: ResultData) -> Iterator[Exhibit]:
    run = estimates_of(result)
    yield from table_charts(run)
    yield from figures.exhibits(result.tables, run.game.fair_share(result.document["players"]))


def table_charts(run: Estimates) -> Iterator[Exhibit]:
    """Chart who wins at one or more tables, and how their games go."""
    from reports.charts import panels, plots

    result, game, tables = run.result, run.game, run.result.tables
    for metric in run.rows.query("of == '' and metric in ('success', 'score')")["metric"].unique():
        yield stock_chart(metric, run, "metrics", metrics=[metric])
    rivalry = run.at(run.cells["players"].map(game.has_rivals))
    for name, key in _SPLITS.items():
        if name in tables and len(rivalry.rows):
            yield stock_chart(name, rivalry, metrics=["win_share"], x=key)
    if game.for_points and len(rivalry.rows):
        yield stock_chart("seat-scores", rivalry, "seats", metrics=["score"], x="seat")
    for of, unit, whose in (
        ("score", game.terms.score, "players"),
        ("length", game.terms.step, "games"),
    ):
        if f"{of}s" in tables:
            rows = tables[f"{of}s"].merge(run.cells)
            draw = distribution(rows, of, f"{of} ({unit}s)", f"share of {whose}")
            caption = "Bands and whiskers are 95% intervals. The far tails are left out."
            is_fixed = rows[of].nunique() == 1
            yield Exhibit(f"{of}s", f"Distribution of {of}s", caption, draw, says_nothing=is_fixed)
    if "matches" in tables:
        panel = f"win share of matches decided by {result.document['match']['by']}, per seat played"
        frame = panels.valued(tables["matches"], "win_share")
        frame = frame.assign(panel=panel, unit="rate", x=frame["games"], series=frame["strategy"])
        frame = frame.assign(fair=1 / result.document["players"])
        draw = partial(plots.plot, frame=frame, x_label="games in a match")
        fewest, most = tables["matches"]["matches"].agg(["min", "max"])
        caption = (
            f"The same games make {most:,} of the shortest matches, and {fewest:,} of the longest. "
            f"{WHISKERS}"
        )
        yield Exhibit("matches", "How long a match must be for skill to show", caption, draw)
