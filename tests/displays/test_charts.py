"""`chart`, `Result.plot` and `load`, and that a chart is drawn only when it has changed."""

import re
import shutil
from itertools import combinations
from math import inf
from pathlib import Path

import pandas as pd
import pytest
from matplotlib.figure import Figure
from matplotlib.image import imread
from matplotlib.text import Text

import analyzer
from analyzer.displays.trust import REPEATED, WEAK_NOTE
from analyzer.runs import folders
from reports.charts import panels, pictures, processes
from reports.charts.canvas import Canvas, wrapped
from reports.exhibits import Pictures
from reports.language import retranslated, speaking
from tests.support.english import english_in
from tests.support.places import FIXTURES

AMONG = {"strategy": "expert", "among": "novice", "games": 200}
ODD = "$x_1$ <b> 上級 " + "long-" * 9


def draw_none(exhibits, workers):
    return {each.name: Pictures(b"", b"", b"", b"") for each in exhibits}


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """A folder of runs that no test changes."""
    folder = tmp_path_factory.mktemp("runs")
    vary = {"players": [2, 4], "doubles": [2, 1, 0], "toilets": [2, 0]}
    lineups = {"strategy": ["expert+novice+novice", "casual+novice+novice", "novice+novice+novice"]}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(processes, "draw_all", draw_none)
        analyzer.compare("unchibasami", "basic", "reduction", **AMONG, out=folder / "among")
        analyzer.sweep("unchibasami", vary=vary, details=True, games=200, out=folder / "grid")
        analyzer.sweep("unchibasami", vary=lineups, games=200, out=folder / "lineups")
        analyzer.simulate("unchibasami", **AMONG, out=folder / "old")
        analyzer.simulate("unchibasami", **AMONG, players=3, set="hand=3", out=folder / ODD)
    return folder


@pytest.fixture
def chart(document, runs):
    return lambda name, flags="": document(f"chart --out c.svg {flags}", runs / name)


def texts_of(figure):
    return [each.get_text() for each in figure.findobj(Text) if each.get_text()]


def test_a_baseline_at_zero_stands_out_of_the_axis(runs):
    figure = analyzer.load(runs / "grid").plot(metric="unfinished", x="toilets", series="doubles")
    panel = figure.axes[0]
    [baseline] = (bar for bar in panel.patches if bar.get_edgecolor() == (0, 0, 0, 1))
    assert (baseline.get_height(), baseline.get_clip_on()) == (0, False)
    assert baseline.get_linewidth() > 2 * panel.spines["bottom"].get_linewidth()


def test_with_no_flags_it_draws_the_win_rates_of_the_one_among_others(chart, runs):
    cells = analyzer.load(runs / "among").document["cells"]
    assert [cell["lineup"] for cell in cells[::2]] == [
        ["expert", *["novice"] * n] for n in (1, 2, 3, 4)
    ]
    assert chart("among")["rows"] == [
        {"x": cell["players"], "series": cell["variant"], "panel": None}
        | {"value": cell["strategies"][0]["win_share"]}
        for cell in cells
    ]


@pytest.mark.parametrize("name", ["value", "difference"])
def test_a_map_has_the_numbers_of_the_table(chart, runs, name):
    flags = "--metric empty_handed --x doubles --series toilets --kind map"
    rows = chart("grid", flags + " --difference" * (name == "difference"))["rows"]
    table = pd.read_parquet(runs / "grid" / "cells.parquet").query("metric == 'empty_handed'")
    columns = ["doubles", "toilets", "players", name, f"{name}_low", f"{name}_high"]
    assert [[row["x"], row["series"], row["panel"], *row["value"].values()] for row in rows] == (
        table[columns].fillna(0).to_numpy().tolist()
    )


def test_keys_may_share_the_panels(chart):
    drawn = chart("grid", "--x seat --series players --panel doubles")
    assert (len(drawn["rows"]), drawn["findings"]) == (6 * 3 * 2, [])
    assert drawn["rows"][0]["panel"] == "doubles=2, toilets=2"


def test_a_key_that_finds_no_place_is_named(monkeypatch, chart):
    monkeypatch.setattr("analyzer.displays.charts.places._USUAL_PANELS", 2)
    assert chart("grid")["findings"] == ["Shown only at toilets: 2."]


def test_runs_side_by_side_say_what_differs(document, runs):
    command = "chart --metric length --out both.pdf"
    both = document(command, runs / "old", runs / ODD)
    assert both["findings"] == [f"What differs between old and {ODD}: players: 4 → 3; hand: 2 → 3."]
    old, new = (analyzer.load(runs / name).document["metrics"]["length"] for name in ("old", ODD))
    assert [(row["x"], row["value"]) for row in both["rows"]] == [("old", old), (ODD, new)]
    change = document(command, runs / "old", runs / ODD, "--difference")["rows"][1]["value"]
    assert (change["low"], change["high"]) == (new["low"] - old["high"], new["high"] - old["low"])
    assert Path("both.pdf").read_bytes().startswith(b"%PDF")


def test_other_cards_and_an_edited_strategy_are_differences_too(no_charts):
    cards = analyzer.deck().tables["cards"]
    for folder, deck in [("1/run", cards), ("2/run", cards.assign(value=cards["value"] + 1))]:
        Path("mine.toml").write_text(f"[weights]\ncaution = {folder[0]}")
        analyzer.simulate("unchibasami", deck=deck, strategy="mine.toml", games=9, out=folder)
    assert analyzer.chart("1/run", "2/run", out="c.svg").findings == [
        "What differs between 1/run and 2/run: the cards; what a strategy does."
    ]


@pytest.mark.parametrize(("size", "pixels"), [("16x9", (1080, 1920)), ("800x600", (600, 800))])
def test_a_picture_has_the_size_that_is_asked_for(runs, size, pixels):
    analyzer.chart(runs / "old", size=size, out="new/c.png")
    assert imread("new/c.png").shape[:2] == pixels


def test_a_slide_in_japanese_has_no_english_and_no_flag(runs):
    slide = texts_of(analyzer.load(runs / "among").plot(lang="ja", size=(16, 9)))
    assert {"基本ルール（基準）", "公平な勝率"} < set(slide)  # noqa: RUF001
    minutes = texts_of(analyzer.load(runs / "grid").plot(metric="minutes", lang="ja"))
    assert any("45" in each for each in minutes)
    assert re.findall("[a-z]{3}|--", "".join([*slide, *minutes])) == []
    stock = texts_of(analyzer.load(runs / "grid").plot("by-doubles"))
    assert english_in(stock)
    assert "--" not in "".join(stock)


@pytest.mark.parametrize("size", [None, "16x9", "6x6"])
def test_labels_are_words_that_stay_apart_and_on_the_picture(runs, size):
    figure = analyzer.load(runs / "lineups").plot(title=ODD, size=size)
    figure.canvas.draw()
    ticks = figure.axes[0].get_xticklabels()
    assert [" ".join(each.get_text().split()) for each in ticks][::2] == [
        "expert and 2 novices (baseline)",
        "3 novices",
    ]
    assert "".join(figure.texts[0].get_text().split()) == ODD.replace(" ", "")
    shown = [*ticks, *figure.legends, *(each for each in figure.texts if each.get_text())]
    boxes = [each.get_window_extent() for each in shown]
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))


def test_a_long_name_breaks_at_its_joints():
    assert wrapped("master+novice+novice", 18) == "master+novice+\nnovice"
    assert wrapped("あいう。えお", 6) == "あい\nう。え\nお"


def test_a_stored_sentence_is_translated_with_its_values():
    with speaking("ja"):
        assert retranslated("Minutes are at 7.5 s a decision.").count("7.5") == 1
        assert english_in([retranslated("Minutes are at 7.5 s a decision.")]) == []
        assert retranslated("A note {of} mine.") == "A note {of} mine."


def test_it_draws_in_the_callers_axes(runs):
    figure, result = Figure(), analyzer.load(runs / "among")
    left, right = figure.subplots(1, 2)
    assert result.plot(metric="length", ax=left) is figure
    lengths = result.tables["metrics"].query("metric == 'length'")["value"]
    assert sorted(bar.get_height() for bar in left.patches) == sorted(lengths)
    result.plot(x="seat", ax=right)
    assert (len(right.child_axes), list(figure.get_size_inches())) == (4, [6.4, 4.8])


def test_a_chart_warns_of_bots_that_repeated_one_game(runs):
    result = analyzer.load(runs / "old")
    assert "again and again" not in " ".join(texts_of(result.plot()))
    result.document["warnings"] = [REPEATED]
    for figure in (result.plot(), result.plot("lengths")):
        assert "same game again and again" in " ".join(texts_of(figure))


def test_a_weak_master_is_named_once_on_every_chart(runs):
    result = analyzer.load(runs / "old")
    result.document["masters"] = [{"players": 4, "trust": "weak", "reason": ""}]
    result.document["notes"].append(WEAK_NOTE)
    for figure in (result.plot(), result.plot("lengths")):
        assert any("A master is weak at 4 players" in each for each in texts_of(figure))
        assert " ".join(texts_of(figure)).count("weak") == 1


@pytest.mark.parametrize(
    ("name", "flags", "cause"),
    [
        ("old", "--metric comback", "Did you mean 'comeback'?"),
        ("old", "--metric win_share[expret]", "Did you mean 'win_share[expert]'?"),
        ("old", "--metric empty_handed", "needs a run with --details"),
        ("old", "--x doubles", "Choose from: variant, players, strategy"),
        ("old", "--x seat --series strategy", "not by both"),
        ("old", "--metric tie --x seat", "unknown key for tie"),
        ("old", "--difference", "needs a second run"),
        ("old", "--kind map", "two keys"),
        ("old", "--kind pie", "bars, lines, map"),
        ("old", "--size 16", "such as 16x9"),
        ("old", "--size 0x9", "such as 16x9"),
        ("old", "--lang fr", "en, ja"),
        ("old", "--out c.jpg", ".png, .svg or .pdf"),
        ("grid", "--x doubles --series doubles", "a key has one place"),
        ("grid", "--size 2x2", "does not fit"),
        ("missing", "", "not a run folder"),
    ],
)
def test_bad_input_is_one_message_and_no_file(cli, runs, name, flags, cause):
    result = cli(f"chart --out c.png {flags}", runs / name)
    assert (result.exit_code, result.stderr.count("\n"), list(Path().iterdir())) == (2, 1, [])
    assert cause in result.stderr


@pytest.mark.parametrize("name", ["simulate", "compare", "sweep", "tournament", "balance"])
def test_a_released_folder_is_loaded_and_charted_as_it_is(name):
    folder = Path(shutil.copytree(FIXTURES / "runs-1" / name, "run"))
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert analyzer.load("run").command == name
    assert analyzer.chart("run", out="c.svg").tables["rows"]["value"].between(0, 1).all()
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_live_run_may_be_loaded(runs):
    with folders.locked(runs / "old"):
        assert analyzer.load(runs / "old").document["games"] == 200


def test_only_what_has_changed_is_drawn_and_nothing_stale_stays(cli, monkeypatch):
    drawn = []

    def draw(exhibit):
        drawn.append(exhibit.name)
        return Pictures(*[exhibit.fingerprint().encode()] * 4)

    monkeypatch.setattr(processes, "draw_pictures", draw)
    command = "sweep unchibasami --games 9 --workers 1 --out run --vary doubles=2,1"
    cli(command, "--vary", "toilets=2,1")
    first, page = list(drawn), Path("run/report.html").read_bytes()
    written = Path("run/report.html").stat().st_mtime_ns
    cli("report run")
    assert written == Path("run/report.html").stat().st_mtime_ns
    Path("run/by-doubles.png").unlink()
    cli("report run")
    assert (drawn, Path("run/report.html").read_bytes()) == (first, page)
    assert sorted(path.stem for path in Path("run").glob("*.png")) == sorted(first)
    for more in ([], ["--title", "New"], ["--title", "New", "--games", 10]):
        drawn.clear()
        cli(command, *more)
        assert drawn == [path.stem for path in Path("run").glob("*.png")] == ["by-doubles"]


def test_a_chart_that_says_nothing_is_left_out_but_may_be_asked_for():
    result = analyzer.simulate("unchibasami", games=9)
    assert result.charts == ["seats", "scores", "lengths"]
    assert pictures.image_bytes(result.plot("strategies"), "svg")
    assert "lengths" not in analyzer.simulate("unchibasami", games=1).charts


def test_the_trade_offs_show_their_whole_intervals():
    ends = {"": [5, 6], "_low": [1, 4], "_high": [7, 9]}
    points = pd.DataFrame({axis + end: ends[end] for axis in "xy" for end in ends})
    panels.trade_offs(canvas := Canvas(), points.assign(name="a"), [("", "count", -inf, 5)] * 2)
    [panel] = canvas.figure.axes
    assert all(low < 1 and high > 9 for low, high in (panel.get_xlim(), panel.get_ylim()))


def test_compare_leads_with_the_first_player_and_names_a_repeat_once(cli):
    command = "compare unchibasami basic reduction doubles=0,toilets=0 doubles=2 --games 50"
    shown = cli(command, "--strategy", "expert", "--among", "novice", "--title", "Mine").stdout
    assert shown.startswith("Mine\nUnchibasami, expert among novice players")
    assert shown.split("\n\n")[1].startswith("The win rate of expert")
    assert "In words\n- reduction changes the win rate of expert" in re.sub(" +\n", "\n", shown)
    assert re.findall(r"doubles=\S+ \w+ .*\.|doubles=", shown) == [
        "doubles=0,toilets=0 is the same game as reduction.",
        "doubles=2 is the same game as basic.",
    ]


def test_among_fills_the_seats_that_are_left(cli, document):
    table = "unchibasami --strategy expert --strategy casual --among novice --games 5"
    assert document(f"simulate {table}")["lineup"] == ["expert", "casual", "novice", "novice"]
    cells = document(f"sweep {table} --vary players=2,3")["cells"]
    assert [cell["lineup"][2:] for cell in cells] == [[], ["novice"]]
    refused = cli(f"simulate {table} --strategy random --players 2")
    assert (refused.exit_code, "3 strategies" in refused.stderr) == (2, True)
    seated = document("play unchibasami --strategy expert --among novice --seat 1")["lineup"]
    assert seated == ["expert", "you", "novice", "novice"]


def test_a_comparison_and_a_sweep_meet_at_the_rules_that_they_share(document, runs):
    flags = "--metric tie --x doubles --series run --panel players --out c.svg"
    drawn = document(f"chart {flags}", runs / "among", runs / "grid")
    ours = {
        (row["x"], row["panel"]): row["value"] for row in drawn["rows"] if row["series"] == "among"
    }
    cells = analyzer.load(runs / "among").document["cells"]
    assert drawn["keys"]["held"] == {"toilets": 2}
    assert ours == {(2, cell["players"]): cell["metrics"]["tie"] for cell in cells[::2]}


def test_a_run_has_its_own_charts_however_crowded(cli, no_charts):
    variants = [f"catch_up={points}" for points in range(23)]
    assert cli("compare unchibasami --players 2 --games 2 --out run", *variants).exit_code == 0
    assert "that is 23 series" in cli("chart run --series variant --out c.png").stderr


def test_styles_levels_stages_and_their_notes_are_in_japanese():
    table = {"games": 20, "details": True, "learn_games": 0}
    mixed = analyzer.simulate("unchibasami", strategy=["fighter", "level:40"], **table)
    small = analyzer.compare(
        "three-line", "basic", "no-ball", set="lines_to_win=9,rows=4,columns=4", **table
    )
    texts = [
        *texts_of(mixed.plot(lang="ja")),
        *texts_of(mixed.plot(metric="leader_wins", lang="ja")),
    ]
    texts += texts_of(small.plot(metric="length", lang="ja"))
    assert {"攻め型", "レベル40"} < set(texts)
    assert re.findall("[a-z]{3,}", "".join(texts).replace("\n", "")) == [
        "lines",
        "win",
        "rows",
        "columns",
    ]


def test_a_note_of_several_sentences_is_translated_whole():
    shutil.copytree(FIXTURES / "runs-1" / "compare", "run")
    [footer] = analyzer.chart("run", lang="ja", out="c.svg").notes
    assert "ウラパイが尽きた" in footer
    assert re.findall("[a-z]{3}", footer) == []
