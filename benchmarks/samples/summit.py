"""The Summit.

A solo game that is seldom won by chance. Reach the summit and get back down within the season. Each
day on the mountain eats a ration, and the pack is too small for the whole climb, so first stock the
camps. Hunger costs health, and so may climbing in a storm, or higher than you are used to.
"""

from analyzer.tabletop import *

PLAYERS = 1
SUMMIT, PACK, HEALTH, DAYS = 5, 6, 3, 45
MOVES = ["up", "down", "rest", "leave a ration", "take a ration"]
UP, DOWN, REST, LEAVE, TAKE = range(5)
LONGEST = 150


class State:
    height = number(0, SUMMIT)
    pack = number(0, PACK, start=PACK)
    stock = number(0, 8, size=SUMMIT + 1)
    used_to = number(0, SUMMIT, start=1)  # the greatest height that you have rested at
    health = number(0, HEALTH, start=HEALTH)
    storm = number(0, 1)
    day = number(0, DAYS)
    has_topped = number(0, 1)


def legal(s, move):
    if move == UP:
        return s.height < SUMMIT
    if move == DOWN:
        return s.height > 0
    if move == LEAVE:
        return s.height > 0 and s.pack > 0 and s.stock[s.height] < 8
    if move == TAKE:
        return s.stock[s.height] > 0 and s.pack < PACK
    return True


def play(s, move):
    if move in (LEAVE, TAKE):
        change = 1 if move == TAKE else -1
        s.pack += change
        s.stock[s.height] -= change
        return
    harm = 0
    if move == UP:
        s.height += 1
        harm += s.storm and roll(s, 2) == 1
        harm += s.height > s.used_to + 2
    elif move == DOWN:
        s.height -= 1
    else:
        s.used_to = max(s.used_to, s.height)
    if s.height == 0:
        s.pack, s.health = PACK, HEALTH
    elif s.pack:
        s.pack -= 1
    else:
        harm += 1
    s.health = max(s.health - harm, 0)
    s.has_topped |= s.height == SUMMIT
    s.day += 1
    s.storm = roll(s, 3) == 1
    if s.has_topped and s.height == 0:
        win(s, EVERYONE)
    elif s.health == 0 or s.day == DAYS:
        lose(s)


def climber(view):
    """Stock the second camp, and then go for the top and back, whatever the weather."""
    height, is_stocked = view.height, view.stock[2] >= 6
    if height == 0:
        view.memory[0] = is_stocked  # whether this is the attempt
        view.memory[1] = 0  # whether it is on its way down
        return UP
    if view.memory[0]:
        if TAKE in view.legal:
            return TAKE
        if view.has_topped:
            return DOWN
        return REST if height == 3 and view.used_to < 3 else UP
    if height == 2:
        view.memory[1] = 1
        return LEAVE if view.pack > 1 else DOWN
    return DOWN if view.memory[1] else UP


STRATEGIES = [climber]
