"""The commands that show a game: its rules, its cards, or one play of it."""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import redirect_stdout
from typing import Any

import analyzer
from analyzer.cli.commands import with_flags
from analyzer.cli.output import say
from analyzer.cli.progress_bar import watched
from analyzer.common.errors import InputError
from analyzer.common.numbers import MOST_GAMES, run_size, seed_number, worker_count
from analyzer.common.paths import to_path
from analyzer.common.text import command_line
from analyzer.inputs.game_files import find_game
from analyzer.runs.files import to_json, write_whole, writing_to


@with_flags
def replay(
    game: str,
    first: str = "0",
    count: str = "1",
    explain: bool = False,
    players: list[str] | None = None,
    strategy: list[str] | None = None,
    fixed_seats: bool = False,
    variant: str = "basic",
    set: list[str] | None = None,
    deck: str | None = None,
    handicap: list[str] | None = None,
    games: str | None = None,
    precision: str | None = None,
    learn_games: str | None = None,
    seed: str = "0",
    workers: str | None = None,
    scheduler: str | None = None,
    out: str | None = None,
    as_json: bool = False,
) -> None:
    """Tell single games of the `simulate` run with the same arguments, move by move.

    Example: analyzer replay unchibasami --game 7 --strategy expert
    """
    from analyzer.displays import run_files
    from analyzer.displays.hints import explained
    from analyzer.engine.scheduler import Engine
    from analyzer.engine.threads import Threads, each_interruptibly
    from analyzer.inputs.table_spec import read_table
    from analyzer.runs import folders
    from analyzer.runs.manifest import make_manifest
    from analyzer.studies import replay as study
    from analyzer.studies.hints import Adviser

    with watched():
        table = read_table(
            game,
            variant,
            set,
            deck,
            strategy,
            handicap,
            fixed_seats,
            players,
            learn_games=learn_games,
        )
    study.narration_of(setup := table.setup())
    numbers, seeded = study.game_numbers(first, count), seed_number(seed)
    in_run = run_size(games, precision, MOST_GAMES)
    if numbers.stop > in_run:
        raise InputError(f"game {numbers[-1]:,} is beyond the run's last one, {in_run - 1:,}.")
    with watched():
        engine = Engine(Threads(worker_count(workers)))
        ready = study.prepare(setup, engine)
        adviser = Adviser(setup, engine).ready() if explain else None

    faults: list[InputError] = []

    def replays() -> Iterator[study.Replay]:
        records = each_interruptibly(study.replay(ready, seeded, numbers))
        while True:
            with redirect_stdout(sys.stderr):
                played = next(records, None)
            if played is None:
                return
            faults.extend(filter(None, [played.fault]))
            yield played

    def document(**keys: Any) -> Iterator[str]:
        records = (played.document() | explained(played, adviser)[0] for played in replays())
        return _streamed(keys | {"notes": setup.caveats}, "games", records)

    if out is not None:
        manifest = make_manifest("replay", seeded, [setup], {"game": numbers.start})
        with folders.claim_folder(to_path(out), manifest):
            path = run_files.write_document(to_path(out), document(**run_files.stamp("replay")))
        say(f"Wrote {path}", err=True)
    if as_json:
        sys.stdout.writelines(document())
    else:
        for played in replays():
            say("\n".join([*played.narrate(), *explained(played, adviser)[1], ""]))
    if faults:
        raise faults[0]
    setup.refuse_flawed_rules()  # Only now, as a flawed game is the one to look at.


def _streamed(head: dict[str, Any], key: str, items: Iterable[Any]) -> Iterator[str]:
    """A JSON object whose last value is a list that need not fit in memory."""
    yield json.dumps(head | {key: []}).removesuffix("]}")
    for index, item in enumerate(items):
        yield (",\n" if index else "\n") + json.dumps(item)
    yield "\n]}\n"


@with_flags
def rules(game: str, deck: str | None = None, as_json: bool = False) -> None:
    """List a game's options, variants, handicaps, strategies, cards and assumptions.

    Example: analyzer rules three-line
    """
    from analyzer.inputs.sheet_files import find_deck
    from analyzer.studies.rulebook import rulebook
    from reports.terminal import print_rulebook

    loaded = find_game(game)
    book = rulebook(loaded, find_deck(loaded, deck))
    if as_json:
        sys.stdout.write(to_json(book))
    else:
        print_rulebook(loaded.title, book)


@with_flags
def deck(
    file: str | None = None,
    deck: str | None = None,
    column: list[str] | None = None,
    out: str | None = None,
    as_json: bool = False,
) -> None:
    """Write Unchibasami's built-in deck as a file to edit, or show how your own is read.

    Example: analyzer deck --out my-deck.csv
    """
    from analyzer.games.unchibasami.deck import BUILT_IN
    from analyzer.games.unchibasami.deck_files import Reading, deck_bytes, read_deck
    from analyzer.games.unchibasami.sentences import deck_caveats
    from analyzer.model.parts import card_records
    from reports.terminal import print_deck

    if file is not None and deck is not None:
        raise InputError("give the deck once: as FILE or with --deck.")
    path = deck if file is None else file
    if column and path is None:
        raise InputError("--column says how to read a FILE, so give one.")
    cards, remarks = Reading(BUILT_IN, []) if path is None else read_deck(path, column or ())
    remarks.append(
        f"The pile has {len(cards.poops + cards.doubles + cards.toilets)} cards, and each player "
        f"{len(cards.bid_card_names)} to bid with."
    )
    if out is not None:
        target = to_path(out)
        content = deck_bytes(cards, target.suffix)
        with writing_to(target, InputError):
            if target.exists():
                raise InputError(f"{target} already exists. Give --out a new name.")
            target.parent.mkdir(parents=True, exist_ok=True)
        write_whole(target, [content], InputError)
        check = command_line("analyzer", "deck", target)
        say(f"Wrote {target}. Edit it, and check it with: {check}", err=as_json)
    if as_json:
        document = {"cards": card_records(cards), "notes": [*cards.notes, *deck_caveats(cards)]}
        sys.stdout.write(to_json(document))
        say("\n".join(remarks), err=True)
    elif path is not None:
        print_deck(path, card_records(cards), [*remarks, *deck_caveats(cards)])
    elif out is None:
        sys.stdout.write(deck_bytes(cards).decode())
        say(f"{deck_caveats(cards)[0]} To edit it: analyzer deck --out my-deck.csv", err=True)


@with_flags
def new(name: str, example: str = "pig", as_json: bool = False) -> None:
    """Start a game of your own, as one Python file copied from an example.

    Example: analyzer new my-game --from kuhn
    """
    result = analyzer.new(name, example=example)
    if as_json:
        sys.stdout.write(to_json(result.document))
    else:
        say(result.heading)
