"""Both games in plain Python, written from the rules. It shares no code with the product.

A game is played by calling `choose(seat, phase, legal)` for every decision.
"""

from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from math import ceil, floor


def leaders(scores):
    return [seat for seat, score in enumerate(scores) if score == max(scores)]


@dataclass
class Verdict:
    scores: list
    winners: list
    standings: list  # after step 0, 1, 2...
    decisions: int
    unfinished: bool = False
    drawn: bool = False

    def win_share(self, seat):
        return Fraction(seat in self.winners, len(self.winners))

    def metrics(self):
        length = len(self.standings) - 1
        halfway = [self.standings[floor(length / 2)], self.standings[ceil(length / 2)]]
        came_back = sum(
            self.win_share(seat)
            for standing in halfway
            for seat in self.winners
            if standing[seat] < max(standing)
        )
        leads = [leaders(standing) for standing in [*self.standings, self.scores]]
        sole_leads = [lead for lead in leads if len(lead) == 1]
        return {
            "length": length,
            "decisions": self.decisions,
            "tie": int(len(self.winners) > 1),
            "unfinished": int(self.unfinished),
            "comeback": 0 if self.drawn else Fraction(came_back, 2),
            "lead_changes": sum(before != after for before, after in pairwise(sole_leads)),
        }
