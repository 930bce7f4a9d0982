"""Reads the words around the scores: tabs' names, titles, and the labels of rows and columns."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from unicodedata import normalize

from analyzer.common.errors import quoted
from analyzer.common.numbers import plain
from analyzer.common.sheet_lines import Line
from analyzer.common.sheets import Sheet, SheetTable, is_total
from analyzer.inputs.playtests import cells
from analyzer.model.game import Game

# The columns that are added to each table, for what stands outside it.
TAB, SECTION = -1, -2
_VERSION = re.compile(
    r"\b(v|ver|version|rev|revision|mk|proto|prototype|draft|build|iteration)[ .:#]*\d[\w.]*"
    r"|\b(version|rev|prototype) [a-z]\b|バージョン ?\d+|第?\d+版"
)
_OCCASION = re.compile(
    r"\b(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?"
    r"|oct(ober)?|(nov|dec)(ember)?|(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?"
    r"|spring|summer|autumn|fall|winter|morning|afternoon|evening|night|today|yesterday"
    r"|same( day)?|ditto|unknown)(?![a-z])"
    r"|\b(g|game|match|round|play|playtest|session|day|week|month|sheet|table|no)[ .#]*"
    r"(\d+|one|two|three|four|five|six)\b"
    r"|(シート|第|ゲーム)?\d+(st|nd|rd|th|[年月日週回]目?|戦|試合)*|[月火水木金土日]曜日?|同上"
)
_FILLER = re.compile(
    r"\b(our|my|the|of|in|on|game|games|playtests?|results|scores|log|date|day|sheet)\b|結果|記録"
)
_DECIMAL = re.compile(r"(?<![\d.])\d\.\d(?![\d.])")  # as a version may be numbered


@lru_cache(maxsize=4096)
def letters_in(text: str) -> str:
    """The text without case, accents, spaces and punctuation."""
    return "".join(filter(str.isalnum, normalize("NFKD", text.casefold())))


def _names_of(game: Game) -> list[str]:
    """The game's names. A game file's title may go on past its first sentence."""
    names = game.name, game.name.removesuffix(".py"), game.title.partition(".")[0]
    return list(filter(None, map(letters_in, names)))


def is_title_of(game: Game, label: str) -> bool:
    """Whether a label names the game."""
    return any(name in letters_in(label) for name in _names_of(game))


def is_occasion(label: str) -> bool:
    """Whether a label says no more than when a game was played, or gives its number."""
    return not letters_in(_OCCASION.sub("", plain(label)))


def subject_of(label: str, game: Game) -> str:
    """What a tab's name or a title says, besides the game's name and when it was played."""
    text = plain(label)
    versions = [each[0] for pattern in (_VERSION, _DECIMAL) for each in pattern.finditer(text)]
    rest = letters_in(_FILLER.sub("", _OCCASION.sub("", text)))
    return re.sub("|".join(_names_of(game)), "", rest) + " ".join(versions)


def _role_of(label: str, game: Game) -> str:
    """`version` or `title`, where the label is plainly one."""
    if _VERSION.match(plain(label)):
        return "version"
    return "title" if is_title_of(game, label) and not subject_of(label, game) else ""


def find_versions(table: SheetTable, rows: Sequence[Line], game: Game) -> None:
    """Gives its role to a column of versions or titles, whatever its heading."""
    for at in table.used():
        if not table.roles.get(at):
            roles = {_role_of(label, game) for label in {row.cell(at) for row in rows}}
            if role := max(roles, default=""):
                table.roles[at], table.headings[at] = role, table.name(at)


def summary_rows(
    table: SheetTable, rows: Sequence[Line], people: Collection[int], game: Game
) -> set[str]:
    """The places of the rows that have words where the others have a date or a number."""
    columns = [at for role in ("date", "game") for at in table.best.get(role, ())]
    first = table.used()[0]
    if not columns and not table.roles.get(first) and first not in people:
        columns = [first]
    like, unlike = set[str](), set[str]()
    for at in columns:
        labels = {row.place: row.cell(at) for row in rows}
        if at in table.headings:  # Without a heading, it may be empty but for such rows.
            labels = {place: text for place, text in labels.items() if not cells.is_blank(text)}
        dated = {place for place, text in labels.items() if text[:1].isdigit() or is_occasion(text)}
        if 2 * len(dated) < len(labels):  # They may be in another language, as `Partie 1` is.
            dated |= {place for place, text in labels.items() if re.search(r"\d", text)}
        if 2 * len(dated) >= len(labels):
            like |= dated
            unlike |= {each for each in labels.keys() - dated if not _role_of(labels[each], game)}
    return unlike - like


def add_sections(sheet: Sheet, tables: dict[SheetTable, list[Line]], game: Game) -> None:
    """Gives each row of these tables two more cells: its tab's name, and the title above it."""
    games = {row.place: row for rows in tables.values() for row in rows}
    headers = {table.header.place for table in tables}
    tab, section, is_first = "", "", True
    titles, occasions = list[str](), list[str]()
    for line in sheet.lines:
        if line.tab != tab:
            tab, section, titles = line.tab, "", []
        if line.place in headers:
            is_first = True
        elif line.place in games:
            title, titles = " ".join(titles), []
            # Words between two games of a table may be only a remark.
            is_sibling = len(title.split()) < 4 and _role_of(section, game)
            if title and (is_first or is_sibling or _role_of(title, game)):
                section = title
            labels, is_first = {TAB: tab, SECTION: section}, False
            games[line.place].cells.update({at: text for at, text in labels.items() if text})
        elif title := _title_in(line, game):
            titles.append(title)
        elif len(line.cells) == 1 and is_occasion(when := min(line.cells.values())):
            occasions.append(when)
    if len(occasions) > 1:
        sheet.notes["Pooled"] += map(quoted, occasions)
    for table in tables:
        for at, name in (TAB, "tab"), (SECTION, "section"):
            table.headings[at] = name if table.named(name) is None else f"{name} name"


def _title_in(line: Line, game: Game) -> str:
    """The line's text, if it could say what was played, as `Catan` or `Version:,2` does."""
    first, *others = line.cells.values()
    text = " ".join([first, *others]).removeprefix("# ")
    is_field = len(others) == 1 and cells.COLUMNS.role_of(first) in cells.WHAT_WAS_PLAYED
    could_be = not others and subject_of(text, game) and not is_total(text)
    return text if is_field or could_be or _role_of(text, game) else ""
