"""Tournaments, tuning and advice."""

from collections import Counter
from itertools import permutations

import numpy as np
import pytest

from analyzer.games import GAMES, load_game
from analyzer.stats import ratings
from analyzer.stats.estimates import Estimate
from tests.games.test_players import win_share
from tests.support.driver import setup_of


def matrix(shares):
    both_ways = shares | {(b, a): 1 - share for (a, b), share in shares.items()}
    return {pair: Estimate(share, share - 0.01, share + 0.01) for pair, share in both_ways.items()}


def test_the_equilibrium_of_a_lopsided_rock_paper_scissors():
    # Each is played in proportion to the margin between the other two, and a loser not at all.
    shares = {("r", "s"): 0.8, ("s", "p"): 0.6, ("p", "r"): 0.6} | {(n, "x"): 0.9 for n in "rps"}
    mix = ratings.equilibrium("rpsx", matrix(shares), np.random.default_rng(0))
    assert [part.mean for part in mix.values()] == pytest.approx([0.2, 0.6, 0.2, 0])
    assert all(part.low <= part.mean < part.high for part in mix.values())


@pytest.mark.parametrize(
    ("beats", "rings"),
    [("ab bc ca ad", ["abc"]), ("ab bc ac", []), ("ab bc cd da", ["abcd"])],
)
def test_cycles(beats, rings):
    pairs = {tuple(pair) for pair in beats.split()}
    found = ratings.cycles("abcd", pairs)
    assert ["".join(sorted(ring)) for ring in found] == rings
    assert all((ring[at - 1], ring[at]) in pairs for ring in found for at in range(len(ring)))


@pytest.mark.parametrize("players", [2, 5])
def test_ratings_recover_known_strengths(players):
    strengths = {"a": 10.0, "b": 1.0, "c": 0.1}
    shares = {}
    for one, other in permutations(strengths, 2):
        share = strengths[one] / (strengths[one] + (players - 1) * strengths[other])
        shares[one, other] = Estimate(share, share - 1e-4, share + 1e-4)
    rated = ratings.ratings(list(strengths), shares, players, 10**9)
    assert [rating.mean for rating in rated.values()] == pytest.approx([400, 0, -400], abs=0.01)
    assert all(0 < rating.high - rating.low < 5 for rating in rated.values())


def test_a_tournament_agrees_with_simulate(document, tmp_path):
    entrants = "--strategy random --strategy expert --strategy novice"
    run = document(f"tournament unchibasami {entrants} --players 4 --games 3k --out", tmp_path)
    pairs = {(row["strategy"], row["opponent"]): row for row in run["pairs"]}
    assert set(pairs) == set(permutations(["random", "expert", "novice"], 2))
    alone = document("simulate unchibasami --games 3k --strategy novice" + " --strategy expert" * 3)
    assert pairs["novice", "expert"]["win_share"] == alone["strategies"][0]["win_share"]
    assert [row["strategy"] for row in run["ratings"]] == ["expert", "novice", "random"]
    assert (run["dominant"], run["cycles"], "equilibrium" in run) == ("expert", [], False)
    assert {path.stem for path in tmp_path.glob("*.png")} == {"pairs", "ratings"}


@pytest.mark.parametrize("game", GAMES)
def test_a_two_player_tournament_of_everyone(cli, document, game):
    run = document(f"tournament {game} --players 2 --games 400")
    shares = {(row["strategy"], row["opponent"]): row["win_share"]["mean"] for row in run["pairs"]}
    assert all(shares[a, b] + shares[b, a] == pytest.approx(1) for a, b in shares)
    assert sum(row["part"]["mean"] for row in run["equilibrium"]) == pytest.approx(1)
    entrants = {row["strategy"] for row in run["ratings"]}
    assert entrants == load_game(game).strategies.keys() - {"search", "master"}
    few = cli(f"tournament {game} --players 2 --games 1").stdout
    assert "No strategy is shown to dominate" in few
    assert "do not settle the mix" in few
    assert "nan" not in few


STYLES = [
    (game, strategy.name)
    for game in GAMES
    for strategy in load_game(game).strategies.values()
    if strategy.player == "expert" != strategy.name
]


@pytest.mark.parametrize(("game", "style"), STYLES)
@pytest.mark.parametrize("players", [2, 4])
def test_no_style_beats_a_table_of_experts(game, style, players):
    lineup = [style, *["expert"] * (players - 1)]
    cases = [{}, {"doubles": 0, "toilets": 0}] if game == "unchibasami" else [{}]
    games = 40_000 if game == "unchibasami" else 4000
    for options in cases:
        assert win_share(setup_of(game, None, lineup, **options), games).low < 1 / players


def test_tuning_repairs_spoiled_weights_and_its_file_plays_as_reported(document, tmp_path):
    (tmp_path / "spoiled.toml").write_text(
        "[weights]\nbonus_appetite = 0\npinch_bias = -5\ncaution = 6\ndenial = 0\n"
    )
    command = "tune unchibasami --players 2 --generations 15 --games 600 --strategy"
    run = document(command, tmp_path / "spoiled.toml", "--out", tmp_path / "fit")
    assert run["gain"]["low"] > 0.03
    check = f"simulate unchibasami --games {run['check_games']} --strategy"
    played = document(check, tmp_path / "fit" / "weights.toml", "--strategy", "expert")
    assert played["strategies"][0]["win_share"] == run["gains"][0]["value"]


def test_tuning_repeats_for_any_workers(document):
    command = "tune three-line --opponent itself --opponent casual --generations 2 --games 3"
    assert document(command, "--workers", 1) == document(command, "--workers", 2)


def habits_of(document, arguments):
    run = document(f"advise {arguments}")
    return {(row["topic"].split(",")[0], row["case"]): row for row in run["habits"]}, run


def test_advice_on_a_novice_shows_its_known_habits(document, tmp_path):
    habits, run = habits_of(document, f"unchibasami --strategy novice --games 4k --out {tmp_path}")
    enters = {
        case: row["rate"]["mean"] for (topic, case), row in habits.items() if topic == "Enters"
    }
    assert list(enters.values()) == [0, 0, 1, 1, 1, 1, 1]
    assert list(enters)[1:3] == ["-2 to 0", "1 to 3"]
    assert habits["Other choices", "pinches that are mismatches"]["rate"]["mean"] == 0
    points = [row["rate"]["mean"] for (topic, _), row in habits.items() if "points" in topic]
    assert sum(points) == pytest.approx(1)
    upgrade, pinch = (row["difference"] for row in run["choices"])
    assert upgrade["mean"] == 0
    assert pinch["high"] < -0.05
    assert {path.stem for path in tmp_path.glob("*.png")} == {"habits", "choices"}


def test_unchibasami_habits_agree_with_the_told_games(cli, document):
    habits, _ = habits_of(
        document, "unchibasami --strategy casual --opponent random --players 2 --games 200"
    )
    counts = Counter()
    told = cli("replay unchibasami --strategy casual --strategy random --count 200").stdout
    for number, game in enumerate(told.split("Unchibasami, game ")[1:]):
        doubled = took_double = False
        for line in game.splitlines():
            if "Pot: " in line or "The pot is worth" in line:
                doubled = "DOUBLE" in line
            if f"seat {number % 2} takes the pot" in line:
                counts.update(pots=1, forced="Forced" in line, negative="of -" in line)
                took_double |= doubled
        counts["double games"] += took_double
    forced, negative = (
        habits["Other choices", f"pots taken {case}"]["rate"]["mean"]
        for case in ("by forced auction", "that are negative")
    )
    assert (forced, negative) == (
        counts["forced"] / counts["pots"],
        counts["negative"] / counts["pots"],
    )
    assert habits["Its win share", "took a DOUBLE pot"]["games"] == counts["double games"]


def test_three_line_habits_agree_with_the_told_games(cli, document):
    habits, run = habits_of(document, "three-line --opponent casual --players 2 --games 60")
    told = cli("replay three-line --strategy expert --strategy casual --count 60").stdout
    counts = Counter()
    for number, game in enumerate(told.split("Three-Line, game ")[1:]):
        for turn in game.split("\nTurn ")[1:]:
            if turn.splitlines()[0].endswith(f"seat {number % 2}"):
                for action in turn.split("flips")[1:]:
                    for line in (line for line in action.splitlines() if "LINE" in line):
                        counts.update(lines=1, ditto="Di" in line, warp="warps it" in action)
    for case, count in [("use a Ditto", "ditto"), ("made with a Ball's warp", "warp")]:
        [row] = [row for (_, name), row in habits.items() if name.endswith(case)]
        assert row["rate"]["mean"] == counts[count] / counts["lines"] > 0
    assert run["choices"][1]["difference"]["high"] < 0


def test_advice_leaves_out_what_the_rules_leave_out(document):
    habits, run = habits_of(document, "three-line --variant no-specials --games 20")
    assert [row["choice"] for row in run["choices"]] == ["swap"]
    assert not any("Ditto" in topic for topic, _ in habits)
    habits, _ = habits_of(
        document, "unchibasami --variant reduction --set bonus=0,0,0,0,0 --games 99"
    )
    assert not any("DOUBLE" in case or "bonus" in case for _, case in habits)
