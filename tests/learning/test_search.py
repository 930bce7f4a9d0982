from collections import Counter

import numba
import numpy as np
import pytest
from numba import types

from analyzer.studies.replay import replay
from kernels.compiler.jit import blank, compiled
from kernels.core.seats import SEAT_CONFIG
from kernels.games.three_line.players import search as three_line
from kernels.games.unchibasami.players import search as unchibasami
from kernels.games.unchibasami.state import unpack_stock
from tests.games.test_players import win_share
from tests.support.driver import Table, setup_of


def midgame(setup, moves):
    record = next(replay(setup, 1, range(1))).document()
    return Table(setup, record["deal"]).play(*(move["action"] for move in record["moves"][:moves]))


def worlds(module, table, count):
    stream = table.new_player_state(0).stream
    records = table.view.dtype, SEAT_CONFIG, stream.dtype, module.WORLD
    view, config, source, world = map(numba.from_dtype, records)
    sample = compiled(module.sample_world, types.void(view, config, source, types.int64, world))
    for number in range(count):
        sampled = blank(module.WORLD)
        sample(table.view, blank(SEAT_CONFIG), stream, number, sampled)
        yield sampled


def cards_in(mask):
    return [card for card in range(16) if mask >> card & 1]


@pytest.mark.parametrize("specials", ["on_show", "on_draw"])
def test_sampled_cards_vary_and_are_exactly_the_unseen_ones(specials):
    table = midgame(setup_of("unchibasami", 3, specials=specials), 8)
    view, seen = table.view, 29 - table.view.pile_left
    piles, hands = set(), [set(), set(), set()]
    for world in worlds(unchibasami, table, 200):
        pile = world.secrets.pile[seen:29].tolist()
        assert sorted(pile) == sorted(table.state.secrets.pile[seen:29])
        assert view.rules.backs[pile[0]] == view.top_back
        piles.add(tuple(pile))
        for seat in range(3):
            left, hand = cards_in(view.cards_left[seat]), cards_in(world.secrets.hands[seat])
            assert sorted(hand + unpack_stock(world.secrets.stocks[seat], len(left) - 2)) == left
            hands[seat].add(tuple(hand))
    assert len(piles) == 200
    assert hands.pop(view.seat) == {tuple(cards_in(view.hand))}
    assert all(len(rival) >= 10 for rival in hands)


def test_sampled_tiles_vary_and_are_exactly_the_face_down_ones():
    table = midgame(setup_of("three-line", 2), 60)
    count = table.view.down_count
    hidden = sorted(table.state.secrets.kinds[:count])
    orders = [tuple(world.kinds[:count]) for world in worlds(three_line, table, count)]
    assert all(sorted(order) == hidden for order in orders)
    assert len(set(orders)) == count
    assert sorted(order[0] for order in orders) == hidden
    assert len(np.unique([order[1] for order in orders])) > 10


def test_sampled_tiles_may_be_any_that_are_in_the_box():
    table = midgame(setup_of("three-line", 2, rows=4, columns=4, kinds=25), 4)
    unseen = Counter(dict(enumerate(table.view.board.hidden.tolist())))
    sampled = list(worlds(three_line, table, unseen.total()))
    assert unseen.total() > 4 * table.view.down_count
    assert Counter(world.kinds[0] for world in sampled) == unseen
    assert all(Counter(world.kinds[: table.view.down_count]) <= unseen for world in sampled)


@pytest.mark.parametrize(
    ("game", "search", "games"),
    [("unchibasami", "search:400", 2500), ("three-line", "search:800", 400)],
)
def test_search_beats_the_expert(game, search, games):
    assert win_share(setup_of(game, 2, [search, "expert"]), games).low > 0.5


def test_its_results_repeat_and_depend_on_its_budget(document):
    def seats(budget, workers):
        return document(
            f"simulate unchibasami --games 30 --strategy search:{budget} --workers {workers}"
        )["seats"]

    assert seats(40, 1) == seats(40, 2) != seats(80, 1)
