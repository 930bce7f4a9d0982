"""What `play --log` does to a file, and what `playtests` then reads in it."""

import errno
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from analyzer import InputError
from analyzer.common.errors import RunError
from analyzer.inputs.playtests.log import GameLog
from analyzer.inputs.playtests.sheet import Answers, read_playtests
from analyzer.inputs.table_spec import read_table
from analyzer.studies.play import seat_person
from tests.inputs.test_playtest_sheets import ALIKE, GAMES, SAMPLES, WIDE
from tests.support.places import FIXTURES, INPUTS, ROOT

LOG = Path("games.csv")


def open_log(game="unchibasami", name="Zoë", path=LOG, **table):
    setup, seat = seat_person(read_table(game, players=2, **table), 1)
    return GameLog(path, setup, seat, name)


def log(score=4, **table):
    open_log(**table).add([-2, score], 6, "game 0 of seed 0, 1 hint")


def read(game="unchibasami", only=(), **table):
    return read_playtests(read_table(game, **table), LOG.read_bytes(), str(LOG), Answers(only=only))


def own_scores(name="Zoë", **table):
    return [each.scores[name] for each in read(**table).games]


@pytest.mark.parametrize("form", ALIKE)
def test_games_are_appended_to_any_form(form):
    LOG.write_bytes(before := ALIKE[form].rstrip("\n").encode())
    log(4)
    log(5)
    assert LOG.read_bytes().startswith(before)
    assert LOG.read_text("utf-8").count("turn order") == 1
    added = [({"casual": -2, "Zoë": score}, "casual", 6, None) for score in (4, 5)]
    assert [each[1:5] for each in read().games] == [*GAMES, *added]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp932"])
def test_a_game_is_added_in_the_files_encoding_and_line_ends(encoding):
    before = WIDE.replace("Zoë", "花子").replace("\n", "\r\n")
    LOG.write_bytes(before.encode(encoding))
    log(name="花子")
    added = LOG.read_bytes().decode(encoding).removeprefix(before)
    assert (added.count("\r\n"), added.count("\n"), "\ufeff" in added) == (4, 4, False)
    assert read().games[-1].scores == {"casual": -2, "花子": 4}


@pytest.mark.parametrize("sample", sorted((SAMPLES / "logs").iterdir()), ids=lambda path: path.name)
def test_every_byte_stays_and_so_does_the_mode(sample):
    shutil.copyfile(sample, LOG)
    LOG.chmod(0o600)
    mode = LOG.stat().st_mode
    log(name="You")
    assert LOG.read_bytes().startswith(sample.read_bytes())
    assert (LOG.stat().st_mode, len(read().games)) == (mode, 2)


def test_a_log_of_format_1_is_read_by_its_rules_and_takes_games():
    shutil.copyfile(FIXTURES / "playtests-1" / "log.csv", LOG)
    assert [each[1:4] for each in read().games] == [
        ({"花子": 3, "casual": 13, "casual 2": 5}, "花子", 4),
        ({"花子": 27, "level:40": 8}, "level:40", 4),
    ]
    log(name="花子")
    assert own_scores("花子") == [3, 27, 4]
    other = {"settings": ["bonus=1,2,3,4,5", "doubles=1"], "handicaps": "花子:head_start=3"}
    assert [each.place for each in read(**other).games] == ["line 4"]


def test_games_of_other_titles_rules_decks_and_handicaps_are_never_pooled():
    tables = [
        {},
        {"game": "three-line"},
        {"settings": "doubles=1"},
        {"deck": INPUTS / "deck.csv"},
        {"deck": INPUTS / "sheets" / "plain.csv"},
        {"handicaps": "you:head_start=3"},
    ]
    for score, table in enumerate(tables):
        log(score, name="You", **table)
    LOG.write_bytes(LOG.read_bytes().replace(b"game 0 of seed 0", b"our own words"))
    assert [own_scores("You", **table) for table in tables] == [[n] for n in range(len(tables))]
    assert "Left out for other rules: line 6 (three-line basic)" in read().notes[0]
    assert own_scores("You", deck=INPUTS / "deck.toml") == [3]
    with pytest.raises(InputError, match="all its games had other rules: unchibasami basic, "):
        read(settings="doubles=0")


def test_a_game_files_games_go_by_its_code_and_not_by_its_comments():
    source, game = (SAMPLES / "fewest.py").read_text(), Path("fewest.py")
    for score, text in enumerate([source, source + "# A remark\n", source.replace("-= 3", "-= 2")]):
        game.write_text(text)
        log(-score, game=game)
    assert own_scores(game=game) == [-2]
    game.write_text(source)
    assert own_scores(game=game) == [0, -1]
    game.write_text(source.replace("-= 3", "-= 1"))
    with pytest.raises(InputError, match="--only rules=file:") as asked:
        read(game)
    assert own_scores(game=game, only=[str(asked.value).split()[-1]]) == [-2]


def test_games_that_end_together_are_all_kept():
    logs = [open_log() for _ in range(12)]
    with ThreadPoolExecutor(len(logs)) as pool:
        list(pool.map(lambda at: logs[at].add([-2, at], 6, "game 0 of seed 0"), range(len(logs))))
    assert sorted(own_scores()) == list(range(len(logs)))


@pytest.mark.parametrize(
    "original",
    [
        *sorted((ROOT / "analyzer" / "examples").glob("[a-z]*.py")),
        *(INPUTS / name for name in ("deck.csv", "deck.toml", "experiment.toml")),
        *(INPUTS / "sheets" / name for name in ("plain.csv", "struck.xlsx")),
        ROOT / "README.md",
    ],
    ids=lambda path: path.name,
)
def test_a_file_that_is_no_playtest_sheet_is_refused_untouched(original):
    shutil.copyfile(original, LOG)
    with pytest.raises(InputError, match=r"games\.csv"):
        open_log()
    assert (LOG.read_bytes(), list(Path().iterdir())) == (original.read_bytes(), [LOG])


@pytest.mark.parametrize("date", ["date", "日付"])
@pytest.mark.parametrize("name", ["太郎", "次郎", "You"])
def test_a_small_cp932_sheet_goes_on_taking_games(date, name):
    LOG.write_bytes(f"{date},太郎,花子\r\n2026/3/1,5,2\r\n".encode("cp932"))
    for score in range(12):
        log(score, name=name)
    games = read_playtests(
        read_table("unchibasami"), LOG.read_bytes(), "", Answers([name, "太郎", "花子"])
    ).games
    assert [each.scores[name] for each in games[1:]] == list(range(12))


@pytest.mark.parametrize(
    "text",
    [
        "date,rent,food\n2026/1/1,900,200\n2026/2/1,900,250\n",
        "date,gas,water\n2026/1/1,41.25,12.80\n",
        "Date,Rent,Food\n" + "".join(f"2026/{n}/1,900,{200 + n}\n" for n in range(1, 7)),
    ],
)
def test_a_sheet_of_amounts_is_refused(text):
    LOG.write_text(text)
    with pytest.raises(InputError, match="this is no playtest sheet"):
        open_log()


@pytest.mark.parametrize(
    "rows", ["aki,ben\n31,12", "Aki,Ben\n900,200", "aki,ben\n900,200\n300,800"]
)
def test_a_wide_sheet_takes_games_in_lower_case_or_with_another_games_scores(rows):
    LOG.write_text(rows)
    log()
    assert read().games[-1].scores == {"casual": -2, "Zoë": 4}


def test_a_wide_sheet_of_unequal_players_takes_games():
    LOG.write_text("Aki,Ben,Cy\n12,23,3\n30,19,6\n26,17,1\n12,16,6\n")
    log()
    assert ",Zoë,4," in LOG.read_text("utf-8")


def test_a_name_that_the_encoding_lacks_is_refused_before_the_game():
    shutil.copyfile(SAMPLES / "logs" / "cp1250.csv", LOG)
    with pytest.raises(InputError, match="would not read back from it, as CP1252 text"):
        open_log(name="花子")


@pytest.mark.parametrize("name", ["=1+1", "notes", "007", "a,b", 'O"Neil', "Player", "-"])
def test_any_name_reads_back_and_is_no_formula(name):
    log(name=name)
    assert read().people == ["casual", name]
    assert ",=" not in LOG.read_text("utf-8")


def test_a_failed_write_leaves_the_file_as_it_was_and_shows_the_rows(monkeypatch):
    def fill_the_disk(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    log()
    before, opened = LOG.read_bytes(), open_log()
    monkeypatch.setattr(os, "fsync", fill_the_disk)
    with pytest.raises(RunError, match=r"(?s)No space left.*casual,-2,1,6.*Zoë,9,2,6"):
        opened.add([-2, 9], 6, "game 0 of seed 0")
    assert LOG.read_bytes() == before
