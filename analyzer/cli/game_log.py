"""What `play --log` adds to a playtest sheet."""

from collections import Counter
from datetime import date
from tempfile import TemporaryFile

from analyzer.cli.output import say
from analyzer.common.errors import InputError
from analyzer.common.paths import to_path
from analyzer.common.text import command_line, plural, readable
from analyzer.common.text_files import read_bytes
from analyzer.inputs.playtests.cells import name_in
from analyzer.inputs.playtests.log import with_game
from analyzer.inputs.playtests.sheet import Playtest
from analyzer.model.setup import Setup
from analyzer.runs.files import write_whole, writing_to
from analyzer.studies.replay import Replay


class GameLog:
    """Making one tries the sheet out, so that nobody plays a game that cannot be kept."""

    def __init__(self, path: str, name: str, setup: Setup, seat: int) -> None:
        self._path, self._setup, self._names = to_path(path), setup, list[str]()
        used = Counter[str]()
        for place, strategy in enumerate(setup.lineup):
            called = name_in(readable(name) if place == seat else strategy.name)
            used[called.casefold()] += 1
            count = used[called.casefold()]
            self._names.append(f"{called} {count}" if count > 1 else called)
        with writing_to(self._path, InputError):
            self._sheet_with([0] * setup.players, 1, "")
            self._path.parent.mkdir(parents=True, exist_ok=True)
            TemporaryFile(dir=self._path.parent).close()
            if self._path.exists():
                self._path.open("ab").close()

    def add(self, played: Replay, helps: Counter[str]) -> None:
        """No minutes are kept, since the simulated players take none."""
        scores = played.scores or [int(at in played.winners) for at in range(len(self._names))]
        rules = command_line(*self._setup.rule_arguments())
        notes = [f"game {played.number} of seed {played.seed}", *[rules] * bool(rules)]
        notes += [plural(count, what) for what, count in helps.items()]
        content = self._sheet_with(scores, int(played.state.history.steps), ", ".join(notes))
        write_whole(self._path.resolve(), [content])
        say(f"Added the game to {self._path}", err=True)

    def _sheet_with(self, scores: list[int], length: int, notes: str) -> bytes:
        content = read_bytes(self._path) if self._path.exists() else b""
        game = Playtest("", dict(zip(self._names, scores, strict=True)), self._names[0], length)
        remarks = {"date": date.today().isoformat(), "notes": notes}
        return with_game(self._setup.game, content, str(self._path), game, remarks)
