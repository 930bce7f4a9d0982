"""Random play against the independent C implementation."""

import shutil

import pytest

from benchmarks.yardstick import Yardstick


@pytest.fixture(scope="module")
def yardstick(tmp_path_factory):
    if not shutil.which("cc"):
        pytest.skip("needs a C compiler")
    return Yardstick(tmp_path_factory.mktemp("yardstick"))


@pytest.mark.parametrize("players", [2, 3, 4, 5])
@pytest.mark.parametrize(("game", "games"), [("unchibasami", 1_000_000), ("three-line", 100_000)])
def test_random_play_agrees_within_sampling_error(document, yardstick, game, games, players):
    ours = document(f"simulate {game} --strategy random --players {players} --games {games}")
    theirs = yardstick.play(game, players, games)
    pairs = [(ours["metrics"][name], theirs[name]) for name in ("length", "decisions", "tie")]
    pairs.append((ours["strategies"][0]["score"], theirs["score"]))
    pairs += zip((seat["win_share"] for seat in ours["seats"]), theirs["win_share"], strict=True)
    for estimate, figure in pairs:
        # Both sides have this error. Four standard errors allows for 60 comparisons.
        standard_error = 2**0.5 * (estimate["high"] - estimate["low"]) / 2 / 1.96
        assert abs(estimate["mean"] - figure) < 4 * standard_error
