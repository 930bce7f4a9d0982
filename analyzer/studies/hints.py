"""What the master would do at a decision, and which choices of a game mattered most.

A move is weighed from the view of the seat that makes it, so hindsight plays no part.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from analyzer.engine.chunks import seat_for
from analyzer.engine.scheduler import Engine
from analyzer.engine.threads import interruptibly
from analyzer.model.setup import Setup
from analyzer.stats.estimates import ERROR_RATE, Estimate
from analyzer.studies.play import legal_moves, screen_of, scripted
from analyzer.studies.replay import Replay, prepare_for_replay
from kernels.compiler.jit import on_compile
from kernels.core.events import MOVE
from kernels.core.positions import choices_of, worths_of
from kernels.core.seats import Seat

_WORLDS, _FEW_WORLDS = 4000, 400
_ROLLOUTS = 2_000_000  # for a decision at most, times the game's effort
_TRIES = 100
_USUAL_SHARE = 0.1  # A master that mixes its moves counts any that it makes this often as its own.
_NAMED, _WEIGHED_AGAIN = 3, 5
_LEAST_GAP = 0.005


class Hint(NamedTuple):
    """A legal move, how often the master makes it, and what it is worth."""

    move: str
    share: float  # of the master's choices
    worth: Estimate


@dataclass(frozen=True)
class ReviewedMove:
    """A move beside the master's, or if it is the master's, beside the best of the others."""

    move: int  # its place in the game's moves
    seat: int
    situation: str
    chosen: str
    other: str
    worth: float
    other_worth: float
    difference: Estimate


class _Candidate(NamedTuple):
    gap: float
    move: int
    position: Replay
    pair: dict[str, int]  # the chosen action and the other


class Adviser:
    """Weighs moves by the lights of a table's master."""

    def __init__(self, setup: Setup, engine: Engine) -> None:
        self._setup, self._engine = setup, engine
        self._learning = setup.game.require(setup.game.learning, "master to ask")
        screen_of(setup)
        self.unit = setup.game.aim_unit
        self.is_judged = False  # by a network and not by rollouts, once a move has been weighed

    def ready(self) -> "Adviser":
        """Find or learn the master now, and not when it is first asked."""
        _ = self._master
        return self

    def hints(self, position: Replay) -> list[Hint]:
        """Weigh each legal move: the master's own first, and then the others from the best down."""
        moves, shares = legal_moves(position), self._shares(position)
        worths = self._move_values(position, moves, _WORLDS, 0)
        hints = [Hint(name, shares[name], _mean(each)) for name, each in worths.items()]
        return sorted(hints, key=lambda each: (-each.share, -each.worth.mean))

    def review(self, played: Replay, seats: Sequence[int]) -> list[ReviewedMove]:
        """For each seat, the choices that cost most, and then those of the master's that gained."""
        found: dict[tuple[int, int], list[_Candidate]] = {
            (seat, sign): [] for seat in seats for sign in (-1, 1)
        }
        scripts: dict[int, list[int]] = {seat: [] for seat in range(played.setup.players)}
        moves = (event for event in played.events if event.kind == MOVE)
        for move, (_, seat, _, action) in enumerate(moves):
            if seat in seats:
                position = scripted(played.setup, played.seed, played.number, scripts)
                for sign, candidate in self._candidates(move, position, action):
                    found[seat, sign].append(candidate)
            scripts[seat].append(action)

        choices = []
        for (_, sign), candidates in found.items():
            # The largest of many gaps is partly luck, so those are weighed again in new worlds.
            largest = sorted(candidates, key=lambda each: -sign * each.gap)[:_WEIGHED_AGAIN]
            weighed = (each for candidate in largest for each in self._weighed_again(candidate))
            clear = [each for each in weighed if _is_clear(each.difference, sign)]
            choices += sorted(clear, key=lambda each: -sign * each.difference.mean)[:_NAMED]
        return choices

    def _candidates(
        self, move: int, position: Replay, action: int
    ) -> Iterator[tuple[int, _Candidate]]:
        """Weigh a move roughly against its best rival. The sign is 1 if the master makes it too."""
        moves = legal_moves(position)
        if len(moves) == 1:
            return
        chosen, shares = self._name(action), self._shares(position)
        [(favourite, _)] = shares.most_common(1)
        is_masters = chosen == favourite or shares[chosen] >= _USUAL_SHARE
        if not is_masters:
            moves = {name: moves[name] for name in (chosen, favourite)}
        worths = self._move_values(position, moves, _FEW_WORLDS, 1)
        if worths:
            other = max(sorted(moves.keys() - {chosen}), key=lambda name: worths[name].mean())
            gap = float(np.mean(worths[chosen] - worths[other]))
            pair = {name: moves[name] for name in (chosen, other)}
            yield (1 if is_masters else -1), _Candidate(gap, move, position, pair)

    def _weighed_again(self, candidate: _Candidate) -> Iterator[ReviewedMove]:
        """Weigh a candidate in many new worlds, unless the rules go wrong in them."""
        position, (chosen, other) = candidate.position, candidate.pair
        if worths := self._move_values(position, candidate.pair, _WORLDS, 2):
            yield ReviewedMove(
                candidate.move,
                int(position.state.known.seat),
                screen_of(self._setup).situation(
                    self._setup.rules, position.state, position.events
                ),
                chosen,
                other,
                float(worths[chosen].mean()),
                float(worths[other].mean()),
                _mean(worths[chosen] - worths[other]),
            )

    @cached_property
    def _master(self) -> Seat:
        table = prepare_for_replay(self._setup.self_play, self._engine)
        return seat_for(table, table.lineup[0])

    def _name(self, action: int) -> str:
        return screen_of(self._setup).name_action(self._setup.rules, action)

    def _shares(self, position: Replay) -> Counter[str]:
        made = choices_of(self._setup.game.kernel, position.state.known, self._master, _TRIES)
        counts = Counter(map(self._name, made))
        return Counter({name: count / _TRIES for name, count in counts.items()})

    def _move_values(
        self, position: Replay, moves: dict[str, int], worlds: int, luck: int
    ) -> dict[str, NDArray[np.float64]]:
        """Estimate each move's value in each sampled world, unless the rules fail in nearly all."""
        most = self._learning.games_at(self._setup.rules, _ROLLOUTS) // len(moves)
        worlds = max(worlds * min(most, _WORLDS) // _WORLDS, _FEW_WORLDS // 10)
        asked = position.state.known, self._master, list(moves.values()), worlds, luck
        with on_compile(self._engine.watcher.compiling):
            worths = interruptibly(partial(worths_of, self._setup.game.kernel, *asked))
        self.is_judged = len(worths) == 1
        worths = worths[np.isfinite(worths).all(1)]
        is_enough = len(worths) >= (1 if self.is_judged else _FEW_WORLDS // 20)
        return dict(zip(moves, worths.T, strict=True)) if is_enough else {}


def _mean(values: NDArray[np.float64]) -> Estimate:
    mean = float(values.mean())
    if len(values) == 1:
        return Estimate(mean, None, None)
    reach = float(-ndtri(ERROR_RATE / 2) * values.std(ddof=1) / len(values) ** 0.5)
    return Estimate(mean, mean - reach, mean + reach)


def _is_clear(difference: Estimate, sign: int) -> bool:
    is_sure = difference.low is None or difference.side_of(0) == sign
    return is_sure and sign * difference.mean >= _LEAST_GAP
