"""The sentences on changes of rules: the verdict on a claim, advice on a variant, and a cure."""

from collections.abc import Iterator, Sequence

import pandas as pd

from analyzer.displays.balance.names import among, metric_title, moved, told, variant_name
from analyzer.displays.wording import at_counts, players_of, rule_sentence, whom_it_helps
from analyzer.studies.balance.effects import LARGE, SMALL
from analyzer.studies.balance.findings import Figures, Finding, Kind
from analyzer.studies.balance.topics.rules import weighed_effects
from analyzer.studies.suggest.cure import Cure
from analyzer.studies.suggest.for_whom import ForKind
from reports.language import paragraph, phrase, tr
from reports.number_format import format_rounded, format_span

_MOST_EFFECTS = 2  # in a list
# Each pair is for a fall and for a rise.
_DOUBTS = {
    "deck": (
        phrase("Whether the {rule} rule lowers {topic} {at} depends on the real cards."),
        phrase("Whether the {rule} rule raises {topic} {at} depends on the real cards."),
    ),
    "level": (
        phrase("The {rule} rule lowers {topic} {at}, but does the opposite among weaker players."),
        phrase("The {rule} rule raises {topic} {at}, but does the opposite among weaker players."),
    ),
    "reading": (
        phrase("Whether the {rule} rule lowers {topic} {at} depends on an unclear rule's reading."),
        phrase("Whether the {rule} rule raises {topic} {at} depends on an unclear rule's reading."),
    ),
}
_UNSIZED = (
    phrase("The {rule} rule lowers {topic} {at}, though perhaps too little to matter."),
    phrase("The {rule} rule raises {topic} {at}, though perhaps too little to matter."),
)
_NO_EFFECT = phrase("The {rule} rule changes {topic} too little to matter {at}.")
_UNDECIDED = phrase("These games do not show whether the {rule} rule changes {topic} {at}.")
_NO_PRICE = phrase("It shows no clear side effect.")
_ADVICE = {
    Kind.SAME_GAME: phrase("It changes nothing in the rules and cards as given."),
    Kind.AVOID: phrase("Do not use it. It brings a flaw {at}: {reasons}."),
    Kind.TRADE: phrase("It trades one flaw for another {at}: {reasons}."),
    Kind.USE: phrase("Reasons to use it {at}: {reasons}."),
    Kind.INDIFFERENT: phrase("Use it or not, as you like. It changes too little to matter {at}."),
    Kind.NO_REASON: phrase("These games show no firm reason to use it {at}."),
}


def tell_claim(figures: Figures, finding: Finding) -> tuple[str, str]:
    """Tell the counts that share a verdict together. The headline has the decisive ones."""
    [claim] = (each for each in figures.game.claimed if each.name in finding.names)
    rows = figures.rows(finding.chart)
    firm = {claim.hoped: claim.if_supported, -claim.hoped: claim.if_contradicted}
    order = [*firm.values(), *(each for pair in (*_DOUBTS.values(), _UNSIZED) for each in pair)]

    def message(row: "pd.Series[str]") -> str:
        rises = float(row["difference"]) > 0
        if row["doubt"]:
            return _DOUBTS[row["doubt"]][rises]
        if row["size"] == LARGE:
            return firm[1 if rises else -1]
        if row["size"] == SMALL:
            return _NO_EFFECT
        return _UNSIZED[rises] if row["clear"] else _UNDECIDED

    messages, headline, text = rows.apply(message, axis=1), list[str](), list[str]()
    rule, topic = variant_name(figures, finding.chart.where["variant"]), tr(claim.topic)
    for each in (*order, _NO_EFFECT, _UNDECIDED):
        if len(alike := rows[messages == each]):
            sizes = format_span(f"{100 * size:.0f}" for size in sorted(alike["difference"].abs()))
            said = tr(each, rule=rule, topic=topic, at=at_counts(alike["players"]), sizes=sizes)
            part = headline if (alike["size"] == LARGE).any() or not headline else text
            part.append(paragraph(said, _decks(alike)))
    return paragraph(*headline), paragraph(*text)


def _decks(rows: pd.DataFrame) -> str:
    """Say on how many plausible decks experts find the same as masters do on the assumed one."""
    decks, is_small = rows["decks"].iloc[0], (rows["size"] == SMALL).all()
    if not decks or not (is_small or rows["clear"].all()):
        return ""
    small = phrase("Among experts, it stays that small on {some} of {decks} plausible decks.")
    alike = phrase("Among experts, it goes the same way on {some} of {decks} plausible decks.")
    some = format_span(map(str, sorted(rows["small_on_decks" if is_small else "holds_on_decks"])))
    return tr(small if is_small else alike, some=some, decks=decks)


def tell_advice(figures: Figures, finding: Finding) -> tuple[str, str]:
    """Advise on a variant, with its reasons and its largest other effects."""

    def listed(rows: pd.DataFrame) -> str:
        return tr("; ").join(
            moved(metric_title(figures, row["metric"]), told(row, "baseline"), told(row))
            for place, row in enumerate(rows.to_dict("records"))
            if place < _MOST_EFFECTS or row["metric"] == "length"
        )

    rows = weighed_effects(figures.rows(finding.chart, finding.players[0]))
    large = rows[rows["size"] == LARGE]
    is_reason, is_firm = large["metric"].isin(finding.names), large["doubt"] == ""
    at = at_counts(finding.players)
    advice = tr(_ADVICE[finding.kind], at=at, reasons=listed(large[is_reason]))
    firm, doubtful = (listed(large[~is_reason & each]) for each in (is_firm, ~is_firm))
    depending = phrase("These depend on the cards, the reading or the players: {effects}.")
    besides = firm and tr("It also changes: {effects}.", effects=firm)
    return paragraph(advice, besides), doubtful and tr(depending, effects=doubtful)


def cure_sentences(figures: Figures, cure: Cure, for_whom: Sequence[ForKind]) -> Iterator[str]:
    """Name the best single change, for whom it works and its price, or say that there is none."""
    values = {"tried": cure.tried, "at": at_counts([cure.players])}
    if not cure.change:
        unhelpful = phrase("Of {tried} new rules tried {at}, none is shown to help.")
        yield tr(unhelpful, **values) if cure.tried else tr("No cure could be tried here.")
        return
    too_little = phrase("Of {tried} new rules tried {at}, none is shown to mend it. Best: {rule}")
    best = phrase("The best of {tried} new rules tried {at}: {rule}")
    rule = rule_sentence(figures.game, cure.change.option, cure.change.value)
    is_enough = cure.verdict != "not_enough"
    yield tr(best if is_enough else too_little, rule=rule, **values)
    verdicts = {each.player: each.verdict for each in for_whom} or {cure.player: cure.verdict}
    yield from whom_it_helps({players_of(name): each for name, each in verdicts.items()})
    for name, options in figures.game.variants.items():  # Its advice rests on many more games.
        if options == {cure.change.option: cure.change.value} and figures.game.advises_on_variants:
            yield tr("That is the {rule} rule, below.", rule=variant_name(figures, name))
            return
    prices = [
        moved(metric_title(figures, name), format_rounded(*was, unit), format_rounded(*now, unit))
        for (name, _), unit, was, now, *_ in cure.price
        if figures.metric(name).title
    ]
    message = phrase("Side effects among {players}: {effects}.") if prices else _NO_PRICE
    effects = tr("; ").join(prices[:_MOST_EFFECTS])
    yield tr(message, players=players_of(cure.player), effects=effects)


def cure_figures(for_whom: Sequence[ForKind]) -> Iterator[str]:
    """Give what each kind of player gets with a cure."""
    if values := [among(format_rounded(*each.after, "rate"), each.player) for each in for_whom]:
        yield tr("With that rule it is {values}.", values=tr(", ").join(values))
    if any(each.unpractised for each in for_whom):
        yield tr("The masters played that change without learning it.")
