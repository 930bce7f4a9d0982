"""Single games of a run, played again by the same kernel with its story switched on."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from analyzer.chunks import new_state, play_games
from analyzer.errors import StrategyError
from analyzer.games.game import Happening
from analyzer.setups import Setup
from analyzer.words import in_words
from kernels.jit import Record
from kernels.story import MOVE, STORY


@dataclass(frozen=True)
class Replay:
    setup: Setup
    seed: int
    number: int
    state: Record
    fault: StrategyError | None  # The game stopped here.

    @property
    def lineup(self) -> list[str]:
        return [strategy.name for strategy in self.setup.seated(self.number)]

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
        } | ({"fault": str(self.fault)} if self.fault else {})

    def narrate(self) -> Iterator[str]:
        game = self.setup.game
        yield f"{game.title}, game {self.number} of seed {self.seed}"
        yield ", ".join(
            f"seat {seat}: {each.label}" for seat, each in enumerate(self.setup.seated(self.number))
        )
        yield from game.caveats(self.setup)
        yield from game.narrate(self.setup, self.state, read_story(self.state.story))
        if self.fault:
            return
        yield ""
        yield f"Final {game.score_unit}: {', '.join(map(str, self.scores))}"
        winners = in_words(f"seat {seat} ({self.lineup[seat]})" for seat in self.winners)
        yield f"The win goes to {winners}."


def replay(setup: Setup, seed: int, numbers: range) -> Iterator[Replay]:
    """A game in which a user's strategy goes wrong is told up to there, and is the last."""
    for number in numbers:
        state = new_state(setup)
        try:
            play_games(setup, state, seed, range(number, number + 1), np.empty(1, STORY))
        except StrategyError as fault:
            yield Replay(setup, seed, number, state, fault)
            return
        yield Replay(setup, seed, number, state, None)


def read_story(story: Record) -> list[Happening]:
    fields = (story[name][: story.count].tolist() for name in Happening._fields)
    return [Happening(*values) for values in zip(*fields, strict=True)]
