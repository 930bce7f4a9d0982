"""What the shared code relies on in every game. A new one, or a new example, is picked up."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from analyzer import InputError
from analyzer.engine.chunks import new_logs, new_state, play_games
from analyzer.games import EXAMPLES, GAMES
from analyzer.inputs.game_files import find_game
from analyzer.inputs.table_spec import read_table
from analyzer.model.options import Choice, Count, Options, Switch, as_typed
from kernels.core.events import MOVE, CapacityError
from kernels.core.records import WHOLE_WIN, Row
from tests.support import toy_game as climb
from tests.support.driver import setup_of
from tests.support.places import INPUTS, ROOT

pytestmark = pytest.mark.usefixtures("toy_game")
FILES = [str(ROOT / "analyzer" / "examples" / f"{name}.py") for name in EXAMPLES]
FILES.append(str(INPUTS / "games" / "prototypes" / "whispers.py"))
every_game = pytest.mark.parametrize(
    "name", [*GAMES, "climb", *FILES], ids=lambda name: Path(name).name
)


def table_of(name):
    """A file's usual players would have to learn first."""
    return read_table(name, strategies=["random"] if name in FILES else None)


def ends_of(option):
    if isinstance(option, Switch):
        return [not option.default]
    if isinstance(option, Choice):
        return [option.other]
    return [option.low, option.high] if isinstance(option, Count) else []


def tables_of(name):
    """Each player count, under every variant and with each option at its ends."""
    table = table_of(name)
    game = table.game
    changes = [Options({each.name: end}) for each in game.options for end in ends_of(each)]
    for options in [*game.variants.values(), *changes]:
        # A file is compiled for each table, so its options are tried at one count.
        is_brief = name in FILES and options in changes
        for players in game.players[:1] if is_brief else game.players:
            try:
                yield table.with_variant(options).setup(players)
            except InputError:
                assert options not in game.variants.values()


@every_game
def test_games_stay_within_the_declared_limits_and_share_out_one_win(name):
    for setup in tables_of(name):
        limits, logs, seats = setup.limits, new_logs(setup, 40), np.arange(setup.players)
        outcomes = play_games(setup, new_state(setup), 0, range(40), logs)
        scores = outcomes[Row.SEAT_SCORE + seats]
        assert outcomes[Row.LENGTH].max() <= limits.steps
        assert outcomes[Row.DECISIONS].max() <= limits.decisions
        assert outcomes[Row.LEAD_CHANGES].max() <= limits.lead_changes
        assert limits.lowest_score <= scores.min() <= scores.max() <= limits.highest_score
        assert logs["count"].max() <= limits.events
        shares = outcomes[Row.SEAT_WIN + seats]
        if setup.game.has_rivals(setup.players):
            assert (shares.sum(axis=0) == WHOLE_WIN).all()
        else:
            assert set(shares.sum(axis=0)) <= {0, WHOLE_WIN * setup.players}
        moves = [np.count_nonzero(log["kind"][: log["count"]] == MOVE) for log in logs]
        assert moves == list(outcomes[Row.DECISIONS])


@every_game
def test_a_game_depends_only_on_its_seed_and_number(name):
    setup = table_of(name).setup()

    def play(seed, numbers):
        return play_games(setup, new_state(setup), seed, numbers).tolist()

    assert play(0, range(25, 50)) == [row[25:] for row in play(0, range(50))]
    assert play(0, range(50)) != play(1, range(50))


@every_game
def test_options_read_back_as_they_are_written(name):
    game = find_game(name)
    assert game.name == Path(name).name
    for option in game.options:
        assert option.parse(as_typed(option.default)) == option.default
    setup = table_of(name).setup()
    assert game.resolve(setup.options, setup.deck) == setup.options
    assert setup.changed_options == {}


def test_rules_beyond_the_capacity_are_refused_before_play(cli):
    result = cli("sweep climb --vary rounds=5,6 --players 6 --out run")
    assert result.exit_code == 2
    assert "at rounds=6: these rules need room for 36 steps, and climb has 30" in result.stderr


def test_a_game_that_understates_its_limits_cannot_write_past_its_records():
    modest = climb.limits(setup_of("climb").rules)
    table = read_table("climb", settings={"rounds": 6}, players=6)
    setup = replace(table, game=replace(climb.GAME, limits=lambda rules: modest)).setup()
    with pytest.raises(CapacityError, match="more steps"):
        play_games(setup, new_state(setup), 0, range(1))
    with pytest.raises(CapacityError, match="more events"):
        play_games(setup, new_state(setup), 0, range(1), new_logs(setup, 1))


def test_a_hand_that_the_kernel_cannot_play_is_refused():
    table = read_table("unchibasami")
    with pytest.raises(InputError, match="room for 6 actions"):
        table.setup().varied(Options(hand=5))
