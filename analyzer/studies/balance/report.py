"""Puts the balance report together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import pandas as pd

from analyzer.common.text import in_words, plural
from analyzer.engine.scheduler import Engine
from analyzer.model.options import Options, as_typed
from analyzer.studies.balance import flaws
from analyzer.studies.balance.evidence import games_in, gather
from analyzer.studies.balance.findings import findings
from analyzer.studies.balance.plan import Plan, at_main_tables
from analyzer.studies.balance.tabulation import tabulate
from analyzer.studies.balance.weaknesses import TOO_WEAK
from analyzer.studies.results import StudyResult
from analyzer.studies.sentences import DEPENDS, Finding, at_counts

# So that the summary fits one screen.
_MOST_HEADLINES = 8


@dataclass(frozen=True)
class GameBalance:
    game: str
    games: int
    rules: Options
    focus: int
    source: str
    metrics: pd.DataFrame
    seats: pd.DataFrame
    best_players: list[int]
    master_metrics: pd.DataFrame
    # Of a game file:
    terms: dict[str, str] | None = None
    master_seats: pd.DataFrame | None = None
    exploitability: pd.DataFrame | None = None


@dataclass(frozen=True, kw_only=True)
class Balance(StudyResult):
    report: str | None  # the page's path, once it is written
    title: str | None
    size: str
    seed: int
    margin: float
    claims: pd.DataFrame
    master_claims: pd.DataFrame
    by_game: list[GameBalance]
    summary: list[str]
    evidence: list[Finding]
    method: dict[str, str]


def balance(plans: Sequence[Plan], size: str, title: str | None, engine: Engine) -> Balance:
    total = sum(map(games_in, plans))
    engine.announce(total)
    tables: dict[str, pd.DataFrame] = {}
    evidence, games, summary, notes = list[Finding](), [], list[str](), list[str]()
    for plan in plans:
        played, game, focus = gather(plan, engine), plan.game, plan.focus
        own = tabulate(played)
        found = findings(played, own)
        tables |= {f"{game.name}-{name}": table for name, table in own.items()}
        evidence += [
            replace(each, part=game.title, exhibit=f"{game.name}-{each.exhibit}") for each in found
        ]
        prefix = f"{game.title}: " if len(plans) > 1 else ""
        for line in _headlines(found, _MOST_HEADLINES // len(plans)):
            summary.append(line if game.title in line else prefix + line)
        notes += [prefix + note for note in (*focus.caveats, focus.pace_note)]
        best, of_masters = (
            flaws.best_counts(own["metrics"]),
            own.get("master-metrics", pd.DataFrame()),
        )
        figures = own["metrics"], own["seats"], best, of_masters
        of_file = game.stored_terms, own.get("master-seats"), own.get("exploitability")
        games.append(
            GameBalance(
                game.name,
                plan.games,
                focus.options,
                focus.players,
                _source(plan),
                *figures,
                *of_file,
            )
        )
    first, names = plans[0], in_words(_name(plan) for plan in plans)

    def of_all_games(table: str) -> pd.DataFrame:
        found = [tables[name] for plan in plans if (name := f"{plan.game.name}-{table}") in tables]
        return pd.concat(found) if found else pd.DataFrame()

    return Balance(
        heading=f"Balance of {names}: {size} size, {plural(total, 'game')}, seed {first.seed}",
        report=None,
        title=title,
        size=size,
        seed=first.seed,
        margin=first.margin,
        claims=of_all_games("claims"),
        master_claims=of_all_games("master-claims"),
        by_game=games,
        summary=sorted(summary, key=lambda line: (TOO_WEAK not in line, DEPENDS not in line)),
        evidence=evidence,
        findings=[f"{each.part}: {each.as_text()}" for each in evidence],
        notes=notes,
        method=dict(_method(plans)),
        tables=tables,
    )


def _headlines(found: Sequence[Finding], most: int) -> list[str]:
    """The heaviest, of which no more than half are on the claim, as its verdicts stand beside."""
    claims = [each for each in found if each.exhibit == "claims"]
    return [
        each.headline for each in found if each.weight >= 1 and each not in claims[most // 2 :]
    ][:most]


def _name(plan: Plan) -> str:
    changed = [f"{key}={as_typed(value)}" for key, value in plan.focus.changed_options.items()]
    return f"{plan.focus.title} ({', '.join(changed)})" if changed else plan.focus.title


def _source(plan: Plan) -> str:
    played = f"{_name(plan)}: simulated players, {at_main_tables(plan.games)}"
    return " ".join([f"{played}, seed {plan.seed}.", *plan.focus.caveats])


def _method(plans: Sequence[Plan]) -> Iterator[tuple[str, str]]:
    rungs = [each.name for each in plans[0].ladder if not each.budget]
    roster = plans[0].game.roster
    yield (
        "Players",
        "They are programs, which see only what a person at the table sees. From weak to strong "
        f"they are {in_words(rungs)}. Figures are for a table of experts unless "
        f"they say otherwise. {roster.origin if roster else ''} People may play differently.",
    )
    limits = [
        f"{limit.flaw} ({name} {limit.words})"
        for name, limit in flaws.LIMITS.items()
        if name not in plans[0].game.lacks
    ]
    yield (
        "Flaws",
        "A flaw is a figure whose whole interval is past a rule of thumb of ours: "
        f"{in_words(limits)}. Your aims may differ. The best player counts are those that go "
        "least far past these limits.",
    )
    for plan in plans:
        game = plan.game
        yield (
            f"{game.title}: what was played",
            f"{plural(plan.games, 'game')} at each table "
            f"{at_counts(each.players for each in plan.tables)}, and {plan.pair_games:,} for each "
            "pair of strategies. Rules are compared on the same deals.",
        )
        if game.learning:
            yield (
                f"{game.title}: masters",
                "A master is a small network that learned one table's rules and cards by playing "
                f"itself. Masters played {plural(plan.master_games, 'game')} at each table "
                f"{at_counts(each.players for each in plan.master_tables)}. "
                f"{game.learning.spread_in_words}. What is said of masters allows for that much "
                "beyond their intervals.",
            )
        if deck := plan.focus.deck:
            kinds = groupby(deck.cards(), lambda cards: cards.kind)
            listed = {
                kind: [each.value for each in rows for _ in range(each.copies)]
                for kind, rows in kinds
            }
            cards = (
                f"{kind} ({len(values)}): {', '.join(map(str, values))}."
                for kind, values in listed.items()
            )
            yield f"{game.title}: the cards, by kind and value", " ".join(cards)
        if game.claim:
            yield from _claim_method(
                plan, game.claim.family, game.claim.points_in_play(plan.focus.rules)
            )
        # A game with a deck lists the built-in cards first, and a whole deck file replaces them.
        assumed = game.terms.assumptions[1 if deck and not deck.assumed else 0 :]
        if assumed:
            yield f"{game.title}: assumed, where the rulebook is silent", " ".join(assumed)


def _claim_method(plan: Plan, family: str, points: int) -> Iterator[tuple[str, str]]:
    title, where = plan.game.title, at_counts(table.players for table in plan.probed)
    yield (
        f"{title}: verdicts",
        "The designer claims that the advanced rules leave fewer comebacks and suit experts. A "
        f"change matters if it is over {100 * plan.margin:g} in 100 games. The claim is supported "
        "or contradicted if the whole interval is beyond that margin, has no effect if it is "
        "wholly inside, and is otherwise undecided. It depends if another measure, skill level "
        "or reading, or a tenth of the decks, is decisive the other way. For this, intervals are "
        "widened for the number of comparisons (Bonferroni): among the main measures, among the "
        "other checks, and among one verdict's decks. The deficit is the most by which the "
        f"winner ever trailed, as a share of the {points} points on the cards.",
    )
    search = (
        f"{plan.ladder[-1].name} played {plan.search_games:,} games at each table."
        if plan.ladder[-1].budget
        else "The search player was not used."
    )
    decks = (
        f"So were {plan.decks} plausible decks, with {plan.deck_games:,} games each. {family}"
        if plan.decks
        else "A deck file was given, so no other decks were tried."
    )
    yield (
        f"{title}: what was checked",
        "One thing was varied at a time. The other measures and skill levels were tried at every "
        f"player count. {search} Each other reading of the rules was tried {where}. {decks}",
    )
