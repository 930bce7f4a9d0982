"""A seed must keep giving the same games, on every machine and after any work on speed.

The figures are the code's own, so they show a change and not that the old games were right. After a
change that is meant, raise PLAY_VERSION and rewrite them: `python -m tests.test_seeded_results`.
"""

import json
from pathlib import Path

import pytest

from analyzer.chunks import Chunk, play_chunk
from analyzer.reading import make_setup

SAVED = Path(__file__).parent / "fixtures" / "seeded-results.json"
LADDER = ["random", "novice", "casual", "expert"]
OTHER_READINGS = "entry=mandatory,mismatch=carries,specials=on_draw,short_round=play"
CASES = [
    ("unchibasami", "basic", LADDER, 5000),
    ("unchibasami", "reduction", ["expert", "expert"], 5000),
    ("unchibasami", f"second-double,{OTHER_READINGS}", [*LADDER, "expert"], 5000),
    ("unchibasami", "basic", ["search:60", "expert", "casual"], 100),
    ("three-line", "basic", LADDER, 300),
    ("three-line", "mover=any_face_up,actions=3", LADDER, 100),
    ("three-line", "basic", ["search:40", "expert"], 6),
]


def totals(game, variant, lineup, games):
    [tally] = play_chunk(
        Chunk((make_setup(game, None, lineup, [variant]),), 2024, range(games))
    ).tallies
    return {name: total for name, total in tally.sums.items() if "seat" not in name}


@pytest.mark.parametrize("number", range(len(CASES)))
def test_seeded_results_have_not_changed(number):
    assert totals(*CASES[number]) == json.loads(SAVED.read_text())[number]


if __name__ == "__main__":
    SAVED.write_text(json.dumps([totals(*case) for case in CASES], indent=1) + "\n")
