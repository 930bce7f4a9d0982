"""Hold the Dikes.

Water rises in six polders round a lake. Collect three plans of a colour to build its pump. All win
when the three pumps stand, and lose at the fourth breach or when the plans run out.
"""

from analyzer.tabletop import *

PLAYERS = players(1, 4)
COOPERATIVE = True
STORM = option("storm", 3, 1, 6, "The difficulty: how many floods come in every two turns.")
VARIANTS = {"easy": {"storm": 2}, "hard": {"storm": 4}}

POLDERS, ACTIONS, BREACHES, PLANS_NEEDED, BRIM = 6, 3, 4, 3, 2
PLANS = {"red": 8, "green": 8, "blue": 8}
COLOURS = len(PLANS)
SITES = [0, 2, 4]  # the polder of each colour's pump
FLOODS = {f"polder {polder}": 2 for polder in range(POLDERS)}
LONGEST = 25 * ACTIONS

MOVES = ["left", "right", "bail", "build", "rest"] + [f"give {colour}" for colour in PLANS]
LEFT, RIGHT, BAIL, BUILD, REST, GIVE = range(6)


class State:
    plans = cards(PLANS, seen="nobody", full=True)
    hand = cards(PLANS, per_seat=True)
    floods = cards(FLOODS, full=True)
    at = number(0, POLDERS - 1, per_seat=True)
    water = number(0, BRIM, size=POLDERS)
    pump = number(0, 1, size=COLOURS)
    breaches = number(0, BREACHES)
    actions = number(1, ACTIONS, start=ACTIONS)
    half_flood = number(0, 1)  # that is carried over to the next turn
    built = points(0, COLOURS, unit="pump")
    bails = tally()
    gifts = tally()


def setup(s):
    for _ in range(6):
        flood(s)
    for player in range(PLAYERS):
        s.hand[player][draw(s, s.plans)] += 1


def legal(s, move):
    here, hand = s.at[s.turn], s.hand[s.turn]
    if move == BAIL:
        return s.water[here] > 0
    if move == BUILD:
        if here not in SITES:
            return False
        colour = SITES.index(here)
        return not s.pump[colour] and hand[colour] >= PLANS_NEEDED
    if move >= GIVE:
        return hand[move - GIVE] > 0 and companion(s.at, s.turn) != NOBODY
    return True


def play(s, move):
    me, here = s.turn, s.at[s.turn]
    if move == LEFT:
        s.at[me] = (here - 1) % POLDERS
    elif move == RIGHT:
        s.at[me] = (here + 1) % POLDERS
    elif move == BAIL:
        s.water[here] -= 1
        s.bails[me] += 1
    elif move == BUILD:
        s.hand[me][SITES.index(here)] -= PLANS_NEEDED
        s.pump[SITES.index(here)] = True
        s.built[me] += 1
        s.water[here] = 0
    elif move >= GIVE:
        s.hand[me][move - GIVE] -= 1
        s.hand[companion(s.at, me)][move - GIVE] += 1
        s.gifts[me] += 1
    if all(s.pump):
        win(s, EVERYONE)
    elif s.actions > 1:
        s.actions -= 1
    else:
        end_turn(s)


def end_turn(s):
    """Draw a plan, and then the floods."""
    if sum(s.plans) == 0:
        say("The plans have run out.")
        lose(s)
        return
    s.hand[s.turn][draw(s, s.plans)] += 1
    floods, s.half_flood = divmod(STORM + s.half_flood, 2)
    for _ in range(floods):
        flood(s)
    if s.breaches == BREACHES:
        lose(s)
    s.actions = ACTIONS
    s.turn = (s.turn + 1) % PLAYERS
    if s.turn == 0:
        end_round(s)


def flood(s):
    """Water rises in one polder, or breaches its dike. Used cards make a new pile when it ends."""
    if sum(s.floods) == 0:
        for polder in range(POLDERS):
            s.floods[polder] = 2
    polder = draw(s, s.floods)
    if s.water[polder] < BRIM:
        s.water[polder] += 1
    else:
        say(f"Polder {polder} is breached.")
        s.breaches = min(s.breaches + 1, BREACHES)


def companion(at, player):
    """The next player who stands in the same polder."""
    for step in range(1, PLAYERS):
        other = (player + step) % PLAYERS
        if at[other] == at[player]:
            return other
    return NOBODY


# A plain way to play, for --strategy sensible.


def sensible(view):
    """Builds if it can, pools plans, walks to a pump, and else bails the worst water."""
    here, hand, mate = view.at[view.seat], view.hand[view.seat], companion(view.at, view.seat)
    if BUILD in view.legal:
        return BUILD
    for colour in range(COLOURS):
        is_useful = GIVE + colour in view.legal and not view.pump[colour]
        if is_useful and hand[colour] <= view.hand[mate][colour] < PLANS_NEEDED:
            return GIVE + colour
    if view.water[here] == BRIM:
        return BAIL
    for colour in range(COLOURS):
        if not view.pump[colour] and hand[colour] >= PLANS_NEEDED:
            return towards(here, SITES[colour])
    worst, goal = 0.0, here
    for polder in range(POLDERS):
        steps = min((polder - here) % POLDERS, (here - polder) % POLDERS)
        risk = view.water[polder] ** 2 * (0.5 + view.floods[polder]) / (1 + steps) ** 2
        if risk > worst:
            worst, goal = risk, polder
    if goal != here:
        return towards(here, goal)
    return BAIL if BAIL in view.legal else REST


def towards(here, there):
    return RIGHT if (there - here) % POLDERS <= POLDERS // 2 else LEFT


STRATEGIES = [sensible]
