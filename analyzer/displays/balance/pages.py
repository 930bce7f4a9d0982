"""The report in words: each game's first page, the evidence behind it, and the method."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby
from textwrap import shorten
from typing import Any

from analyzer.common.text import command_line
from analyzer.displays import wording
from analyzer.displays.balance import evidence
from analyzer.displays.balance.names import variant_name
from analyzer.displays.balance.rule_sentences import cure_figures, cure_sentences
from analyzer.displays.balance.sentences import Said, say
from analyzer.displays.shared import Words
from analyzer.displays.trust import MET_NOBODY
from analyzer.model.options import name_options
from analyzer.model.strategy import EXPERT, MASTER
from analyzer.studies.balance.findings import FIRST_PAGE_FINDINGS, Finding, Kind
from analyzer.studies.balance.plan import Plan
from analyzer.studies.balance.report import Balance, GameReport
from analyzer.studies.results import as_json
from analyzer.studies.tidy_tables import tidy
from reports import exhibits
from reports.language import current_language, listing, paragraph, phrase, tr, translated
from reports.number_format import format_columns

_SIZES = {"quick": phrase("quick"), "default": phrase("default"), "thorough": phrase("thorough")}
_MOST_SUMMARY_LETTERS, _MOST_CHANGES_TOLD, _MOST_ADVISED = 200, 2, 3


def words(result: Balance) -> Words:
    """Write the whole report, in the current language."""
    games, found, tables = [], list[exhibits.Finding](), dict[str, Any]()
    summary, notes, method = list[str](), list[str](), dict[str, str]()
    for part in map(_with_labels, result.parts):
        plan, game = part.plan, part.plan.game
        said = [_said(part, each) for each in part.findings]
        warnings = wording.weakness_warnings(part.masters)
        page = _first_page(part, said, warnings)
        games.append(part.document() | {"source": _source(plan), "first_page": page})
        tables[f"{game.name}-cards"] = part.figures.tables.get("cards", ())
        tables[f"{game.name}-first-page"] = tidy(
            {"finding": number} | row
            for number, each in enumerate(part.findings[: len(page["findings"])], 1)
            for row in evidence.chart_rows(part.figures, each)
        )
        found += [exhibits.Finding(each, "", part=page["title"]) for each in warnings]
        found += map(partial(_with_evidence, part), part.findings, said)
        prefix = f"{page['title']}: " if len(result.parts) > 1 else ""
        summary += [prefix + each for each in (*warnings, *page["findings"])]
        notes += [prefix + each for each in _notes(plan)]
        method |= {prefix + topic: text for topic, text in _method(plan)}
    heading = tr(
        "Balance of {names}: {size} size, seed {seed}",
        names=listing(_name(each.plan) for each in result.parts),
        size=tr(_SIZES[result.size]),
        seed=result.seed,
    )
    keys = {"lang": current_language(), "by_game": games, "summary": summary, "evidence": found}
    findings = [f"{each.part}: {each.as_text()}" for each in found]
    tables = {name: table for name, table in tables.items() if len(table)}
    return Words(heading, findings, notes, as_json(keys | {"method": method}), tables=tables)


def _with_labels(part: GameReport) -> GameReport:
    """The same part, with a built-in game's cards named in the current language."""
    if not (cards := part.plan.game.cards) or "cards" not in part.figures.tables:
        return part
    labels = {each.name: each.label for each in cards.listed(part.plan.focus.rules)}
    table = part.figures.tables["cards"]
    tables = {**part.figures.tables, "cards": table.assign(label=table["card"].map(labels))}
    return replace(part, figures=replace(part.figures, tables=tables))


def _said(part: GameReport, finding: Finding) -> Said:
    """Put a finding into words, with any cure, or any rule that makes this one pointless."""
    headline, text = say(part.figures, finding)
    if finding is part.cured and part.cure:
        headline = paragraph(headline, *cure_sentences(part.figures, part.cure, part.for_whom))
        text = paragraph(text, *cure_figures(part.for_whom))
    if finding.is_advice and (other := part.absorbed.get(finding.chart.where["variant"])):
        same = phrase("Together with {rule}, it is the same game as {rule} alone.")
        headline = paragraph(headline, tr(same, rule=variant_name(part.figures, other)))
    return Said(headline, text)


def _with_evidence(part: GameReport, finding: Finding, said: Said) -> exhibits.Finding:
    game, table = part.plan.game, "claims" if finding.kind == Kind.CLAIM else finding.chart.table
    if finding.is_advice:
        said = Said(variant_name(part.figures, finding.chart.where["variant"]), paragraph(*said))
    return exhibits.Finding(
        *said,
        evidence.figures_of(part.figures, finding),
        f"{game.name}-{table}",
        evidence.commands(part.plan, finding),
        evidence.cure_command(part.plan, finding),
        part=translated(game.title),
    )


def _first_page(part: GameReport, said: list[Said], warnings: list[str]) -> dict[str, Any]:
    """Write what a publisher who reads nothing else should know."""
    game, told, advice = part.plan.game, [], []
    for finding, (text, _) in zip(part.findings, said, strict=True):
        if finding.is_advice:
            name = finding.chart.where["variant"]
            rule = wording.describe_variant(game, name)
            advice.append({"variant": variant_name(part.figures, name), "rule": rule, "text": text})
        else:
            told.append(text)
    return {
        "title": translated(game.title),
        "about": paragraph(*warnings, *_about(part)),
        "findings": told[:FIRST_PAGE_FINDINGS],
        "advice": advice[:_MOST_ADVISED],
        "limits": paragraph(*_limits(part)),
    }


def _about(part: GameReport) -> Iterator[str]:
    """Introduce the game and its players."""
    plan, best = part.plan, part.best_counts
    yield shorten(translated(plan.game.terms.summary), _MOST_SUMMARY_LETTERS, placeholder="…")
    tested = phrase("We tested {game} {at}. Figures are for self-taught, simulated masters.")
    sizes = [each.players for each in plan.master_tables]
    yield tr(tested, game=wording.title_of(plan.focus), at=wording.at_counts(sizes))
    if any(each.flaw for each in part.findings) and len(best) < len(sizes):
        yield tr("Its flaws are mildest {at}.", at=wording.at_counts(best))


def _limits(part: GameReport) -> Iterator[str]:
    """Say what the page assumes, and how far its masters can be beaten."""
    plan, changes = part.plan, part.plan.focus.changed_options
    if len(changes) > _MOST_CHANGES_TOLD:
        yield tr("{count} rules were changed, which the evidence lists.", count=len(changes))
    elif changes:
        rules = (wording.rule_sentence(plan.game, *each) for each in changes.items())
        yield tr("The rules were changed: {rules}", rules=paragraph(*rules))
    yield from wording.rule_caveats(plan.focus, briefly=True)
    if (gains := part.figures.tables.get("exploitability")) is not None:
        yield _gain(gains.sort_values("gain").iloc[-1])
    elif not all(each.check and each.check.trust == "solved" for each in part.masters):
        yield tr("The best play may do better than these masters.")
    if any(each.check and each.check.met_nobody for each in part.masters):
        yield tr(MET_NOBODY)
    yield tr("People may play differently.")


def _gain(row: Any) -> str:
    """Say how far a master can be beaten."""
    gain = format_columns(row, "gain", unit := row["unit"], signed=True)
    message = phrase("Our best counter-strategy gained {gain} on a master {at}.")
    if row["exact"]:
        gain = f"{row['gain'] * (100 if unit == 'rate' else 1):.2g}"
        message = phrase("No rival can gain over {gain} on a master {at}.")
    amount = (
        phrase("{gain} wins in 100 games") if unit == "rate" else phrase("{gain} {unit} a game")
    )
    gain = tr(amount, gain=gain, unit=translated(unit))
    return tr(message, gain=gain, at=wording.at_counts([row["players"]]))


def _name(plan: Plan) -> str:
    changed = [name_options([each]) for each in plan.focus.changed_options.items()]
    return wording.title_of(plan.focus) + (f" ({', '.join(changed)})" if changed else "")


def _games(plan: Plan) -> str:
    message = phrase("Games at each table: {masters:,} among masters, and {others:,} among others.")
    return tr(message, masters=plan.games_of(MASTER), others=plan.games_of(EXPERT))


def _source(plan: Plan) -> str:
    """Say where a chart comes from, since it may be passed on alone."""
    played = tr("{game}: simulated players, seed {seed}.", game=_name(plan), seed=plan.seed)
    return paragraph(played, _games(plan), *wording.caveats(plan.focus))


def _notes(plan: Plan) -> Iterator[str]:
    yield from wording.caveats(plan.focus, with_minutes=True)
    if plan.has_rivals and 1 in plan.game.players:
        alone = command_line("analyzer", "balance", plan.game.typed, "--players", 1)
        yield tr("The game for one has a report of its own: {command}", command=alone)


def _method(plan: Plan) -> Iterator[tuple[str, str]]:
    """Explain what one game's report played and assumed, topic by topic."""
    game, deck = plan.game, plan.focus.deck
    players = tr(
        "They are programs, which see only what a person at the table sees. A master learns one "
        "table by playing itself, or solves it. Findings are among masters, unless they say "
        "otherwise. From weak to strong, there are novices, casual players, experts and masters."
    )
    origin = translated(game.roster.origin if game.roster else "")
    yield tr("Players"), paragraph(players, origin, _games(plan))
    flaws = tr(
        "A flaw is a figure whose whole interval is past a limit. The limits are our rules of "
        "thumb, and your aims may differ."
    )
    yield tr("Flaws"), flaws
    if plan.variants:
        changes = tr(
            "Rules are compared on the same deals. The margin is {margin:g} in 100 games. A "
            "change's interval is widened for the number of comparisons. The change is large if "
            "that lies wholly beyond the margin, and too small to matter if it lies wholly inside. "
            "It depends if weaker players, or experts under another reading of an unclear rule, "
            "find a large change the other way.",
            margin=100 * plan.margin,
        )
        yield tr("Changes"), changes
    if game.claims:
        decks = tr(
            "Experts played {games:,} games on each of {decks} plausible decks, at each count. A "
            "change that goes the same way on under three quarters of them depends on the cards.",
            games=plan.deck_games,
            decks=plan.decks,
        )
        tried = (decks, tr(game.claims.plausible_decks)) if plan.decks else ()
        yield tr("The claims"), paragraph(tr(game.claims.statement), *tried)
    if hasattr(deck, "cards"):
        for kind, rows in groupby(deck.cards(), lambda row: row.kind):
            values = (str(row.value) for row in rows for _ in range(row.copies))
            yield tr("Cards of the kind {kind}", kind=translated(kind)), ", ".join(values)
    # Unchibasami's first assumption is its cards, which a whole deck file replaces.
    if assumed := game.terms.assumptions[0 if getattr(deck, "assumed", True) else 1 :]:
        yield tr("Assumed, where the rulebook is silent"), paragraph(*map(translated, assumed))
