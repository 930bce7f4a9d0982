"""What every strategy of every game must do. A new one is picked up from the registry."""

import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analyzer.engine.scheduler import Engine
from analyzer.games import GAMES, load_game
from analyzer.studies.replay import prepare_for_replay, replay
from tests.games.test_against_referee import judge
from tests.support.driver import Table
from tests.support.generators import seeds, setups
from tests.support.places import ROOT
from tests.support.referee.three_line import whole_set

_FOLDER = ROOT / "examples"
EXAMPLES = {
    "unchibasami": f"{_FOLDER / 'unchibasami.py'}:picky",
    "three-line": f"{_FOLDER / 'three_line.py'}:greedy",
}
STRATEGIES = [
    (game, "search:30" if strategy.name == "search" else strategy.name)
    for game in GAMES
    for strategy in load_game(game).strategies.values()
] + [(game, "level:50") for game in GAMES]
pytestmark = pytest.mark.parametrize(("game", "strategy"), [*STRATEGIES, *EXAMPLES.items()])


@settings(max_examples=12)
@given(data=st.data(), seed=seeds)
def test_it_makes_only_legal_moves(game, strategy, data, seed):
    setup = prepare_for_replay(data.draw(setups(game, [strategy])), Engine())
    judge(setup, next(replay(setup, seed, range(1))).document())


@settings(max_examples=40)
@given(data=st.data(), seed=seeds)
def test_it_makes_the_same_choice_when_what_is_hidden_is_reshuffled(game, strategy, data, seed):
    setup = data.draw(setups(game, ["casual", "random"]))
    record, chance = next(replay(setup, seed, range(1))).document(), random.Random(seed)
    if not record["moves"]:
        return
    moves = record["moves"][: chance.randrange(len(record["moves"]))]
    table = Table(setup, record["deal"]).play(*(move["action"] for move in moves))
    other = RESHUFFLES[game](table, record["deal"], moves, chance)
    before = table.view.tobytes()
    assert table.choice(strategy, table.new_player_state(seed)) == other.choice(
        strategy, other.new_player_state(seed)
    )
    assert table.view.tobytes() == before


def reshuffled_tiles(table, deal, moves, chance):
    """The same moves from the start, with the tiles that are face down or in the box dealt anew."""
    dealt_at, mover = list(range(81)), None
    for move in moves:
        if move["action"] is not None:
            cell = move["action"]
            if move["phase"] in ("warp", "swap"):
                dealt_at[mover], dealt_at[cell] = dealt_at[cell], dealt_at[mover]
            mover = cell
    hidden = [dealt_at[cell] for cell in table.view.down_cells[: table.view.down_count]]
    board = list(deal["board"])
    box = whole_set(table.setup.options) - Counter(board)
    unseen = [*(board[cell] for cell in hidden), *box.elements()]
    for cell, kind in zip(hidden, chance.sample(unseen, len(hidden)), strict=True):
        board[cell] = kind
    other = Table(table.setup, {"board": board}).play(*(move["action"] for move in moves))
    assert other.view.tobytes() == table.view.tobytes()
    return other


def moment(table):
    return table.state.history.steps, table.asked[1]


def reshuffled_cards(table, deal, moves, chance):
    """The same revealed cards from the start, with other hands, piles and sealed choices."""
    earlier, revealed = Table(table.setup, deal), {}
    for move in moves:
        if moment(earlier) != moment(table) and move["action"]:
            revealed[moment(earlier), move["seat"]] = move["action"]
        earlier.play(move["action"])

    seen = len(deal["pile"]) - table.view.pile_left
    unseen = deal["pile"][seen:]
    pile = chance.sample(unseen, len(unseen))
    while pile and pile[0]["back"] != unseen[0]["back"]:
        chance.shuffle(pile)

    stocks = []
    for owner, stock in enumerate(deal["stocks"]):
        played = [card for (_, seat), card in revealed.items() if seat == owner]
        drawn = stock[: len(played) + table.setup.options["hand"]]
        known = drawn if owner == table.asked[0] else played
        rest = list(stock)
        for card in known:
            rest.remove(card)
        stocks.append(known + chance.sample(rest, len(rest)))

    other = Table(table.setup, {"pile": deal["pile"][:seen] + pile, "stocks": stocks})
    while moment(other) != moment(table):
        other.play(revealed.get((moment(other), other.asked[0])))
    while other.asked != table.asked:
        other.play(chance.choice(other.legal()))
    if table.setup.deck.assumed:  # Elsewhere equal bid cards may have changed places.
        assert other.view.tobytes() == table.view.tobytes()
    return other


RESHUFFLES = {"unchibasami": reshuffled_cards, "three-line": reshuffled_tiles}
