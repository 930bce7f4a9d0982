"""Night Market Banquet.

Everybody picks a dish in secret, and passes the rest of the hand to the left. Each player is dealt
a character with a power of its own. After two rounds of six cards, the most points win.
"""

from analyzer.tabletop import *

PLAYERS = players(3, 5)
HAND, ROUNDS = 6, 2
LONGEST = PLAYERS * HAND * ROUNDS

DISHES = {
    "Bun": 16,  # 2 points
    "Skewer": 12,  # 5 for each pair
    "Noodle": 12,  # 10 for each three
    "Dumpling": 12,  # 1, 3, 6, 10 or 15, by how many
    "Tea": 10,  # 6 for the most in the round
    "Chili": 5,  # Your next Bun in the round is worth 6.
    "Cake": 8,  # Kept to the end: 6 for the most, and -6 for the fewest.
}
BUN, SKEWER, NOODLE, DUMPLING, TEA, CHILI, CAKE = range(7)
DUMPLINGS = [0, 1, 3, 6, 10, 15, 15]
MOVES = list(DISHES)

# The Guest has no power, and comes only to a table of five.
CHARACTERS = {"Baker": 1, "Monk": 1, "Glutton": 1, "Critic": 1, "Guest": int(PLAYERS == 5)}
BAKER, MONK, GLUTTON, CRITIC = range(4)
BAKER_BONUS = option("baker", 1, 0, 3, "What the Baker adds to each Bun.")
MONK_TEA = option("monk_tea", 1, 0, 1, "Free Tea in each round for the Monk, who wins ties on it.")
GLUTTON_PAIR = option("glutton", 4, 0, 8, "What a pair of Noodles is worth to the Glutton.")
CRITIC_BEYOND = option("critic", 3, 1, 4, "The Critic scores each different dish beyond this many.")
VARIANTS = {"no-free-tea": {"monk_tea": 0}}


class State:
    deck = cards(DISHES, seen="nobody", full=True)
    hand = cards(DISHES, per_seat=True, seen="owner")
    passed = cards(DISHES, per_seat=True, seen="owner")  # what you remember handing on
    plate = cards(DISHES, per_seat=True)
    cast = cards(CHARACTERS, seen="nobody", full=True)
    character = roles(CHARACTERS)
    chili = number(0, 5, per_seat=True)  # that wait for a Bun
    round = number(1, ROUNDS)
    score = points(-6, 70)
    earned = tally([*DISHES, "variety"])  # the points gained from each


VARIETY = len(DISHES)


def setup(s):
    for player in range(PLAYERS):
        s.character[player] = draw(s, s.cast)
    deal(s)


def legal(s, move):
    return s.hand[s.turn][move] > 0


def play_together(s, picks):
    for player, dish in enumerate(picks):
        take(s, player, dish)
        s.passed[player][:] = s.hand[player]
    for player in range(PLAYERS):
        s.hand[(player + 1) % PLAYERS][:] = s.passed[player]
    if sum(s.hand[0]) > 0:
        return
    score_round(s)
    end_round(s)
    if s.round < ROUNDS:
        s.round += 1
        deal(s)
    else:
        score_cakes(s)
        finish(s)


def deal(s):
    for player in range(PLAYERS):
        for _ in range(HAND):
            s.hand[player][draw(s, s.deck)] += 1


def take(s, player, dish):
    say(f"Seat {player} takes a {MOVES[dish]}.")
    s.hand[player][dish] -= 1
    s.plate[player][dish] += 1
    if dish == CHILI:
        s.chili[player] += 1
    elif dish == BUN:
        earn(s, player, BUN, 2 + (BAKER_BONUS if s.character[player] == BAKER else 0))
        if s.chili[player] > 0:
            s.chili[player] -= 1
            earn(s, player, CHILI, 4)


def score_round(s):
    """Score the plates, and clear all but the Cakes."""
    teas = [tea_of(s, player) for player in range(PLAYERS)]
    for player in range(PLAYERS):
        plate = s.plate[player]
        earn(s, player, SKEWER, 5 * (plate[SKEWER] // 2))
        earn(s, player, NOODLE, 10 * (plate[NOODLE] // 3))
        earn(s, player, DUMPLING, DUMPLINGS[plate[DUMPLING]])
        if teas[player] == max(teas) > 0:
            earn(s, player, TEA, 6 // teas.count(max(teas)))
        if s.character[player] == GLUTTON and plate[NOODLE] % 3 == 2:
            earn(s, player, NOODLE, GLUTTON_PAIR)
        if s.character[player] == CRITIC:
            earn(s, player, VARIETY, max(sum(count > 0 for count in plate) - CRITIC_BEYOND, 0))
        for dish in range(CAKE):
            plate[dish] = 0
        s.chili[player] = 0


def tea_of(s, player):
    """The Monk has half a cup more, to win ties."""
    return s.plate[player][TEA] + (MONK_TEA + 0.5 if s.character[player] == MONK else 0.0)


def score_cakes(s):
    cakes = [s.plate[player][CAKE] for player in range(PLAYERS)]
    for player in range(PLAYERS):
        if cakes[player] == max(cakes):
            earn(s, player, CAKE, 6 // cakes.count(max(cakes)))
        if cakes[player] == min(cakes):
            s.score[player] -= 6 // cakes.count(min(cakes))


def earn(s, player, source, amount):
    s.score[player] += amount
    s.earned[player][source] += amount


# A plain way to play, for --strategy greedy.


def greedy(view):
    """Takes the dish that looks worth the most points now."""
    best, choice = -1.0, view.legal[0]
    for dish in view.legal:
        is_new = view.character[view.seat] == CRITIC and view.plate[view.seat][dish] == 0
        value = worth(view, dish) + (0.6 if is_new else 0.0)
        if value > best:
            best, choice = value, dish
    return choice


def worth(view, dish):
    me, picks_left = view.seat, sum(view.hand) - 1
    mine, character = view.plate[me][dish], view.character[me]
    rivals = [view.plate[other][dish] for other in range(PLAYERS) if other != me]
    if dish == BUN:
        return (6.0 if view.chili[me] else 2.0) + (BAKER_BONUS if character == BAKER else 0)
    if dish == SKEWER:
        return 5.0 if mine % 2 else 0.5 * picks_left
    if dish == NOODLE and mine % 3 == 2:
        return 10.0
    if dish == NOODLE and mine % 3 == 1:
        return 4.0 if character == GLUTTON else 0.9 * picks_left
    if dish == NOODLE:
        return 0.4 * picks_left
    if dish == DUMPLING:
        return mine + 1 + 0.2 * picks_left
    if dish == TEA:
        return 2.4 if max(rivals) - 1 <= mine + (character == MONK) <= max(rivals) else 0.5
    if dish == CHILI:
        return 0.0 if view.chili[me] else 0.65 * picks_left
    return 3.1 if mine <= min(rivals) or mine == max(rivals) else 1.5


STRATEGIES = [greedy]
