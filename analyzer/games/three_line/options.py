"""Three-Line's options and variants, and how they reach the kernel."""

from math import ceil
from typing import Any

from analyzer.common.text import plural
from analyzer.model.options import Choice, Count, Options, Switch
from analyzer.model.rules import Limits, Rules
from kernels.compiler.jit import Record
from kernels.games.three_line import state
from kernels.games.three_line.grid import CELLS, OPENING

OPTIONS = (
    Count("lines_to_win", 3, "Lines needed to win.", 1, 9),
    Count("actions", 2, "Actions in a turn.", 1, 4),
    Count("first_turn_actions", "actions", "Actions in seat 0's first turn.", 1, 4),
    Switch("ditto", True, "false: Ditto is an ordinary kind."),
    Switch("ball", True, "false: the Ball is an ordinary kind, and there is no warp."),
    Choice("opening", "nine", "none: no tile starts face up.", "none"),
    Choice(
        "mover",
        "flipped",
        "any_face_up: the player picks any uncoined face-up tile to swap, flipped or not.",
        "any_face_up",
        is_reading=True,
    ),
    Choice(
        "exhausted",
        "most_lines",
        "draw: all players share an unfinished game equally.",
        "draw",
        is_reading=True,
    ),
)

HANDICAPS = (
    Count("lines_to_win", None, "The lines that this player needs to win.", 1, 9),
    Count("actions", None, "The actions in this player's turn.", 1, 4),
)

VARIANTS = {
    "basic": Options(),
    "no-ditto": Options(ditto=False),
    "no-ball": Options(ball=False),
    "no-specials": Options(ditto=False, ball=False),
    "short-start": Options(first_turn_actions=1),
}

ASSUMPTIONS = (
    "A Ball that is turned up at set-up has no effect.",
    "A player must take every action of a turn.",
    "Coined tiles do not block a swap, and serve in no other line.",
    "Three Balls make a line, as do two Balls and a Ditto.",
    "Lines are looked for only after the swap, and are scored one at a time: those without a Ditto "
    "first, then horizontal before vertical, then by lowest cell.",
    "The game ends with the action that flips the last tile. Unless that wins it, it counts as "
    "unfinished, and the most lines win.",
    "Tied winners share the win equally.",
)


def resolve(options: Options, deck: None) -> Options:
    if options["first_turn_actions"] == "actions":
        return options.set("first_turn_actions", options["actions"])
    return options


def pack_rules(rules: Rules) -> Record:
    return state.pack_rules(
        players=rules.players,
        lines_to_win=rules["lines_to_win"],
        actions=rules["actions"],
        first_turn_actions=rules["first_turn_actions"],
        ditto=rules["ditto"],
        ball=rules["ball"],
        opens_nine=rules["opening"] == "nine",
        moves_any=rules["mover"] == "any_face_up",
        exhausted_draws=rules["exhausted"] == "draw",
    )


def limits(rules: Rules) -> Limits:
    flips = CELLS - len(OPENING) if rules["opening"] == "nine" else CELLS
    own_rules = [rules.options | handicap for handicap in rules.handicaps]
    actions = min(each["actions"] for each in own_rules)
    first_actions = max(rules["first_turn_actions"] + actions - rules["actions"], 1)
    lines = max(each["lines_to_win"] for each in own_rules)
    turns = 1 + ceil((flips - first_actions) / actions)
    decisions = flips * (2 if rules["mover"] == "flipped" else 3) + state.COPIES
    return Limits(
        steps=turns,
        actions=CELLS,
        events=decisions + turns + CELLS // 3,
        decisions=decisions,
        lead_changes=rules.players * (lines - 1) + 1,
        lowest_score=0,
        highest_score=lines,
    )


def caveats(rules: Rules) -> list[str]:
    ending = "the most lines win" if rules["exhausted"] == "most_lines" else "it is a draw"
    return [f"A game is unfinished if the tiles run out. It is assumed that {ending}."]


def rule_sentence(key: str, value: Any) -> str:
    if isinstance(value, int) and not isinstance(value, bool):
        return {
            "lines_to_win": f"The first player to make {plural(value, 'line')} wins.",
            "actions": f"A turn is {plural(value, 'action')}.",
            "first_turn_actions": f"The game's first turn is {plural(value, 'action')}.",
        }[key]
    return {
        ("ditto", True): "A Ditto may stand for one tile of a line.",
        ("ditto", False): "Ditto is an ordinary tile.",
        ("ball", True): "A flipped Ball may change places with any uncoined tile.",
        ("ball", False): "The Ball is an ordinary tile, and does not warp.",
        ("opening", "nine"): "Turn up nine tiles before the first turn.",
        ("opening", "none"): "Start with every tile face down.",
        ("mover", "flipped"): "Only the flipped tile may be swapped.",
        ("mover", "any_face_up"): "After flipping, swap any uncoined face-up tile.",
        ("exhausted", "most_lines"): "If the tiles run out, the most lines win.",
        ("exhausted", "draw"): "If the tiles run out, the game is a draw.",
    }[key, value]


def handicap_sentence(player: str, key: str, value: int) -> str:
    if key == "actions":
        return f"The {player} player takes {plural(value, 'action')} in a turn."
    return f"The {player} player wins with {plural(value, 'line')}."
