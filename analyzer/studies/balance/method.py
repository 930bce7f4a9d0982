"""How a report was measured, in words."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from analyzer.model.description import Claims
from analyzer.studies.balance import flaws
from analyzer.studies.balance.plan import Plan
from analyzer.wording import counts
from reports.language import listing, paragraph, tr, translated


def method(plans: Sequence[Plan]) -> Iterator[tuple[str, str]]:
    """Each topic, and what there is to say of it."""
    game = plans[0].game
    if not plans[0].has_rivals:
        played = tr("Each kind of player played with its own kind, on the same deals.")
        yield (
            tr("Players"),
            paragraph(played, translated(game.roster.origin if game.roster else "")),
        )
        return
    rungs = [translated(each.name) for each in plans[0].ladder if not each.budget]
    players = tr(
        "They are programs, which see only what a person at the table sees. From weak to strong "
        "they are {names}. The first page is for masters, and the evidence for a table of experts "
        "unless it says otherwise.",
        names=listing([*rungs, translated("master")]),
    )
    yield tr("Players"), paragraph(players, translated(game.roster.origin if game.roster else ""))
    limits = [
        f"{flaws.flaw_name(each)} ({name}, {flaws.limit_in_words(each)})"
        for name, each in game.weighed_metrics.items()
        if each.limit
    ]
    yield (
        tr("Flaws"),
        tr(
            "A flaw is a figure whose whole interval is past a rule of thumb of ours: {limits}. "
            "Your aims may differ. The best player counts are those that go least far past these "
            "limits.",
            limits=listing(limits),
        ),
    )
    for plan in plans:
        for topic, text in _of_game(plan):
            yield f"{translated(plan.game.title)}: {topic}", text


def _of_game(plan: Plan) -> Iterator[tuple[str, str]]:
    """Explain what one game's report played and assumed, topic by topic."""
    game = plan.game
    yield (
        tr("what was played"),
        tr(
            "Games at each table of {counts}: {games:,}. Games for each pair of strategies: "
            "{pairs:,}. Rules are compared on the same deals.",
            counts=counts(each.players for each in plan.tables),
            games=plan.games,
            pairs=plan.games_for("pairs"),
        ),
    )
    if game.learning:
        learned = tr(
            "A master is a small network that learned one table's rules and cards by playing "
            "itself. Games at each table of {counts}: {games:,}. Masters that learn from other "
            "seeds play differently, and each interval includes how far they disagree.",
            counts=counts(each.players for each in plan.master_tables),
            games=plan.games_for("masters"),
        )
        solved = tr("Where the game is small enough to solve, the master is its solution instead.")
        yield tr("masters"), paragraph(learned, solved) if game.learning.solve else learned
    if plan.dial_tables:
        yield (
            tr("steps of skill"),
            tr(
                "A player at level N chooses as a master with some chance, and otherwise at "
                "random. Levels 20, 40, 60, 80 and 100 each played the level 20 below. A step is a "
                "doubling of the odds of winning, and the steps of the five add up."
            ),
        )
    if hasattr(deck := plan.focus.deck, "cards"):
        listed = {
            translated(kind): [each.value for each in rows for _ in range(each.copies)]
            for kind, rows in groupby(deck.cards(), lambda cards: cards.kind)
        }
        cards = (
            f"{kind} ({len(values)}): {', '.join(map(str, values))}."
            for kind, values in listed.items()
        )
        yield tr("the cards, by kind and value"), " ".join(cards)
    if game.claims:
        yield from _of_claim(plan, game.claims)
    # A game with a deck lists the built-in cards first, and a whole deck file replaces them.
    if assumed := game.terms.assumptions[1 if deck and not deck.assumed else 0 :]:
        yield tr("assumed, where the rulebook is silent"), paragraph(*map(translated, assumed))


def _of_claim(plan: Plan, claims: Claims) -> Iterator[tuple[str, str]]:
    """Explain how the claims were judged, and what was checked."""
    verdicts = tr(
        "A change matters if it is over {margin:g} in 100 games. The claim is supported or "
        "contradicted if the whole interval is beyond that margin, and has no effect if it is "
        "wholly inside. Otherwise it is at the margin, if the games have fixed it to within half "
        "of the margin, and else undecided. It depends if another measure, skill level or reading, "
        "or a tenth of the decks, is decisive the other way. For this, intervals are widened for "
        "the number of comparisons (Bonferroni): among the main measures, among the other checks, "
        "and among one verdict's decks.",
        margin=100 * plan.margin,
    )
    pilots = tr(
        "A pilot of {games:,} games on other deals set the size of each main comparison.",
        games=plan.pilot_games,
    )
    statement = claims.statement(plan.focus.rules)
    yield tr("verdicts"), paragraph(statement, verdicts, pilots if plan.may_grow else "")
    sentences = [
        tr(
            "One thing was varied at a time. The other measures and skill levels were tried at "
            "every player count. Experts tried each other reading of the rules at {counts}.",
            counts=counts(table.players for table in plan.probed),
        )
    ]
    if plan.decks:
        decks = tr(
            "They also tried {decks} plausible decks, with {games:,} games each.",
            decks=plan.decks,
            games=plan.deck_games,
        )
        sentences += [decks, translated(claims.plausible_decks)]
    else:
        sentences.append(tr("A deck file was given, so no other decks were tried."))
    if plan.ladder[-1].budget:
        searched = {"name": plan.ladder[-1].name, "games": plan.games_for("search")}
        sentences.append(tr("{name} played {games:,} games at each table.", **searched))
    yield tr("what was checked"), paragraph(*sentences)
