"""Single games of a run, played again by the same kernel with its event log switched on."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from analyzer.common.errors import StrategyError
from analyzer.engine.chunks import new_logs, new_state, play_games
from analyzer.engine.scheduler import Engine
from analyzer.model.events import Event
from analyzer.model.parts import Narration
from analyzer.model.setup import Setup
from kernels.compiler.records import Record
from kernels.core.events import MOVE


@dataclass(frozen=True)
class Replay:
    """One game as it was played, with its events."""

    setup: Setup
    seed: int
    number: int
    state: Record
    fault: StrategyError | None  # The game stopped here.

    @property
    def lineup(self) -> list[str]:
        return [strategy.name for strategy in self.setup.seated(self.number)]

    @property
    def scores(self) -> list[int] | None:
        if "score" in self.setup.game.lacks:
            return None
        return self.state.known.scores[: self.setup.players].tolist()

    @property
    def is_over(self) -> bool:
        return bool(self.state.history.winners)

    @property
    def winners(self) -> list[int]:
        winners = self.state.history.winners
        return [seat for seat in range(self.setup.players) if winners >> seat & 1]

    @property
    def narration(self) -> Narration:
        return narration_of(self.setup)

    @property
    def events(self) -> list[Event]:
        return _read_events(self.state.events)

    def document(self) -> dict[str, Any]:
        """The game as JSON."""
        rules, phases = self.setup.rules, self.setup.game.terms.phases
        moves = [
            {
                "seat": seat,
                "phase": phases[phase],
                "action": self.narration.read_action(rules, action),
            }
            for kind, seat, phase, action in self.events
            if kind == MOVE
        ]
        document = {
            "game": self.number,
            "lineup": self.lineup,
            "deal": self.narration.read_deal(rules, self.state),
            "moves": moves,
            "scores": self.scores,
            "winners": self.winners,
        }
        if read_rounds := self.narration.read_rounds:
            document["rounds"] = list(read_rounds(rules, self.events))
        return document | ({"fault": str(self.fault)} if self.fault else {})


def narration_of(setup: Setup) -> Narration:
    """Return the game's narration, or tell the user that it has none."""
    return setup.game.require(setup.game.narration, "narration, so its games cannot be told")


def prepare_for_replay(setup: Setup, engine: Engine) -> Setup:
    """Compile a Setup with the event log on, and return it with its masters loaded or trained."""
    engine.compile([setup], logged=True)
    return engine.teacher.with_masters([setup])[0]


def replay(setup: Setup, seed: int, numbers: range) -> Iterator[Replay]:
    """Play these games. One in which a user's strategy goes wrong stops there, and is the last."""
    for number in numbers:
        state = new_state(setup)
        try:
            play_games(setup, state, seed, range(number, number + 1), new_logs(setup, 1))
        except StrategyError as fault:
            yield Replay(setup, seed, number, state, fault)
            return
        yield Replay(setup, seed, number, state, None)


def _read_events(log: Record) -> list[Event]:
    fields = (log[name][: log.count].tolist() for name in Event._fields)
    return [Event(*values) for values in zip(*fields, strict=True)]
