"""The kernels' games, played again move by move by the plain Python referee."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analyzer.engine.chunks import Chunk, new_state, play_chunk, play_games
from analyzer.games.unchibasami.deck import Deck
from analyzer.model.metrics import Metric
from analyzer.stats.metrics import metric_specs, of_seat
from analyzer.stats.tallies import Extra
from analyzer.studies.replay import replay
from tests.support.driver import Table, setup_of
from tests.support.generators import (
    THREE_LINE_HOUSE_RULES,
    UNCHIBASAMI_HOUSE_RULES,
    WORDS,
    possible_tiles,
    seeds,
    setups,
)
from tests.support.referee import three_line, unchibasami

REFEREES = {"unchibasami": unchibasami, "three-line": three_line}
LADDER = ["expert", "casual", "novice", "random"]


def judge(setup, record, table=None):
    """With a table, the kernel must also offer exactly the referee's legal actions."""
    moves = iter(record["moves"])

    def choose(seat, phase, legal):
        move = next(moves)
        assert (move["seat"], move["phase"]) == (seat, phase)
        assert move["action"] in legal
        if table:
            assert Counter(table.legal()) == Counter(legal)
            table.play(move["action"])
        return move["action"]

    by_name = {strategy.name: dict(strategy.handicap) for strategy in setup.lineup}
    handicaps = [by_name[name] for name in record["lineup"]]
    verdict = REFEREES[setup.game.name].play(record["deal"], dict(setup.options), handicaps, choose)
    assert next(moves, None) is None
    assert (record["scores"], record["winners"]) == (verdict.scores, verdict.winners)
    return verdict


def check_games(setup, seed, numbers):
    """The batch's outcomes must be those that the referee finds for each replayed game."""
    outcomes = play_games(setup, new_state(setup), seed, numbers, detailed=True)
    for played, outcome in zip(replay(setup, seed, numbers), outcomes.T, strict=True):
        record = played.document()
        verdict = judge(
            setup,
            record,
            Table(setup, record["deal"], played.number) if played.number % 4 == 0 else None,
        )
        named = verdict.metrics() | verdict.details()
        expected = {Metric.parse(name): value for name, value in named.items()}
        for seat in range(setup.players):
            expected[of_seat("win_share", seat)] = verdict.win_share(seat)
            expected[of_seat("score", seat)] = verdict.scores[seat]
        for name in set(record["lineup"]):
            seats = [seat for seat, each in enumerate(record["lineup"]) if each == name]
            for metric in ("win_share", "score"):
                total = sum(expected[of_seat(metric, seat)] for seat in seats)
                expected[Metric(metric, name)] = Fraction(total, len(seats))
        found = {}
        for name, measure in metric_specs(setup).items():
            assert measure.low <= outcome[measure.row] <= measure.high
            found[name] = Fraction(int(outcome[measure.row]), measure.scale)
        assert found == expected


@settings(max_examples=300)
@given(setups("unchibasami", LADDER), seeds, st.integers(0, 10**12 - 8))
def test_unchibasami(setup, seed, first):
    check_games(setup, seed, range(first, first + 8))


@settings(max_examples=80)
@given(setups("three-line", LADDER), seeds, st.integers(0, 10**12 - 4))
def test_three_line(setup, seed, first):
    check_games(setup, seed, range(first, first + 4))


@pytest.mark.parametrize(("game", "games"), [("unchibasami", 40), ("three-line", 4)])
def test_every_combination_of_the_two_way_options(game, games):
    for seed, words in enumerate(product(*WORDS[game].values())):
        options = dict(zip(WORDS[game], words, strict=True))
        check_games(setup_of(game, None, LADDER[: 2 + seed % 3], **options), seed, range(games))


@pytest.mark.parametrize("key", UNCHIBASAMI_HOUSE_RULES)
def test_each_unchibasami_house_rule_alone(key):
    for seed, value in enumerate(UNCHIBASAMI_HOUSE_RULES[key][1:]):
        for lineup in (LADDER[:2], [*LADDER, *LADDER[:2]]):
            check_games(setup_of("unchibasami", None, lineup, **{key: value}), seed, range(24))


@pytest.mark.parametrize("key", THREE_LINE_HOUSE_RULES)
def test_each_three_line_house_rule_alone(key):
    for seed, value in enumerate(THREE_LINE_HOUSE_RULES[key][1:]):
        for lineup in (LADDER[:2], [*LADDER, *LADDER[:2]]):
            setup = setup_of("three-line", None, lineup, **possible_tiles({key: value}))
            check_games(setup, seed, range(3))


@pytest.mark.parametrize("length", [3, 4])
@pytest.mark.parametrize(("rows", "columns"), [(9, 9), (4, 9), (9, 4), (5, 5)])
def test_boards_so_rich_that_lines_cross_and_compete(rows, columns, length):
    rich = {"copies": 9, "dittos": 9, "balls": 9, "diagonals": True, "lines_to_win": 9}
    setup = setup_of(
        "three-line", None, LADDER, rows=rows, columns=columns, line_length=length, **rich
    )
    check_games(setup, length, range(12))


@pytest.mark.parametrize("ending", ["most_lines", "draw"])
@pytest.mark.parametrize("rival", ["actions=2", "actions=4", "lines_to_win=2"])
def test_every_three_line_handicap(rival, ending):
    own = [f"lines_to_win={n}" for n in range(1, 10)] + [f"actions={n}" for n in range(1, 5)]
    for seed, handicap in enumerate(own):
        handicaps = f"casual:{handicap}", f"novice:{rival}"
        lineup = ["casual", "novice", "random"][: 2 + seed % 2]
        setup = setup_of("three-line", None, lineup, handicaps=handicaps, exhausted=ending)
        check_games(setup, seed, range(1, 4))


@pytest.mark.parametrize("points", [1, 2, 5, 20, 999])
def test_head_starts(points):
    handicaps = f"novice:head_start={points}", "random:head_start=2"
    check_games(setup_of("unchibasami", None, LADDER, handicaps=handicaps), points, range(40))


def totals(setup):
    [tally] = play_chunk(Chunk((setup,), 0, range(500), Extra.DETAILS)).tallies
    return {
        str(name): total / metric_specs(setup)[name].scale for name, total in tally.sums.items()
    }


def test_a_player_who_needs_one_line_leads_from_the_start():
    handicaps = "novice:lines_to_win=1", "casual:actions=4"
    found = totals(setup_of("three-line", None, ["novice", "casual"], handicaps=handicaps))
    assert found["bonus_decides"] == 0
    assert found["deficit"] == 2 * found["win_share[casual]"] > 0
    assert found["lead_changes"] == pytest.approx(found["win_share[casual]"], abs=found["tie"])


def test_where_no_card_is_worth_anything_the_bonus_decides_all_but_the_ties():
    deck = Deck((0,) * 25, (0, 0), (0, 0), (1, 2, 3, 4), (1, 2, 3, 4))
    found = totals(setup_of("unchibasami", None, LADDER, deck))
    assert 0 < found["bonus_decides"] == 500 - found["tie"] < 500


def test_the_largest_deck():
    deck = Deck((999, -999) * 60, (999,) * 7, (999,), tuple(range(8)), tuple(range(92, 100)))
    setup = setup_of(
        "unchibasami",
        None,
        [*LADDER, "random"],
        deck,
        handicaps=["casual:head_start=999"],
        bonus="999,999,-999,999,999",
    )
    check_games(setup, 1, range(60))


@pytest.mark.parametrize("entry", ["optional", "mandatory"])
def test_the_longest_game_that_house_rules_allow(entry):
    deck = Deck((999, -999) * 63, (999,) * 2, (), tuple(range(8)), tuple(range(92, 100)))
    rules = {"entry_flips": 1, "upgrade_flips": 0, "pinch_flips": 0, "hand": 4, "entry": entry}
    lineup = ["random", "novice", "casual", "bystander", "bystander", "expert"]
    setup = setup_of("unchibasami", None, lineup, deck, **rules, double_factor=4, catch_up=99)
    check_games(setup, 1, range(8))


@pytest.mark.parametrize("value", [999, -999])
def test_no_counter_overflows_in_the_largest_chunk_of_the_richest_deck(value):
    deck = Deck((value,) * 120, (999,) * 8, (), tuple(range(8)), tuple(range(92, 100)))
    richest = {"handicaps": ["random:head_start=999"], "double_factor": 4, "catch_up": 99}
    setup = setup_of("unchibasami", 6, ["random"], deck, **richest)
    check_games(setup, 1, range(20))
    for extra, games in [(Extra.HISTOGRAMS, 30_000), (Extra.DETAILS, 4000)]:
        [tally] = play_chunk(Chunk((setup,), 1, range(games), extra)).tallies
        outcomes = play_games(setup, new_state(setup), 1, range(games), detailed=True).tolist()
        for name, total in tally.squares.items():
            assert total == sum(each * each for each in outcomes[metric_specs(setup)[name].row])


def test_the_built_in_deck_is_the_one_in_the_rules():
    deal = next(replay(setup_of("unchibasami"), 0, range(1))).document()["deal"]
    plain = [-5, -4, -3, -3, -2, -2, -1, -1, *[1] * 5, *[2] * 4, *[3] * 4, 4, 4, 5, 5]
    expected = [(value, "plain") for value in plain]
    expected += [(2, "double"), (-1, "double"), (3, "toilet"), (-1, "toilet")]
    assert sorted(tuple(card.values()) for card in deal["pile"]) == sorted(expected)
    assert {" ".join(sorted(stock)) for stock in deal["stocks"]} == {"F1 F2 F3 F4 M1 M2 M3 M4"}
