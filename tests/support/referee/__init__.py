"""Both games in plain Python, written from the rules. It shares no code with the product.

A game is played by calling `choose(seat, phase, legal)` for every decision. `handicaps` has a
dictionary for each seat.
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
    ending: list | None = None  # what the winners were picked by, if not the scores
    before_bonus: list | None = None  # in a game that has one
    moments: int | None = None  # of decision, in a game where several choose together
    earned: list | None = None  # each seat's gains, in a game that also hands points out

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
        leads = [*map(leaders, self.standings), self.winners]
        sole_leads = [lead for lead in leads if len(lead) == 1]
        return {
            "length": length,
            "decisions": self.decisions,
            "tie": int(len(self.winners) > 1),
            "unfinished": int(self.unfinished),
            "comeback": 0 if self.drawn else Fraction(came_back, 2),
            "lead_changes": sum(before != after for before, after in pairwise(sole_leads)),
        }

    def details(self):
        length, seats = len(self.standings) - 1, range(len(self.scores))
        gains = [
            [after[seat] - before[seat] for before, after in pairwise(self.standings)]
            for seat in seats
        ]
        earned = self.earned or gains

        def over_winners(value):
            return (
                0
                if self.drawn
                else sum(self.win_share(seat) * value(seat) for seat in self.winners)
            )

        def behind(seat, step):
            return max(self.standings[step]) - self.standings[step][seat]

        def needed_best_step(seat):
            ending = self.ending or self.scores
            rivals = [ending[rival] for rival in seats if rival != seat]
            best = max([0, *gains[seat]])
            return best > 0 and ending[seat] - best <= max(rivals)

        def needed_bonus(seat):
            if self.before_bonus is None:
                return False
            ahead = leaders(self.before_bonus)
            return seat not in ahead or (len(ahead) > 1 and self.winners == [seat])

        found = {
            "late_comeback": over_winners(lambda seat: behind(seat, max(length - 1, 0)) > 0),
            "deficit": over_winners(
                lambda seat: max(behind(seat, step) for step in range(length + 1))
            ),
            "empty_handed": Fraction(sum(not any(each) for each in earned), len(seats)),
            "one_step_decides": over_winners(needed_best_step),
            "bonus_decides": over_winners(needed_bonus),
            "moments": self.decisions if self.moments is None else self.moments,
        }
        for stage in range(1, 6):
            ahead = leaders(self.standings[floor(Fraction(length * stage, 5) + Fraction(1, 2))])
            found[f"leader_wins[stage {stage}]"] = sum(map(self.win_share, ahead)) / len(ahead)
        return found
