"""The search for a cure, and handicaps."""

from dataclasses import replace

import pytest

import analyzer
from analyzer.cli.progress_bar import ProgressBar
from analyzer.common.errors import InputError
from analyzer.engine.progress import WATCHER, Countdown
from analyzer.inputs.table_spec import read_table
from analyzer.stats.estimates import Estimate
from analyzer.studies.suggest import confirmation, search
from analyzer.studies.suggest.space import read_space, split_vary
from analyzer.studies.suggest.targets import Goal, read_targets
from tests.support import toy_game as climb
from tests.support.driver import setup_of
from tests.support.totals import Totals

pytestmark = pytest.mark.usefixtures("no_charts")
PAIR = "--strategy novice --strategy casual"


@pytest.fixture(autouse=True)
def _only_the_searchers(request, monkeypatch):
    """Other kinds of player take most of a small run's time."""
    if "for_whom" not in request.node.name:
        monkeypatch.setattr(confirmation, "_suits_other_tables", lambda table, goals: False)


@pytest.mark.parametrize(
    ("text", "goals"),
    [
        ("unfinished<0.05", [("unfinished", "<", 0.05, False)]),
        (" 5% ≥ tie ", [("tie", "<=", 0.05, False)]),
        (
            ".4<win_share[novice]<=60%",
            [("win_share[novice]", ">", 0.4, False), ("win_share[novice]", "<=", 0.6, False)],
        ),
        ("comeback < baseline - 5%", [("comeback", "<", -0.05, True)]),
        ("skill_edge>=baseline", [("skill_edge", ">=", 0, True)]),
        ("win_share[0]<0.55", [("win_share[seat 0]", "<", 0.55, False)]),
        ("length_p95<30", [("length_p95", "<", 30, False)]),
    ],
)
def test_targets(text, goals):
    found = read_targets(text, [setup_of("three-line", None, ["novice", "casual"])])
    assert [(str(metric), *rest) for metric, *rest in found] == goals


@pytest.mark.parametrize(
    ("low", "high", "standing"),
    [(0.01, 0.049, 1), (0.01, 0.05, 0), (0.05, 0.07, -1), (None, None, 0)],
)
def test_a_target_needs_the_whole_interval(low, high, standing):
    assert Goal("tie", "<", 0.05, False).standing(Estimate(0.02, low, high)) == standing


def test_it_finds_a_planted_answer_and_its_arguments_play_it(document):
    """Random players all but never win by lines, so 72 flips take 72 / actions turns."""
    table = "three-line --strategy random --players 2 --games 500"
    run = document(f"suggest {table} --target 23<length<25")
    first = run["suggestions"][0]
    assert (first["arguments"], first["meets_targets"]) == (["--set", "actions=3"], True)
    assert first["sentence"] == "A turn is 3 actions."
    played = document(f"simulate {table} --details", *first["arguments"])["metrics"]
    assert played.items() < first["metrics"].items()
    assert first["differences"]["length"]["mean"] == pytest.approx(-12, abs=0.1)
    assert not any("actions=3" in each["changes"] for each in run["suggestions"][1:])


def test_an_answer_that_needs_two_changes(document):
    run = document("suggest three-line --strategy random --games 300 --target length>80.5")
    assert run["suggestions"][0]["changes"] == ["actions=1", "opening=none"]


def test_a_large_space_goes_to_the_optimiser_and_is_trimmed(document, monkeypatch):
    monkeypatch.setattr(search, "_MOST_LISTED", 5)
    run = document(
        "suggest three-line --strategy random --players 2 --games 200 --target length>78"
    )
    assert (run["suggestions"][0]["changes"], run["tried"] > 24) == (
        ["actions=1", "opening=none"],
        True,
    )


def test_an_impossible_target_is_a_result():
    result = analyzer.suggest("unchibasami", target=["length>50", "tie<0.03"], games=2000)
    suggestions = result.document["suggestions"]
    assert len(suggestions) >= 3
    assert not any(each["meets_targets"] for each in suggestions)
    assert "Nothing that was tried meets" in result.findings[0]
    assert all(result.plot(name).axes for name in ("trade-offs", "side-effects"))


@pytest.mark.parametrize("metric", ["win_share[seat 0]", "length_p50"])
def test_a_target_is_met_only_allowing_for_the_number_of_finalists(document, monkeypatch, metric):
    """The bound is put just outside the first finalist's own 95% interval."""
    table = "three-line --strategy random --set lines_to_win=1 --vary opening --vary ball"
    monkeypatch.setattr(confirmation, "_choose", list)  # Otherwise one that misses is not shown.

    def run(finalists, bound):
        picks = [[0, 0], [0, 1], [1, 0], [1, 1]][:finalists]
        monkeypatch.setattr(search.Search, "finalists", lambda it: list(map(it.space.at, picks)))
        found = document(f"suggest {table} --games 300 --target", f"{metric}>{bound:.9f}")
        assert found["finalists"] == finalists
        pairs = zip(found["suggestions"], found["evidence"], strict=True)
        [unchanged] = [(one, told["text"]) for one, told in pairs if not one["changes"]]
        return unchanged

    bound = run(1, 0)[0]["metrics"][metric]["low"] - 1e-6
    assert run(1, bound)[0]["meets_targets"]
    among_four, evidence = run(4, bound)
    assert not among_four["meets_targets"]
    assert "number of finalists" in evidence


def test_rules_that_already_meet_the_targets_are_kept(cli, document):
    command = "suggest unchibasami --target tie<0.5 --games 500"
    [only] = document(command)["suggestions"]
    assert (only["arguments"], only["meets_targets"]) == ([], True)
    assert "already meet" in cli(command).stdout


def test_the_reported_games_are_not_those_of_the_search(document, monkeypatch):
    seeds = {search: [], confirmation: []}
    for module, seen in seeds.items():

        def spy(*arguments, seen=seen, play=module.play_trials):
            seen.append(arguments[5])
            return play(*arguments)

        monkeypatch.setattr(module, "play_trials", spy)
    document("suggest unchibasami --target length>4.6 --games 2k --seed 7")
    assert (seeds[confirmation], 7 in seeds[search], len(set(seeds[search])) > 1) == (
        [7],
        False,
        True,
    )


def test_readings_and_given_options_stay_fixed_unless_asked_for(document):
    command = (
        "suggest three-line --strategy random --games 200 --target decisions>200 --set "
        "opening=nine --vary options"
    )
    assert not document(f"{command} --set actions=2 --set lines_to_win=3")["suggestions"][0][
        "meets_targets"
    ]
    assert document(f"{command} --vary readings")["suggestions"][0]["changes"] == [
        "mover=any_face_up"
    ]


def test_every_player_count_must_meet_the_target(document):
    command = (
        "suggest three-line --target unfinished<0.15 --vary lines_to_win --games 1k --players 2"
    )
    assert document(command)["suggestions"][0]["changes"] == []
    first = document(f"{command} --players 4")["suggestions"][0]
    assert (first["changes"], first["players"], len(first["by_players"])) == (
        ["lines_to_win=2"],
        4,
        2,
    )


@pytest.mark.parametrize(
    ("vary", "target"),
    [
        ("cards", "comeback<baseline-0.03"),
        ("specials", "length<4"),
        ("bonus", "bonus_decides>baseline+0.02"),
    ],
)
def test_a_change_of_cards_or_bonuses_plays_as_reported(document, vary, target):
    first = document(f"suggest unchibasami --vary {vary} --target {target} --games 10k")[
        "suggestions"
    ][0]
    played = document("simulate unchibasami --games 10k --details", *first["arguments"])
    assert (first["meets_targets"], first["options_changed"]) == (True, 1)
    assert played["metrics"].items() < first["metrics"].items()


def test_the_mildest_handicap_for_a_child(document):
    first = document(f"suggest three-line {PAIR} --target 0.4<win_share[novice]<0.6 --games 3k")[
        "suggestions"
    ][0]
    assert first["arguments"] == ["--handicap", "novice:lines_to_win=2"]
    share = document(f"simulate three-line {PAIR} --games 3k --seed 1", *first["arguments"])[
        "strategies"
    ][0]["win_share"]
    assert 0.4 < share["low"] < share["high"] < 0.6


def test_the_mildest_head_start(document):
    def share(points):
        run = document(
            f"simulate unchibasami {PAIR} --games 20k --handicap novice:head_start={points}"
        )
        return run["strategies"][0]["win_share"]

    [first] = document(f"suggest unchibasami {PAIR} --target win_share[novice]>0.5 --games 20k")[
        "suggestions"
    ]
    points = int(first["arguments"][1].split("=")[1])
    assert share(points - 1)["low"] <= 0.5 < share(points)["low"]


def test_a_handicap_follows_its_player_and_the_replay_tells_of_it(cli, document):
    command = f"replay unchibasami {PAIR} --handicap novice:head_start=900 --count 4"
    games = document(command)["games"]
    assert (
        [game["winners"] for game in games]
        == [[game["lineup"].index("novice")] for game in games]
        == [[0], [1]] * 2
    )
    told = cli(command).stdout.split("Unchibasami, game ")[2]
    assert "seat 1: novice with head_start=900" in told
    assert int(told.split("Scores: ")[1].split()[1]) > 800


def test_an_option_that_follows_another_can_be_held(document):
    run = document(
        "suggest three-line --strategy random --vary actions --vary first_turn_actions --target "
        "length>99 --games 20"
    )
    assert run["tried"] == 4 * 4


def test_near_misses_are_distinct_games_with_no_idle_change(document, monkeypatch):
    monkeypatch.setattr(search, "_MOST_LISTED", 5)
    run = document(
        "suggest unchibasami --target length>9 --vary options --vary specials --games 300"
    )
    lengths = [each["metrics"]["length"]["mean"] for each in run["suggestions"]]
    assert len(set(lengths)) == len(lengths) > 1
    assert not any(
        {"doubles=0", "second_double=cancel"} <= {*each["changes"]} for each in run["suggestions"]
    )
    assert "It misses length>9 at 4 players." in run["evidence"][0]["text"]


def space_of(game, vary, settings=None):
    table = read_table(game, settings=settings)
    return read_space(split_vary(vary), table, [table.setup()], [])


def test_left_with_nothing_gets_simple_trade_offs(document, monkeypatch):
    """This once gave six DOUBLEs and six toilets, switched off, and every card worth 1."""
    monkeypatch.setattr(search, "_MOST_LISTED", 100)
    run = document(
        "suggest unchibasami --players 5 --target empty_handed<0.05 --games 1000 --vary options "
        "--vary specials --vary cards"
    )
    parts = [each["options_changed"] for each in run["suggestions"]]
    assert (parts == sorted(parts), parts[0], max(parts) <= 2) == (True, 1, True)
    first = run["suggestions"][0]
    assert "plain poop cards, in the same mix" in first["sentence"]
    assert first["differences"]["empty_handed"]["high"] < -0.1


def test_a_change_of_many_parts_that_fails_its_confirmation_is_not_offered(document, monkeypatch):
    monkeypatch.setattr(search.Search, "_is_sure", lambda it, each: each.size[0] == 3)
    monkeypatch.setattr(search.Search, "_best_of", lambda it, _: [*it.trials][-1:])
    run = document(
        "suggest unchibasami --target length>9 --vary doubles=1 --vary toilets=0 --vary entry "
        "--games 200"
    )
    assert (run["finalists"], [each["options_changed"] for each in run["suggestions"]]) == (2, [1])


def test_cards_are_never_added_and_switched_off():
    space = space_of("unchibasami", ["toilets", "specials"])
    listed = [each for level in range(4) for each in space.changing(level, [])]
    assert {"toilets", "DOUBLE cards"} in [each.options for each in listed]
    for each in [*listed, space.at([-2, 4, 4])]:
        assert not {"toilets", "toilet cards"} <= each.options
    [given_off] = space_of("unchibasami", "toilet cards", "toilets=0").axes
    assert (len(given_off.down), given_off.up) == (2, ())


def test_a_pile_of_another_size_keeps_its_mix():
    space = space_of("unchibasami", ["pile", "cards"])
    given = space.tables[0].deck
    twice, fewest = (space.setups(space.at([step, 0, 0, 0]))[0].deck for step in (5, -9))
    assert twice == replace(given, poops=tuple(sorted(2 * given.poops)))
    assert fewest.poops == (-4, -3, -1, 1, 1, 2, 2, 3, 4, 5)


def test_one_game_written_three_ways_is_one_suggestion(document):
    """Any two of these three can make the child need 1 line and the parent 2."""
    run = document(
        f"suggest three-line {PAIR} --games 400 --target win_share[novice]>0.5 --target length<16 "
        "--vary lines_to_win=1,2 --vary novice:lines_to_win=1,2 --vary casual:lines_to_win=1,2 "
        "--target win_share[novice]<0.75"
    )
    [only] = run["suggestions"]
    assert (only["changes"], only["meets_targets"]) == (
        ["lines_to_win=2", "novice:lines_to_win=1"],
        True,
    )


@pytest.mark.parametrize(
    ("targets", "obstacle"),
    [
        (["length<20", "length_p50>60"], "the targets clash"),
        (["length<20", "decisions<9"], "in the way is decisions<9,"),
    ],
)
def test_it_says_which_target_stands_in_the_way(targets, obstacle):
    result = analyzer.suggest(
        "three-line", target=targets, vary="actions", strategy="random", games=100
    )
    assert obstacle in result.findings[0]


def test_it_says_for_whom_a_cure_works(document):
    table = "three-line --games 800 --learn-games 0"
    run = document(f"suggest {table} --strategy expert --target unfinished<0.07 --vary actions=4")
    rows = {each["player"]: each for each in run["suggestions"][0]["for_whom"]}
    assert list(rows) == ["novice", "casual", "expert", "master"]
    played = document("simulate three-line --games 200 --strategy novice --set actions=4")
    assert rows["novice"]["after"] == played["metrics"]["unfinished"]
    assert (rows["novice"]["verdict"], rows["expert"]["verdict"]) == ("no_clear_help", "mends")
    assert run["summary"][1].startswith("It works for experts")
    assert "It is no clear help to novices" in run["summary"][1]


def test_the_total_of_games_to_search_and_say_for_whom_never_grows():
    token = WATCHER.set(totals := Totals())
    analyzer.suggest("unchibasami", strategy="expert", target="length>4.6", games=2000)
    WATCHER.reset(token)
    assert totals.changes[0] > 0 >= max(totals.changes[1:])
    assert sum(totals.changes) == totals.done > 2000


def test_the_time_left_allows_for_slow_lessons_after_quick_games(monkeypatch):
    clock = [0.0]
    monkeypatch.setattr("time.monotonic", lambda: clock[0])
    countdown = Countdown(bar := ProgressBar(), 10_000)
    countdown.stage(6000, 4000, slow_seconds=42)
    clock[0] = 2
    countdown.played(5000)
    assert bar._in_words() == "5,000 of 10,000 games, with about 40 seconds left"


def test_a_cure_is_measured_again_among_players_who_adapt(document):
    run = document(
        "suggest unchibasami --strategy expert --target comeback<baseline-0.04 --games 8k",
        *("--vary", "card values"),
    )
    first = run["suggestions"][0]
    assert first["changes"] == ["card values -1"]
    was, now = (
        document("simulate unchibasami --strategy master --games 8k", *words)["metrics"]["comeback"]
        for words in ([], first["arguments"])
    )
    cut = first["adapted"]["differences"]["comeback"]["mean"]
    assert cut == pytest.approx(now["mean"] - was["mean"])
    assert first["differences"]["comeback"]["mean"] < cut < 0


@pytest.mark.parametrize("part", ["resolve", "limits", "pack_rules"])
def test_a_candidate_that_the_rules_refuse_is_skipped(document, toy_game, monkeypatch, part):
    usual = getattr(climb.GAME, part)

    def refusing(rules, *more):
        if rules["rounds"] == 2:
            raise InputError("not two.")
        return usual(rules, *more)

    monkeypatch.setattr(climb, "GAME", replace(climb.GAME, **{part: refusing}))
    run = document("suggest climb --players 2 --target length<5 --vary rounds=1,2 --games 50")
    assert run["suggestions"][0]["changes"] == ["rounds=1"]


def test_a_handicap_says_whom_it_is_for(document):
    table = "unchibasami --strategy level:30 --handicap level:30:head_start=12 --learn-games 0"

    def share(level, games):
        played = document(f"simulate {table} --strategy level:{level} --games {games}")
        return played["strategies"][0]["win_share"]

    low, high = (round(share(80, "80k")["mean"] + room, 3) for room in (-0.014, 0.014))
    found = document(
        f"suggest {table} --strategy level:80 --games 80k --vary toilets=1 --target",
        f"{low}<win_share[level:30]<{high}",
    )
    sensitivity = found["suggestions"][0]["sensitivity"]
    shifts = {each["shift"]: each["win_share"] for each in sensitivity["shifts"]}
    assert (sensitivity["levels"], list(shifts)) == ({"level:80": 80}, [-10, -5, 0, 5, 10])
    assert shifts[-10]["low"] > high > low > shifts[10]["high"]
    assert shifts[10] == share(90, "10k")
    assert sensitivity["fragile"]
    assert "The first suggestion is fragile" in found["summary"][1]


def test_a_hand_written_rival_is_placed_on_the_dial_and_a_wide_target_is_not_fragile(document):
    found = document(
        "suggest unchibasami --strategy random --strategy casual --games 40k --target",
        "win_share[random]>0.05",
    )
    sensitivity = found["suggestions"][0]["sensitivity"]
    shares = {each["shift"]: each["win_share"]["mean"] for each in sensitivity["shifts"]}
    assert 40 < sensitivity["levels"]["casual"] < 90
    assert shares[-10] > shares[0] > shares[10]
    assert not sensitivity["fragile"]
    assert not any("fragile" in each for each in found["findings"])
