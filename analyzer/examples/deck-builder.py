"""Guilds of the River.

A small deck-builder. On your turn, play an action card, spend your coins on a new card, and draw
five. It ends when the Castles or any three piles run out, and the most points win.
"""

from analyzer.tabletop import *

PLAYERS = players(2, 4)
LONGEST = 150 * PLAYERS
HAND = 5

CARDS = sheet("deck-builder-cards.csv")
VARIANTS = {"short": {"Castle.supply": 5}}

NAMES = [card.name for card in CARDS]
KINDS = len(CARDS)
CASTLE = NAMES.index("Castle")
ACTION_CARDS = [kind for kind in range(KINDS) if CARDS[kind].action]
# With three or four players, each pile of points has four more cards.
SUPPLY = {card.name: card.supply + (4 if card.points and PLAYERS > 2 else 0) for card in CARDS}
COPIES = {card.name: SUPPLY[card.name] + card.start for card in CARDS}  # that one player may own

MOVES = [f"buy {name}" for name in NAMES] + [f"play {NAMES[kind]}" for kind in ACTION_CARDS]
MOVES += ["done"]
PLAY, DONE = KINDS, len(MOVES) - 1


class State:
    supply = cards(SUPPLY, full=True)
    deck = cards(COPIES, per_seat=True, seen="owner")
    hand = cards(COPIES, per_seat=True, seen="owner")
    discard = cards(COPIES, per_seat=True)
    owned = cards(COPIES, per_seat=True)  # as everyone has seen them bought
    table = cards(COPIES)
    buying = number(0, 1)
    actions = number(0, 22)
    buys = number(0, 22)
    coins = number(0, 40)
    score = points(0, sum(card.points * COPIES[card.name] for card in CARDS))
    bought = tally(NAMES)
    reshuffles = tally()


def setup(s):
    for player in range(PLAYERS):
        for kind in range(KINDS):
            for _ in range(CARDS[kind].start):
                gain(s, player, s.deck[player], kind)
        draw_cards(s, player, HAND)
    start_turn(s)


def legal(s, move):
    if move == DONE:
        return True
    if move >= PLAY:
        return not s.buying and s.hand[s.turn][ACTION_CARDS[move - PLAY]] > 0
    return s.buying and s.supply[move] > 0 and CARDS[move].cost <= s.coins


def play(s, move):
    if move < PLAY:
        buy(s, move)
    elif move < DONE:
        play_action(s, ACTION_CARDS[move - PLAY])
    elif s.buying:
        end_turn(s)
    else:
        start_buying(s)


def start_turn(s):
    s.actions, s.buys, s.coins, s.buying = 1, 1, 0, False
    if not can_act(s):
        start_buying(s)


def can_act(s):
    return s.actions > 0 and any(s.hand[s.turn][kind] > 0 for kind in ACTION_CARDS)


def play_action(s, kind):
    say(f"Seat {s.turn} lays down a {NAMES[kind]}.")
    s.hand[s.turn][kind] -= 1
    s.table[kind] += 1
    s.actions += CARDS[kind].actions - 1
    s.buys += CARDS[kind].buys
    s.coins += CARDS[kind].coins
    draw_cards(s, s.turn, CARDS[kind].draw)
    if not can_act(s):
        start_buying(s)


def start_buying(s):
    s.buying = True
    for kind in range(KINDS):
        if not CARDS[kind].action:
            s.coins += s.hand[s.turn][kind] * CARDS[kind].coins


def buy(s, kind):
    say(f"Seat {s.turn} buys a {NAMES[kind]}.")
    s.supply[kind] -= 1
    s.coins -= CARDS[kind].cost
    s.buys -= 1
    s.bought[s.turn][kind] += 1
    gain(s, s.turn, s.discard[s.turn], kind)
    if s.buys == 0:
        end_turn(s)


def end_turn(s):
    for kind in range(KINDS):
        s.discard[s.turn][kind] += s.hand[s.turn][kind] + s.table[kind]
        s.hand[s.turn][kind] = s.table[kind] = 0
    draw_cards(s, s.turn, HAND)
    if s.supply[CASTLE] == 0 or s.supply.count(0) >= 3:
        finish(s)
        return
    s.turn = (s.turn + 1) % PLAYERS
    if s.turn == 0:
        end_round(s)
    start_turn(s)


def gain(s, player, pile, kind):
    pile[kind] += 1
    s.owned[player][kind] += 1
    s.score[player] += CARDS[kind].points


def draw_cards(s, player, count):
    """When your deck runs out, your discards are shuffled to make a new one."""
    for _ in range(count):
        if sum(s.deck[player]) == 0 and sum(s.discard[player]) > 0:
            s.reshuffles[player] += 1
            for kind in range(KINDS):
                s.deck[player][kind], s.discard[player][kind] = s.discard[player][kind], 0
        if sum(s.deck[player]) > 0:
            s.hand[player][draw(s, s.deck[player])] += 1


# Two plain ways to play, for --strategy money and --strategy forge.

FLORIN, DUCAT, HUT, MANOR, FORGE = map(NAMES.index, ["Florin", "Ducat", "Hut", "Manor", "Forge"])


def money(view):
    """Buys money, and then points."""
    return choose(view, 0)


def forge(view):
    """Buys one Forge, and otherwise money and then points."""
    return choose(view, 1)


def choose(view, forges):
    if not view.buying:
        return view.legal[0]
    castles_left = view.supply[CASTLE]
    for kind, is_wanted in (
        (CASTLE, True),
        (MANOR, castles_left <= 4),
        (HUT, castles_left <= 2),
        (DUCAT, True),
        (FORGE, view.owned[view.seat][FORGE] < forges),
        (FLORIN, True),
    ):
        if is_wanted and kind in view.legal:
            return kind
    return DONE


STRATEGIES = [money, forge]
