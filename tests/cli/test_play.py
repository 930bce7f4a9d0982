"""Games played through standard input, and what `hint` and `--explain` say."""

import csv
import io
import json
import random
from collections import defaultdict
from math import comb
from pathlib import Path

import numpy as np
import pytest
from rich.cells import cell_len
from rich.console import Console
from typer.testing import CliRunner

import analyzer
from analyzer.cli import app
from analyzer.engine.chunks import seat_for
from analyzer.engine.scheduler import Engine
from analyzer.inputs.table_spec import read_table
from analyzer.studies import hints
from analyzer.studies.play import drawn, legal_moves, scripted, seat_person
from analyzer.studies.replay import prepare_for_replay, replay
from kernels.core.positions import worths_of
from kernels.games.unchibasami.players.beliefs import ODDS, workspace
from tests.games.test_against_referee import judge

FIRST_MOVES = "1\n" * 400


@pytest.fixture(autouse=True)
def _few_worlds(monkeypatch):
    monkeypatch.setattr(hints, "_WORLDS", 400)
    monkeypatch.setattr(hints, "_TRIES", 20)


def play(words, typed, status=0):
    result = CliRunner().invoke(app, ["play", *words.split()], typed, catch_exceptions=False)
    assert result.exit_code == status, result.stderr
    return result


def record(words, typed):
    return json.loads(play(f"{words} --json", typed).stdout)


def own_moves(played, seat):
    return [move["action"] for move in played["moves"] if move["seat"] == seat]


@pytest.mark.parametrize(
    ("game", "players", "seat", "rules", "handicap"),
    [
        ("unchibasami", 2, 0, "basic", None),
        ("unchibasami", 6, 3, "hand=4,specials=on_draw,upgrade_flips=0", "you:head_start=9"),
        ("three-line", 2, 1, "basic", "you:lines_to_win=1"),
        ("three-line", 6, 2, "rows=5,columns=6,diagonals=true,mover=any_face_up", None),
    ],
)
def test_games_pass_the_referee_and_fit_80_columns(game, players, seat, rules, handicap):
    words = f"{game} --players {players} --seat {seat} --variant {rules} --learn-games 0 --json"
    words += f" --handicap {handicap}" if handicap else ""
    setup, _ = seat_person(read_table(game, rules, handicaps=handicap, players=players), seat)
    for seed in range(2):
        chance = random.Random(seed)
        typed = chance.choices(["1", "2", "3", "4", "undo", "pass", "stay", "b2", "?!"], k=150)
        result = play(f"{words} --seed {seed}", "\n".join(typed) + "\n" + FIRST_MOVES)
        played = json.loads(result.stdout)
        judge(setup, played)
        assert (played["finished"], played["lineup"][seat]) == (True, "you")
        assert max(map(cell_len, result.stderr.splitlines())) <= 80


@pytest.mark.parametrize("game", ["unchibasami", "three-line"])
def test_making_a_strategys_moves_by_name_gives_its_replay(game, document):
    [told] = document(f"replay {game} --players 2 --strategy expert --game 3 --seed 5")["games"]

    def name(action):
        if isinstance(action, int):
            return f"{'ABCDEFGHI'[action % 9]}{action // 9 + 1}"
        return action or ("pass" if game == "unchibasami" else "stay")

    typed = "\n".join(map(name, own_moves(told, 1)))
    played = record(f"{game} --players 2 --strategy expert --game 3 --seed 5 --seat 1", typed)
    assert all(played[key] == told[key] for key in ("deal", "moves", "scores", "winners"))


def test_undo_hint_and_a_mistyped_move_change_nothing():
    typed = b"undo\n2\n\xff\xfe\n99\n\nhint\n2\nundo\nundo\n" + FIRST_MOVES.encode()
    result = play("unchibasami --json", typed)
    assert json.loads(result.stdout)["moves"] == record("unchibasami", FIRST_MOVES)["moves"]
    for said in ("no move yet", "'99' is not one of your moves", "chance of winning", "take back"):
        assert said in result.stderr


@pytest.mark.parametrize("typed", ["1\nquit\n1\n", "1\n"])
def test_leaving_ends_cleanly_and_logs_nothing(typed):
    played = record("three-line --log games.csv", typed)
    assert (played["finished"], played["winners"], len(played["moves"])) == (False, [], 1)
    assert not Path("games.csv").exists()


@pytest.mark.usefixtures("no_charts")
def test_a_log_is_a_playtest_sheet(document):
    words = "unchibasami --log logs/games.csv --name 花子"
    first = record(f"{words} --players 3", "hint\n" + FIRST_MOVES)
    second = record(f"{words} --players 2 --seat 1 --strategy novice --seed 1", FIRST_MOVES)
    rows = list(csv.DictReader(Path("logs/games.csv").read_text("utf-8-sig").splitlines()))
    assert [row["player"] for row in rows] == ["花子", "casual", "casual 2", "novice", "花子"]
    assert [int(row["score"]) for row in rows] == first["scores"] + second["scores"]
    assert [row["game"] + row["turn order"] for row in rows] == ["11", "12", "13", "21", "22"]
    assert (rows[0]["title"], rows[0]["rules"]) == ("unchibasami", "basic")
    assert rows[0]["notes"] == "game 0 of seed 0, 1 hint"
    assert document("playtests unchibasami logs/games.csv --games 500")["games"] == 2


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--players 2 --seat 2", "--seat must be a whole number from 0 to 1"),
        ("--players 4 --strategy casual --strategy novice", "once for each of the other seats"),
        ("--strategy casual " * 6, "make 7 players"),
        ("--log games.xlsx", "is a workbook"),
        ("--log .", "cannot read"),
        ("--log games.csv --name Total", "would not read back"),
    ],
)
def test_bad_arguments_are_refused_before_play(words, message):
    result = play(f"unchibasami {words}", FIRST_MOVES, status=2)
    assert message in result.stderr
    assert "Round 1" not in result.stderr


def all_that_is_shown(position, adviser=None):
    setup, seat = position.setup, int(position.state.known.seat)
    seen, console = (setup.rules, position.state, position.events), Console(file=io.StringIO())
    console.print(drawn(position, position.lineup))
    words = [*setup.game.screen.tell(*seen, seat), setup.game.screen.situation(*seen)]
    advice = adviser.hints(position) if adviser else []
    return console.file.getvalue(), *words, *legal_moves(position), *advice


def positions(table, seat, seeds, moves):
    """The person always makes the last move in the list that is no pass."""
    setup, _ = seat_person(table, seat)
    setup, adviser = prepare_for_replay(setup, Engine()), hints.Adviser(setup, Engine())
    for seed in seeds:
        script = []
        while (
            len(script) < moves and not (here := scripted(setup, seed, 0, {seat: script})).winners
        ):
            yield here, adviser
            script.append([*legal_moves(here).values()][-2:][0])


def test_unchibasami_looks_the_same_when_only_a_rivals_cards_or_sealed_choice_differ():
    Path("deck.csv").write_text("kind,value,count\npoop,1,20\nfly,1,1\nmaggot,1,3\n")
    table = read_table(
        "unchibasami", deck="deck.csv", strategies="random", players=2, learn_games=0
    )
    screens, secrets = defaultdict(set), defaultdict(set)
    for position, _ in positions(table, 1, range(80), moves=3):
        played, phase = (
            position.document(),
            ("entry", "upgrade", "pinch")[position.state.known.phase],
        )
        moves = [tuple(move.values()) for move in played["moves"]]
        revealed = moves[:-1] if moves and moves[-1][:2] == (0, phase) else moves
        revealed = [move for move in revealed if move != (0, "upgrade", None)]
        drawn = played["deal"]["stocks"][1][: 2 + len(own_moves(played, 1))]
        known = phase, tuple(revealed), tuple(drawn)
        screens[known].add(all_that_is_shown(position))
        secrets[known].add(tuple(moves))
    assert {len(each) for each in screens.values()} == {1}
    # Among them are games in which the rival's pass at the upgrade was the only difference.
    assert any(
        {(0, "upgrade", None) in moves for moves in each} == {True, False}
        for (phase, *_), each in secrets.items()
        if phase == "pinch"
    )


def test_unchibasami_looks_the_same_when_the_pile_and_the_rivals_hands_differ():
    for position, adviser in positions(read_table("unchibasami"), 2, range(2), moves=5):
        before, secrets = all_that_is_shown(position, adviser), position.state.secrets
        unseen = secrets.pile[29 - position.state.known.pile_left : 29]
        unseen[:] = unseen[::-1].copy()
        for field in ("dealt", "stocks", "hands", "sealed"):
            secrets[field][[0, 1, 3]] = secrets[field][[1, 3, 0]]
        assert all_that_is_shown(position, adviser) == before


def test_three_line_lists_no_cells_that_its_board_marks(cli):
    shown = cli("play three-line --players 2").stderr
    assert "Type a cell that is marked *, such as b1." in shown
    assert " 1) " not in shown


def test_three_line_looks_the_same_when_the_face_down_tiles_differ():
    for position, adviser in positions(read_table("three-line", players=2), 1, [0], moves=8):
        before, state = all_that_is_shown(position, adviser), position.state
        origins, shown, mover = list(range(82)), set(state.known.rules.opening.tolist()), 0
        for move in position.document()["moves"]:
            cell = mover if move["action"] is None else move["action"]
            if move["phase"] == "flip":
                shown.add(origins[cell])
            else:
                origins[mover], origins[cell] = origins[cell], origins[mover]
            mover = cell
        hidden = sorted({*range(81)} - shown)
        state.secrets.dealt[hidden] = np.roll(state.secrets.dealt[hidden], 1)
        state.secrets.kinds[:] = np.roll(state.secrets.kinds, 1)
        assert all_that_is_shown(position, adviser) == before


SECRET_NUMBER = """
from analyzer.tabletop import number, win
PLAYERS = 2
MOVES = [1, 0, "quit"]
class State:
    secret = number(0, 2, per_seat=True, seen="owner")
def play(s, move):
    s.secret[s.turn] = move
    if s.turn == 1:
        win(s, 1 if move == s.secret[0] else 0)
    s.turn = 1
"""


def test_a_game_file_keeps_a_secret_move_and_may_have_any_names_for_its_moves():
    Path("guess.py").write_text(SECRET_NUMBER)
    words = "guess.py --strategy random --seat 1 --json"
    play(words, "hint\n/quit\n")  # The first hint may say that it is compiling.
    results = [play(f"{words} --seed {seed}", "hint\n/quit\n") for seed in range(6)]
    assert len({own_moves(json.loads(each.stdout), 0)[0] for each in results}) > 1
    assert len({each.stderr.split("You are seat 1.")[1] for each in results}) == 1
    chosen = [own_moves(record(words, typed), 1) for typed in ("0", "#2", "3", "quit")]
    assert chosen == [["0"], ["0"], ["quit"], ["quit"]]


DISCARDS = """
from analyzer.tabletop import cards, tie
PLAYERS, MOVES = 2, ["go"]
class State:
    deck = cards({"ace": 1}, seen="nobody")
    pile = cards({"ace": 2, "king": 1})
def setup(s):
    s.turn, s.pile[0] = 1, 2
def play(s, move):
    if s.turn == 1 and s.pile[1]:
        s.pile[0] = 0
        tie(s)
    s.pile[1], s.turn = 1, 1 - s.turn
"""


def test_a_rivals_move_names_the_cards_that_a_pile_gains():
    Path("discards.py").write_text(DISCARDS)
    told = play("discards.py --strategy random --learn-games 0", "go\n").stderr
    moves = [line for line in told.splitlines() if line.startswith("Seat 1 moves")]
    assert moves == ["Seat 1 moves: pile: gains [king].", "Seat 1 moves: pile: [king]."]


def test_a_game_file_is_played_explained_and_logged(document):
    file = document("new poker --from kuhn")["file"]
    words = f"{file} --strategy level:0 --seat 1 --learn-games 200k --log games.csv"
    deals = (record(f"{words} --seed {seed}", "pass\n") for seed in range(40))
    folded_king = next(
        each for each in deals if each["deal"]["hand"][1][2] and own_moves(each, 0) == ["bet"]
    )
    [choice] = folded_king["explained"]
    assert (choice["chosen"], choice["other"], choice["difference"]["mean"]) == ("pass", "bet", -3)
    assert [line.split(",")[2:4] for line in Path("games.csv").read_text().splitlines()[-2:]] == [
        ["level:0", "1"],
        ["You", "-1"],
    ]


def test_unchibasamis_odds_of_a_rivals_hand_come_true_among_masters():
    setup = prepare_for_replay(read_table("unchibasami", strategies="master").setup(), Engine())
    master = seat_for(setup, setup.lineup[0])._replace(workspace=workspace(None, 0, 1))
    gains, said, held = [], [], []
    odds = master.workspace.view(ODDS)["by_seat"][0, :, :256]
    for played in replay(setup, 0, range(300)):
        moves = [event for event in played.events if not event.kind]
        before = [each.amount for each in moves[: len(moves) // 3] if each.seat == 0]
        state = scripted(setup, 0, played.number, {0: before}).state
        worths_of(setup.game.kernel, state, master, [0.998] * 4, [], 2, 0)
        for rival in () if state.history.winners else (1, 2, 3):
            chances, hand = odds[rival] / odds[rival].sum(), state.secrets.hands[rival]
            gains.append(np.log(chances[hand] * comb(state.known.cards_left[rival].bit_count(), 2)))
            said += [chances[np.arange(256) >> card & 1 > 0].sum() for card in range(8)]
            held += [hand >> card & 1 for card in range(8)]
    assert np.mean(gains) > 0.1  # over dealing at random
    for part in np.array_split(np.argsort(said), 6):
        assert np.take(held, part).mean() == pytest.approx(np.take(said, part).mean(), abs=0.04)


@pytest.mark.parametrize("game", ["unchibasami", "three-line"])
def test_a_hints_chances_come_true_among_masters(game):
    setup = prepare_for_replay(read_table(game, strategies="master", players=2).setup(), Engine())
    adviser, said, won = hints.Adviser(setup, Engine()), [], []
    for played in replay(setup, 0, range(120)):
        moves = [event for event in played.events if not event.kind]
        *before, last = moves[: 2 * len(moves) // 3]
        scripts = {seat: [each.amount for each in before if each.seat == seat] for seat in (0, 1)}
        name = setup.game.screen.name_action(setup.rules, last.amount)
        found = adviser.hints(scripted(setup, 0, played.number, scripts))
        said.append(next(each.worth.mean for each in found if each.move == name))
        won.append((last.seat in played.winners) / len(played.winners))
    said, won = np.array(said), np.array(won)
    for half in (said > 0.5, said <= 0.5):
        assert won[half].mean() == pytest.approx(said[half].mean(), abs=0.17)
    assert won[said > 0.5].mean() > won[said <= 0.5].mean() + 0.25


def test_explain_blames_a_random_player_and_not_the_master(document, cli):
    words = "replay three-line --strategy random --strategy master --explain"
    [told] = document(words)["games"]
    costly = [each for each in told["explained"] if each["difference"]["mean"] < 0]
    assert [each["seat"] for each in costly] == [0, 0, 0]
    assert [each["seat"] for each in told["explained"] if each not in costly].count(1) == 3
    for each in costly:
        move = told["moves"][each["move"]]
        assert move["seat"] == 0
        assert move["phase"] in each["situation"]
    text = cli(words).stdout
    assert f"{costly[0]['chosen']} gave {costly[0]['worth']:.0%}" in text
    result = analyzer.replay("three-line", strategy=["random", "master"], explain=True)
    assert result.document["games"] == [told]
