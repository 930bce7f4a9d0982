"""Plays each game's plan, finds what its tables show, and looks for a cure for the worst flaw."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import permutations
from typing import Any

import pandas as pd

from analyzer.engine.scheduler import Engine
from analyzer.model.setup import Setup
from analyzer.model.strategy import EXPERT, MASTER
from analyzer.stats.estimates import Estimate
from analyzer.studies.balance import steps
from analyzer.studies.balance.effects import Effects
from analyzer.studies.balance.findings import Figures, Finding, of_metric
from analyzer.studies.balance.plan import LEVELS, THOROUGH, Plan
from analyzer.studies.balance.tables import gain_rows, play, tabulate
from analyzer.studies.balance.topics import find_all
from analyzer.studies.balance.topics.rates import best_counts
from analyzer.studies.results import NOT_IN_JSON, StudyResult, as_json
from analyzer.studies.suggest.cure import Cure, find_cure
from analyzer.studies.suggest.for_whom import ForKind, for_whom
from analyzer.studies.suggest.targets import within_limit
from analyzer.studies.tidy_tables import tidy

_BLANK = dict.fromkeys(Estimate._fields)  # a measure that cannot be taken of a card


@dataclass(frozen=True)
class GameReport:
    """All that was found of one game."""

    plan: Plan
    figures: Figures
    findings: list[Finding]  # in the order of the page
    best_counts: list[int]
    masters: Sequence[Setup]  # the tables at which they learned
    cured: Finding | None = None  # the worst flaw
    cure: Cure | None = None
    for_whom: Sequence[ForKind] = ()

    @property
    def absorbed(self) -> dict[str, str]:
        """By variant, another with which it changes nothing, whichever is applied first."""
        given, variants = self.plan.focus, self.plan.variants
        return {
            one: other
            for one, other in permutations(variants, 2)
            if not (alone := given.varied(variants[other])).plays_like(given)
            and alone.varied(variants[one]).plays_like(alone)
            and given.varied(variants[one]).varied(variants[other]).plays_like(alone)
        }

    def document(self) -> dict[str, Any]:
        """Gather the numbers of this game's part of the JSON."""
        plan, tables = self.plan, self.figures.tables

        def rows_of(name: str, level: str) -> pd.DataFrame:
            table = tables.get(name, pd.DataFrame(columns=["strategy"]))
            return table[table["strategy"] == level]

        return {
            "game": plan.game.name,
            "games": plan.games_of(MASTER),
            "rules": plan.focus.options,
            "focus": plan.focus.players,
            "terms": plan.game.terms.stored(),
            "findings": self.findings,
            "best_players": self.best_counts,
            "cure": self.cure,
            "cure_by_player": list(self.for_whom),
            **{name: rows_of(name, EXPERT) for name in ("metrics", "seats")},
            **{f"master_{name}": rows_of(name, MASTER) for name in ("metrics", "seats")},
            **{name: rows_of(name, MASTER) for name in ("roles", "teams", "luck")},
            "cards": [
                {key: value for key, value in row.items() if value != _BLANK}
                for row in as_json(rows_of("cards", MASTER))
            ],
            "exploitability": tables.get("exploitability", []),
        }


@dataclass(frozen=True, kw_only=True)
class Balance(StudyResult):
    """The report on one or more games."""

    report: str | None  # the page's path, once it is written
    title: str | None
    size: str
    margin: float
    claims: pd.DataFrame
    parts: Sequence[GameReport] = field(metadata=NOT_IN_JSON)


def balance(plans: Sequence[Plan], title: str | None, engine: Engine) -> Balance:
    """Report on each plan's game."""
    batches = [each for plan in plans for each in plan.batches()]
    engine.get_ready([(each.group, each.games, each.extra) for each in batches])
    others = sum(steps.step_games(plan) + _cure_games(plan) for plan in plans)
    engine.announce(sum(each.games * len(each.group) for each in batches) + others)
    parts = [_report_on(plan, engine) for plan in plans]
    claims = [each.figures.tables["claims"] for each in parts if "claims" in each.figures.tables]
    return Balance(
        report=None,
        title=title,
        size=plans[0].size,
        seed=plans[0].seed,
        margin=plans[0].margin,
        claims=pd.concat(claims) if claims else pd.DataFrame(),
        parts=parts,
        setups=[plan.focus for plan in plans],
        tables={
            f"{part.plan.game.name}-{name}": table
            for part in parts
            for name, table in part.figures.tables.items()
        },
        files={name: text for each in parts if each.cure for name, text in each.cure.files.items()},
    )


def _cure_games(plan: Plan) -> int:
    return plan.cure_games + 2 * sum(_trial_games(plan).values())


def _trial_games(plan: Plan) -> dict[str, int]:
    """Count the games on which each kind of player tries a cure. Masters are the slowest."""
    games = min(plan.games_of(EXPERT), plan.games_of(MASTER))
    return dict.fromkeys(LEVELS, games) | {MASTER: min(games, plan.games_of(MASTER) // 2 + 1)}


def _report_on(plan: Plan, engine: Engine) -> GameReport:
    played = play(list(plan.batches()), plan.seed, engine)
    tables = tabulate(plan, played) | Effects(plan, played).tables()
    tables["luck"] = tidy(steps.step_rows(plan, engine))
    tables["exploitability"] = tidy(gain_rows(plan, engine))
    tables = {name: table for name, table in tables.items() if len(table)}
    figures = Figures(plan.game, tables, plan.focus.players, plan.margin)
    findings = find_all(figures)
    masters = [each for each in engine.teacher.seated if each.game is plan.game]
    worst = next((each for each in findings if each.flaw in plan.game.metrics), None)
    with engine.within(_cure_games(plan)):
        cure = _cure(plan, figures, worst, engine) if worst and plan.game.options else ()
    best = best_counts(figures) or [each.players for each in plan.tables]
    return GameReport(plan, figures, findings, best, masters, *cure)


def _cure(
    plan: Plan, figures: Figures, flaw: Finding, engine: Engine
) -> tuple[Finding, Cure, list[ForKind]]:
    """Find the best single change for a flaw, and try it from novices to masters."""
    name, players = flaw.flaw or "", flaw.players[0]
    # Hand-written experts try many more changes in the time, if they have the flaw too.
    is_shared = figures.excess(figures.rows(of_metric(name), players, EXPERT), name).any()
    table = plan.table(players, EXPERT if is_shared and not plan.game.expert.is_master else MASTER)
    goals = [within_limit(figures.metric(name))]
    cure = find_cure(table, goals, plan.cure_games, plan.seed, engine)
    if not cure.setup or name == "skill_edge":  # That is no figure of a table of one kind.
        return flaw, cure, []
    games, learn = _trial_games(plan), plan.size == THOROUGH
    return flaw, cure, for_whom([table], [cure.setup], goals, games, plan.seed, engine, learn)
