"""Checks a table's masters: against each other, and then against plain players.

The games are a share of those that were learned from, so a short lesson has a short check. Only a
loss that is both clear and large counts, since no two masters are exactly as strong.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import permutations

from analyzer.engine.chunks import Group
from analyzer.model.metrics import SUCCESS, Metric
from analyzer.model.setup import Setup
from analyzer.model.strategy import EXPERT, MASTER, Code, Network, Strategy
from analyzer.model.trust import Check, Weakness
from analyzer.stats.estimates import Sample
from analyzer.stats.metrics import DECISIONS
from analyzer.stats.tallies import Extra

# (groups, games, seed, extra) -> the samples of each group
Play = Callable[[Sequence[Group], int, int, Extra], list[list[Sample]]]

_SEED = 2**63 - 1  # No lesson has these deals.
_TESTED = "tested"
_LESSON_SHARE, _LEAST_GAMES, _MOST_GAMES = 20, 100, 20_000
_LEAST_SEARCH_GAMES = 20
# The loss that counts, as a share of a win at two players.
_TO_A_MASTER, _TO_A_PLAIN_PLAYER = 0.05, 0.01
_CUT_SHORT = 0.1  # of the usual lesson


def check_masters(
    table: Setup, networks: Sequence[Network], play: Play, least: int = 1, kept: Sequence[int] = ()
) -> Check:
    """Find which of a table's masters to keep, unless that is given, and how good those are.

    If fewer than `least` are left, more will be learned, so they are not checked any further.
    """
    examiner = _Examiner(table, networks, play)
    kept = kept or examiner.unbeaten()
    if len(kept) < least:
        return Check("unchecked", kept=kept, learned=len(networks))
    return examiner.check(kept)


def together(networks: Sequence[Network], kept: Sequence[int]) -> Network:
    """The first of the kept masters, with the others."""
    first, *others = (networks[at] for at in kept)
    return replace(first, others=tuple(others))


class _Examiner:
    def __init__(self, table: Setup, networks: Sequence[Network], play: Play) -> None:
        self._table, self._game, self._networks, self._play = table, table.game, networks, play
        self._lesson = max(int(each.learned_for["games"]) for each in networks)
        games = max(self._lesson // _LESSON_SHARE, min(self._lesson, _LEAST_GAMES), 1)
        self._games = min(games, _MOST_GAMES)

    def check(self, kept: Sequence[int]) -> Check:
        masters = together(self._networks, kept)
        group = (self._table.with_network(masters),)
        [[own]] = self._play([group], self._games, _SEED, Extra.HISTOGRAMS)
        found, rivals = Check("sound", kept=kept, learned=len(self._networks)), self._rivals(own)
        if better := [
            rival.name
            for rival, games in rivals.items()
            if self._loses([(self._seated(masters), rival)], games, _TO_A_PLAIN_PLAYER)[0]
        ]:
            return found._replace(trust="weak", weakness="loses", rivals=better)
        found = found._replace(rivals=[each.name for each in rivals])
        weakness = next(self._other_weaknesses(own, kept), None)
        return found._replace(trust="weak", weakness=weakness) if weakness else found

    def unbeaten(self) -> list[int]:
        """The masters to keep. One is dropped if it loses to another that loses to none."""
        places, seated = range(len(self._networks)), list(map(self._seated, self._networks))
        if self._table.has_no_luck:  # Two masters would repeat a few games, which prove nothing.
            return list(places)
        pairs = list(permutations(places, 2))
        matches = [(seated[one], seated[other]) for one, other in pairs]
        losses = self._loses(matches, self._games, _TO_A_MASTER)
        lost = {pair for pair, loses in zip(pairs, losses, strict=True) if loses}
        best = {*places} - {loser for loser, _ in lost}
        return [one for one in places if not any((one, other) in lost for other in best)]

    def _rivals(self, own: Sample) -> dict[Strategy, int]:
        """The plain players, with the games against each. Search is too slow for a long game."""
        known = self._game.strategies
        rivals = {
            each: self._games
            for each in known.values()
            if isinstance(each.player, Code) or (each.name == EXPERT and each.player != MASTER)
        }
        if (search := known.get("search")) and self._game.expert.is_master:
            # A game costs a play-out for each unit of budget and each decision, of each searcher.
            budget = self._game.require(self._game.learning, "master").search_budget
            cost = budget * own.estimate(DECISIONS).mean * max(self._table.players - 1, 1)
            if (games := int(self._lesson / max(cost, 1))) >= _LEAST_SEARCH_GAMES:
                # With nothing to imagine, its play-outs are several times quicker.
                rival = search if self._table.has_no_luck else replace(search, budget=budget)
                rivals[rival] = min(games, self._games)
        return rivals

    def _other_weaknesses(self, own: Sample, kept: Sequence[int]) -> Iterator[Weakness]:
        if self._game.aim(self._table.players) == SUCCESS.name:
            if not own.estimate(SUCCESS).mean:
                yield "never scores"
        elif self._table.limits.highest_score > 0 and {*own.tally.histograms["score"]} == {0}:
            yield "never scores"
        # One that is still improving beside others that have stopped is only catching up.
        improving = sum(bool(self._networks[at].learned_for.get("still_improving")) for at in kept)
        if 2 * improving > len(kept):
            yield "still improving"
        learning = self._game.require(self._game.learning, "master")
        usual = learning.games_at(self._table.rules, learning.first_use_games)
        is_fixed = self._table.learn_games is not None and not learning.has_start
        if is_fixed and self._lesson < _CUT_SHORT * usual:
            yield "cut short"

    def _seated(self, network: Network) -> Strategy:
        return replace(self._game.master, network=network, typed="")

    def _loses(
        self, matches: Sequence[tuple[Strategy, Strategy]], games: int, margin: float
    ) -> list[bool]:
        """For each pair, whether the first does clearly worse than the second, by the margin."""
        game, players = self._game, self._table.players
        aim, fair = game.aim(players), game.fair_share(players)
        metric = SUCCESS if aim == SUCCESS.name else Metric(aim, _TESTED)
        if game.has_rivals(players):
            margin *= 2 / players
        # Among its like, a player wins just the fair share. Anything else has to be played.
        if fair and not game.for_points and not any(self._table.rules.real_handicaps):
            played = self._play(
                [(self._among(*each),) for each in matches], games, _SEED, Extra.NOTHING
            )
            return [each.estimate(metric).side_of(fair - margin) < 0 for [each] in played]
        groups = [(self._among(other, other), self._among(one, other)) for one, other in matches]
        # A bot's one repeated game says little about the rules, but a master must still match it.
        return [
            sample.minus(baseline, metric).of_these_players.side_of(-margin * baseline.stake) < 0
            for baseline, sample in self._play(groups, games, _SEED, Extra.NOTHING)
        ]

    def _among(self, one: Strategy, other: Strategy) -> Setup:
        """Seat one player among others. Where all win together, it takes every seat."""
        table, tested = self._table, replace(one, name=_TESTED, typed="")
        rest = other if self._game.has_rivals(table.players) else tested
        seats = zip((tested, *[rest] * (table.players - 1)), table.lineup, strict=True)
        return replace(table, lineup=tuple(replace(a, handicap=b.handicap) for a, b in seats))
