"""Three-Line's options as a rulebook would put them, and what a result must say of them."""

from typing import Any

from analyzer.common.text import plural
from analyzer.games.three_line.options import most_lines
from analyzer.model.rules import Rules
from reports.language import phrase, tr, tr_count

_UNIT = phrase("lines")  # Marked so that the catalogues know it.
# The same for the options and their values, as a chart names them.
_OPTIONS = (
    *(phrase("lines to win"), phrase("actions"), phrase("first turn actions"), phrase("ditto")),
    *(phrase("ball"), phrase("opening"), phrase("mover"), phrase("exhausted"), phrase("rows")),
    *(phrase("columns"), phrase("line length"), phrase("kinds"), phrase("copies")),
    *(phrase("dittos"), phrase("balls"), phrase("diagonals"), phrase("nine"), phrase("none")),
    *(phrase("flipped"), phrase("any face up"), phrase("most lines"), phrase("draw")),
)
_ENDINGS = {
    "most_lines": phrase(
        "A game is unfinished if the tiles run out. It is assumed that the most lines win."
    ),
    "draw": phrase("A game is unfinished if the tiles run out. It is assumed that it is a draw."),
}
_SENTENCES = {
    ("ditto", True): phrase("A Ditto may stand for one tile of a line."),
    ("ditto", False): phrase("Ditto is an ordinary tile."),
    ("ball", True): phrase("A flipped Ball may change places with any uncoined tile."),
    ("ball", False): phrase("The Ball is an ordinary tile, and does not warp."),
    ("opening", "nine"): phrase("Turn up nine tiles before the first turn."),
    ("opening", "none"): phrase("Start with every tile face down."),
    ("mover", "flipped"): phrase("Only the flipped tile may be swapped."),
    ("mover", "any_face_up"): phrase("After flipping, swap any uncoined face-up tile."),
    ("exhausted", "most_lines"): phrase("If the tiles run out, the most lines win."),
    ("exhausted", "draw"): phrase("If the tiles run out, the game is a draw."),
    ("diagonals", True): phrase("A line may be diagonal."),
    ("diagonals", False): phrase("A line lies in one row or column."),
    ("dittos", 0): phrase("Play with no Dittos."),
    ("balls", 0): phrase("Play with no Balls."),
}


def caveats(rules: Rules) -> list[str]:
    """Say how an unfinished game is scored, and whether these tiles let anyone finish."""
    notes, possible = [tr(_ENDINGS[rules["exhausted"]])], most_lines(rules.options)
    needed = [(rules.options | handicap)["lines_to_win"] for handicap in rules.handicaps]
    if max(needed) > possible:
        nobody = phrase("The most lines that can be made here is {count}, so no game finishes.")
        some = phrase("The most lines that can be made here is {count}, so some cannot finish.")
        notes.append(tr(nobody if min(needed) > possible else some, count=possible))
    return notes


def rule_sentence(key: str, value: Any) -> str:
    """Put an option's value as a rulebook would."""
    if (key, value) in _SENTENCES:
        return tr(_SENTENCES[key, value])
    return {
        "lines_to_win": tr_count(
            "The first player to make 1 line wins.",
            "The first player to make {count} lines wins.",
            value,
        ),
        "actions": tr_count("A turn is 1 action.", "A turn is {count} actions.", value),
        "first_turn_actions": tr_count(
            "The game's first turn is 1 action.", "The game's first turn is {count} actions.", value
        ),
        "rows": tr("The board has {count} rows.", count=value),
        "columns": tr("The board has {count} columns.", count=value),
        "line_length": tr("A line is {count} tiles.", count=value),
        "kinds": tr_count(
            "Play with 1 ordinary kind of tile.", "Play with {count} ordinary kinds of tile.", value
        ),
        "copies": tr("Play with {count} tiles of each ordinary kind.", count=value),
        "dittos": tr_count("Play with 1 Ditto.", "Play with {count} Dittos.", value),
        "balls": tr_count("Play with 1 Ball.", "Play with {count} Balls.", value),
    }[key]


def handicap_sentence(player: str, key: str, value: int) -> str:
    """Put a player's handicap as a rulebook would."""
    if key == "actions":
        return f"The {player} player takes {plural(value, 'action')} in a turn."
    return f"The {player} player wins with {plural(value, 'line')}."
