"""Solves a game file, by the method that suits it, or gives up.

    the mover always knows the position    work back: one player, a team, or two sides
    it does not                            CFR over all that it has seen: one player, or two rivals

Random games go first. They show most games that are too large or of another kind, in a moment.
"""

from contextlib import suppress

import numpy as np

from kernels.compiler.jit import Record
from kernels.core.events import RulesError
from kernels.core.seats import Seat
from kernels.game_files.outcomes import (
    MOST_POSITIONS,
    MOST_SCRIPTS,
    PLAYS_PER_POSITION,
    sample_positions,
    scaled,
    write_out,
)
from kernels.solving.best_reply import Worth, best_reply
from kernels.solving.cfr import equilibrium
from kernels.solving.graphs import Graph, Numbers, UnsolvableError, are_distinct, best_moves
from kernels.solving.solutions import WORD_BITS, pack, remembers

MOST_HISTORIES = 500_000  # the nodes of a tree for CFR
_SAMPLES = 25_000, 400_000
_PLAYS_IF_SPLIT = 200  # for each move, roughly


def solve(state: Record, layout: Record) -> Numbers:
    """The game's SOLUTION. Raises UnsolvableError, or RulesError if some move goes wrong."""
    rules, most = state.known.rules, scaled(MOST_POSITIONS, layout)
    rules.remembers = True
    for count in _SAMPLES:
        samples, endings = sample_positions(state, scaled(count, layout))
        _sides(endings)
        _check_size(samples, "position", most)
    if _count(samples["sight"]) == _count(samples["position"]):
        rules.remembers = False
        graph, endings = write_out(state, layout, most)
        if are_distinct(graph.sights[graph.seats >= 0]):
            return _work_back(graph, endings)
    rules.remembers, most = True, scaled(MOST_HISTORIES, layout)
    _check_rivals(endings)
    _check_size(samples, "history", most)
    tree, endings = write_out(state, layout, most)
    _check_rivals(endings)
    nodes, chances = equilibrium(tree)
    weights = np.rint(chances * (2**WORD_BITS - 1))
    return pack(tree.sights[nodes], np.diff(tree.first_edge)[nodes], weights, WORD_BITS)


def reply(state: Record, layout: Record, strategy: Seat, has_dial: bool, hero: int) -> Worth:
    """What the hero gets by the best reply to a strategy, and by the strategy itself."""
    most = scaled(MOST_POSITIONS, layout)
    if has_dial and not strategy.is_solved:  # It makes nearly every move, so it leads everywhere.
        with suppress(RulesError):  # Writing out finds that too, and can say where.
            _check_size(sample_positions(state, scaled(_SAMPLES[-1], layout))[0], "position", most)
    state.known.rules.remembers = strategy.is_solved and remembers(strategy.parameters)
    return best_reply(write_out(state, layout, most, hero, strategy, has_dial)[0], hero)


def _work_back(graph: Graph, endings: Numbers) -> Numbers:
    sides, counts, chooses = _sides(endings), np.diff(graph.first_edge), graph.seats >= 0
    # With no rival, nothing is gained by waiting.
    rivals = endings[0, sides < 0]
    draw = (endings[0, 0] + rivals[0]) / 2 if len(rivals) else graph.payoffs.min()
    is_best = best_moves(graph, sides, draw)[np.repeat(chooses, counts)]
    return pack(graph.sights[chooses], counts[chooses], is_best, bits=1)


def _sides(endings: Numbers) -> Numbers:
    """1 for each seat that gets what the first does, and -1 for each that loses what it gains."""
    is_rival = (endings + endings[:, :1] == endings[:1] + endings[:1, :1]).all(axis=0)
    is_friend = (endings == endings[:, :1]).all(axis=0)
    if not (is_friend | is_rival).all():
        raise UnsolvableError
    return np.where(is_friend, 1, -1).astype(np.int8)


def _check_rivals(endings: Numbers) -> None:
    """Refuse partners who hold secrets from each other, for whom CFR proves nothing."""
    _sides(endings)
    if endings.shape[1] > 2 or (endings.shape[1] == 2 and len(set(endings.sum(axis=1))) > 1):
        raise UnsolvableError


def _count(keys: Numbers) -> int:
    return int(np.count_nonzero(np.diff(np.sort(keys))))


def _check_size(samples: Numbers, key: str, most: int) -> None:
    """Refuse a game that has more nodes than this, or too many moves and throws to try.

    The more positions are met only once, the more were never met. That is Chao's estimate, made for
    each number of moves, and it errs low.
    """
    _, firsts, meetings = np.unique(samples[key], return_index=True, return_counts=True)
    once, twice = (np.bincount(samples["made"][firsts], meetings == times) for times in (1, 2))
    positions = len(firsts) + (once * (once - 1) // (2 * twice + 2)).sum()
    scripts = samples["scripts"]
    plays = samples["moves"] * (_PLAYS_IF_SPLIT if scripts.max() > MOST_SCRIPTS else scripts)
    if positions * max(plays.mean() / PLAYS_PER_POSITION, 1) > most:
        raise UnsolvableError
