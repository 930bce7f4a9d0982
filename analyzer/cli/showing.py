"""How each command's result reaches the terminal."""

import sys
from collections.abc import Iterator
from contextlib import redirect_stdout

from analyzer.api.arguments import Arguments
from analyzer.api.groups import KeptRunning
from analyzer.api.public import COMMANDS
from analyzer.api.replays import ReplayArguments, Replayer
from analyzer.api.showing import DeckArguments, NewArguments, RulesArguments
from analyzer.cli.output import print_json, say
from analyzer.cli.progress_bar import watched
from analyzer.common.errors import InputError
from analyzer.common.text import command_line
from analyzer.model.result_data import ResultData


def show_run(command: str, given: Arguments, as_json: bool) -> None:
    """Play a study with a progress bar, and print its result."""
    needs_out = "save_games" in given.supplied and not isinstance(given, KeptRunning)
    if needs_out and {"out", "dry_run"}.isdisjoint(given.supplied):
        raise InputError("--save-games needs --out DIR to save them in.")
    with watched():
        result = COMMANDS[command].body(given)
    _print_result(result, as_json)


def _print_result(result: ResultData, as_json: bool) -> None:
    """Print a result as JSON or as a report, and say where its files are."""
    from reports.language import speaking, tr

    if as_json:
        print_json(result.document)
    else:
        from analyzer.displays.registry import display_of
        from reports.terminal import print_report

        document, warnings = result.document, result.document.get("warnings", [])
        words = [each for each in document.get("summary", result.findings) if each not in warnings]
        heading = "\n".join(filter(None, [document.get("title"), result.heading, *warnings]))
        with speaking(result.language):
            print_report(heading, display_of(result.command).terminal(result), words, result.notes)
    if result.folder is not None:
        page = result.folder / "report.html"
        with speaking(result.language):
            say(
                tr("Open {page}. Its charts, tables and JSON are beside it.", page=page),
                err=as_json,
            )
    else:
        for name in result.files:
            say(f"Nothing was saved. With --out DIR it writes {name}.", err=as_json)
    for path in result.written:
        say(f"Wrote {path}", err=as_json)
    for notice in [*(result.outdated if as_json else ()), *result.notices]:
        say(notice, err=True)


def show_rules(given: RulesArguments, as_json: bool) -> None:
    """Print a game's options, variants, strategies and cards."""
    from reports.terminal import print_rulebook

    result = COMMANDS["rules"].body(given)
    if as_json:
        print_json(result.document)
    else:
        print_rulebook(result.heading, result.document)


def show_new(given: NewArguments, as_json: bool) -> None:
    """Write a game file, and say how to try it."""
    result = COMMANDS["new"].body(given)
    if as_json:
        print_json(result.document)
    else:
        say(result.heading)


def show_chart(given: Arguments, as_json: bool) -> None:
    """Write a chart, and say what it warns of, what differs between its runs or is left out."""
    result = COMMANDS["chart"].body(given)
    if as_json:
        print_json(result.document)
    say("\n".join([*result.findings, result.heading]), err=as_json)


def show_deck(given: DeckArguments, as_json: bool) -> None:
    """Print how a deck was read, or else the built-in deck as CSV."""
    from analyzer.games.unchibasami.deck import BUILT_IN
    from analyzer.games.unchibasami.deck_files import deck_bytes
    from reports.terminal import print_deck

    result = COMMANDS["deck"].body(given)
    if given.out is not None:
        check = command_line("analyzer", "deck", given.out)
        say(f"Wrote {given.out}. Edit it, and check it with: {check}", err=as_json)
    if as_json:
        print_json(result.document)
        say("\n".join(result.notices), err=True)
    elif given.file is not None:
        print_deck(str(given.file), result.document["cards"], result.notices)
    elif given.out is None:
        sys.stdout.write(deck_bytes(BUILT_IN).decode())
        say(f"{result.notes[0]} To edit it: analyzer deck --out my-deck.csv", err=True)


def show_replays(given: ReplayArguments, as_json: bool) -> None:
    """Print each game as soon as it is played, and then any fault of the user's own code."""
    with watched():
        replayer = Replayer(given)
    for path in replayer.written:
        say(f"Wrote {path}", err=True)
    if as_json:
        sys.stdout.writelines(_printing_aside(replayer.json_parts()))
    else:
        for story in _printing_aside("\n".join(game.story) for game in replayer.tell()):
            say(f"{story}\n")
    if replayer.fault:
        raise replayer.fault
    replayer.setup.refuse_flawed_rules()  # Only now, as a flawed game is the one to look at.


def _printing_aside(texts: Iterator[str]) -> Iterator[str]:
    """The same texts. What a user's strategy prints while they are made goes to standard error."""
    while True:
        with redirect_stdout(sys.stderr):
            text = next(texts, None)
        if text is None:
            return
        yield text
