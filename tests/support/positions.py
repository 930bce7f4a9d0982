"""Small positions, written as a person would draw them."""

from collections import Counter
from itertools import product

from analyzer.games.unchibasami.deck import Deck
from tests.support.driver import Table, setup_of
from tests.support.referee.three_line import whole_set

BID_CARDS = ["F1", "F2", "F3", "F4", "M1", "M2", "M3", "M4"]
SPARE_PILE = " 1" * 12


def cards(pile, *stocks, bid_cards=BID_CARDS, **options):
    """Unchibasami. The pile is like "3 -1 D 2 T", and each stock gives its first cards."""
    words = pile.split()
    backs = {"D": "double", "T": "toilet"}
    deck = Deck(
        poops=tuple(int(word) for word in words if word not in backs),
        doubles=(7,) * words.count("D"),
        toilets=(9,) * words.count("T"),
        flies=tuple(int(card[1:]) for card in bid_cards if card[0] == "F"),
        maggots=tuple(int(card[1:]) for card in bid_cards if card[0] == "M"),
    )
    setup = setup_of("unchibasami", len(stocks), deck=deck, **options)
    acting = {"D": setup.options["doubles"], "T": setup.options["toilets"]}
    dealt = [
        {
            "value": {"D": 7, "T": 9}.get(word) or int(word),
            "back": backs[word] if words[:at].count(word) < acting.get(word, 0) else "plain",
        }
        for at, word in enumerate(words)
    ]
    full_stocks = [_followed_by_rest(stock.split(), bid_cards) for stock in stocks]
    return Table(setup, {"pile": dealt, "stocks": full_stocks})


def _followed_by_rest(first, everything):
    rest = list(everything)
    for item in first:
        rest.remove(item)
    return first + rest


KINDS = {letter: kind for kind, letter in enumerate("abcd")} | {"*": 25, "o": 26}


def tiles(drawing, players=2, **options):
    """Three-Line, from the top left of the board, with nothing yet face up.

    Letters are kinds, * is a Ditto and o a Ball. Every other tile is something else.
    """
    drawn = {
        9 * row + column: KINDS[mark]
        for row, line in enumerate(drawing.strip().splitlines())
        for column, mark in enumerate(line.split())
        if mark != "."
    }
    # The kinds that can be drawn come last, out of the way, and no tile lies near its twin.
    setup = setup_of("three-line", players, **{"opening": "none", "kinds": 25} | options)
    spare = whole_set(setup.options) - Counter(drawn.values())
    order = sorted((kind in KINDS.values(), n, kind) for kind in spare for n in range(spare[kind]))
    rest = (kind for _, _, kind in order)
    board = [None] * 81
    for row, column in product(range(setup.options["rows"]), range(setup.options["columns"])):
        cell = 9 * row + column
        board[cell] = drawn[cell] if cell in drawn else next(rest)
    return Table(setup, {"board": board})


def turn_up(table, *cells):
    """One action for each cell, which flips it and moves nothing."""
    for cell in cells:
        table.play(cell)
        while table.asked[1] != "swap":
            table.play(cell if table.asked[1] == "pick" else None)
        table.play(None)
    return table
