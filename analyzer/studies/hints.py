"""What the master would do at a decision, and which choices of a game mattered most.

A move is weighed in worlds that agree with all that its seat has seen, so hindsight plays no part.
The worlds of one sample are alike, so an interval comes from how far separate samples disagree.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from heapq import nlargest
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from analyzer.engine.chunks import seat_for
from analyzer.engine.scheduler import Engine
from analyzer.engine.threads import interruptibly
from analyzer.model.setup import Setup
from analyzer.model.strategy import MASTER, Strategy
from analyzer.stats.estimates import ERROR_RATE, Estimate
from analyzer.studies.play import legal_moves, screen_of, scripted
from analyzer.studies.replay import Replay, prepare_for_replay
from kernels.compiler.jit import on_compile
from kernels.core.events import MOVE
from kernels.core.positions import choices_of, worths_of
from kernels.core.records import TOP_LEVEL
from kernels.core.seats import Seat

_WORLDS, _FEW_WORLDS = 4000, 400
_ROLLOUTS = 2_000_000  # for a decision at most, times the game's effort
_SAMPLES, _MOST_FAILED = 16, 2
_SAMPLE_SIZES = 256, 64, 16  # in worlds. The largest is used that is quick to find.
_QUICK, _MOST_EFFORT = 100_000, 1_200_000  # in moves that are tried, for one sample
_MOST_ALIKE = 0.06  # the share of a result's variance that may be the luck of its sample
# The share of a rival's moves that are read as the master's. Even a master may be another one.
_MOST_CARE, _CARE_OF_OTHERS = 0.998, 0.9
_TRIES = 100
_USUAL_SHARE = 0.1  # A master that mixes its moves counts any that it makes this often as its own.
_NAMED, _WEIGHED_AGAIN = 3, 5
_LEAST_GAP = 0.005

# Each move's results, by sample and world. It is empty where no good sample can be had.
_Results = dict[str, NDArray[np.float64]]


class Hint(NamedTuple):
    """A legal move, how often the master makes it, and what it is worth."""

    move: str
    share: float  # of the master's choices
    worth: Estimate | None  # None where no good sample of worlds can be had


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
    sign: int  # 1 if the master makes the move too, and else -1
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
        self.unit, self.is_of_file = setup.game.aim_unit, bool(setup.game.origin.path)
        self.is_judged = False  # by a network and not by rollouts, once a move has been weighed
        self.unweighed = 0  # choices of the last review, for want of a good sample

    def ready(self) -> "Adviser":
        """Find or learn the master now, and not when it is first asked."""
        _ = self._masters
        return self

    def hints(self, position: Replay) -> list[Hint]:
        """Weigh each legal move: the master's own first, and then the others from the best down."""
        moves, shares = legal_moves(position), self._shares(position)
        [worths] = self._move_values([(position, moves)], _SAMPLE_SIZES, 0)
        if not worths:
            return [Hint(name, share, None) for name, share in shares.most_common()]
        best_first = sorted(moves, key=lambda name: (-shares[name], -worths[name].mean()))
        return [Hint(name, shares[name], _mean(worths[name], self.unit)) for name in best_first]

    def review(self, played: Replay, seats: Sequence[int]) -> list[ReviewedMove]:
        """For each seat, the choices that cost most, and then those of the master's that gained."""
        found: dict[tuple[int, int], list[_Candidate]] = {
            (seat, sign): [] for seat in seats for sign in (-1, 1)
        }
        scripts: dict[int, list[int]] = {seat: [] for seat in range(played.setup.players)}
        # A seat's one rough sample follows it through the game.
        rough = {seat: self._imagining(played, _SAMPLE_SIZES[-1]) for seat in seats}
        self.unweighed = 0
        moves = (event for event in played.events if event.kind == MOVE)
        for move, (_, seat, _, action) in enumerate(moves):
            if seat in seats:
                position = scripted(played.setup, played.seed, played.number, scripts)
                for candidate in self._candidates(move, position, action, rough[seat]):
                    found[seat, candidate.sign].append(candidate)
            scripts[seat].append(action)

        choices = []
        for seat in seats:
            # The largest of many gaps is partly luck, so those are weighed again in new worlds.
            largest = [
                each
                for sign in (-1, 1)
                for each in nlargest(_WEIGHED_AGAIN, found[seat, sign], lambda c: c.sign * c.gap)
            ]
            weighed = list(self._weighed_again(sorted(largest, key=lambda each: each.move)))
            for sign in (-1, 1):
                clear = [
                    each
                    for own, each in weighed
                    if own == sign and _is_clear(each.difference, sign)
                ]
                choices += sorted(clear, key=lambda each: -sign * each.difference.mean)[:_NAMED]
        return choices

    def _candidates(
        self, move: int, position: Replay, action: int, master: Seat
    ) -> Iterator[_Candidate]:
        """Weigh a move roughly against its best rival."""
        moves = legal_moves(position)
        if len(moves) == 1:
            return
        chosen, shares = self._name(action), self._shares(position)
        [(favourite, _)] = shares.most_common(1)
        is_masters = chosen == favourite or shares[chosen] >= _USUAL_SHARE
        if not is_masters:
            moves = {name: moves[name] for name in (chosen, favourite)}
        worlds = self._worlds(moves) * _FEW_WORLDS // _WORLDS
        worths = dict(zip(moves, self._sample(position, master, moves, worlds, 1).T, strict=True))
        self.unweighed += not worths[chosen].size
        if worths[chosen].size:
            other = max(sorted(moves.keys() - {chosen}), key=lambda name: worths[name].mean())
            gap = float(np.mean(worths[chosen] - worths[other]))
            pair = {name: moves[name] for name in (chosen, other)}
            yield _Candidate(1 if is_masters else -1, gap, move, position, pair)

    def _weighed_again(self, candidates: list[_Candidate]) -> Iterator[tuple[int, ReviewedMove]]:
        """Weigh one seat's candidates in many new worlds, and give each with its sign."""
        decisions = [(each.position, each.pair) for each in candidates]
        results = self._move_values(decisions, _SAMPLE_SIZES[1:], 2) if decisions else []
        self.unweighed += sum(not each for each in results)
        for (sign, _, move, position, (chosen, other)), worths in zip(
            candidates, results, strict=True
        ):
            if worths:
                seen = self._setup.rules, position.state, position.events
                yield (
                    sign,
                    ReviewedMove(
                        move,
                        int(position.state.known.seat),
                        screen_of(self._setup).situation(*seen),
                        chosen,
                        other,
                        float(worths[chosen].mean()),
                        float(worths[other].mean()),
                        _mean(worths[chosen] - worths[other]),
                    ),
                )

    @cached_property
    def _masters(self) -> Setup:
        return prepare_for_replay(self._setup.self_play, self._engine)

    def _master(self, position: Replay) -> Seat:
        """The one of the table's masters that plays in this game."""
        table = self._masters.in_game(position.number)
        return seat_for(table, table.lineup[0])

    def _name(self, action: int) -> str:
        return screen_of(self._setup).name_action(self._setup.rules, action)

    def _shares(self, position: Replay) -> Counter[str]:
        made = choices_of(
            self._setup.game.kernel, position.state.known, self._master(position), _TRIES
        )
        counts = Counter(map(self._name, made))
        return Counter({name: count / _TRIES for name, count in counts.items()})

    def _imagining(self, position: Replay, size: int) -> Seat:
        """The master, with room for a sample of this many worlds."""
        master, make = self._master(position), self._setup.game.kernel.workspace
        workspace = make(self._setup.packed_rules, 0, size) if make else master.workspace
        return master._replace(workspace=workspace, budget=_MOST_EFFORT)

    def _worlds(self, moves: dict[str, int]) -> int:
        most = self._learning.games_at(self._setup.rules, _ROLLOUTS) // len(moves)
        return max(min(most, _WORLDS), _FEW_WORLDS // 4)

    def _sample(
        self, position: Replay, master: Seat, moves: dict[str, int], worlds: int, luck: int
    ) -> NDArray[np.float64]:
        """Each move's result, by world. There are no rows if the rules go wrong in most."""
        care = list(map(_care_of, self._setup.seated(position.number)))
        asked = position.state, master, care, list(moves.values()), worlds, luck
        with on_compile(self._engine.watcher.compiling):
            worths = interruptibly(partial(worths_of, self._setup.game.kernel, *asked))
        self.is_judged = len(worths) == 1
        finished = worths[np.isfinite(worths).all(1)]
        return finished if 2 * len(finished) > len(worths) else finished[:0]

    def _move_values(
        self, decisions: Sequence[tuple[Replay, dict[str, int]]], sizes: Sequence[int], luck: int
    ) -> list[_Results]:
        """Weigh some moves at each of one seat's decisions, which are in the order of play."""

        def sample(master: Seat, number: int) -> list[NDArray[np.float64]]:
            return [
                self._sample(
                    position, master, moves, self._worlds(moves) // _SAMPLES, 3 * number + luck
                )
                for position, moves in decisions
            ]

        for size in sizes:
            master = self._imagining(decisions[0][0], size)
            samples = [sample(master if size == sizes[-1] else master._replace(budget=_QUICK), 0)]
            if all(map(len, samples[0])):
                break
        if any(map(len, samples[0])) and not self.is_judged:
            samples += [sample(master, number) for number in range(1, _SAMPLES)]
        return [
            _pooled(moves, found) for (_, moves), *found in zip(decisions, *samples, strict=True)
        ]


def _pooled(moves: Iterable[str], samples: Sequence[NDArray[np.float64]]) -> _Results:
    """Put a decision's samples together, unless too many failed or each is too much alike."""
    found = [each.T for each in samples if len(each)]
    if len(found) < max(len(samples) - _MOST_FAILED, 1):
        return {}
    worlds = min(each.shape[1] for each in found)
    results = np.stack([each[:, :worlds] for each in found], 1)
    between, whole = results.mean(2).var(1).sum(), results.var((1, 2)).sum()
    is_good = between <= (_MOST_ALIKE + 2 / worlds) * whole
    return dict(zip(moves, results, strict=True)) if is_good else {}


def _care_of(rival: Strategy) -> float:
    """The share of this rival's moves that are read as the master's, and not as random."""
    if rival.player == MASTER:
        return min(rival.level / TOP_LEVEL, _MOST_CARE)
    return 0 if rival.player == "random" else _CARE_OF_OTHERS


def _mean(results: NDArray[np.float64], unit: str = "") -> Estimate:
    """The mean of results by sample and world. A rate allows for what never came up."""
    mean, samples = float(results.mean()), len(results)
    if samples == 1:
        return Estimate(mean, None, None)
    error = results.mean(1).std(ddof=1) / samples**0.5
    reach = float(stdtrit(samples - 1, 1 - ERROR_RATE / 2) * error)
    if unit != "rate":
        return Estimate(mean, mean - reach, mean + reach)
    reach = max(reach, 3 / results.size)
    return Estimate(mean, max(mean - reach, 0), min(mean + reach, 1))


def _is_clear(difference: Estimate, sign: int) -> bool:
    is_sure = difference.low is None or difference.side_of(0) == sign
    return is_sure and sign * difference.mean >= _LEAST_GAP
