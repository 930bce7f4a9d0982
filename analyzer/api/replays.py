"""Telling single games, move by move."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from analyzer.api import groups
from analyzer.api.arguments import Argument, switch
from analyzer.api.forms import Number
from analyzer.api.public import public
from analyzer.common.errors import InputError
from analyzer.common.numbers import MOST_GAMES, game_count, whole_number, worker_count
from analyzer.model.result_data import ResultData


class SingleGames(groups.SeatedTable, groups.Size, groups.Running):
    """What `replay` and `play` share."""

    first: Argument[Number, int] = Argument(
        "K",
        "The game's number, counted from 0.",
        lambda value: whole_number(value, "--game", 0, MOST_GAMES - 1),
        default=0,
        flag="--game",
    )


class ReplayArguments(SingleGames, without=("precision", "workers", "scheduler")):
    count: Argument[Number, int] = Argument(
        "C",
        "How many games to tell, in the order of their numbers.",
        lambda value: game_count(value, "--count"),
        default=1,
    )
    explain: Argument[bool, bool] = switch("Name the choices that cost and gained each seat most.")
    games = groups.Size.games.meaning("The size of the run. A game beyond its end is refused.")
    out = groups.Running.out.meaning("A folder to write the JSON to.")


class Telling(NamedTuple):
    record: dict[str, Any]  # the game in the JSON document
    story: list[str]


class Replayer:
    """Tells the games one at a time, as they may be too many to hold. It writes `out` at once."""

    def __init__(self, given: ReplayArguments) -> None:
        from analyzer.displays.run_files import stamp, write_document
        from analyzer.displays.trust import masters_key
        from analyzer.displays.wording import weakness_warnings
        from analyzer.engine.scheduler import Engine
        from analyzer.engine.threads import Threads
        from analyzer.runs.folders import claim_folder
        from analyzer.runs.manifest import make_manifest
        from analyzer.studies.hints import Adviser
        from analyzer.studies.replay import narration_of, prepare_for_replay

        self.setup, self._seed = given.table().setup(), given.seed
        narration_of(self.setup)
        self._numbers = range(given.first, given.first + given.count)
        if (last := self._numbers[-1]) >= (in_run := given.game_count(MOST_GAMES)):
            raise InputError(f"game {last:,} is beyond the run's last one, {in_run - 1:,}.")
        engine = Engine(Threads(worker_count(None)))
        self._prepared = prepare_for_replay(self.setup, engine)
        self._adviser = Adviser(self.setup, engine).ready() if given.explain else None
        self.keys = masters_key(engine.teacher.seated)
        for warning in weakness_warnings(engine.teacher.seated):
            engine.watcher.said(warning)
        self.fault: InputError | None = None  # of the last game told, by the user's own code
        self.written: list[Path] = []
        if given.out is not None:
            manifest = make_manifest("replay", given.seed, [self.setup], {"game": given.first})
            with claim_folder(given.out, manifest):
                self.written.append(write_document(given.out, self.json_parts(**stamp("replay"))))

    @property
    def notes(self) -> list[str]:
        from analyzer.displays.wording import caveats

        return caveats(self.setup)

    def tell(self) -> Iterator[Telling]:
        """Play each game again, and give its record and its story."""
        from analyzer.displays.replay import explained, narrate
        from analyzer.engine.threads import each_interruptibly
        from analyzer.studies.replay import replay

        for played in each_interruptibly(replay(self._prepared, self._seed, self._numbers)):
            keys, review = explained(played, self._adviser)
            self.fault = played.fault
            yield Telling(played.document() | keys, [*narrate(played), *review])

    def json_parts(self, **first_keys: Any) -> Iterator[str]:
        """The text of the JSON document, a game at a time."""
        yield json.dumps(first_keys | self.keys | {"notes": self.notes, "games": []}).removesuffix(
            "]}"
        )
        for index, game in enumerate(self.tell()):
            yield (",\n" if index else "\n") + json.dumps(game.record)
        yield "\n]}\n"


@public(ReplayArguments)
def replay(given: ReplayArguments) -> ResultData:
    """Tell single games of the `simulate` run with the same arguments, move by move.

    Returns:
        A Result that prints as the games in words, with the table `moves`, and for Unchibasami
        `rounds`. A game in which your own strategy goes wrong is told up to there, is the last,
        and has a `fault` in `document`.

    Example:
        >>> result = analyzer.replay("unchibasami", first=7, strategy="expert")
        >>> story, moves = str(result), result.tables["moves"]
    """
    import pandas as pd

    replayer = Replayer(given)
    games, stories = zip(*replayer.tell(), strict=True)
    words = "\n\n".join(map("\n".join, stories)) + f"\n{replayer.fault or ''}"
    moves, rounds = (
        [{"game": game["game"]} | row for game in games for row in game.get(key, ())]
        for key in ("moves", "rounds")
    )
    tables = {"moves": pd.DataFrame(moves, columns=["game", "seat", "phase", "action"])}
    if rounds:
        tables["rounds"] = pd.DataFrame(rounds)
    tables = {name: table.convert_dtypes() for name, table in tables.items()}
    document = replayer.keys | {"notes": replayer.notes, "games": list(games)}
    return ResultData("replay", words, document, tables, folder=given.out)
