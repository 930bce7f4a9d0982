"""Seats and skill in a game that is played for points, where win shares would mislead."""

from collections.abc import Iterator, Mapping

import pandas as pd

from analyzer.model.strategy import EXPERT, NOVICE
from analyzer.studies.balance.evidence import Evidence
from analyzer.studies.balance.plan import Plan
from analyzer.wording import among, by_count, seat_name, units
from reports.exhibits import Finding
from reports.language import tr
from reports.number_format import format_columns


def points_findings(evidence: Evidence, tables: Mapping[str, pd.DataFrame]) -> Iterator[Finding]:
    """Write the findings on the seats and on skill, in points."""
    plan, unit = evidence.plan, units(evidence.plan.game.terms.score)
    seats = tables["master-seats"].assign(unit=unit)
    yield Finding(
        seat_scores(plan, seats),
        tr("These are the best seat and the worst. We set no limit for a flaw in points."),
        {
            f"{seat_name(seat)} ({unit})": by_count(seats[seats["seat"] == seat], "score")
            for seat in seats["seat"].unique()
        },
        "master-seats",
        [
            plan.command(each, "simulate", games=plan.games_for("masters"))
            for each in plan.master_tables
        ],
        weight=2,
    )

    ladder, skill = tables["ladder"].assign(unit=unit), plan.focus.skill_table()
    rungs = dict(list(ladder.groupby(["strategy", "opponent"], sort=False)))
    rows = rungs[EXPERT, NOVICE]
    row = rows[rows["players"] == skill.players].iloc[0]
    yield Finding(
        tr(
            "At {players} players, one expert among novices gets {own} {unit} a game, and each "
            "novice {others}.",
            players=skill.players,
            own=format_columns(row, "score"),
            unit=unit,
            others=format_columns(row, "opponent_score"),
        ),
        "",
        {
            f"{among(*map(str, rung))} ({unit})": by_count(part, "score")
            for rung, part in rungs.items()
        },
        "ladder",
        [plan.command(skill, "simulate")],
        weight=1,
    )


def seat_scores(plan: Plan, seats: pd.DataFrame) -> str:
    """Tell the best and the worst seat's mean score."""
    here = seats[seats["players"] == plan.focus.players].sort_values("score")
    best, worst = here.iloc[-1], here.iloc[0]
    return tr(
        "Among {players} masters, {best} gets {most} {unit} a game, and {worst} gets {least}.",
        players=plan.focus.players,
        best=seat_name(best["seat"]),
        most=format_columns(best, "score"),
        unit=units(plan.game.terms.score),
        worst=seat_name(worst["seat"]),
        least=format_columns(worst, "score"),
    )
