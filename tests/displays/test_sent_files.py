"""What people send on holds nothing private, and what they have edited is never written over."""

import base64
import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest
from matplotlib.text import Text

import analyzer
from analyzer.displays.registry import exhibits
from analyzer.runs.database import pack, unpack
from tests.support.places import INPUTS, ROOT

# Every full path in these tests leads through a folder with this user's name.
USER = "Ann O'Hara"
SECRETS = ("Acme", "royalty", "Hara")
DECK = "--deck @private.xlsx"
COMMANDS = [
    f"simulate unchibasami {DECK} --strategy @w.toml --strategy @mine.py:first --games 20",
    f"compare unchibasami basic reduction {DECK} --strategy @w.toml --players 2 --games 20",
    "sweep unchibasami --vary deck=built-in,@private.xlsx --vary @w.toml:head_start=0,1 "
    "--strategy @w.toml --strategy novice --games 20",
    f"tournament unchibasami {DECK} --strategy @w.toml --strategy @other/w.toml --games 20",
    f"advise unchibasami {DECK} --strategy @w.toml --opponent @other/w.toml --games 20",
    f"tune unchibasami {DECK} --strategy @w.toml --opponent @other/w.toml "
    "--generations 1 --games 2",
    f"learn unchibasami {DECK} --players 2 --opponent @w.toml --games 16",
    f"exploit unchibasami {DECK} --players 2 --strategy @w.toml --games 20 --search-games 0",
    f"suggest unchibasami {DECK} --target length<3 --vary specials --strategy @w.toml --games 100",
    f"balance unchibasami {DECK} --players 2 --size quick --games 20",
    "suggest @pig.py --target length<9 --vary goal=20 --strategy random --players 2 --games 50",
]


@pytest.fixture
def home(tmp_path):
    folder = tmp_path / USER
    (folder / "other").mkdir(parents=True)
    shutil.copy(INPUTS / "sheets" / "private.xlsx", folder)
    shutil.copy(ROOT / "analyzer" / "examples" / "pig.py", folder)
    (folder / "w.toml").write_text("[weights]\ncaution = 3")
    (folder / "other" / "w.toml").write_text("[weights]\ncaution = 2")
    (folder / "mine.py").write_text("def first(view):\n    return view.legal[0]\n")
    return folder


def texts_sent_on(folder):
    """Each file's name and text, with the files inside the page and the words of each chart."""
    for path in folder.iterdir():
        yield path.name
        if path.suffix == ".parquet":
            yield pd.read_parquet(path).to_csv()
        elif path.suffix in (".html", ".csv", ".svg", ".toml"):
            text = path.read_text("utf-8")
            yield re.sub(r'base64,[^")]*', "", text)
            for embedded in re.findall(r'data:(?:text/csv|image/svg\+xml);base64,([^"]*)', text):
                yield base64.b64decode(embedded).decode()


def words_to_draw(result):
    for each in exhibits(result):
        yield from (each.title, each.caption, each.source, each.heading)


def leaks(texts):
    return [secret for text in texts for secret in SECRETS if secret in text]


def forget_what_is_private(folder):
    """Make it a folder of the last release, which listed neither its paths nor its files."""
    (folder / ".written").unlink()
    with closing(sqlite3.connect(folder / "run.sqlite")) as database, database:
        [(content,)] = database.execute("SELECT content FROM result WHERE name = ''")
        summary = unpack(content)
        del summary["paths"], summary["private_notes"]
        database.execute("UPDATE result SET content = ? WHERE name = ''", (pack(summary),))


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: "-".join(command.split()[:2]))
def test_no_file_that_is_sent_on_has_a_private_note_or_a_full_path(cli, home, no_charts, command):
    words, folder = [word.replace("@", f"{home}/") for word in command.split()], home / "run"
    printed = cli("", *words, "--out", folder)
    assert printed.exit_code == 0, printed.stderr
    assert ("Acme" in printed.stdout) == ("private.xlsx" in command)
    assert leaks([(folder / "result.json").read_text()])
    assert leaks([*texts_sent_on(folder), *words_to_draw(analyzer.report(folder))]) == []

    forget_what_is_private(folder)
    assert leaks([*words_to_draw(analyzer.report(folder)), *texts_sent_on(folder)]) == []


def test_a_chart_of_two_runs_has_nothing_private(home, no_charts):
    table = {"deck": home / "private.xlsx", "among": home / "w.toml", "games": 9}
    analyzer.sweep("unchibasami", vary={"players": [2, 3]}, **table, out=home / "one")
    analyzer.simulate("unchibasami", strategy=home / "other" / "w.toml", **table, out=home / "two")
    drawn = analyzer.chart(home / "one", home / "two", out="c.svg")
    assert "w.toml" in drawn.findings[0]
    assert leaks([Path("c.svg").read_text("utf-8"), *drawn.findings, *drawn.notes]) == []


def test_two_files_of_one_name_are_told_apart(home):
    players = [home / "w.toml", home / "other" / "w.toml", "novice"]
    deck = home / "private.xlsx"
    result = analyzer.simulate("unchibasami", deck=deck, strategy=players, games=20, out="run")
    names = list(pd.read_csv("run/strategies.csv")["strategy"])
    assert names == ["w.toml", "w-2.toml", "novice"]
    assert f"w-2.toml stands for {players[1]}" in result.notices[0]
    drawn = [each.get_text() for each in result.plot("strategies").findobj(Text)]
    assert "w-2.toml" in drawn
    assert leaks([*drawn, *texts_sent_on(Path("run"))]) == []
    assert "Parts of a file were ignored" in Path("run/report.html").read_text("utf-8")


def test_a_path_inside_the_working_folder_stays_as_it_was_typed(home, no_charts, monkeypatch):
    monkeypatch.chdir(home)
    analyzer.simulate("unchibasami", strategy="other/w.toml", games=20, out="run")
    assert list(pd.read_csv("run/strategies.csv")["strategy"]) == ["other/w.toml"]


@pytest.mark.parametrize("name", ["seats.csv", "seats.svg", "report.html"])
def test_an_edited_output_is_left_alone(cli, no_charts, name):
    path, command = Path("run", name), "simulate unchibasami --out run --games"
    ours = path.with_stem(f"{path.stem}-unedited")
    for again in (f"{command} 20", "report run", f"{command} 30"):
        assert cli(again).stderr == ""
    assert not ours.exists()
    path.write_text("mine")
    for again in ("report run", f"{command} 40"):
        assert f"{name} has been edited" in cli(again).stderr
        assert path.read_text() == "mine"
    assert list(Path("run").glob("*unedited*")) == [ours]


@pytest.mark.parametrize("again", ["report run", "simulate unchibasami --out run --games 30"])
def test_in_a_released_folder_only_an_edited_table_is_left_alone(cli, no_charts, again):
    cli("simulate unchibasami --out run --games 20")
    forget_what_is_private(Path("run"))
    edited = Path("run/seats.csv").read_text() + "my note\n"
    Path("run/seats.csv").write_text(edited)
    assert "seats.csv has been edited" in cli(again).stderr
    assert Path("run/seats.csv").read_text() == edited
    assert [path.name for path in Path("run").glob("*unedited*")] == ["seats-unedited.csv"]
    games = json.loads(Path("run/result.json").read_text())["games"]
    assert pd.read_csv("run/lengths.csv")["count"].sum() == games
