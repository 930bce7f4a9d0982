"""The columns of a playtest sheet, and the values in them."""

import re
from collections.abc import Collection
from functools import lru_cache
from unicodedata import normalize

from analyzer.common.errors import InputError, quoted
from analyzer.common.numbers import plain, refuse_ambiguous_point
from analyzer.common.sheet_lines import Line
from analyzer.common.sheets import NOTES, Column, Columns, Layout, SheetTable, whole_in


def _of_a_player(words: str) -> str:
    """A pattern for headings such as `Score`, `Score 2`, `P2 score` and `Opponent's score`."""
    return rf"((player|p|プレ[イー]ヤー)\d+s?|opponents?)?の?({words.replace(' ', '|')})\d*"


# Any other heading may be a person's name, so none of these may be a likely one.
COLUMNS = Columns(
    Column("date", "day played dateplayed 日付 日時 日にち", "timestamp タイムスタンプ"),
    Column(
        "game",
        "(game|play)(no|number|#) playid match ゲーム 試合 回 回戦",
        "gameid # no id number index 番号",
    ),
    Column("title", "game(name|title) boardgame タイトル ゲーム名"),
    Column(
        "version",
        "(game|rules?)version ver variant edition build deck proto(type)? iteration revision "
        "版 バージョン 試作",
    ),
    Column("rules", "ruleset ルール"),
    Column(
        "player",
        r"(player|プレ[イー]ヤー|opponent)\d*(name)?\d* p\d+(name)? (name|名前)\d* person who",
    ),
    Column(
        "score",
        _of_a_player("score finalscore points pts lines 得点 点数 スコア 点"),
        _of_a_player("place rank penalty penalties penaltypoints 順位 失点"),
    ),
    Column("winner", _of_a_player("winners? win won whowon 勝者 勝敗"), _of_a_player("result")),
    Column("loser", "敗者"),
    Column("winner_score", "winn(ers?|ing)(score|points|pts) 勝者の?(得点|点数|スコア)"),
    Column("loser_score", "los(ers?|ing)(score|points|pts) 敗者の?(得点|点数|スコア)"),
    Column("order", _of_a_player("start(ing)?position turnorder 手番順")),
    Column(
        "first",
        "firstplayer starter started start(ing)?player (who)?wentfirst whostarted 先手 先攻",
    ),
    Column("minutes", "mins duration time (game|play|playing)time 分 時間 所要時間 プレイ時間"),
    Column("rounds", "round ラウンド ラウンド数"),
    Column("turns", "turn ターン ターン数 手番 手番数"),
    NOTES,
    Column(
        "other",
        "position seat total sum average margin difference (numberof|#of|noof|num|#)?players "
        "playercount length seed location session year 合計 場所 人数",
    ),
)
WHAT_WAS_PLAYED = ("game", "title", "version", "rules")
_OTHER_UNIT = re.compile(r"[(\[] ?(s|secs?|seconds|h|hrs?|hours|秒|時間) ?[)\]]")
_BLANK = re.compile(r"[-‐-―ー]*|n/?a|none|null|nan|absent|sat out|休み?|不参加|なし")  # noqa: RUF001
_UNITS = r" ?(pts?|points?|vp|lines?|turns?|rounds?|点|本|ターン|ラウンド|回|位|st|nd|rd|th)$"
_HALF = re.compile(r"0?[.,]50?|1⁄2")  # noqa: RUF001
_FRACTION = re.compile(r"[-+]?[0-9]*[.,][0-9]+")
_DATE = re.compile(r"[0-9]{1,4}([-/.年月][0-9]{1,4}){2}日?([ t][0-9:]+)?")
_MINUTES = re.compile(
    r"'?([0-9]{1,4}(?:[.,][0-9]{1,15})?(?:e\+?0?[0-2])?) ?(?:m|mins?|minutes?|分)?"
)
_CLOCK = re.compile(r"([0-9]{1,2}):([0-5][0-9]):([0-5][0-9])")
_FORMULA = re.compile(r"[-+=@]")
_MOST_POINTS, _MOST_STEPS = 10**9, 10**6


def _is_header(row: Collection[str]) -> bool:
    """Whether these could be headings. Names will do, and beside a known heading even numbers."""
    texts = [cell for cell in row if cell.strip()]
    is_wordy = not any(re.match(r"[-+]?[0-9]", plain(cell)) for cell in texts)
    return len(texts) > 1 and (is_wordy or any(map(COLUMNS.role_of, texts)))


def _is_record(row: Collection[str]) -> bool:
    return sum(number_in(cell) is not None or bool(_DATE.fullmatch(cell)) for cell in row) > 1


def _continues(table: SheetTable, line: Line) -> bool:
    """Whether a line of words is a row of this table, and not the header of the next."""
    if _is_record(line.cells.values()):
        return True
    is_title = not _has_people(table.roles.values()) or not any(table.roles.values())
    if is_title and not any(_is_record(row.cells.values()) for row in table.rows):
        return False
    if any(table.headings.get(at) == cell for at, cell in line.cells.items()):
        return False
    texts = [cell for at, cell in line.cells.items() if table.roles.get(at) != "notes"]
    roles = list(map(COLUMNS.role_of, texts))
    has_number = any(cell[0].isdigit() or is_numeric(cell) for cell in texts)
    return has_number or not (any(roles) and _has_people(roles))


def _has_people(roles: Collection[str]) -> bool:
    """Whether columns with these roles could hold two people, or a person and their result."""
    if {"winner", "loser"} <= {*roles}:
        return True
    kinds = ("", "player", "score", "winner") if "player" in roles else ("", "score")
    return sum(role in kinds for role in roles) > 1


LAYOUT = Layout(COLUMNS, _is_header, _is_record, _continues, needed=("title", "version", "rules"))


@lru_cache(maxsize=4096)
def name_in(cell: str) -> str:
    """A name as it was typed, but for spacing and the mark that keeps it from being a formula."""
    name = " ".join(re.sub("[\u200b\ufeff]", "", normalize("NFKC", cell)).split())
    return name[1:] if name.startswith("'") and _FORMULA.match(name[1:]) else name


def as_cell(name: str) -> str:
    """Text that no spreadsheet will take for a formula."""
    return f"'{name}" if _FORMULA.match(name) else name


def value_in(cell: str) -> str:
    """The cell in a form that is the same for `1` and `1.0`, or for `Tie` and `tie.`."""
    number = number_in(cell)
    return " ".join(plain(cell).split()).strip(".") if number is None else str(number)


@lru_cache(maxsize=4096)
def is_blank(cell: str) -> bool:
    return bool(_BLANK.fullmatch(plain(cell)))


@lru_cache(maxsize=4096)
def is_numeric(cell: str) -> bool:
    """Whether the cell holds a number, whole or not."""
    return number_in(cell) is not None or bool(_FRACTION.fullmatch(re.sub(_UNITS, "", plain(cell))))


@lru_cache(maxsize=4096)
def number_in(cell: str) -> float | None:
    """The cell's whole number, or the half that stands for a draw."""
    return 0.5 if _HALF.fullmatch(cell) else whole_in(cell, _UNITS)


def is_in_minutes(heading: str) -> bool:
    """Whether a heading of times names no other unit."""
    return not _OTHER_UNIT.search(plain(heading))


def read_score(cell: str, name: str) -> float:
    score = number_in(cell)
    if score is None or abs(score) > _MOST_POINTS:
        refuse_ambiguous_point(plain(cell), f"the score of {quoted(name)}")
        raise InputError(
            f"the score of {quoted(name)} must be a whole number, or blank for someone who sat "
            f"out, not {quoted(cell)}."
        )
    return score


def read_count(cell: str, what: str) -> int:
    count = number_in(cell)
    if not isinstance(count, int) or not 0 <= count <= _MOST_STEPS:
        raise InputError(f"the {what} must be a whole number from 0 up, not {quoted(cell)}.")
    return count


def read_minutes(cell: str) -> float:
    """Reads a time, such as 11.5 or 0:11:30."""
    text, minutes = plain(cell), 0.0
    if clock := _CLOCK.fullmatch(text):
        minutes = 60 * int(clock[1]) + int(clock[2]) + int(clock[3]) / 60
    elif number := _MINUTES.fullmatch(text):
        minutes = float(number[1].replace(",", "."))
    # A spreadsheet takes 11:30 for half past eleven.
    if not minutes or (clock and int(clock[1]) > 1):
        raise InputError(
            f"the minutes must be a number above 0, such as 11 or 11.5, not {quoted(cell)}."
        )
    return minutes
