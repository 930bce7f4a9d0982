"""Steps the compiled rules one decision at a time, on a deal that the test lays out."""

import functools
from dataclasses import replace

import numba
import numpy as np
from numba import types

from analyzer.engine.chunks import new_state, seat_for
from analyzer.games.unchibasami.options import poop_cards
from analyzer.inputs.shipped_masters import starting_network
from analyzer.inputs.strategy_files import find_strategy
from analyzer.inputs.table_spec import read_table
from analyzer.studies.replay import Replay
from kernels.compiler.intrinsics import call_player
from kernels.compiler.jit import blank, compiled, uncached
from kernels.games.three_line.state import STAY
from kernels.games.unchibasami.state import PASS


@uncached
def _ask(view, config, player_state):
    """Call a player by its address, as the loop does."""
    return call_player(config.address, view, config, player_state)


def setup_of(
    game, players=None, strategies=None, deck=None, fixed_seats=False, handicaps=(), **options
):
    table = read_table(game, "basic", options, None, strategies, handicaps, fixed_seats, players)
    return replace(table, deck=deck).setup()


class Steps:
    """A kernel's rules, for Python to call."""

    def __init__(self, kernel):
        state, view = numba.from_dtype(kernel.state), numba.from_dtype(kernel.state["known"])
        self.start = compiled(kernel.start, types.void(state))
        self.advance = compiled(kernel.advance, types.void(state, types.int64))
        self.take_seat = compiled(kernel.take_seat, types.void(view, types.int64, types.int64[::1]))
        is_legal = kernel.is_legal

        @uncached
        def mark_legal(view, marks):
            for action in range(len(marks)):
                marks[action] = is_legal(view, action)

        self.is_legal, self.mark_legal = (
            compiled(is_legal, types.boolean(view, types.int64)),
            mark_legal,
        )


steps_of = functools.cache(Steps)


class Table:
    """Deals and actions are written as in `analyzer replay --json`."""

    def __init__(self, setup, deal, number=0):
        self.setup, self.game, self.state = setup, setup.game, new_state(setup)
        self.view, self.steps = self.state.known, steps_of(setup.game.kernel)
        self._marks = np.zeros((STAY if "board" in deal else PASS) + 1, bool)
        if "board" in deal:
            tiles = [kind for kind in deal["board"] if kind is not None]
            self.state.secrets.dealt[: len(tiles)] = tiles
        else:
            self._lay_out_cards(deal)
        for seat, strategy in enumerate(setup.seated(number)):
            self.steps.take_seat(self.view, seat, seat_for(setup, strategy).config()["handicaps"])
        self.steps.start(self.state)

    def _lay_out_cards(self, deal):
        cards = [
            {"value": value, "back": back.name.lower()}
            for value, back in poop_cards(self.setup.rules)
        ]
        self.state.secrets.pile[: len(cards)] = _positions(deal["pile"], cards)
        for seat, stock in enumerate(deal["stocks"]):
            positions = _positions(stock, self.setup.deck.bid_card_names)
            self.state.secrets.dealt[seat] = sum(
                card << 4 * at for at, card in enumerate(positions)
            )

    @property
    def over(self):
        return bool(self.state.history.winners)

    @property
    def asked(self):
        return None if self.over else (int(self.view.seat), self.game.terms.phases[self.view.phase])

    @property
    def scores(self):
        return Replay(self.setup, 0, 0, self.state, None).scores

    @property
    def winners(self):
        return Replay(self.setup, 0, 0, self.state, None).winners

    def is_legal(self, number):
        return self.steps.is_legal(self.view, number)

    def _legal_numbers(self):
        self.steps.mark_legal(self.view, self._marks)
        return np.flatnonzero(self._marks).tolist()

    def legal(self):
        return list(map(self.read, self._legal_numbers()))

    def read(self, number):
        return self.game.narration.read_action(self.setup.rules, number)

    def play(self, *actions):
        for action in actions:
            assert not self.over
            numbers = (n for n in self._legal_numbers() if self.read(n) == action)
            number = next(numbers, None)
            assert number is not None, f"{action} is not among {self.legal()} at {self.asked}"
            self.steps.advance(self.state, number)
        return self

    def new_player_state(self, seed):
        player_state = blank(self.game.kernel.player_state)
        player_state.stream.state = np.uint64(seed)
        return player_state

    def choice(self, name, player_state):
        """What a strategy would do now."""
        strategy = find_strategy(self.game, name)
        if strategy.is_master:
            strategy = replace(strategy, network=starting_network(self.game))
        seat = seat_for(self.setup, strategy)
        number = _ask(self.view, seat.config()[()], player_state)
        assert self.is_legal(number)
        return self.read(number)

    def choices(self, name, tries=30):
        return {self.choice(name, self.new_player_state(seed)) for seed in range(tries)}


def _positions(items, among):
    """Where each item is listed, with equal items given different places."""
    unused = list(among)
    places = []
    for item in items:
        places.append(unused.index(item))
        unused[places[-1]] = None
    return places
