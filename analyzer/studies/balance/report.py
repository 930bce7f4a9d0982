"""Puts the balance report together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from analyzer.common.text import command_line
from analyzer.engine.scheduler import Engine
from analyzer.model.options import as_typed
from analyzer.studies.balance import flaws, together
from analyzer.studies.balance.evidence import Evidence, games_in, gather
from analyzer.studies.balance.findings import findings
from analyzer.studies.balance.first_page import FirstPage, first_page
from analyzer.studies.balance.method import method
from analyzer.studies.balance.plan import Plan, at_main_tables
from analyzer.studies.balance.tabulation import card_rows, tabulate
from analyzer.studies.results import WordedResult
from analyzer.wording import caveats, title_of, weakness_warnings
from reports.exhibits import Finding
from reports.language import current_language, listing, paragraph, phrase, tr, translated

_SIZES = {"quick": phrase("quick"), "default": phrase("default"), "thorough": phrase("thorough")}


@dataclass(frozen=True, kw_only=True)
class Balance(WordedResult):
    """The report on one or more games."""

    report: str | None  # the page's path, once it is written
    title: str | None
    lang: str
    size: str
    margin: float
    claims: pd.DataFrame
    master_claims: pd.DataFrame
    by_game: list[dict[str, Any]]
    summary: list[str]
    evidence: list[Finding]
    method: dict[str, str]


def balance(plans: Sequence[Plan], size: str, title: str | None, engine: Engine) -> Balance:
    """Play each game's plan, and write the report on them all in the current language."""
    engine.announce(
        sum((games_in if each.has_rivals else together.games_in)(each) for each in plans)
    )
    tables: dict[str, pd.DataFrame] = {}
    evidence, games, summary, notes, total = list[Finding](), [], list[str](), list[str](), 0
    for plan in plans:
        game, focus, part = plan.game, plan.focus, translated(plan.game.title)
        played = (gather if plan.has_rivals else together.gather)(plan, engine)
        warnings = weakness_warnings([each for each in engine.teacher.seated if each.game is game])
        played = replace(played, warnings=warnings)
        own = (tabulate if plan.has_rivals else together.tabulate)(played)
        found = [Finding(each, "") for each in warnings]
        if not (warnings and game.expert.is_master):
            found += findings(played, own) if plan.has_rivals else together.findings(plan, own)
        evidence += [
            replace(each, part=part, exhibit=each.exhibit and f"{game.name}-{each.exhibit}")
            for each in found
        ]
        page, own["first-page"] = first_page(played, own)
        tables |= {f"{game.name}-{name}": table for name, table in own.items() if len(table)}
        prefix = f"{part}: " if len(plans) > 1 else ""
        summary += [prefix + line for line in [*played.warnings, *page.findings]]
        notes += [prefix + note for note in caveats(focus, with_minutes=True)]
        if plan.has_rivals and 1 in game.players:
            alone = command_line("analyzer", "balance", game.typed, "--players", 1)
            notes.append(tr("The game for one has a report of its own: {command}", command=alone))
        games.append(_game_document(played, own, page))
        total += played.games

    def of_all_games(table: str) -> pd.DataFrame:
        found = [tables[name] for plan in plans if (name := f"{plan.game.name}-{table}") in tables]
        return pd.concat(found) if found else pd.DataFrame()

    return Balance(
        heading=tr(
            "Balance of {names}: {size} size, {games:,} games, seed {seed}",
            names=listing(map(_name, plans)),
            size=tr(_SIZES[size]),
            games=total,
            seed=plans[0].seed,
        ),
        report=None,
        title=title,
        lang=current_language(),
        size=size,
        seed=plans[0].seed,
        margin=plans[0].margin,
        claims=of_all_games("claims"),
        master_claims=of_all_games("master-claims"),
        by_game=games,
        summary=summary,
        evidence=evidence,
        findings=[f"{each.part}: {each.as_text()}" for each in evidence],
        notes=notes,
        setups=[plan.focus for plan in plans],
        method=dict(method(plans)),
        tables=tables,
    )


def _game_document(
    played: Evidence, tables: dict[str, pd.DataFrame], page: FirstPage
) -> dict[str, Any]:
    """Gather one game's part of the JSON."""
    plan = played.plan
    is_weak = played.warnings and plan.game.expert.is_master
    source = tr(
        "{game}: simulated players, {games}, seed {seed}.",
        game=_name(plan),
        games=at_main_tables(plan.games),
        seed=plan.seed,
    )
    return {
        "game": plan.game.name,
        "games": plan.games,
        "rules": plan.focus.options,
        "focus": plan.focus.players,
        "source": paragraph(source, *caveats(plan.focus)),
        "metrics": tables["metrics"],
        "seats": tables["seats"],
        "best_players": flaws.best_counts(plan.game, tables["metrics"])
        if plan.has_rivals and not is_weak
        else [each.players for each in plan.tables],
        "master_metrics": tables["master-metrics"],
        "master_seats": tables["master-seats"],
        "cards": [row for [sample] in played.of_masters().of("cards") for row in card_rows(sample)],
        "luck": tables.get("luck", pd.DataFrame()),
        "exploitability": tables.get("exploitability", pd.DataFrame()),
        "first_page": page,
        "terms": plan.game.terms.stored(),
    }


def _name(plan: Plan) -> str:
    changed = [f"{key}={as_typed(value)}" for key, value in plan.focus.changed_options.items()]
    return f"{title_of(plan.focus)} ({', '.join(changed)})" if changed else title_of(plan.focus)
