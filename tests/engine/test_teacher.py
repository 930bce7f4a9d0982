"""Masters: which one a table gets, where it is kept, and that it is always the same."""

import shutil
from pathlib import Path

import pytest

import analyzer
from analyzer.common import caches
from analyzer.engine import teacher
from analyzer.engine.scheduler import Engine
from analyzer.engine.teacher import SEEDS
from analyzer.games import GAMES, load_game
from analyzer.inputs import shipped_masters
from analyzer.inputs.shipped_masters import (
    shipped_disagreement,
    shipped_master,
    shipped_tables,
    starting_network,
)
from analyzer.inputs.table_spec import read_table
from analyzer.runs import networks
from tests.support.places import INPUTS

pytestmark = pytest.mark.usefixtures("no_charts")

NEW_RULES = "simulate unchibasami --players 2 --strategy master --set doubles=1 --games 300"
LEARNING = f"{NEW_RULES} --learn-games 3000"


def master_of(game, strategies="master", **table):
    setup = read_table(game, strategies=strategies, **table).setup()
    [ready] = Engine().teacher.with_masters([setup])
    return next(each.network for each in ready.lineup if each.network)


@pytest.mark.parametrize("name", GAMES)
def test_every_variant_and_player_count_has_its_own_shipped_master(name, practised):
    tables = [table for _, table in shipped_tables(load_game(name))]
    found = [each.lineup[0].network for each in Engine().teacher.with_masters(tables)]
    for network, table in zip(found, tables, strict=True):
        assert table.learned_for.items() <= network.learned_for.items()
    assert {(each.check.trust, bool(each.check.disagreement)) for each in found} == {
        ("sound", True)
    }
    assert (len(set(found)), practised) == (len(tables), [])


@pytest.mark.parametrize(
    ("name", "least"), [("unchibasami", 0.55), ("three-line", 0.52)], ids=lambda each: str(each)
)
def test_the_shipped_master_beats_the_expert(name, least):
    result = analyzer.simulate(name, strategy=["master", "expert"], games=4000)
    assert result.document["strategies"][0]["win_share"]["low"] > least


def test_masters_of_new_rules_are_no_surer_than_was_measured_for_their_game(cache):
    learned = master_of("unchibasami", settings="doubles=1", learn_games=600)
    assert learned.check.disagreement == shipped_disagreement(load_game("unchibasami")) is not None


def test_two_spellings_of_one_game_share_a_master(cli, cache):
    cli("deck --out same.csv")
    reduction = master_of("unchibasami", variant="reduction")
    assert master_of("unchibasami", settings="doubles=0,toilets=0", deck="same.csv") == reduction
    assert master_of("unchibasami", variant="reduction", learn_games=5) == reduction
    assert master_of("three-line", handicaps="master:actions=2") == master_of("three-line")
    assert not cache.exists()


def test_a_master_depends_on_the_handicaps_and_not_on_who_has_them(cache):
    def master(*lineup, handicap, **more):
        return master_of("unchibasami", lineup, handicaps=handicap, learn_games=600, **more)

    ahead = master("master", "novice", handicap="novice:head_start=5")
    shutil.rmtree(cache)
    assert master("casual", "level:30", handicap="level:30:head_start=5", fixed_seats=True) == ahead
    assert master("master", "novice", handicap="novice:head_start=6") != ahead
    assert master("master", "novice", handicap=None) != ahead


def test_it_learns_once_whatever_the_seed_and_the_rest_of_the_run(document, practised, cache):
    first = document(LEARNING)
    assert sum(practised) == SEEDS * 3000
    assert document(LEARNING, "--seed", 1) != first
    assert sum(practised) == SEEDS * 3000
    shutil.rmtree(cache)
    sweep = "sweep unchibasami --players 2 --strategy master --vary doubles=0,1 --games 300"
    assert document(sweep, "--learn-games", 3000)["cells"][1]["seats"] == first["seats"]


@pytest.mark.parametrize("where", ["--workers 1", "--workers 3", "--scheduler local --workers 2"])
def test_it_is_the_same_wherever_it_learns(document, cache, monkeypatch, where):
    expected = document(LEARNING, "--workers", 2)
    learned = {path.name: path.read_bytes() for path in cache.iterdir()}
    shutil.rmtree(cache)
    monkeypatch.setattr(teacher, "_PRACTICE_SECONDS", 0.005)
    assert document(f"{LEARNING} {where}") == expected
    assert {path.name: path.read_bytes() for path in cache.iterdir()} == learned


@pytest.mark.parametrize("out", ["", "--out run"])
def test_learning_resumes_after_ctrl_c(cli, document, cache, practised, monkeypatch, out):
    expected, keep = document(LEARNING), networks.NetworkStore.keep_unfinished
    shutil.rmtree(cache)

    def interrupt(self, lesson, training):
        keep(self, lesson, training)
        if training["played"] > 1000:
            raise KeyboardInterrupt

    practised.clear()
    with monkeypatch.context() as patch:
        patch.setattr(teacher, "_PRACTICE_SECONDS", 0)
        patch.setattr(networks.NetworkStore, "keep_unfinished", interrupt)
        assert cli(f"{LEARNING} {out} --workers 1").exit_code == 130
    assert 1000 < sum(practised) < SEEDS * 3000
    assert document(f"{LEARNING} {out}") == expected
    assert sum(practised) == SEEDS * 3000
    assert [*cache.glob("unfinished*"), *Path().glob("run/networks/unfinished*")] == []


@pytest.mark.parametrize("effort", ["--learn-games 600", "--learn-games 0", "--set doubles=2"])
def test_a_folder_goes_on_with_its_own_master_in_a_version_with_others(
    document, cache, practised, played, monkeypatch, effort
):
    command = f"{NEW_RULES} {effort}"
    expected = document(command, "--games", 900)
    document(command, "--out", "run")
    shutil.rmtree(cache, ignore_errors=True)
    other = shipped_master(read_table("unchibasami", "reduction").setup(5))
    monkeypatch.setattr(shipped_masters, "_read", lambda game, name: other)
    practised.clear()
    played.clear()
    assert document(command, "--games", 900, "--out", "run") == expected
    assert (practised, played[0].start) == ([], 300)
    assert document(command, "--games", 900) != expected


def test_another_effort_is_another_experiment(cli):
    cli(NEW_RULES, "--learn-games", 0, "--out", "run")
    assert "a different experiment" in cli(NEW_RULES, "--learn-games", 9, "--out", "run").stderr


def test_with_no_effort_the_starting_network_plays_and_the_result_says_so(document, practised):
    start = starting_network(load_game("unchibasami"))
    assert master_of("unchibasami", deck=INPUTS / "deck.csv", learn_games=0) == start
    result = document(NEW_RULES, "--learn-games", 0)
    assert "the starting network played" in result["notes"][-2]
    assert "leave out the error of learning" in result["notes"][-1]
    assert [row["trust"] for row in result["masters"]] == ["unchecked"]
    assert practised == []


def test_a_damaged_or_blocked_cache_only_costs_time(document, cache):
    expected = document(LEARNING)
    for path in cache.iterdir():
        path.write_bytes(path.read_bytes()[:99])
    assert document(LEARNING) == expected
    shutil.rmtree(cache)
    cache.touch()
    assert document(LEARNING) == expected


def test_the_cache_drops_the_longest_unused(cache, practised, monkeypatch):
    def use(effort):
        practised.clear()
        master_of("unchibasami", settings="doubles=1", learn_games=effort)
        return sum(practised) / SEEDS

    use(1)
    size = sum(path.stat().st_size for path in cache.iterdir())
    monkeypatch.setattr(caches, "MOST_CACHED_BYTES", 2.1 * size)
    assert [use(effort) for effort in (2, 1, 3, 1, 2)] == [2, 0, 3, 0, 2]
    assert len(list(cache.glob("*.npz"))) == 2 * SEEDS


def test_a_dry_run_says_what_learning_will_cost_and_keeps_nothing(document, cache):
    sweep = "sweep unchibasami --strategy master --vary doubles=2,1,0 --learn-games 2k --games 9"
    plan = document(sweep, "--dry-run")
    assert (plan["learning"]["players"], plan["learning"]["games"]) == (6, 12_000)
    assert 0 < plan["learning"]["seconds"] < plan["seconds"]
    assert "Learning 6 players from 12,000 games" in plan["findings"][0]
    assert not cache.exists()
    document(sweep)
    assert "learning" not in document(sweep, "--dry-run")


def test_the_cost_is_said_when_learning_begins(cli, monkeypatch):
    monkeypatch.setattr(teacher, "_WORTH_SAYING_SECONDS", 0)
    assert cli(LEARNING).stderr.count("Learning 3 players from 9,000 games takes roughly") == 1


def test_a_printed_command_replays_the_same_master(document):
    setup = read_table("unchibasami", "doubles=1", strategies="master", learn_games=300).setup(2)
    [game] = document(setup.replay_command(0, 0).removeprefix("analyzer "))["games"]
    seats = document(NEW_RULES, "--games", 1, "--learn-games", 300)["seats"]
    assert game["scores"] == [seat["score"]["mean"] for seat in seats]
    assert "--learn-games 300" in setup.replay_command(0, 0)


@pytest.mark.parametrize("name", GAMES)
def test_the_dial_runs_from_random_play_to_the_master(document, name):
    def seats(strategy):
        return document("simulate", name, "--games", 40, "--strategy", strategy)["seats"]

    assert seats("level:0") == seats("random") != seats("level:50")
    assert seats("level:100") == seats("master") != seats("level:50")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--strategy level:101", "from 0 to 100"),
        ("--strategy level", "N in level:N"),
        ("--learn-games -1", "--learn-games must be a whole number from 0"),
    ],
)
def test_bad_arguments(cli, words, cause):
    result = cli(f"simulate three-line {words}")
    assert (result.exit_code, cause in result.stderr) == (2, True), result.stderr
