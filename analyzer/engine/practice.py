"""The unit of learning: a lesson's training, taken on for a short while. Any worker may do it."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple

from analyzer.common.errors import StrategyError
from analyzer.engine.chunks import COMPILING, compile_for, seat_for
from analyzer.inputs.player_files import Arrays
from analyzer.model.setup import Lesson
from analyzer.model.strategy import Code, Network
from kernels.core.events import RulesError
from kernels.core.loop import PlayerError
from kernels.learning.training import LARGE_GAIN, Course, Table, Training, begin, open_course, train

_SCOUTING_STAGES = 3


@dataclass(frozen=True)
class Practice:
    """A task: to train on a lesson for about so many seconds."""

    lesson: Lesson
    training: Arrays | None  # None is from the lesson's start.
    seconds: float
    threads: int = 1
    # The game's usual lesson, by which an open one is planned. The sender says, for every worker.
    usual_games: int = field(init=False)

    def __post_init__(self) -> None:
        game, rules = self.lesson.setup.game, self.lesson.setup.rules
        learning = game.require(game.learning, "master")
        object.__setattr__(self, "usual_games", learning.games_at(rules, learning.first_use_games))


class Practised(NamedTuple):
    """The training after a Practice, with the games that it added and their cost."""

    training: Arrays
    games: int
    seconds_per_game: float  # on one core, and 0 if too few were played to tell
    games_left: int  # that it now expects to play, which may yet grow
    network: Network | None  # once the lesson is finished, or at its pause


def practise(practice: Practice) -> Practised:
    """Train for a short while. The clock decides where it stops, but not what is learned."""
    lesson, kernel = practice.lesson, practice.lesson.setup.game.kernel
    compile_for([lesson.setup])
    training = Training.from_arrays(practice.training) if practice.training else _begin(practice)
    tables, first = [_training_table(lesson)], training.played
    pause = inf if lesson.pause is None else lesson.pause

    def has_stopped() -> bool:
        return training.is_finished or training.played >= pause

    try:
        with (
            ThreadPoolExecutor(practice.threads) if practice.threads > 1 else nullcontext() as pool
        ):
            with COMPILING:
                train(kernel, training, tables, min(first + 1, pause), pool)
            started, timed = time.perf_counter(), training.played
            while not has_stopped() and time.perf_counter() - started < practice.seconds:
                # A quarter more each time, since each call has a fixed cost.
                until = training.played + 1 + (training.played - first) // 4
                train(kernel, training, tables, min(until, pause), pool)
    except RulesError as fault:
        file, rules = lesson.setup.game.origin, lesson.setup.rules
        raise StrategyError(
            f"{file.explain(rules, fault.state)} A player that was learning met this, after the "
            f"moves: {file.last_moves(rules, fault.state)}."
        ) from None
    except PlayerError as fault:
        opponent = lesson.setup.lineup[-1].player
        kind = StrategyError if isinstance(opponent, Code) else RuntimeError
        number, seat = fault.state.events.game_number, fault.state.known.seat
        raise kind(f"{opponent} {fault}, in learning game {number}, seat {seat}.") from fault
    spent, counted = (time.perf_counter() - started) * practice.threads, training.played - timed
    pace = spent / counted if counted else 0
    network = _network(lesson, training) if has_stopped() else None
    return Practised(
        training.to_arrays(), training.played - first, pace, training.games_left, network
    )


def _begin(practice: Practice) -> Training:
    lesson, setup, game = practice.lesson, practice.lesson.setup, practice.lesson.setup.game
    start = lesson.start.weights if lesson.start else None
    if lesson.start_table and (carry_over := game.origin.carry_over):
        start = carry_over(start, lesson.start_table.rules, setup.rules)
    if lesson.games is None:
        course = open_course(
            game.kernel, setup.packed_rules, start is not None, practice.usual_games
        )
        if lesson.is_brief:
            # From nothing, one long first stage tries more plans than several short ones do.
            ends = course.ends if lesson.start else course.ends[-_SCOUTING_STAGES:]
            course = course._replace(ends=ends, worth=LARGE_GAIN)
    else:
        course = Course([lesson.games])
    return begin(game.kernel, setup.packed_rules, start, course, lesson.seed)


def _network(lesson: Lesson, training: Training) -> Network:
    """The network of a training that has stopped, with a record of its lesson."""
    learned_for = lesson.setup.learned_for | {"games": training.played}
    if training.last_gain:
        learned_for |= {
            "decisions": training.decisions,
            "last_gain": round(training.last_gain.mean, 4),
            "still_improving": training.is_still_improving,
        }
    return Network.of(training.weights, learned_for)


def _training_table(lesson: Lesson) -> Table:
    setup = lesson.setup
    handicaps = [setup.game.pack_handicap(each.handicap) for each in setup.lineup]
    opponent = seat_for(setup, setup.lineup[-1]) if lesson.is_reply else None
    return Table(setup.packed_rules, handicaps, opponent)
