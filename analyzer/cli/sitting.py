"""The talk between a person and the table. All of it goes to standard error."""

import io
import sys
from collections import Counter
from collections.abc import Callable
from functools import partial

from rich.columns import Columns
from rich.text import Text

from analyzer.common.errors import quoted
from analyzer.common.numbers import plain
from analyzer.displays.replay import hint_table
from analyzer.displays.wording import caveats, title_of
from analyzer.engine.threads import interruptibly
from analyzer.model.setup import Setup
from analyzer.studies.hints import Adviser
from analyzer.studies.play import drawn, find_move, legal_moves, screen_of, scripted
from analyzer.studies.replay import Replay
from reports.terminal import plain_console, styled

_WIDTH = 80


class Sitting:
    """One person's game: it shows the table, reads their moves, and gives hints."""

    def __init__(
        self,
        setup: Setup,
        seat: int,
        seed: int,
        number: int,
        adviser: Adviser,
        end_progress: Callable[[], None],
    ) -> None:
        self._setup, self._seat, self._seed, self._number = setup, seat, seed, number
        self._adviser, self._end_progress = adviser, end_progress
        self._screen, self._console = screen_of(setup), plain_console(stderr=True)
        self._console.width = min(self._console.width, _WIDTH)
        move = "a move" if self._screen.ask else "a move or its number"
        self._help = f"Type {move}, or hint, undo or quit."
        self._moves: list[int] = []
        self.helps = Counter[str]()  # how often `hint` and `undo` were used
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")

    def play(self) -> Replay:
        """Plays until the game is over, or the person leaves."""
        setup, show, told = self._setup, self._console.print, 0
        self._end_progress()
        game = f"game {self._number} of seed {self._seed}"
        show(styled(f"{title_of(setup)}, {game}. You are seat {self._seat}.", "bold"))
        show(*caveats(setup), self._help, sep="\n")
        while True:
            scripts = {self._seat: self._moves}
            position = interruptibly(partial(scripted, setup, self._seed, self._number, scripts))
            seen = setup.rules, position.state, position.events
            story = list(self._screen.tell(*seen, self._seat))
            for line in story[told:]:  # After an undo there is nothing new.
                show(line)
            told = len(story)
            show()
            if position.is_over:
                return position
            show(drawn(position, [each.name for each in setup.lineup]))
            if not self._ask(position):
                return position

    def _ask(self, position: Replay) -> bool:
        """Reads until the person makes or takes back a move. Returns False if they leave."""
        moves, show = legal_moves(position), self._console.print
        show(self._screen.ask(list(moves)) if self._screen.ask else _numbered(list(moves)))
        # A person who sees no list means something else by a number, such as a tile.
        hides_numbers = self._screen.ask and sys.stdin and sys.stdin.isatty()
        while (typed := self._read()) is not None:
            # A move's name comes first, so /quit works even in a game that has a move `quit`.
            word = plain(typed).lstrip("/")
            action = None if hides_numbers and word.isdigit() else find_move(typed, moves)
            if action is not None:
                self._moves.append(action)
                return True
            if word in ("quit", "exit"):
                break
            if word == "undo" and self._moves:
                self.helps["undo"] += 1
                taken_back = self._screen.name_action(self._setup.rules, self._moves.pop())
                show(f"You take back {taken_back}.")
                return True
            if word == "hint":
                self.helps["hint"] += 1
                hints = self._adviser.hints(position)
                self._end_progress()
                show(hint_table(hints, self._adviser))
            elif word == "undo":
                show("You have made no move yet.")
            elif word in ("", "help", "?"):
                show(self._help)
            else:
                show(f"{quoted(typed)} is not one of your moves now. {self._help}")
        return False

    def _read(self) -> str | None:
        """Prompts for a line, and returns None at the end of the input."""
        self._console.print(styled("> ", "bold"), end="")
        line = sys.stdin.readline().lstrip("\ufeff") if sys.stdin else ""
        if not line or not sys.stdin.isatty():  # Nothing has echoed it.
            self._console.print(line.strip())
        return line.strip() if line else None


def _numbered(names: list[str]) -> Columns:
    """Lay out the moves in columns, each with the number that chooses it."""
    # Where moves have numbers for names, a bare number means the name.
    form = "#{} " if any(name.isdigit() for name in names) else f"{{:>{len(str(len(names)))}}}) "
    items = [
        Text.assemble(styled(form.format(number), "dim"), styled(name, "bold"))
        for number, name in enumerate(names, 1)
    ]
    return Columns(items, padding=(0, 2))
