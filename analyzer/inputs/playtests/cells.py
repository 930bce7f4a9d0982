"""The headings and values of a playtest sheet."""

import re
from collections.abc import Collection
from unicodedata import normalize

from analyzer.common.cells import whole_in, word_of
from analyzer.common.errors import InputError, quoted
from analyzer.common.numbers import plain, refuse_ambiguous_point

# Any other heading is a person's name, so none of these may be a likely one.
_HEADINGS = {
    "date": "day played dateplayed 日付 日時 日にち",
    "first": "firstplayer starter started startplayer startingplayer wentfirst 先手 先攻",
    "minutes": "mins duration time playtime playingtime 分 時間 所要時間 プレイ時間",
    "rounds": "round ラウンド ラウンド数",
    "turns": "turn ターン ターン数 手番 手番数",
    "notes": "note comment comments remarks メモ 備考",
    "game": "gameno gamenumber game# gameid match # no id number index ゲーム 試合 回 回戦 番号",
    "player": "name person who playername プレイヤー プレーヤー 名前",
    "score": "finalscore points pts lines 得点 点数 スコア 点",
    "other": "winner winners result rank place position seat total sum average margin difference "
    "players length rules variant version deck seed location session year 勝者 順位 合計 場所 人数",
}
_ROLES = {word: role for role, words in _HEADINGS.items() for word in [role, *words.split()]}
_OTHER_UNIT = re.compile(r"[(\[] ?(s|secs?|seconds|h|hrs?|hours|秒|時間) ?[)\]]")
_TOTAL = re.compile(
    r"(grand |sub)?(totals?|sum|averages?|avg|mean|median|wins)( \w+)?|合計|平均|計"
)
_BLANK = re.compile(r"[-‐-―ー]*|n/?a|none|null|nan|absent|sat out|休み?|不参加|なし")  # noqa: RUF001
_UNITS = re.compile(r" ?(pts?|points?|vp|lines?|turns?|rounds?|点|本|ターン|ラウンド|回)$")
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}([, '][0-9]{3})+")
_HALF = re.compile(r"0?[.,]50?|1⁄2")  # noqa: RUF001
_MINUTES = re.compile(
    r"'?([0-9]{1,4}(?:[.,][0-9]{1,15})?(?:e\+?0?[0-2])?) ?(?:m|mins?|minutes?|分)?"
)
_CLOCK = re.compile(r"([0-9]{1,2}):([0-5][0-9]):([0-5][0-9])")
_FORMULA = re.compile(r"[-+=@]")
_MOST_POINTS, _MOST_STEPS = 10**9, 10**6


def role_of(heading: str) -> str:
    """What a column holds. That of a person has no role."""
    role = _ROLES.get(re.sub(r"[ _.?-]", "", word_of(heading)), "")
    return "other" if role == "minutes" and _OTHER_UNIT.search(plain(heading)) else role


def name_in(cell: str) -> str:
    """As it was typed, but for spacing, and for the mark that keeps it from being a formula."""
    name = " ".join(re.sub("[\u200b\ufeff]", "", normalize("NFKC", cell)).split())
    return name[1:] if name.startswith("'") and _FORMULA.match(name[1:]) else name


def as_cell(name: str) -> str:
    return f"'{name}" if _FORMULA.match(name) else name


def is_blank(cell: str) -> bool:
    return bool(_BLANK.fullmatch(plain(cell)))


def is_total(cell: str) -> bool:
    return bool(_TOTAL.fullmatch(word_of(cell)))


def number_in(cell: str) -> float | None:
    """A whole number, or the half that stands for a draw."""
    text = _UNITS.sub("", plain(cell))
    if _THOUSANDS.fullmatch(text):
        text = re.sub("[, ']", "", text)
    return 0.5 if _HALF.fullmatch(text) else whole_in(text)


def is_header(row: Collection[str]) -> bool:
    """Names alone will do, and beside a known heading a name may even be a number."""
    texts = [cell for cell in row if cell.strip()]
    is_wordy = not any(re.match(r"[-+]?[0-9]", plain(cell)) for cell in texts)
    return len(texts) > 1 and (is_wordy or any(map(role_of, texts)))


def is_record(row: Collection[str]) -> bool:
    return sum(number_in(cell) is not None for cell in row) > 1


def read_score(cell: str, name: str) -> float:
    score = number_in(cell)
    if score is None or abs(score) > _MOST_POINTS:
        refuse_ambiguous_point(plain(cell), f"the score of {quoted(name)}")
        raise InputError(
            f"the score of {quoted(name)} must be a whole number, or blank for someone who sat "
            f"out, not {quoted(cell)}."
        )
    return score


def read_length(cell: str, unit: str) -> int:
    length = number_in(cell)
    if not isinstance(length, int) or not 0 <= length <= _MOST_STEPS:
        raise InputError(f"the {unit} must be a whole number from 0 up, not {quoted(cell)}.")
    return length


def read_minutes(cell: str) -> float:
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
