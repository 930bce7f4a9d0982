"""The report on a game with no rivals: how well each kind of player does, by player count."""

from collections.abc import Iterator, Mapping

import pandas as pd

from analyzer.engine.scheduler import Engine
from analyzer.stats.tallies import Extra
from analyzer.studies.balance.evidence import Batch, Evidence
from analyzer.studies.balance.headlines import FILLER, FLAWED, LUCK, Headline
from analyzer.studies.balance.plan import Plan
from analyzer.studies.tidy_tables import metric_estimates, metric_rows, sample_tables, tidy
from analyzer.wording import by_count, counts, estimate_in, pace_note, units
from reports.exhibits import Finding
from reports.language import listing, tr, translated
from reports.number_format import format_columns, format_mean


def games_in(plan: Plan) -> int:
    """Count the games that `gather` plays."""
    return sum(each.games for each in _batches(plan))


def _batches(plan: Plan) -> Iterator[Batch]:
    """List a table of each kind of player at each count, from the weakest to the masters."""
    for each in [*plan.ladder, plan.game.master]:
        for table in plan.tables:
            yield Batch("main", each.name, False, (table.one_among(each, each),), plan.games)


def gather(plan: Plan, engine: Engine) -> Evidence:
    """Play each kind of player with its own kind."""
    batches = list(_batches(plan))
    played = engine.play([each.group for each in batches], plan.games, plan.seed, Extra.DETAILS)
    levels = list(zip(batches, played, strict=True))
    masters = levels[-len(plan.tables) :]
    return Evidence(plan, levels, masters, {}, games_in(plan), [], 0, (0, 0), [], [])


def tabulate(evidence: Evidence) -> dict[str, pd.DataFrame]:
    """Make the table of every level, and the experts' and masters' parts of it."""
    levels = tidy(
        {"strategy": batch.label, "players": batch.players} | row
        for batch, [sample] in evidence.played
        for row in metric_rows(sample, metric_estimates(sample))
    )
    tables = {"levels": levels}
    for prefix, name in (("", "expert"), ("master-", "master")):
        samples = [("", sample) for batch, [sample] in evidence.played if batch.label == name]
        tables[f"{prefix}metrics"] = levels[levels["strategy"] == name].drop(columns="strategy")
        tables[f"{prefix}seats"] = sample_tables(samples)["seats"].drop(columns="variant")
    return tables


def headlines(plan: Plan, tables: Mapping[str, pd.DataFrame]) -> list[Headline]:
    """Say how well masters do at each player count, what skill adds, and how long it takes."""
    levels, masters, players = tables["levels"], tables["master-metrics"], plan.focus.players
    aim, score, step = plan.game.aim(players), plan.game.terms.score, plan.game.terms.step
    axis = tr("Games won") if aim == "success" else tr("Mean {unit}", unit=units(score))
    aims, lengths = (masters[masters["metric"] == name] for name in (aim, "length"))
    ladder = levels[(levels["metric"] == aim) & (levels["players"] == players)]
    least, most = (
        format_columns(row, "value", row["unit"]) for row in ladder.iloc[[0, -1]].to_dict("records")
    )
    skill = tr(
        "{figure} at {counts}: {least} at random, and {most} among masters.",
        figure=axis,
        counts=counts([players]),
        least=least,
        most=most,
    )
    return [
        _by_players(FLAWED, axis, aims),
        _charted(LUCK, skill, axis, ladder.assign(row=ladder["strategy"].map(translated))),
        _by_players(FILLER, tr("Mean {unit}", unit=units(step)), lengths),
    ]


def _by_players(weight: float, axis: str, rows: pd.DataFrame) -> Headline:
    """A headline that gives one figure of the masters at each player count."""
    figures = {
        counts([row["players"]]): format_mean(*estimate_in(row), row["unit"])
        for row in rows.to_dict("records")
    }
    told = (tr("{value} at {counts}", value=value, counts=at) for at, value in figures.items())
    text = tr("{figure} among masters: {values}.", figure=axis, values=listing(told))
    return _charted(weight, text, axis, rows.assign(row=list(figures)))


def _charted(weight: float, text: str, axis: str, rows: pd.DataFrame) -> Headline:
    chart = [{"row": row["row"], "value": estimate_in(row)} for row in rows.to_dict("records")]
    return Headline(
        weight, text, axis, "rate" if rows["unit"].iloc[0] == "rate" else "count", chart
    )


def findings(plan: Plan, tables: Mapping[str, pd.DataFrame]) -> list[Finding]:
    """Give the figures of every kind of player behind the headlines."""
    levels, (aim, _, length) = tables["levels"], headlines(plan, tables)

    def figures(metric: str) -> dict[str, dict[str, str]]:
        kinds = levels[levels["metric"] == metric].groupby("strategy", sort=False)
        return {translated(str(name)): by_count(rows) for name, rows in kinds}

    commands = [plan.command(each.group[0], "simulate", "--details") for each in _batches(plan)]
    of_masters, masters = commands[-len(plan.tables) :], tables["master-metrics"]
    more = {
        label: by_count(masters[masters["metric"] == metric])
        for metric, label in (("minutes", tr("Mean minutes")), ("unfinished", tr("Unfinished")))
    }
    return [
        Finding(aim.text, "", figures(plan.game.aim(plan.focus.players)), "levels", commands),
        Finding(length.text, pace_note(plan.focus), more, "lengths", of_masters),
    ]
