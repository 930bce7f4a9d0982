"""Showing a game: its rules, its cards, or a file to start from. None of these imports pandas."""

import json
from importlib import resources
from pathlib import Path

from analyzer.api import groups
from analyzer.api.arguments import Argument, Arguments, Unparsed, optional, positional
from analyzer.api.forms import PathName, SheetSource, Texts
from analyzer.api.public import public
from analyzer.common.errors import InputError, one_of
from analyzer.common.text import command_line, in_words, listed
from analyzer.common.text_files import sheet_file, to_path
from analyzer.games import EXAMPLES
from analyzer.inputs.game_files import find_game, with_deck
from analyzer.model.result_data import ResultData
from analyzer.runs.files import refuse_existing, write_new

_ANOTHER_NAME = "Give another name."


class RulesArguments(groups.GameRules, without=("variant", "set")):
    pass


@public(RulesArguments)
def rules(given: RulesArguments) -> ResultData:
    """List a game's options, variants, handicaps, strategies, cards and assumptions.

    Returns:
        A Result with the tables `options`, `variants`, `handicaps`, `strategies`, `weights` and
        `cards`, where the game has them. The `assumptions` are in its `document`.

    Example:
        >>> variants = analyzer.rules("three-line").tables["variants"]
    """
    from analyzer.studies.rulebook import rulebook

    game = find_game(given.game)
    return ResultData("rules", game.title, rulebook(*with_deck(game, given.deck)), {})


class DeckArguments(Arguments):
    file: Unparsed[SheetSource | None] = positional(
        "FILE", "Your own cards. Default: the built-in deck.", kw_only=False, default=None
    )
    column: Argument[Texts, list[str]] = Argument(
        "ROLE=NAME",
        "Say what a column is, such as count=Duplication. The roles are kind, value, count, back, "
        "include and ignore. Repeatable.",
        listed,
    )
    out: Argument[PathName | None, Path | None] = Argument(
        "FILE", "Write the deck to this new .csv, .tsv, .txt, .xlsx or .toml.", optional(to_path)
    )


@public(DeckArguments)
def deck(given: DeckArguments) -> ResultData:
    """Write Unchibasami's built-in deck as a file to edit, or show how your own is read.

    Returns:
        A Result whose table `cards` can be changed, and given to any function as its `deck`. The
        `notes` say what was ignored or assumed, and the `notices` how the file was read.

    Example:
        >>> cards = analyzer.deck().tables["cards"].query("kind != 'toilet'")
        >>> result = analyzer.simulate("unchibasami", deck=cards, games=1000)
    """
    from analyzer.games.unchibasami.deck import BUILT_IN
    from analyzer.games.unchibasami.deck_files import deck_bytes, parse_deck
    from analyzer.games.unchibasami.sentences import deck_caveats

    cards, remarks = BUILT_IN, list[str]()
    if given.file is not None:
        cards, remarks = parse_deck(*sheet_file(given.file, "a deck"), given.column)
    elif given.column:
        raise InputError("--column says how to read a FILE, so give one.")
    remarks.append(
        f"The pile has {len(cards.poops + cards.doubles + cards.toilets)} cards, and each player "
        f"{len(cards.bid_card_names)} to bid with."
    )
    if given.file is not None:
        remarks += deck_caveats(cards)
    if given.out is not None:
        write_new(given.out, deck_bytes(cards, given.out.suffix), "Give --out a new name.")
    document = {"cards": cards.records(), "notes": [*cards.notes, *deck_caveats(cards)]}
    lines = ["{kind} {value}: {count}".format(**row) for row in cards.records()]
    heading = "\n".join([cards.path or "The built-in deck", *lines])
    return ResultData("deck", heading, document, {}, notices=remarks)


class NewArguments(Arguments):
    name: Argument[PathName, Path] = positional(
        "NAME",
        "Writes NAME.py and any card sheet, but never over a file.",
        kw_only=False,
        parse=to_path,
    )
    example: Argument[str | None, str | None] = Argument(
        "EXAMPLE",
        f"The game to copy: {in_words(EXAMPLES, 'or')}. Default: the one called NAME, or pig.",
        optional(lambda value: one_of(value, EXAMPLES, "example")),
        flag="--from",
    )


@public(NewArguments)
def new(given: NewArguments) -> ResultData:
    """Start a game of your own, as one Python file copied from an example.

    Returns:
        A Result whose `document["file"]` is the path, as is `document["sheet"]` of any card sheet.

    Example:
        >>> file = analyzer.new("duel", example="kuhn").document["file"]
    """
    path = given.name if given.name.suffix.lower() == ".py" else Path(f"{given.name}.py")
    example = given.example or (path.stem if path.stem in EXAMPLES else "pig")
    folder, sheet = resources.files("analyzer") / "examples", f"{example}-cards.csv"
    text, document = (folder / f"{example}.py").read_bytes(), {"file": str(path)}
    if (folder / sheet).is_file():
        # Each game gets a sheet of its own, so that several can share a folder.
        own = path.with_name(f"{path.stem}-cards.csv")
        quoted = json.dumps(own.name, ensure_ascii=False)
        text = text.replace(f'"{sheet}"'.encode(), quoted.encode(errors="backslashreplace"))
        refuse_existing(path, _ANOTHER_NAME)
        write_new(own, (folder / sheet).read_bytes(), _ANOTHER_NAME)
        document["sheet"] = str(own)
    write_new(path, text, _ANOTHER_NAME)
    check = command_line("analyzer", "replay", path, "--strategy", "random")
    heading = f"Wrote {in_words(document.values())}. Edit it, and try it with: {check}"
    return ResultData("new", heading, document, {})
