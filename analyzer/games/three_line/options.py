"""Three-Line's options and variants, the tiles that they give, and how they reach the kernel."""

from math import ceil

from analyzer.common.errors import InputError
from analyzer.common.text import plural
from analyzer.model.options import Choice, Count, Options, Switch, house_rules
from analyzer.model.rules import Limits, Rules
from kernels.compiler.records import Record
from kernels.games.three_line import state
from kernels.games.three_line.grid import CELLS, LONG_LINE, SHORT_LINE, SIDE
from kernels.games.three_line.state import DITTO, MOST_COPIES, USUAL_COPIES
from reports.language import phrase

_SMALLEST_SIDE = 4
ORDINARY_KINDS = DITTO

_HOUSE_RULES = house_rules(
    Count("rows", SIDE, "The board's rows.", _SMALLEST_SIDE, SIDE),
    Count("columns", SIDE, "The board's columns.", _SMALLEST_SIDE, SIDE),
    Count("line_length", SHORT_LINE, "The tiles in a line.", SHORT_LINE, LONG_LINE),
    Switch("diagonals", False, "true: a line may be diagonal."),
    Count(
        "kinds",
        "fewest",
        "The ordinary kinds of tile. By default, the fewest that fill the board.",
        1,
        ORDINARY_KINDS,
    ),
    Count("copies", USUAL_COPIES, "The tiles of each ordinary kind.", 3, MOST_COPIES),
    Count("dittos", USUAL_COPIES, "The Ditto tiles.", 0, MOST_COPIES),
    Count("balls", USUAL_COPIES, "The Ball tiles.", 0, MOST_COPIES),
)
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
    *_HOUSE_RULES,
)

HANDICAPS = (
    Count("lines_to_win", None, "The lines that this player needs to win.", 1, 9),
    Count("actions", None, "The actions in this player's turn.", 1, 4),
)

VARIANTS = {
    "basic": Options(),
    phrase("no-ditto"): Options(ditto=False),
    phrase("no-ball"): Options(ball=False),
    phrase("no-specials"): Options(ditto=False, ball=False),
    phrase("short-start"): Options(first_turn_actions=1),
}

ASSUMPTIONS = (
    phrase("A Ball that is turned up at set-up has no effect."),
    phrase("A player must take every action of a turn."),
    phrase("Coined tiles do not block a swap, and serve in no other line."),
    phrase("Three Balls make a line, as do two Balls and a Ditto."),
    phrase(
        "Lines are looked for only after the swap, and are scored one at a time: those without a "
        "Ditto first, then horizontal before vertical, then by lowest cell."
    ),
    phrase(
        "The game ends with the action that flips the last tile. Unless that wins it, it counts as "
        "unfinished, and the most lines win."
    ),
    phrase("Tied winners share the win equally."),
)


def resolve(options: Options, deck: None) -> Options:
    """Fill in the defaults that follow from other options."""
    if options["first_turn_actions"] == "actions":
        options = options.set("first_turn_actions", options["actions"])
    if options["kinds"] == "fewest":
        options = options.set("kinds", fewest_kinds(options))
    return options


def pack_rules(rules: Rules) -> Record:
    """Put the rules into the record that the kernel reads."""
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
        rows=rules["rows"],
        columns=rules["columns"],
        line_length=rules["line_length"],
        diagonals=rules["diagonals"],
        copies=copies_by_kind(rules.options),
    )


def limits(rules: Rules) -> Limits:
    """Check the tiles, and work out what no game under these rules can exceed."""
    check_tile_set(rules.options)
    flips = flip_count(rules.options)
    own_rules = [rules.options | handicap for handicap in rules.handicaps]
    actions = min(each["actions"] for each in own_rules)
    first_actions = max(rules["first_turn_actions"] + actions - rules["actions"], 1)
    lines = max(each["lines_to_win"] for each in own_rules)
    turns = 1 + ceil((flips - first_actions) / actions)
    decisions = flips * (2 if rules["mover"] == "flipped" else 3) + rules["balls"]
    return Limits(
        steps=turns,
        actions=CELLS,
        events=decisions + turns + CELLS // 3,
        decisions=decisions,
        lead_changes=rules.players * (lines - 1) + 1,
        lowest_score=0,
        highest_score=lines,
    )


def cell_count(options: Options) -> int:
    return options["rows"] * options["columns"]


def flip_count(options: Options) -> int:
    """The tiles that start face down."""
    return cell_count(options) - (9 if options["opening"] == "nine" else 0)


def fewest_kinds(options: Options) -> int:
    """Count the ordinary kinds of tile that it takes to fill the board."""
    ordinary = cell_count(options) - options["dittos"] - options["balls"]
    return min(max(ceil(ordinary / options["copies"]), 1), ORDINARY_KINDS)


def copies_by_kind(options: Options) -> list[int]:
    """Count each kind's tiles. If all the kinds cannot fill the board, the first get one more."""
    kinds = options["kinds"]
    copies = [options["copies"]] * kinds + [0] * (ORDINARY_KINDS - kinds)
    copies += [options["dittos"], options["balls"]]
    if kinds == ORDINARY_KINDS:
        for kind in range(cell_count(options) - sum(copies)):
            copies[kind] += 1
    return copies


def has_ditto(options: Options) -> bool:
    return options["ditto"] and options["dittos"] > 0


def has_ball(options: Options) -> bool:
    return options["ball"] and options["balls"] > 0


def most_lines(options: Options) -> int:
    """The most lines that the tiles and the cells allow in one game."""
    copies, length = copies_by_kind(options), options["line_length"]
    dittos = copies.pop(DITTO) if has_ditto(options) else 0
    with_dittos = sum(count // (length - 1) for count in copies)
    without = sum(count // length for count in copies)
    return min(with_dittos, without + dittos, cell_count(options) // length)


def check_tile_set(options: Options) -> None:
    """Refuse tiles that cannot fill the board, or can make no line."""
    copies, cells, length = copies_by_kind(options), cell_count(options), options["line_length"]
    if sum(copies) < cells:
        raise InputError(
            f"{plural(options['kinds'], 'kind')} of {options['copies']}, "
            f"{plural(options['dittos'], 'Ditto')} and {plural(options['balls'], 'Ball')} are "
            f"{sum(copies)} tiles, too few for a board of {cells} cells. Raise kinds or copies, or "
            "lower rows or columns."
        )
    if not most_lines(options):
        raise InputError(
            f"no line of {length} can be made from {options['copies']} copies of each kind with no "
            f"Ditto to stand in. Set copies={length} or more, or play with Dittos."
        )
