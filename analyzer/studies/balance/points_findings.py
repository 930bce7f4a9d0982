"""Seats and skill in a game that is played for points, where win shares would mislead."""

from collections.abc import Iterator, Mapping

import pandas as pd

from analyzer.studies.balance.evidence import Evidence
from analyzer.studies.sentences import Finding, by_count
from reports.number_format import format_columns


def points_findings(evidence: Evidence, tables: Mapping[str, pd.DataFrame]) -> Iterator[Finding]:
    plan, unit = evidence.plan, f"{evidence.plan.game.terms.score}s"

    def counted(table: pd.DataFrame) -> pd.DataFrame:
        return table.assign(unit=unit)

    seats = counted(tables["master-seats"])
    here = seats[seats["players"] == plan.focus.players].sort_values("score")
    best, worst = (
        f"seat {row['seat']} gets {format_columns(row, 'score')}"
        for row in (here.iloc[-1], here.iloc[0])
    )
    yield Finding(
        f"Among {plan.focus.players} masters, {best} {unit} a game, and {worst}.",
        "These are the best seat and the worst. We set no limit for a flaw in points.",
        {
            f"Seat {seat}, in {unit}": by_count(rows, "score")
            for seat, rows in seats.groupby("seat")
        },
        "master-seats",
        [plan.command(each, "simulate", games=plan.master_games) for each in plan.master_tables],
        weight=2,
    )

    ladder, skill = counted(tables["ladder"]), plan.focus.skill_table()
    rungs = ladder.groupby(ladder["strategy"] + " among " + ladder["opponent"], sort=False)
    rows = rungs.get_group(" among ".join(each.name for each in skill.strategies))
    row = rows[rows["players"] == skill.players].iloc[0]
    yield Finding(
        f"At {skill.players} players, one expert among novices gets {format_columns(row, 'score')} "
        f"{unit} a game, and each novice {format_columns(row, 'opponent_score')}.",
        "",
        {f"One {rung}, in {unit}": by_count(part, "score") for rung, part in rungs},
        "ladder",
        [plan.command(skill, "simulate")],
        weight=1,
    )
