"""Rounds and cards, as counted from the event log, against the referee's own account."""

from collections import Counter, defaultdict

from hypothesis import given, settings

import analyzer
from analyzer.engine.chunks import Chunk, play_chunk
from analyzer.stats.tallies import Extra
from analyzer.studies.replay import replay
from kernels.core.records import WHOLE_WIN
from tests.games.test_against_referee import LADDER, REFEREES
from tests.support.generators import seeds, setups


def refereed(setup, seed, games):
    for played in replay(setup, seed, range(games)):
        record = played.document()
        moves = (move["action"] for move in record["moves"])
        handicaps = [dict(each.handicap) for each in setup.seated(played.number)]
        referee = REFEREES[setup.game.name].Referee(
            record["deal"], dict(setup.options), handicaps, lambda *_, moves=moves: next(moves)
        )
        yield record, referee, referee.play()


class Account:
    def __init__(self):
        self.totals = defaultdict(Counter)

    def add(self, topic, card, taken, chances):
        self.totals[topic, card].update(taken=taken, chances=chances)

    def add_players(self, topic, card, verdict, seats):
        self.add(
            topic, card, WHOLE_WIN * sum(map(verdict.win_share, seats)), WHOLE_WIN * len(seats)
        )

    def add_gains(self, card, verdict, gains):
        self.add_players("taker_wins", card, verdict, {seat for seat, _ in gains})
        part = sum(points for seat, points in gains if seat in verdict.winners)
        self.add("points_share", card, part, sum(verdict.scores[seat] for seat in verdict.winners))

    def check(self, setup, seed, games):
        [tally] = play_chunk(Chunk((setup,), seed, range(games), Extra.CARD_RATES)).tallies
        found = {key: (each["taken"], each["chances"]) for key, each in tally.figures.items()}
        assert found == {key: (each["taken"], each["chances"]) for key, each in self.totals.items()}


@settings(max_examples=60)
@given(setups("unchibasami", LADDER), seeds)
def test_unchibasami_cards(setup, seed):
    account, rules = Account(), setup.options
    for record, referee, verdict in refereed(setup, seed, 6):
        stocks, pots = record["deal"]["stocks"], referee.taken
        left = [card for cards in referee.hands + referee.stocks for card in cards]
        for card, owned in Counter(card for stock in stocks for card in stock).items():
            holders = [seat for seat, stock in enumerate(stocks) if card in stock[: rules["hand"]]]
            account.add_players("opening_wins", card, verdict, holders)
            account.add("takes_pot", card, sum(pot.bid == card for pot in pots), owned)
            account.add("kept", card, left.count(card), owned)
        for value in {card["value"] for card in record["deal"]["pile"] if card["back"] == "plain"}:
            gains = [
                (pot.taker, rules["double_factor"] * abs(value) if pot.doubled else value)
                for pot in pots
                for _ in range(pot.cards.count(value))
            ]
            account.add_gains(f"poop {value}", verdict, gains)
        if rules["doubles"]:
            gains = [(pot.taker, pot.worth) for pot in pots if pot.doubled]
            account.add_gains("double", verdict, gains)
    account.check(setup, seed, 6)
    listed = setup.game.cards.listed(setup.rules)
    assert {card.name for card in listed} == {card for _, card in account.totals}


@settings(max_examples=15)
@given(setups("three-line", LADDER), seeds)
def test_three_line_tiles(setup, seed):
    account = Account()
    for _, referee, verdict in refereed(setup, seed, 3):
        account.add_gains("ditto", verdict, [(seat, 1) for seat, wild, _ in referee.made if wild])
        account.add_gains("ball", verdict, [(seat, 1) for seat, _, warp in referee.made if warp])
    account.check(setup, seed, 3)


@settings(max_examples=60)
@given(setups("unchibasami", LADDER), seeds)
def test_rounds(setup, seed):
    for record, referee, _ in refereed(setup, seed, 4):
        rounds = record["rounds"]
        assert [row["round"] for row in rounds] == list(range(1, len(rounds) + 1))
        taken = [row for row in rounds if row["taker"] is not None]
        for row, pot in zip(taken, referee.taken, strict=True):
            entry = row["upgrades"][pot.taker] or row["entries"][pot.taker]
            bid = row["pinches"][pot.taker] if row["ending"] == "pinch" else entry
            assert (row["taker"], bid, row["cards"], row["doubled"], row["pot"]) == pot
        bids = [
            card
            for row in rounds
            for key in ("entries", "upgrades", "pinches")
            for card in row[key]
        ]
        assert [*filter(None, bids)] == [
            move["action"] for move in record["moves"] if move["action"]
        ]


def test_rounds_are_a_table_in_python():
    result = analyzer.replay(
        "unchibasami", count=20, variant="reduction", set={"bonus": "0,0,0,0,0"}
    )
    won = result.tables["rounds"].groupby(["game", "taker"])["pot"].sum()
    for game in result.document["games"]:
        assert [won.get((game["game"], seat), 0) for seat in range(4)] == game["scores"]
