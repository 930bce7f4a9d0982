"""Shows people's levels, and their games beside simulated ones."""

from collections.abc import Iterator
from functools import partial
from pathlib import PurePath
from statistics import fmean

from rich.console import RenderableType

from analyzer.common.sheets import some_of
from analyzer.common.text import command_line, in_words, plural, readable
from analyzer.displays.shared import Words, table_heading
from analyzer.model.result_data import ResultData
from analyzer.studies.playtests.figures import Figure
from analyzer.studies.playtests.report import Playtests
from kernels.core.records import TOP_LEVEL
from reports.exhibits import Exhibit
from reports.number_format import format_amount, format_estimate, format_range
from reports.terminal import text_table, to_paste

_WIDE = TOP_LEVEL // 2
_MOST_NAMED = 3
_NEAR_FAIR = 0.1


def words(result: Playtests) -> Words:
    """Says whether the simulation fits, how strong each person is, their pace, and what to run."""
    table, games = result.setups[0], plural(result.games, "game")
    fits = [f"The simulation looks like this table, as far as {games} can show."]
    summary = [
        *(fits if result.fits else _misfit(result)),
        *_level_findings(result),
        *_pace_findings(result),
    ]
    steps = dict(_next_steps(result))
    blank = {"text": "", "figures": {}, "exhibit": "levels", "cure": ""}
    evidence = [{"headline": what, "commands": [how], **blank} for what, how in steps.items()]
    return Words(
        table_heading(result, f"{games} in {readable(PurePath(result.sheet.path).name)}"),
        [*summary, *(f"{what}: {how}" for what, how in steps.items())],
        [
            *result.sheet.notes,
            "A level is the setting of the dial that gets results like that person's. People make "
            "other mistakes than it does, and are taken to be as strong in every game.",
            *table.game.terms.caveats(table.rules),
        ],
        {"summary": summary, "evidence": evidence},
    )


def _misfit(result: Playtests) -> Iterator[str]:
    """Says what differs from the simulation, and what may be the cause."""
    game = result.setups[0].game
    suspects = ("the deck or " if game.decks else "") + ("a reading" if game.readings else "a rule")
    yield (
        f"No levels explain these results, so {suspects} is probably not the one that was played. "
        "Over many games, people who play unlike the dial can also do this. The levels go mostly "
        "by who won, and are a rough guide."
    )
    impossible = [
        f"a score of {value:,} ({place})"
        if figure == Figure.SCORE
        else f"{value:,} {game.terms.step}s ({place})"
        for figure, value, place in result.impossible
    ]
    if impossible:
        yield f"These rules cannot give {some_of(impossible, _MOST_NAMED, 'or')}."
    differing = [each for each in result.figures if each.differs]
    for each in sorted(differing, key=lambda each: -each.distance)[:_MOST_NAMED]:
        usual = format_range(each.simulated.low or 0, each.simulated.high or 0, each.unit)
        yield (
            f"At those levels, {each.figure} is {format_amount(each.real, each.unit)} in the "
            f"sheet, against {usual} in simulated ones."
        )
    if not differing and not impossible:
        yield "No one figure is unusual, but they do not go together as in simulated games."
    if game.readings:
        yield f"The readings are {in_words(game.readings)}. --set changes one."


def _level_findings(result: Playtests) -> Iterator[str]:
    for each in result.players:
        yield "{} plays like level {}, and could be from {} to {}.".format(each.name, *each.level)
    if any((each.level.high or 0) - (each.level.low or 0) >= _WIDE for each in result.players):
        has_length = any(each.length is not None for each in result.sheet.games)
        column = "" if has_length else f", and a column of {result.setups[0].game.terms.step}s,"
        yield (
            "Scores show the gaps between people better than where they all stand, so the "
            f"intervals tend to move together. More games{column} would narrow them."
        )


def _pace_findings(result: Playtests) -> Iterator[str]:
    if result.pace:
        minutes = fmean(each.minutes for each in result.sheet.games if each.minutes)
        is_sealed = result.setups[0].game.kernel.has_sealed_choices
        yield (
            f"A game took {minutes:.3g} minutes, which is {format_estimate(*result.pace)} seconds "
            f"for each decision{', with sealed choices counted once' if is_sealed else ''}."
        )


def _next_steps(result: Playtests) -> Iterator[tuple[str, str]]:
    """What the user may want to do next, each with its flags or its command."""
    table = result.setups[0]
    yield f"To seat {in_words(result.regulars)}", command_line(*result.arguments)
    if result.fits and table.game.handicaps:
        weakest, fair = min(table.lineup, key=lambda each: each.level), 1 / table.players
        target = f"{fair - _NEAR_FAIR:.2g}<win_share[{weakest.name}]<{fair + _NEAR_FAIR:.2g}"
        name = result.regulars[table.lineup.index(weakest)]
        yield f"To give {name} a fair chance", table.command("suggest", "--target", target)


def terminal(result: ResultData) -> Iterator[RenderableType]:
    people = [
        [
            each["name"],
            f"{each['games']:,}",
            f"{each['wins']:.0%}",
            "{mean} ({low} to {high})".format_map(each["level"]),
        ]
        for each in result.document["players"]
    ]
    yield text_table("People", ["name", "games", "top score", "level"], people)
    figures = [
        [
            each["figure"].removeprefix("the "),
            format_amount(each["real"], each["unit"]),
            format_range(each["simulated"]["low"], each["simulated"]["high"], each["unit"])
            + (" *" if each["differs"] else ""),
        ]
        for each in result.document["figures"]
    ]
    differs = any(each["differs"] for each in result.document["figures"])
    footer = "* Outside that range, as 1 figure in 20 is by luck." if differs else ""
    headers = ["per game", "your sheet", "95% of simulated sheets"]
    yield text_table("Beside the simulation, at those levels", headers, figures, footer)
    for each in result.document["evidence"]:
        yield to_paste(each["headline"], each["commands"][0])


def exhibits(result: ResultData) -> Iterator[Exhibit]:
    from reports.charts import playtest_charts

    verdict = "looks like" if result.document["fits"] else "does not look like"
    yield Exhibit(
        "spreads",
        f"The simulation {verdict} this table",
        "The simulated games have the sheet's line-ups, at about the levels that fit best. "
        "A margin of 0 is a tie. Whiskers hold about 95% of simulated sheets of this size.",
        partial(playtest_charts.spreads, table=result.tables["spreads"]),
    )
    yield Exhibit(
        "levels",
        "How strong each person is",
        "Lines are 95% intervals. Level 0 plays at random, and level 100 is the master.",
        partial(playtest_charts.levels, table=result.tables["players"]),
        "players",
    )
