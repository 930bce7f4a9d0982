"""Single games of a run, played again by the same kernel with its story switched on."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from analyzer.engine import new_state, play_games
from analyzer.games.game import Happening
from analyzer.setups import Setup
from analyzer.studies.result import in_words
from kernels.jit import Record
from kernels.story import MOVE


@dataclass(frozen=True)
class Replay:
    setup: Setup
    seed: int
    number: int
    state: Record

    @property
    def lineup(self) -> list[str]:
        orders = self.setup.seat_orders
        return [self.setup.strategies[index].name for index in orders[self.number % len(orders)]]

    @property
    def scores(self) -> list[int]:
        return self.state.known.scores[: self.setup.players].tolist()

    @property
    def winners(self) -> list[int]:
        winners = self.state.history.winners
        return [seat for seat in range(self.setup.players) if winners >> seat & 1]

    def document(self) -> dict[str, Any]:
        setup, game = self.setup, self.setup.game
        moves = [
            {"seat": seat, "phase": game.phases[phase], "action": game.read_action(setup, action)}
            for event, seat, phase, action in read_story(self.state.story)
            if event == MOVE
        ]
        return {
            "game": self.number,
            "lineup": self.lineup,
            "deal": game.read_deal(setup, self.state),
            "moves": moves,
            "scores": self.scores,
            "winners": self.winners,
        }

    def narrate(self) -> Iterator[str]:
        game = self.setup.game
        yield f"{game.title}, game {self.number} of seed {self.seed}"
        yield ", ".join(f"seat {seat}: {name}" for seat, name in enumerate(self.lineup))
        yield from game.caveats(self.setup)
        yield from game.narrate(self.setup, self.state, read_story(self.state.story))
        yield ""
        yield f"Final {game.score_unit}: {', '.join(map(str, self.scores))}"
        winners = in_words(f"seat {seat} ({self.lineup[seat]})" for seat in self.winners)
        yield f"The win goes to {winners}."


def replay(setup: Setup, seed: int, numbers: range) -> Iterator[Replay]:
    for number in numbers:
        state = new_state(setup)
        state.story.wanted = True
        play_games(setup, state, seed, range(number, number + 1))
        yield Replay(setup, seed, number, state)


def read_story(story: Record) -> list[Happening]:
    fields = (story[name][: story.count].tolist() for name in Happening._fields)
    return [Happening(*values) for values in zip(*fields, strict=True)]
