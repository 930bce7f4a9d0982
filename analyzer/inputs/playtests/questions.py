"""Stops where a playtest sheet is in doubt, and names the flag that settles it."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import combinations

from analyzer.common.errors import InputError, one_of, quoted
from analyzer.common.numbers import plain
from analyzer.common.sheet_lines import Line
from analyzer.common.sheets import SheetTable, some_of
from analyzer.common.text import command_line
from analyzer.inputs.playtests.cells import WHAT_WAS_PLAYED, value_in
from analyzer.inputs.playtests.labels import (
    SECTION,
    TAB,
    is_occasion,
    is_title_of,
    letters_in,
    subject_of,
)
from analyzer.inputs.playtests.log import LoggedRules, logged_rules
from analyzer.model.game import Game
from analyzer.model.rules import Limits

_PENALTIES = re.compile(r"\bpenalt|失点")
Results = Sequence[tuple[Mapping[str, float], Collection[str]]]  # each game's scores and winners


def ask_about_columns(doubtful: Sequence[str], people: Iterable[str]) -> None:
    """Asks whether the doubtful columns are people."""
    if doubtful:
        raise InputError(
            f"is the column {some_of(map(quoted, doubtful), joint='or')} a person? Name every "
            f"column that is one, as in: {_person_flags(people) or '--person NAME'}"
        )


def ask_about_names(
    people: Sequence[str], games: Sequence[Collection[str]], chosen: Collection[str]
) -> None:
    """Asks about two names that nearly match, and are never in one game."""
    have_met = {pair for names in games for pair in combinations(sorted(names), 2)}
    for one, other in combinations(sorted(people), 2):
        is_settled = (one, other) in have_met or {one.casefold(), other.casefold()} <= {*chosen}
        if not is_settled and _nearly_match(one, other):
            raise InputError(
                f"are {quoted(one)} and {quoted(other)} one person? If so, spell them alike. If "
                f"not, name everyone: {_person_flags(people)}"
            )


def _nearly_match(one: str, other: str) -> bool:
    """Whether one name could be a misspelling, or a short form, of the other."""
    if re.findall(r"\d+", one) != re.findall(r"\d+", other):  # Numbers tell players apart.
        return False
    fewer, more = sorted(({*re.findall(r"\w+", each.casefold())} for each in (one, other)), key=len)
    if fewer and fewer <= more:  # as Aki and Aki Tanaka
        return True
    one, other = letters_in(one) or one, letters_in(other) or other
    likeness = SequenceMatcher(None, one, other).ratio()
    return likeness >= (0.66 if one[:1] == other[:1] else 0.8)


def _person_flags(people: Iterable[str]) -> str:
    return command_line(*(word for name in people for word in ("--person", name)))


def refuse_games_as_columns(table: SheetTable, columns: Sequence[int]) -> None:
    """Refuses a table whose columns of numbers are headed `Game 1` and the like, beside names."""
    headings = [table.headings[at] for at in columns]
    are_games = all(is_occasion(each) and re.search(r"\d", each) for each in headings)
    has_names = columns[0] > table.used()[0] and table.column("date", "game") is None
    if are_games and has_names:
        raise InputError(
            f"{table.header.place}: the columns {some_of(map(quoted, headings))} look like games, "
            "but each game must be a row. Copy the table, and paste it transposed in a new sheet."
        )


def check_only(
    tables: Mapping[SheetTable, Sequence[Line]], column: str, values: Collection[str]
) -> None:
    """Refuses an --only that names no column, or a value that the column never has."""
    headings = (plain(text) for table in tables for text in table.headings.values())
    one_of(column, dict.fromkeys(headings), "column")
    found = [plain(row.cell(table.named(column))) for table in tables for row in tables[table]]
    if absent := sorted({*values} - {*found}):
        raise InputError(
            f"no row has {quoted(absent[0])} under {quoted(column)}. --only takes COLUMN=VALUE, "
            f"and that column has {some_of(map(quoted, found))}."
        )


def ask_about_labels(
    tables: Mapping[SheetTable, Sequence[Line]], settled: Collection[str], game: Game
) -> None:
    """Asks where the rows are of several titles or versions, or all of another title."""
    labels: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    headings = {}
    for table, rows in tables.items():
        typed = [row for row in rows if not logged_rules(table, row)]
        for at, role in table.roles.items():
            key = role, plain(table.headings[at])
            if role in WHAT_WAS_PLAYED and key[1] not in settled:
                headings[key] = table.headings[at]
                labels[key] |= {value_in(row.cell(at)): row.cell(at) for row in typed}
    for (role, name), found in labels.items():
        own = any(is_title_of(game, label) for label in found)
        values, heading = list(found.values()), headings[role, name]
        # A column headed `game` may number the games, or give their titles.
        has_titles = role == "title" or own or any(re.fullmatch(r"\D{4,}", each) for each in found)
        if role == "game" and not has_titles:
            continue
        if len(values) > 1 or (role in ("title", "game") and any(values) and not own):
            raise _which_rows(f"the column {quoted(heading)} has", heading, values, game)


def ask_about_sections(
    tables: Mapping[SheetTable, Sequence[Line]], settled: Collection[str], game: Game
) -> list[str]:
    """Asks where tabs or titles differ in more than their dates. Returns those that are pooled."""
    typed = [
        (table, row) for table in tables for row in tables[table] if not logged_rules(table, row)
    ]
    pooled: list[str] = []
    for at, what in (TAB, "its tabs are"), (SECTION, "its sections are"):
        values = list(dict.fromkeys(row.cell(at) for _, row in typed))
        if len(values) > 1 and (heading := typed[0][0].headings[at]) not in settled:
            if len({subject_of(value, game) for value in values}) > 1:
                raise _which_rows(what, heading, values, game)
            pooled += filter(None, values)
    return pooled


def _which_rows(what: str, heading: str, values: Sequence[str], game: Game) -> InputError:
    """The question, with an answer that keeps the last value, or the last to name the game."""
    likely = [value for value in values if is_title_of(game, value)] or values
    flag = command_line("--only", f"{heading}={likely[-1]}")
    return InputError(
        f"{what} {some_of(map(quoted, values))}. Which rows are games of {game.name} by these "
        f"rules? Give this for each value to keep: {flag}"
    )


def other_rules(logged: Sequence[LoggedRules]) -> InputError:
    """The fault of a log that holds no game by the rules that were given."""
    advice = "Give the game, --set, --deck and --handicap that were played."
    if last := next((each for each in reversed(logged) if each.title), None):
        flag = command_line("--only", f"rules={last.rules}")
        advice += f" If a change since then makes no difference, give: {flag}"
    return InputError(f"all its games had other rules: {some_of(map(str, logged))}. {advice}")


def are_places(results: Results) -> bool:
    """Whether every game's numbers rank its players from 1."""
    ranks = [sorted(scores.values()) for scores, _ in results]
    is_ranking = all(rank in range(1, at + 2) for each in ranks for at, rank in enumerate(each))
    return is_ranking and any(each[-1] > 1 for each in ranks)


def ask_who_wins(results: Results, headings: Iterable[str], game: Game, limits: Limits) -> None:
    """Asks where the lowest number may be the best."""
    has_points = "score" not in game.lacks
    # By each winner that the sheet names: 1 for having the highest number, -1 for the lowest.
    signs = [
        (scores[name] == max(scores.values())) - (scores[name] == min(scores.values()))
        for scores, winners in results
        for name in winners
    ]
    if (
        has_points
        and limits.highest_score <= 0
        and any(max(each.values()) > 0 for each, _ in results)
    ):
        doubt = f"no score in {game.name} is above 0, so these numbers look like penalties"
    elif sum(signs) < 0:
        doubt = "its winners mostly have the lowest number"
    elif sum(signs) > 0:
        return
    elif are_places(results) and (len(results) > 2 or not has_points):
        doubt = "its numbers look like places, with 1 for the winner"
    elif any(_PENALTIES.search(plain(heading)) for heading in headings):
        doubt = "its headings speak of penalties"
    else:
        return
    raise InputError(f"{doubt}. Say who wins, with --lowest-wins or --highest-wins.")
