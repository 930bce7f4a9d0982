"""The unit of work: some Setups, a seed and a range of game numbers."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from analyzer.common.errors import StrategyError
from analyzer.inputs.strategy_files import compile_code
from analyzer.model.events import EventTable
from analyzer.model.figures import Figure
from analyzer.model.game import Game
from analyzer.model.metrics import Metric, Outcomes
from analyzer.model.rules import Rules
from analyzer.model.setup import Setup
from analyzer.model.strategy import Code, Network, Strategy
from analyzer.model.turns import turns_in
from analyzer.stats.figures import blank_counts, count_figures
from analyzer.stats.matches import count_matches, match_lengths
from analyzer.stats.tallies import Extra, Tally, add_figures, count_histograms, count_up
from kernels.compiler.records import Record
from kernels.compiler.user_players import Observation
from kernels.core.counts import Counts
from kernels.core.events import RulesError
from kernels.core.loop import PlayerError
from kernels.core.records import ROWS
from kernels.core.seats import END_OF_SCRIPT, SCRIPTED, Seat
from kernels.core.totals import compiled_totals
from kernels.learning.training import master_parameters

# Setups that are played on the same deals. The first is the baseline of the others.
Group = tuple[Setup, ...]

COMPILING = threading.Lock()


class ScriptEnded(Exception):
    """A scripted player has no more moves, and the state rests at its decision."""


@dataclass(frozen=True)
class Chunk:
    group: Group
    seed: int
    games: range
    extra: Extra = Extra.HISTOGRAMS
    keeps_games: bool = False
    keeps_details: bool = False  # in those games, even where they are not tallied


class Played(NamedTuple):
    """A chunk's results, listed by Setup. There are outcomes only if it keeps its games."""

    tallies: list[Tally]
    outcomes: list[Outcomes]
    seconds: float
    seconds_on_figures: float = 0  # of those. With many figures, it hardly depends on the games.


def play_chunk(chunk: Chunk) -> Played:
    """Play and tally a chunk. Where masters take turns, each one's games are also tallied apart."""
    compile_for(chunk.group, chunk.extra.needs_events)
    counts = [setup.master_count for setup in chunk.group]
    if max(counts) == 1:
        return _play_piece(chunk)
    started, tallies, kept = time.perf_counter(), [Tally() for _ in chunk.group], []
    counting = 0.0
    for turn, games in turns_in(chunk.games):
        played = _play_piece(replace(chunk, games=games))
        kept.append(played.outcomes)
        counting += played.seconds_on_figures
        for tally, more, count in zip(tallies, played.tallies, counts, strict=True):
            tally.add(replace(more, by_master={turn % count: more}) if count > 1 else more)
    outcomes = [np.hstack(pieces) for pieces in zip(*kept, strict=True)]
    return Played(tallies, outcomes, time.perf_counter() - started, counting)


def _play_piece(chunk: Chunk) -> Played:
    started, counting, games, extra = time.perf_counter(), 0.0, chunk.games, chunk.extra
    tallies, kept, baseline, baseline_figures = [], [], None, dict[Metric, Figure]()
    for setup in chunk.group:
        is_logged = extra.needs_events and not baseline and _from_events(setup, extra)
        logs = new_logs(setup, len(games)) if is_logged else None
        counts = blank_counts(setup, len(games), extra.has_moves)
        detailed = extra.has_details or chunk.keeps_details
        played = play_games(setup, new_state(setup), chunk.seed, games, logs, detailed, counts)
        outcomes = played if extra.has_details else played[:ROWS]
        tally = count_up(setup, outcomes, baseline)
        if extra == Extra.HISTOGRAMS or extra.has_details:
            tally.histograms.update(count_histograms(setup, outcomes))
        if setup.match:
            rest = turns_in(range(games.stop, games.stop + match_lengths(setup)[-1] - 1))
            later = [play_games(setup, new_state(setup), chunk.seed, own) for _, own in rest]
            tally.matches.update(count_matches(setup, games, np.hstack([played[:ROWS], *later])))
        began_counting = time.perf_counter()
        figures = {each.metric: each for each in _figures(chunk, setup, outcomes, counts, logs)}
        add_figures(tally, setup.game, figures, baseline_figures)
        counting += time.perf_counter() - began_counting
        tallies.append(tally)
        if chunk.keeps_games:
            kept.append(played)
        if not baseline:
            baseline, baseline_figures = (setup, outcomes), figures
    return Played(tallies, kept, time.perf_counter() - started, counting)


def _figures(
    chunk: Chunk, setup: Setup, outcomes: Outcomes, counts: Counts, logs: NDArray[np.void] | None
) -> Iterator[Figure]:
    """A table's figures: from what the loop has counted, and from any logs of events."""
    if not chunk.extra.needs_events:
        yield from count_figures(setup, counts, outcomes)
        return
    by_order = np.array([order.index(0) for order in setup.seat_orders])
    ours = by_order[np.array(chunk.games) % len(by_order)]
    only = ours if chunk.extra == Extra.PLAYER_RATES else None
    yield from count_figures(setup, counts, outcomes, only)
    if logs is not None and (count := _from_events(setup, chunk.extra)):
        yield from count(setup.rules, EventTable.read(logs, outcomes, setup.players, ours))


def _from_events(
    setup: Setup, extra: Extra
) -> Callable[[Rules, EventTable], Iterator[Figure]] | None:
    """The game's own function that counts these figures from its events, if it has one."""
    rates, cards = setup.game.event_rates, setup.game.cards
    return {
        Extra.PLAYER_RATES: rates.of_player if rates else None,
        Extra.CELL_RATES: rates.of_cells if rates else None,
        Extra.CARD_RATES: cards.rates if cards else None,
    }[extra]


def compile_for(setups: Iterable[Setup], logged: bool = False) -> None:
    """Compile all that these need, with event logs or without, one thread at a time."""
    setups = list(setups)
    needs = dict.fromkeys((each.game, each.kernel_players, each.observation) for each in setups)
    with COMPILING:
        compiled_totals()
        for setup in setups:
            setup.game.origin.flaw_at(setup.rules)  # That compiles a game file's rules.
        for game, players, observation in needs:
            seated = [_compiled_player(game, player, observation) for player in players]
            game.kernel.compile_for(seated, logged)


def new_state(setup: Setup) -> Record:
    return setup.game.kernel.new_state(setup.packed_rules)


def new_logs(setup: Setup, games: int) -> NDArray[np.void]:
    return np.empty(games, setup.game.kernel.state["events"])


def seat_for(setup: Setup, strategy: Strategy) -> Seat:
    assert not strategy.is_master, "a master needs its table's network, from the Teacher"
    game, inner = setup.game, strategy.inner and seat_for(setup, strategy.inner)
    parameters: NDArray[Any] = np.empty(0)
    if inner:
        parameters = inner.config()
    elif strategy.player == SCRIPTED:
        parameters = np.array([*strategy.script, END_OF_SCRIPT], np.int64)
    elif strategy.network and strategy.is_solved:
        parameters = strategy.network.weights
    elif strategy.network:
        parameters = _parameters_of(setup, strategy.network)
    elif strategy.weights and game.roster and game.roster.pack_weights:
        parameters = game.roster.pack_weights(strategy.weights, setup.rules)
    player = _compiled_player(game, strategy.kernel_player, setup.observation)
    handicaps = game.pack_handicap(strategy.handicap)
    settings = strategy.budget, strategy.skipped, handicaps, strategy.level
    seat = Seat(player, parameters, *settings, inner, strategy.is_solved)
    if strategy.budget and game.kernel.workspace:
        return seat._replace(workspace=game.kernel.workspace(setup.packed_rules, seat.budget, 0))
    return seat


@lru_cache(maxsize=8)
def _parameters_of(setup: Setup, network: Network) -> NDArray[np.float32]:
    """A network as the kernel reads it. Masters are seated anew for each of their turns."""
    return master_parameters(setup.game.kernel, setup.packed_rules, network.weights)


def _compiled_player(game: Game, player: str | Code, observation: Observation | None) -> Any:
    return (
        compile_code(game, player, observation)
        if isinstance(player, Code)
        else game.kernel.player(player)
    )


def play_games(
    setup: Setup,
    state: Record,
    seed: int,
    games: range,
    logs: NDArray[np.void] | None = None,
    detailed: bool = False,
    counts: Counts | None = None,
) -> Outcomes:
    """Play these games, of one master's turn. Any fault in a user's code is a StrategyError.

    Some games of a game file are followed in plain Python too: one that is logged alone, and else
    those that `_followed_among` picks.
    """
    setup = setup.in_game(games.start)
    seats = [seat_for(setup, each) for each in setup.strategies]
    kernel, origin = setup.game.kernel, setup.game.origin

    def follow(state: Record, is_shown: bool) -> None:
        if origin.follow and (fault := origin.follow(setup.rules, state, is_shown)):
            raise _rules_fault(setup, seed, state, fault)

    try:
        outcomes = kernel.play(state, seats, setup.seat_orders, seed, games, logs, detailed, counts)
        if len(games) == 1 and logs is not None:
            follow(state, True)
        elif origin.follow:
            for number in _followed_among(games, origin.has_other_numbers(setup.rules)):
                again = new_state(setup)
                kernel.play(again, seats, setup.seat_orders, seed, range(number, number + 1))
                follow(again, False)
        return outcomes
    except RulesError:
        raise _rules_fault(setup, seed, state, origin.explain(setup.rules, state)) from None
    except PlayerError as fault:
        number, seat = int(state.events.game_number), int(state.known.seat)
        seated = setup.seated(number)
        if seated[seat].player == SCRIPTED:
            follow(state, True)
            raise ScriptEnded from None
        blamed = seated[seat].inner or seated[seat]
        is_users = isinstance(blamed.player, Code)
        message = (
            f"{blamed.player if is_users else blamed.name} {fault}, at the "
            f"{setup.game.terms.phases[state.known.phase]} in game {number}, seat {seat}."
        )
        if all(strategy.typed for strategy in seated):
            message += f" To see it: {setup.replay_command(seed, number)}"
        raise (StrategyError if is_users else RuntimeError)(message) from fault


def _followed_among(games: range, has_other_numbers: bool) -> list[int]:
    """Game 0, and each whose number is a power of 16. Python is a thousand times slower.

    They go by number, so the same games are followed however a run is cut into chunks. A table that
    differs only in numbers shares its code with many, so there the powers start at 4,096.
    """
    powers = (2**bit for bit in range(12 if has_other_numbers else 0, games.stop.bit_length(), 4))
    return [number for number in (0, *powers) if number in games]


def _rules_fault(setup: Setup, seed: int, state: Record, fault: str) -> StrategyError:
    """The error for a fault in a game file, with how to see the game that has it."""
    if all(strategy.typed for strategy in setup.lineup):
        command = setup.replay_command(seed, int(state.events.game_number))
        return StrategyError(f"{fault} To see it: {command}")
    return StrategyError(
        f"{fault} The moves were: {setup.game.origin.last_moves(setup.rules, state)}."
    )
