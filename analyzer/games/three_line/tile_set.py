"""The tiles that a Three-Line table plays with, and the lines that they allow."""

from math import ceil

from analyzer.common.errors import InputError
from analyzer.common.text import plural
from analyzer.model.options import Options
from kernels.games.three_line.state import DITTO

ORDINARY_KINDS = DITTO


def cell_count(options: Options) -> int:
    return options["rows"] * options["columns"]


def flip_count(options: Options) -> int:
    """The tiles that start face down."""
    return cell_count(options) - (9 if options["opening"] == "nine" else 0)


def fewest_kinds(options: Options) -> int:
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
