"""Unchibasami. Bid cards are names such as "F1", and poop cards are {"value", "back"}."""

from collections import namedtuple

from tests.support.referee import Verdict, leaders

BEST = {"lowest": min, "highest": max}


Pot = namedtuple("Pot", "taker bid cards doubled worth")


class RoundIsOver(Exception):
    pass


class GameIsOver(Exception):
    pass


def play(deal, rules, handicaps, choose):
    return Referee(deal, rules, handicaps, choose).play()


def species(card):
    return card[0]


def number(card):
    return int(card[1:])


def untied(cards):
    """The seats whose number nobody else played, by number."""
    numbers = [number(card) for card in cards.values()]
    return {number(card): seat for seat, card in cards.items() if numbers.count(number(card)) == 1}


class Referee:
    def __init__(self, deal, rules, handicaps, choose):
        self.rules, self.choose = rules, choose
        self.pile = list(deal["pile"])
        self.hands = [stock[: rules["hand"]] for stock in deal["stocks"]]
        self.stocks = [stock[rules["hand"] :] for stock in deal["stocks"]]
        self.seats = range(len(self.hands))
        self.scores = [handicap.get("head_start", 0) for handicap in handicaps]
        self.standings = [list(self.scores)]
        self.pot, self.doubled, self.entries = [], False, {}
        self.decisions = self.moments = 0
        self.from_pots = [[] for _ in self.seats]
        self.taken = []

    def play(self):
        if self.rules["specials"] == "on_show":
            self.specials_on_top_act()
        while len(self.pile) > 1 and any(map(self.can_enter, self.seats)):
            try:
                self.play_round()
            except RoundIsOver:
                continue
            except GameIsOver:
                break
        totals = [self.scores[seat] + self.bonus(seat) for seat in self.seats]
        return Verdict(
            totals,
            leaders(totals),
            self.standings,
            self.decisions,
            before_bonus=self.scores,
            moments=self.moments,
            earned=self.from_pots,
        )

    def play_round(self):
        self.flip_before("entry")
        try:
            self.entries = self.ask_for_entries()
            self.flip_before("upgrade")
            if self.rules["upgrade"]:
                self.entries |= self.ask_for_upgrades()
            self.flip_before("pinch")
            self.resolve(self.ask_for_pinches())
        finally:
            if self.scores.count(min(self.scores)) == 1:
                self.scores[self.scores.index(min(self.scores))] += self.rules["catch_up"]
            self.standings.append(list(self.scores))

    def species_left(self, seat):
        return "".join(sorted(map(species, self.hands[seat] + self.stocks[seat])))

    def can_enter(self, seat):
        return self.species_left(seat) not in ("", "F", "M", "FM")

    def bonus(self, seat):
        table = dict(zip(["F", "M", "FF", "FM", "MM"], self.rules["bonus"], strict=True))
        return table.get(self.species_left(seat), 0)

    def flip_before(self, phase):
        for _ in range(self.rules[f"{phase}_flips"]):
            self.flip()

    def flip(self):
        if self.rules["specials"] == "on_draw":
            while self.top_is_special():
                if self.special_acts() == "toilet":
                    raise RoundIsOver
        if self.pile:
            self.pot.append(self.pile.pop(0)["value"])
        if self.rules["specials"] == "on_show" and "toilet" in self.specials_on_top_act():
            raise RoundIsOver
        if self.rules["short_round"] == "end" and not self.entries and len(self.pile) <= 1:
            raise GameIsOver

    def top_is_special(self):
        return bool(self.pile) and self.pile[0]["back"] != "plain"

    def specials_on_top_act(self):
        acted = []
        while self.top_is_special():
            acted.append(self.special_acts())
        return acted

    def special_acts(self):
        back = self.pile.pop(0)["back"]
        if back == "toilet":
            self.pot, self.doubled, self.entries = [], False, {}
        elif self.doubled and self.rules["second_double"] == "cancel":
            self.doubled = False
        else:
            self.doubled = True
        return back

    def ask(self, phase, legal_by_seat):
        played = {}
        self.moments += bool(legal_by_seat)
        for seat, legal in legal_by_seat.items():
            self.decisions += 1
            card = self.choose(seat, phase, legal)
            if card is not None:
                played[seat] = card
                self.hands[seat].remove(card)
                if self.stocks[seat]:
                    self.hands[seat].append(self.stocks[seat].pop(0))
        return played

    def ask_for_entries(self):
        passing = [None] if self.rules["entry"] == "optional" else []
        able = filter(self.can_enter, self.seats)
        return self.ask("entry", {seat: self.hands[seat] + passing for seat in able})

    def ask_for_upgrades(self):
        legal = {}
        for seat, entry in self.entries.items():
            flies = [card for card in self.hands[seat] if species(card) == "F"]
            if species(entry) == "M" and flies:
                legal[seat] = [*flies, None]
        return self.ask("upgrade", legal)

    def ask_for_pinches(self):
        able = [seat for seat in self.entries if self.hands[seat]]
        return self.ask("pinch", {seat: [*self.hands[seat], None] for seat in able})

    def resolve(self, pinches):
        valid = {
            seat: card
            for seat, card in pinches.items()
            if species(card) == species(self.entries[seat])
        }
        if valid:
            seats, best = untied(valid), BEST[self.rules["pinch_wins"]]
        elif pinches and self.rules["mismatch"] == "carries":
            seats, best = {}, None
        else:
            seats, best = untied(self.entries), BEST[self.rules["forced_wins"]]
        if seats:
            doubled_worth = self.rules["double_factor"] * sum(map(abs, self.pot))
            taker, worth = seats[best(seats)], doubled_worth if self.doubled else sum(self.pot)
            self.scores[taker] += worth
            self.from_pots[taker].append(worth)
            bid = (valid or self.entries)[taker]
            self.taken.append(Pot(taker, bid, self.pot, self.doubled, worth))
            self.pot, self.doubled = [], False
        self.entries = {}
