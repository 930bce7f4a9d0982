"""The built-in `casual`, as a strategy for the game file of Unchibasami.

analyzer simulate GAME.py --strategy examples/unchibasami_file.py:casual --strategy master
"""

ENTRY, UPGRADE, PINCH = 0, 1, 2
PASS = 8
NUMBER = [1, 2, 3, 4, 1, 2, 3, 4]
IS_FLY = [True, True, True, True, False, False, False, False]
BONUS = [[0, 2, 10], [1, 5, 0], [0, 0, 0]]
VALUE = [-5, -4, -3, -2, -1, 1, 2, 3, 4, 5]


def casual(view):
    worth = float(2 * view.unsigned_pot if view.doubled else view.pot)
    if not view.doubled and sum(view.poops) > 0:
        mean = sum(VALUE[kind] * count for kind, count in enumerate(view.poops)) / sum(view.poops)
        worth += (PINCH - view.phase) * mean
    hand = [card for card in range(PASS) if view.hand[card]]
    if view.phase == ENTRY:
        card = highest(hand) if view.chance >= 0.25 else lowest(hand)
        return card if is_worth_playing(view, card, worth) else PASS

    is_fly = IS_FLY[view.entry[view.seat]]
    matching = [card for card in hand if IS_FLY[card] == is_fly]
    left = view.flies[view.seat] + view.maggots[view.seat]
    if view.phase == UPGRADE:
        is_stuck = len(matching) == 0 and left > 1
        return highest(hand) if is_stuck and is_worth_playing(view, highest(hand), worth) else PASS

    is_alone = sum(entry != PASS for entry in view.entry) == 1
    if len(matching) > 0 and not is_alone and is_worth_playing(view, lowest(matching), worth):
        return lowest(matching)
    # A mismatched pinch sheds a card, which brings the bonus nearer.
    spare = [card for card in hand if IS_FLY[card] != is_fly]
    return highest(spare) if len(spare) > 0 and left > 2 else PASS


def lowest(cards):
    return cards[-1] if NUMBER[cards[-1]] < NUMBER[cards[0]] else cards[0]


def highest(cards):
    return cards[0] + cards[-1] - lowest(cards)


def is_worth_playing(view, card, worth):
    """Whether an even chance at the pot makes up for any bonus that this card would break."""
    flies, maggots = view.flies[view.seat], view.maggots[view.seat]
    lost = bonus(flies, maggots) - bonus(flies - IS_FLY[card], maggots - (not IS_FLY[card]))
    return worth > 0 and worth / 2 > lost


def bonus(flies, maggots):
    return BONUS[flies][maggots] if flies + maggots <= 2 else 0
