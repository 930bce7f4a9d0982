"""Showing a game: its rules, its cards, one play of it, or a file to start from."""

from importlib import resources
from pathlib import Path

from analyzer.api.arguments import Cards, Counts, Number, Pairs, PathName, Players, Texts
from analyzer.api.checks import public
from analyzer.api.result import Result
from analyzer.common.errors import InputError, one_of
from analyzer.common.paths import to_path
from analyzer.common.text import command_line, listed
from analyzer.games import EXAMPLES
from analyzer.inputs.game_files import find_game


@public
def replay(
    game: PathName,
    *,
    first: Number = 0,
    count: Number = 1,
    explain: bool = False,
    players: Counts = None,
    strategy: Players = None,
    fixed_seats: bool = False,
    variant: str = "basic",
    set: Pairs = None,
    deck: Cards | None = None,
    handicap: Pairs = None,
    learn_games: Number | None = None,
    seed: Number = 0,
) -> Result:
    """Tell single games of the `simulate` run with the same arguments, move by move.

    Args:
        game: "unchibasami", "three-line" or your own "FILE.py".
        first: The game's number, counted from 0.
        count: How many games, from that one on.
        explain: Name the choices that cost and gained each seat most, by the master's lights.
        players: How many play. Default: one for each strategy if there are several, or else 4.
        strategy: A name, "FILE.toml", "FILE.npz", "FILE.py:NAME" or a function for all seats, or a
            list with one for each. Default: "casual".
        fixed_seats: Keep the line-up in order, instead of rotating it.
        variant: A named set of rules, or a list of options such as "doubles=1,toilets=0".
        set: Options on top of the variant, such as {"doubles": 1}.
        deck: Your own Unchibasami cards: a file or a DataFrame.
        handicap: Such as {"novice:lines_to_win": 2}.
        learn_games: How many games a master learns from, where none is stored. 0 learns nothing.
        seed: The same arguments and seed give the same games.

    Returns:
        A Result that prints as the games in words, with the table `moves`, and for Unchibasami
        `rounds`. A game in which your own strategy goes wrong is told up to there, is the last,
        and has a `fault` in `document`.

    Example:
        >>> result = analyzer.replay("unchibasami", first=7, strategy="expert")
        >>> story, moves = str(result), result.tables["moves"]
    """
    import pandas as pd

    from analyzer.common.numbers import seed_number, worker_count
    from analyzer.displays.hints import explained
    from analyzer.engine.scheduler import Engine
    from analyzer.engine.threads import Threads, each_interruptibly
    from analyzer.inputs.table_spec import read_table
    from analyzer.studies import replay as study
    from analyzer.studies.hints import Adviser

    setup = read_table(
        game, variant, set, deck, strategy, handicap, fixed_seats, players, learn_games=learn_games
    ).setup()
    study.narration_of(setup)
    numbers, seeded = study.game_numbers(first, count), seed_number(seed)
    engine = Engine(Threads(worker_count(None)))
    ready, adviser = study.prepare(setup, engine), Adviser(setup, engine) if explain else None
    lines, games = [], []
    for played in each_interruptibly(study.replay(ready, seeded, numbers)):
        keys, words = explained(played, adviser)
        lines += [*played.narrate(), *words, str(played.fault or "")]
        games.append(played.document() | keys)
    moves = pd.DataFrame(
        [{"game": each["game"]} | move for each in games for move in each["moves"]],
        columns=["game", "seat", "phase", "action"],
    )
    document = {"notes": setup.caveats, "games": games}
    tables = {"moves": moves.convert_dtypes()}
    if rounds := [{"game": each["game"]} | row for each in games for row in each.get("rounds", ())]:
        tables["rounds"] = pd.DataFrame(rounds).convert_dtypes()
    return Result("replay", "\n".join(lines), document, tables)


@public
def rules(game: PathName, *, deck: Cards | None = None) -> Result:
    """List a game's options, variants, handicaps, strategies, cards and assumptions.

    Args:
        game: "unchibasami", "three-line" or your own "FILE.py".
        deck: Your own Unchibasami cards: a file or a DataFrame.

    Returns:
        A Result with the tables `options`, `variants`, `handicaps`, `strategies`, `weights` and
        `cards`, where the game has them. The `assumptions` are in its `document`.

    Example:
        >>> variants = analyzer.rules("three-line").tables["variants"]
    """
    import pandas as pd

    from analyzer.inputs.sheet_files import find_deck
    from analyzer.studies.rulebook import rulebook

    loaded = find_game(game)
    book = rulebook(loaded, find_deck(loaded, deck))
    tables = {
        name: pd.DataFrame(rows)
        for name, rows in book.items()
        if isinstance(rows, list) and rows and isinstance(rows[0], dict)
    }
    return Result("rules", f"{loaded.title}: {book['summary']}", book, tables)


@public
def deck(file: Cards | None = None, *, column: Texts = None) -> Result:
    """Show how a deck of Unchibasami cards is read.

    Args:
        file: Your own cards: a file or a DataFrame. Default: the built-in deck.
        column: Says what a column is, such as "count=Duplication". One or several.

    Returns:
        A Result whose table `cards` can be changed, and given to any function as its `deck`. The
        `notes` say what was ignored or assumed.

    Example:
        >>> cards = analyzer.deck().tables["cards"].query("kind != 'toilet'")
        >>> result = analyzer.simulate("unchibasami", deck=cards, games=1000)
    """
    import pandas as pd

    from analyzer.games.unchibasami.deck import BUILT_IN
    from analyzer.games.unchibasami.deck_files import parse_deck
    from analyzer.games.unchibasami.sentences import deck_caveats
    from analyzer.inputs.sheet_files import sheet_file
    from analyzer.model.parts import card_records

    if file is None and column:
        raise InputError("column says how to read a file, so give one.")
    cards = (
        BUILT_IN if file is None else parse_deck(*sheet_file(file, "a deck"), listed(column)).deck
    )
    document = {"cards": card_records(cards), "notes": [*cards.notes, *deck_caveats(cards)]}
    table = pd.DataFrame(card_records(cards))
    heading = f"{cards.path or 'The built-in deck'}\n{table.to_string(index=False)}"
    return Result("deck", heading, document, {"cards": table})


@public
def new(name: PathName, *, example: str = "pig") -> Result:
    """Start a game of your own, as a copy of an example.

    Args:
        name: The file to write is NAME.py. One that exists is never written over.
        example: "pig", "kuhn", "tic-tac-toe", "goofspiel" or "unchibasami".

    Returns:
        A Result whose `document["file"]` is the path.

    Example:
        >>> file = analyzer.new("duel", example="kuhn").document["file"]
    """
    from analyzer.runs.files import write_whole, writing_to

    one_of(example, EXAMPLES, "example")
    text = resources.files("analyzer").joinpath("examples", f"{example}.py").read_bytes()
    path = to_path(name)
    path = path if path.suffix.lower() == ".py" else Path(f"{path}.py")
    with writing_to(path, InputError):
        if path.exists():
            raise InputError(f"{path} already exists. Give another name.")
        path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, [text], InputError)
    check = command_line("analyzer", "replay", path, "--strategy", "random")
    return Result(
        "new", f"Wrote {path}. Edit it, and try it with: {check}", {"file": str(path)}, {}
    )
