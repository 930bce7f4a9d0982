"""Each kind of finding as whole sentences. Their figures are read from the rows of its chart."""

from collections.abc import Callable
from typing import Any, NamedTuple

from analyzer.displays.balance.names import among, by_counts, label, metric_title, told
from analyzer.displays.balance.rule_sentences import tell_advice, tell_claim
from analyzer.displays.wording import SEATS_NOT_ESTABLISHED, at_counts, players_of, units
from analyzer.model.strategy import CASUAL, MASTER
from analyzer.studies.balance.findings import Figures, Finding, Kind
from reports.language import listing, paragraph, phrase, some_of, tr, tr_count, translated

_MOST_NAMED = 5
_SIDES = {"seat": phrase("seats"), "role": phrase("roles"), "team": phrase("teams")}
_FAIRNESS = {
    Kind.UNEQUAL: phrase("The {sides} are unequal."),
    Kind.TOO_STRONG: phrase("{best} is too strong."),
    Kind.TOO_WEAK: phrase("{worst} is too weak."),
    Kind.LEANING: phrase("The {sides} differ, though perhaps not by enough to matter."),
    Kind.FAIRNESS_UNKNOWN: phrase("These games do not show whether the {sides} are fair {at}."),
    Kind.FAIR: phrase(
        "The {sides} are fair {at}: none wins {limit:g} games in 100 more than another."
    ),
}
_AIMS = {
    "success": phrase("A table of masters wins {values}."),
    "score": phrase("A table of masters scores {values}."),
}
# The {cards} are all that the finding names, and {value} is the first one's.
_CARDS = {
    Kind.POINTS_SHARE: phrase("{value} of the winners' {unit} come from {cards} {at}."),
    Kind.NO_POINTS: phrase("Next to none of the winners' {unit} come from {cards} {at}."),
    Kind.DECIDES: phrase("One card decides games: {cards}. Its taker wins {value} of games {at}."),
    Kind.LOSES: phrase("One card loses games: {cards}. Its taker wins {value} of games {at}."),
    Kind.FIRST_HAND: phrase(
        "The first hand counts for much. A player who starts with {cards} wins {value} of games "
        "{at}, against a fair {fair:.0%}."
    ),
    Kind.NO_PRIZE: phrase("These cards seldom take a {prize} {at}: {cards}."),
    Kind.NEVER_CHOSEN: phrase("Masters seldom or never choose these moves {at}: {cards}."),
    Kind.ALWAYS_CHOSEN: phrase(
        "Masters nearly always choose these moves when they can {at}: {cards}."
    ),
    Kind.SELDOM_COUNTED: phrase(
        "For each of our masters {at}, “{tally}” is under a tenth of its average for {cards}."
    ),
}


class Said(NamedTuple):
    headline: str  # for the first page
    text: str = ""  # which the evidence adds


def say(figures: Figures, finding: Finding) -> Said:
    """Put a finding into words, in the current language."""
    if finding.chart.table == "effects":
        return Said(*(tell_advice if finding.is_advice else tell_claim)(figures, finding))
    writers: dict[Kind, Callable[[Figures, Finding], Said]] = {
        **dict.fromkeys(_FAIRNESS, _fairness),
        **dict.fromkeys(_CARDS, _cards),
        Kind.SEATS_UNSETTLED: lambda *_: Said(tr(SEATS_NOT_ESTABLISHED)),
        Kind.SCORES: _scores,
        Kind.FLAW: _flaw,
        Kind.FIGURE: _figure,
        Kind.BY_LEVEL: _by_level,
        Kind.LADDER: _ladder,
        Kind.STEPS: _steps,
        Kind.BEATEN: _styles,
        Kind.UNBEATEN: _styles,
    }
    return writers[finding.kind](figures, finding)


def _row(figures: Figures, finding: Finding, name: object) -> Any:
    """The row of something that a finding names, at the count that it tells of."""
    rows = figures.rows(finding.chart, finding.players[0])
    return rows[rows[finding.chart.by] == name].iloc[0]


def _ends(figures: Figures, finding: Finding, unit: str) -> dict[str, object]:
    """The best and the worst of some seats, roles or teams, and their figures."""
    best, worst = (label(figures, finding.chart.by, each) for each in finding.names)
    most, least = (
        told(_row(figures, finding, each), finding.chart.value, unit) for each in finding.names
    )
    return {"best": best, "worst": worst, "most": most, "least": least}


def _fairness(figures: Figures, finding: Finding) -> Said:
    by, ends = finding.chart.by, _ends(figures, finding, "rate")
    limit = 100 * (figures.metric(f"{by}_gap").limit or 0)
    values = {"sides": tr(_SIDES[by]), "at": at_counts(finding.players), "limit": limit}
    verdict = tr(_FAIRNESS[finding.kind], **values, **ends)
    message = phrase("At {players} players, {best} wins {most} of games and {worst} wins {least}.")
    shares = tr(message, players=finding.players[0], **ends)
    if not finding.flaw:
        return Said(paragraph(verdict, shares))
    _, *others = finding.players
    elsewhere = tr("The gap is too wide {at} as well.", at=at_counts(others)) if others else ""
    rule = tr("We call a gap of over {limit:g} wins in 100 games a flaw.", limit=limit)
    return Said(paragraph(verdict, shares, elsewhere), rule)


def _scores(figures: Figures, finding: Finding) -> Said:
    headline = tr(
        "Among {players} masters, {best} gets {most} {unit} a game, and {worst} gets {least}.",
        players=finding.players[0],
        unit=units(figures.game.terms.score),
        **_ends(figures, finding, "count"),
    )
    return Said(headline, tr("These are the best and the worst. We set no limit in points."))


def _flaw(figures: Figures, finding: Finding) -> Said:
    name, rows = finding.chart.where["metric"], figures.rows(finding.chart)
    metric = figures.metric(name)
    headline = tr(
        metric.if_flawed or phrase("{figure} is past our limit: {values}."),
        values=by_counts(rows[rows["players"].isin(finding.players)]),
        figure=metric_title(figures, name),
        prize=translated(figures.game.terms.prize),
    )
    above = phrase("We call it a flaw above {limit:.0%}.")
    below = phrase("We call it a flaw below {limit:.0%}.")
    return Said(headline, tr(below if metric.better > 0 else above, limit=metric.limit))


def _figure(figures: Figures, finding: Finding) -> Said:
    name, values = finding.chart.where["metric"], by_counts(figures.rows(finding.chart))
    message = _AIMS.get(name, phrase("{figure}, among masters: {values}."))
    is_turns = name == "length" and figures.game.terms.step == "turn"
    text = tr("A turn in which nobody has a choice is not counted.") if is_turns else ""
    return Said(tr(message, figure=metric_title(figures, name), values=values), text)


def _by_level(figures: Figures, finding: Finding) -> Said:
    """List the figure of each kind of player. It need not rise or fall steadily with skill."""
    rows = figures.rows(finding.chart, finding.players[0]).to_dict("records")
    listed = tr(
        "{figure} {at}, by level of play: {values}.",
        figure=metric_title(figures, finding.chart.where["metric"]),
        at=at_counts(finding.players),
        values=tr(", ").join(among(told(row), row["strategy"]) for row in rows),
    )
    weaker = listing(map(players_of, finding.names))
    flaw = tr("That is a flaw for {players}, though not for masters.", players=weaker)
    return Said(paragraph(listed, flaw if finding.names else ""))


def _ladder(figures: Figures, finding: Finding) -> Said:
    [players], master = finding.players, _row(figures, finding, MASTER)
    if figures.game.for_points:
        headline = tr(
            "At {players} players, one master among novices gets {own} {unit} a game, and each "
            "novice {others}.",
            players=players,
            own=told(master, "score", "count"),
            unit=units(figures.game.terms.score),
            others=told(master, "opponent_score", "count"),
        )
        return Said(headline)
    headline = tr(
        "At {players} players, one master among novices wins {master} of games, and one casual "
        "player {casual}.",
        players=players,
        master=told(master, "win_share"),
        casual=told(_row(figures, finding, CASUAL), "win_share"),
    )
    fair = figures.game.fair_share(players)
    return Said(paragraph(headline, tr("A fair share is {fair:.0%}.", fair=fair) if fair else ""))


def _steps(figures: Figures, finding: Finding) -> Said:
    headline = tr_count(
        "Skill against luck: a master is about {count} step above random play {at}.",
        "Skill against luck: a master is about {count} steps above random play {at}.",
        round(_row(figures, finding, "basic")["steps"]),
        at=at_counts(finding.players),
    )
    return Said(paragraph(headline, tr("Each step wins twice as often as the one below it.")))


def _styles(figures: Figures, finding: Finding) -> Said:
    beaten = phrase("A simpler way to play beats a table of experts {at}: {names}.")
    unbeaten = phrase("None of our simpler ways to play is shown to beat a table of experts {at}.")
    names, at = listing(map(translated, finding.names)), at_counts(finding.players)
    fitted = tr("The expert was fitted to the printed rules, so it may play others badly.")
    return Said(tr(beaten, at=at, names=names), fitted) if names else Said(tr(unbeaten, at=at))


def _cards(figures: Figures, finding: Finding) -> Said:
    chart, terms = finding.chart, figures.game.terms
    headline = tr(
        _CARDS[finding.kind],
        cards=some_of((label(figures, chart.by, each) for each in finding.names), _MOST_NAMED),
        value=told(_row(figures, finding, finding.names[0]), chart.value),
        at=at_counts(finding.players),
        fair=figures.game.fair_share(finding.players[0]),
        tally=chart.where.get("tally"),
        unit=units(terms.score),
        prize=translated(terms.prize),
    )
    return Said(headline, tr("This says what happens, and not why. To see that, change the rule."))
