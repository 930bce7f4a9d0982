import pytest

from analyzer.engine import scheduler
from analyzer.engine.chunks import Chunk, new_state, play_chunk, play_games
from analyzer.engine.progress import Watcher
from analyzer.engine.scheduler import Engine
from analyzer.engine.threads import Threads
from analyzer.games import GAMES
from analyzer.stats.metrics import metric_specs
from analyzer.studies.replay import replay
from tests.support.driver import setup_of

MIXED = ["expert", "casual", "random"]


@pytest.mark.parametrize(
    ("game", "games"),
    [("unchibasami", 40_001), ("three-line", 1501), *((game, 3) for game in GAMES)],
)
def test_the_numbers_do_not_depend_on_the_workers(document, game, games):
    command = f"simulate {game} --games {games} --seed 9 --strategy casual --strategy expert"
    one, two, three = (document(command, "--workers", workers) for workers in (1, 2, 3))
    assert one == two == three
    assert one["games"] == games


def test_another_seed_gives_other_games_and_not_the_same_ones_shifted():
    setup = setup_of("three-line", 2, ["random"])
    deals = [
        str(played.document()["deal"])
        for seed in range(5)
        for played in replay(setup, seed, range(5))
    ]
    assert len(set(deals)) == 25


def test_a_tally_is_the_same_however_its_games_are_split():
    group = setup_of("unchibasami", 3, MIXED), setup_of("unchibasami", 3, MIXED, doubles=0)
    whole = play_chunk(Chunk(group, 4, range(100))).tallies[1]
    parts = play_chunk(Chunk(group, 4, range(37, 100))).tallies[1]
    parts.add(play_chunk(Chunk(group, 4, range(37))).tallies[1])
    assert parts == whole


def test_a_tally_holds_the_sums_squares_and_products_of_its_games():
    group = setup_of("unchibasami", 3, MIXED), setup_of("unchibasami", 3, MIXED, doubles=0)
    before, after = (play_games(setup, new_state(setup), 4, range(50)).tolist() for setup in group)
    tally = play_chunk(Chunk(group, 4, range(50))).tallies[1]
    assert {"comeback", "win_share[expert]", "score[seat 2]"} < {*map(str, tally.sums)}
    for name in tally.sums:
        measure = metric_specs(group[1])[name]
        pairs = list(zip(before[measure.row], after[measure.row], strict=True))
        assert tally.sums[name] == sum(new for _, new in pairs)
        assert tally.squares[name] == sum(new * new for _, new in pairs)
        assert tally.products[name] == sum(old * new for old, new in pairs)
    scores = [score for played in replay(group[1], 4, range(50)) for score in played.scores]
    assert sorted(tally.histograms["score"].elements()) == sorted(scores)
    assert sorted(tally.histograms["length"].elements()) == sorted(after[0])


def test_variants_get_the_same_deals():
    def deals(**options):
        games = replay(setup_of("unchibasami", **options), 1, range(5))
        dealt = [played.document()["deal"] for played in games]
        return [([card["value"] for card in deal["pile"]], deal["stocks"]) for deal in dealt]

    assert deals() == deals(doubles=0, toilets=1, entry="mandatory")


def test_games_cycle_through_the_distinct_seat_orders():
    def lineups(**arguments):
        setup = setup_of("unchibasami", None, ["expert", "novice", "novice", "random"], **arguments)
        return [tuple(played.lineup) for played in replay(setup, 0, range(24))]

    rotated = lineups()
    assert rotated[0] == ("expert", "novice", "novice", "random")
    assert len(set(rotated[:12])) == 12
    assert rotated[12:] == rotated[:12]
    assert sorted(lineup.index("expert") for lineup in rotated[:4]) == [0, 1, 2, 3]
    assert set(lineups(fixed_seats=True)) == {rotated[0]}


def test_a_huge_run_holds_few_chunks_of_bounded_size_and_stops_on_an_interrupt(monkeypatch):
    sizes = []

    class Impatient(Watcher):
        def played(self, games):
            if len(sizes) >= 30:
                raise KeyboardInterrupt

    def spy(chunk):
        sizes.append(len(chunk.games))
        return play_chunk(chunk)

    monkeypatch.setattr(scheduler, "play_chunk", spy)
    with pytest.raises(KeyboardInterrupt):
        Engine(Threads(2), watcher=Impatient()).play([(setup_of("unchibasami"),)], 10**12, 0)
    assert len(sizes) < 40
    assert max(sizes) <= 30_000


def cheat(view, config, player_state):
    return 99


@pytest.mark.parametrize("game", GAMES)
def test_the_loop_refuses_an_illegal_move(game, monkeypatch):
    setup = setup_of(game, 2, ["random", "novice"])
    monkeypatch.setitem(setup.game.kernel.players, "novice", cheat)
    with pytest.raises(RuntimeError, match=r"novice returned 99, .* game 6, seat 1"):
        play_games(setup, new_state(setup), 0, range(6, 9))
