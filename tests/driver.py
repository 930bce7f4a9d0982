"""Steps the compiled rules one decision at a time, on a deal that the test lays out."""

import numba
import numpy as np
from numba import types

from analyzer.chunks import compiled_player, kernel_weights, new_state
from analyzer.games.unchibasami.rules import poop_cards
from analyzer.reading import find_strategy, make_setup
from analyzer.studies.replay import Replay
from kernels.jit import blank, compiled
from kernels.three_line.state import STAY
from kernels.unchibasami.state import PASS


def setup_of(
    game, players=None, strategies=None, deck=None, fixed_seats=False, handicaps=(), **options
):
    settings = [f"{key}={value}" for key, value in options.items()]
    return make_setup(game, players, strategies, (), settings, fixed_seats, deck, handicaps)


class Table:
    """Deals and actions are written as in `analyzer replay --json`."""

    def __init__(self, setup, deal, number=0):
        self.setup, self.game, self.state = setup, setup.game, new_state(setup)
        self.view, machine = self.state.known, setup.game.machine
        state, view = numba.from_dtype(machine.state), numba.from_dtype(machine.state["known"])
        self._advance = compiled(machine.advance, types.void(state, types.int64))
        self._is_legal = compiled(machine.is_legal, types.boolean(view, types.int64))
        self._actions = range((STAY if "board" in deal else PASS) + 1)
        if "board" in deal:
            self.state.secrets.dealt[:] = deal["board"]
        else:
            self._lay_out_cards(deal)
        take_seat = types.void(view, types.int64, numba.from_dtype(machine.weights))
        for seat, strategy in enumerate(setup.seated(number)):
            compiled(machine.take_seat, take_seat)(self.view, seat, self._weights_of(strategy))
        compiled(machine.start, types.void(state))(self.state)

    def _lay_out_cards(self, deal):
        cards = [
            {"value": value, "back": back.name.lower()} for value, back in poop_cards(self.setup)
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
        return None if self.over else (int(self.view.seat), self.game.phases[self.view.phase])

    @property
    def scores(self):
        return Replay(self.setup, 0, 0, self.state, None).scores

    @property
    def winners(self):
        return Replay(self.setup, 0, 0, self.state, None).winners

    def is_legal(self, number):
        return self._is_legal(self.view, number)

    def legal(self):
        return [self.read(number) for number in self._actions if self.is_legal(number)]

    def read(self, number):
        return self.game.read_action(self.setup, number)

    def play(self, *actions):
        for action in actions:
            assert not self.over
            numbers = (n for n in self._actions if self.is_legal(n) and self.read(n) == action)
            number = next(numbers, None)
            assert number is not None, f"{action} is not among {self.legal()} at {self.asked}"
            self._advance(self.state, number)
        return self

    def new_mind(self, seed):
        mind = blank(self.game.machine.mind)
        mind.stream.state = np.uint64(seed)
        return mind

    def choice(self, name, mind):
        """What a strategy would do now."""
        strategy = find_strategy(self.game, name)
        number = compiled_player(self.game, strategy)(self.view, self._weights_of(strategy), mind)
        assert self.is_legal(number)
        return self.read(number)

    def _weights_of(self, strategy):
        weights = blank(self.game.machine.weights)
        for key, value in kernel_weights(self.setup, strategy).items():
            weights[key] = value
        return weights

    def choices(self, name, tries=30):
        return {self.choice(name, self.new_mind(seed)) for seed in range(tries)}


def _positions(items, among):
    """Where each item is listed, with equal items given different places."""
    unused = list(among)
    places = []
    for item in items:
        places.append(unused.index(item))
        unused[places[-1]] = None
    return places
