"""Puts the balance report together."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import pandas as pd

from analyzer.engine import Engine
from analyzer.result import Result
from analyzer.studies.balance import flaws
from analyzer.studies.balance.evidence import SEARCH, games_in, gather
from analyzer.studies.balance.figures import tabulate
from analyzer.studies.balance.findings import findings
from analyzer.studies.balance.plan import Plan
from analyzer.studies.tables import Row, records
from analyzer.studies.wording import Finding, at_counts
from analyzer.words import in_words, plural

# So that the summary fits one screen.
_MOST_HEADLINES = 8


def balance(plans: Sequence[Plan], size: str, title: str | None, engine: Engine) -> Result:
    total = sum(map(games_in, plans))
    engine.announce(total)
    tables: dict[str, pd.DataFrame] = {}
    evidence, claims, games = list[Row](), list[Row](), list[Row]()
    summary, sentences = list[str](), list[str]()
    for plan in plans:
        played, game = gather(plan, engine), plan.game
        own = tabulate(played)
        found = findings(played, own)
        tables |= {f"{game.name}-{name}": table for name, table in own.items()}
        claims += records(own["claims"]) if "claims" in own else []
        for finding in found:
            evidence.append(
                finding.document()
                | {"part": game.title, "exhibit": f"{game.name}-{finding.exhibit}"}
            )
        sentences += (f"{game.title}: {finding.as_text()}" for finding in found)
        summary += [
            line if game.title in line or len(plans) == 1 else f"{game.title}: {line}"
            for line in _headlines(found, _MOST_HEADLINES // len(plans))
        ]
        games.append(
            {
                "game": game.name,
                "games": plan.games,
                "rules": plan.focus.rules,
                "focus": plan.focus.players,
            }
            | {
                "source": _source(plan),
                "metrics": records(own["metrics"]),
                "seats": records(own["seats"]),
            }
            | {"best_players": flaws.best_counts(own["metrics"])}
        )
    first, names = plans[0], in_words(_name(plan) for plan in plans)
    return Result(
        command="balance",
        heading=f"Balance of {names}: {size} size, {plural(total, 'game')}, seed {first.seed}",
        document={
            "report": None,
            "title": title,
            "size": size,
            "seed": first.seed,
            "margin": first.margin,
            "claims": claims,
            "by_game": games,
            "summary": summary,
            "evidence": evidence,
            "findings": sentences,
            "notes": [
                f"{plan.game.title}: " * (len(plans) > 1) + note
                for plan in plans
                for note in plan.game.caveats(plan.focus)
            ],
            "method": dict(_method(plans)),
        },
        tables=tables,
    )


def _headlines(found: Sequence[Finding], most: int) -> list[str]:
    """The heaviest, of which no more than half are on the claim, as its verdicts stand beside."""
    claims = [each for each in found if each.exhibit == "claims"]
    return [
        each.headline for each in found if each.weight >= 1 and each not in claims[most // 2 :]
    ][:most]


def _name(plan: Plan) -> str:
    changed = [f"{key}={value}" for key, value in plan.focus.changed_rules.items()]
    return f"{plan.focus.title} ({', '.join(changed)})" if changed else plan.focus.title


def _source(plan: Plan) -> str:
    played = f"{_name(plan)}: simulated players, {plural(plan.games, 'game')} at each main table"
    return " ".join([f"{played}, seed {plan.seed}.", *plan.game.caveats(plan.focus)])


def _method(plans: Sequence[Plan]) -> Iterator[tuple[str, str]]:
    yield (
        "Players",
        "They are programs, which see only what a person at the table sees. From weak to strong "
        "they are random, novice, casual and expert. Figures are for a table of experts unless "
        "they say otherwise. The expert was fitted to the printed rules and the built-in deck. "
        "People may play differently.",
    )
    limits = [f"{limit.flaw} ({name} {limit.words})" for name, limit in flaws.LIMITS.items()]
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
            yield from _claim_method(plan, game.claim.family, game.claim.points_in_play(plan.focus))
        # A game with a deck lists the built-in cards first, and a whole deck file replaces them.
        yield (
            f"{game.title}: assumed, where the rulebook is silent",
            " ".join(game.assumptions[bool(plan.focus.deck and not plan.focus.deck.assumed) :]),
        )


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
        f"{SEARCH} played {plan.search_games:,} games at each table."
        if plan.effort.is_thorough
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
