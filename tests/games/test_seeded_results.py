"""A seed must keep giving the same games, on every machine and after any work on speed.

The figures are the code's own, so they show a change and not that the old games were right. After a
change that is meant, raise PLAY_VERSION and rewrite them with
`python -m tests.games.test_seeded_results`.
"""

import json

import pytest

from analyzer.engine.chunks import Chunk, play_chunk
from analyzer.inputs.table_spec import read_table
from tests.support.places import FIXTURES

SAVED = FIXTURES / "seeded-results.json"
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
        Chunk((read_table(game, variant, strategies=lineup).setup(),), 2024, range(games))
    ).tallies
    return {str(each): total for each, total in tally.sums.items() if "seat" not in each.of}


@pytest.mark.parametrize("number", range(len(CASES)))
def test_seeded_results_have_not_changed(number):
    assert totals(*CASES[number]) == json.loads(SAVED.read_text())[number]


if __name__ == "__main__":
    SAVED.write_text(json.dumps([totals(*case) for case in CASES], indent=1) + "\n")
