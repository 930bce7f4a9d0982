"""Sweeps, experiment files, --precision and matches."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import analyzer
from analyzer.common.numbers import games_for_precision
from analyzer.model.result_data import Packed
from kernels.compiler.jit import compiled
from tests.support.generators import UNCHIBASAMI_HOUSE_RULES
from tests.support.places import FIXTURES, INPUTS, ROOT


def test_each_cell_is_the_simulate_run_with_its_arguments(document):
    grid = "--vary players=2,3 --vary variant=basic,reduction --vary strategy=novice,expert"
    cells = document(f"sweep unchibasami {grid} --set entry=mandatory --games 400 --seed 3")[
        "cells"
    ]
    assert len(cells) == 8
    for cell in cells:
        flags = " ".join(f"--{key} {value}" for key, value in cell.pop("values").items())
        alone = document(f"simulate unchibasami {flags} --set entry=mandatory --games 400 --seed 3")
        assert cell.items() <= alone.items()
        assert {"seats", "strategies", "metrics", "rules"} < cell.keys()


def test_cells_stay_packed_until_the_document_is_asked_for(cli, monkeypatch, no_charts):
    result = analyzer.sweep("unchibasami", vary={"catch_up": "0..9"}, games=5, out="run")
    again, unpacked, unpack = analyzer.report("run"), [], Packed.unpacked
    monkeypatch.setattr(Packed, "unpacked", lambda self: unpacked.append(self) or unpack(self))
    assert repr(result) == repr(again)
    assert result.charts == again.charts
    cli("sweep unchibasami --vary catch_up=0..9 --games 5")
    assert len(set(unpacked)) <= 3  # Each display looks at its first cell.
    written = json.loads(Path("run/result.json").read_text())["cells"]
    assert json.loads(json.dumps(result.document))["cells"] == written == again.document["cells"]
    assert [cell["values"]["catch_up"] for cell in written] == list(range(10))


def test_files_are_the_same_however_they_are_cut_up(monkeypatch, no_charts):
    def files(folder):
        vary = {"catch_up": "0..4", "players": [2, 3], "strategy": [strategy]}
        analyzer.sweep("unchibasami", vary=vary, games=5, out=folder)
        analyzer.report(folder)
        texts = [Path(folder, name).read_bytes() for name in ("result.json", "cells.csv")]
        return texts, pd.read_parquet(Path(folder, "cells.parquet"))

    strategy = "上級.toml"
    Path(strategy).write_bytes((FIXTURES / "weights-1.toml").read_bytes())
    texts, table = files("whole")
    monkeypatch.setattr("reports.tables._ROWS_IN_SLICE", 7)
    monkeypatch.setattr("analyzer.runs.database._ITEMS_IN_BLOCK", 3)
    monkeypatch.setattr("analyzer.runs.files._PIECES_IN_PART", 11)
    cut_texts, cut_table = files("cut")
    assert cut_texts == texts
    pd.testing.assert_frame_equal(cut_table, table)


def test_differences_are_those_of_compare_however_many_cells_there_are():
    bonuses = [f"1,2,0,5,{top}" for top in range(40)]
    table = analyzer.sweep("unchibasami", vary={"bonus": bonuses}, games=300).tables["cells"]
    misses = compiled.cache_info().misses
    analyzer.sweep("unchibasami", vary={"doubles": [2, 1], "players": [2, 6]}, games=9)
    for key, values in UNCHIBASAMI_HOUSE_RULES.items():
        analyzer.sweep("unchibasami", vary={key: values}, games=9)
    assert compiled.cache_info().misses == misses
    pair = analyzer.compare(
        "unchibasami", f"bonus={bonuses[0]}", f"bonus={bonuses[39]}", players=4, games=300
    )
    columns = ["difference", "difference_low", "difference_high"]
    ours = table.query("cell == 39 and metric == 'comeback'")[columns]
    assert (
        ours.to_numpy().tolist()
        == pair.tables["differences"].query("metric == 'comeback'")[columns].to_numpy().tolist()
    )
    assert table.query("cell == 0")["difference"].isna().all()


def test_decks_line_ups_and_handicaps_can_be_varied():
    vary = {
        "deck": ["built-in", INPUTS / "deck.csv"],
        "strategy": [["novice", "expert"], "novice+casual+casual"],
        "novice:head_start": [0, 999],
    }
    result = analyzer.sweep("unchibasami", vary=vary, games=60)
    cells = result.document["cells"]
    assert [(cell["rules"]["doubles"], cell["players"]) for cell in cells[::2]] == [
        (2, 2),
        (2, 3),
        (3, 2),
        (3, 3),
    ]
    assert [cell["strategies"][0]["win_share"]["mean"] == 1 for cell in cells] == [False, True] * 4
    assert all(result.plot(name).axes for name in result.charts)


def test_the_sample_experiment(document):
    run = document("run", INPUTS / "experiment.toml", "--games", 200)
    assert (len(run["cells"]), run["seed"]) == (36, 7)
    assert {cell["rules"]["entry"] for cell in run["cells"]} == {"mandatory"}
    [folder] = Path("runs").iterdir()
    table, parquet = pd.read_csv(folder / "cells.csv"), pd.read_parquet(folder / "cells.parquet")
    assert np.allclose(table["value"], parquet["value"])
    assert list(table.query("metric == 'tie'")["value"]) == pytest.approx(
        [cell["metrics"]["tie"]["mean"] for cell in run["cells"]]
    )
    assert set(table.groupby("players")["baseline_cell"].max()) == {0, 12, 24}
    assert "上級ルール: $$ and &lt;b&gt;specials&lt;/b&gt; by table size" in (
        folder / "report.html"
    ).read_text("utf-8")
    # A warning of a missing glyph is an error here, and so is a failure to read $$ as mathematics.
    figure = analyzer.report(folder).plot()
    figure.canvas.draw()
    assert figure.texts[0].get_text().startswith(run["title"])


@pytest.mark.parametrize(
    "path", sorted((ROOT / "examples").glob("*.toml")), ids=lambda path: path.name
)
def test_a_dry_run_of_each_example_writes_nothing(cli, tmp_path, path):
    result = cli("run --dry-run", path)
    assert (result.exit_code, "would take roughly" in result.stdout) == (0, True)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("gmaes = 5", "Did you mean 'games'?"),
        ("[vary]\ndoubels = [1, 2]", "Did you mean 'doubles'?"),
        ("[set]\nentyr = 'mandatory'", "Did you mean 'entry'?"),
        ("[set]\nseed = 1", "above the line [set]"),
        ("games = 1e12\n[vary]\ntoilets = [2, 1, 7]", "at toilets=7"),
        ("[vary]\ntoilets = []", "no values"),
        ("games = true", "must be a number"),
        ("games = 2.5", "whole number"),
        ("deck = 'gone.csv'", "cannot read"),
        ("seed = ", "line 2"),
        ("format_version = 2", "format_version 1"),
    ],
)
def test_a_bad_experiment_is_refused_before_anything_is_made(cli, text, cause):
    Path("bad.toml").write_text(f"game = 'unchibasami'\n{text}\n")
    result = cli("run bad.toml")
    assert (result.exit_code, result.stderr.count("\n"), Path("runs").exists()) == (2, 1, False)
    assert "bad.toml" in result.stderr
    assert cause in result.stderr


@pytest.mark.parametrize("precision", [0.3, 0.05, 0.01, 0.002])
def test_precision_is_enough_for_any_win_share(precision):
    games = games_for_precision(precision)
    for wins in {*np.linspace(0, games, 41).astype(int).tolist(), games // 2}:
        low, high = stats.binomtest(wins, games).proportion_ci()
        assert max(wins / games - low, high - wins / games) <= precision


def test_precision_covers_a_match(cli, document):
    table = "unchibasami --strategy random --strategy novice --match 9 --precision 3%"
    Path("matches.toml").write_text(
        'game = "unchibasami"\nstrategy = ["random", "novice"]\nmatch = 9\nvary.doubles = [2]'
    )
    for run in (
        document(f"simulate {table}"),
        *document(f"sweep {table} --vary doubles=2,1")["cells"],
        *document("run matches.toml --precision 3%")["cells"],
    ):
        assert run["match"]["matches"] == games_for_precision(0.03)
        for mean, low, high in (each["win_share"].values() for each in run["match"]["strategies"]):
            assert max(mean - low, high - mean) <= 0.03
    assert "the most is 10^12" in cli("simulate unchibasami --match 9 --precision 1e-6").stderr


def test_an_experiment_file_may_not_mark_thousands_with_a_point(cli, document):
    Path("point.toml").write_text('game = "unchibasami"\ngames = 100.000')
    result = cli("run point.toml")
    assert (result.exit_code, "point.toml: 100.000 is ambiguous" in result.stderr) == (2, True)
    Path("point.toml").write_text('game = "unchibasami"\ngames = 1e2')
    assert document("run point.toml")["games"] == 100


def test_precision_is_the_same_run_as_its_number_of_games(document):
    run = document("simulate unchibasami --players 2 --precision 1%")
    assert 9604 <= run["games"] < 10_000
    assert run == document("simulate unchibasami --players 2 --games", run["games"])
    assert all(
        seat["win_share"]["high"] - seat["win_share"]["mean"] <= 0.01 for seat in run["seats"]
    )


@pytest.mark.parametrize("by", ["points", "wins"])
def test_matches_agree_with_the_replayed_games(document, by):
    table = "unchibasami --strategy expert --strategy casual --strategy novice"
    games, wins = document(f"replay {table} --count 400")["games"], Counter()
    for first in range(0, 400, 4):
        totals = Counter()
        for game in games[first : first + 4]:
            for seat, name in enumerate(game["lineup"]):
                won = (seat in game["winners"]) * 6 // len(game["winners"])
                totals[name] += game["scores"][seat] if by == "points" else won
        best = [name for name, total in totals.items() if total == max(totals.values())]
        wins.update(dict.fromkeys(best, 1 / len(best) / 100) | {"tie": (len(best) > 1) / 100})
    match = document(f"simulate {table} --games 400 --match 4 --match-by {by}")["match"]
    found = {row["strategy"]: row["win_share"]["mean"] for row in match["strategies"]}
    assert found | {"tie": match["tie"]["mean"]} == pytest.approx(dict(wins))
    assert match["matches"] == 100


def test_the_better_player_needs_a_longer_match_the_closer_they_are():
    def shortest(rival):
        result = analyzer.simulate("unchibasami", strategy=["expert", rival], match=3, games=30_000)
        assert result.plot("matches").axes
        return int(result.findings[-1].split(", ")[1].split()[0])

    assert 1 <= shortest("random") < shortest("novice") < shortest("casual")


@pytest.mark.parametrize(
    "vary",
    [
        {"players": [2, 3, 5]},
        {
            "strategy": [
                "expert+novice+novice",
                "expert+expert+novice",
                "novice+expert+casual",
                "expert+expert+expert",
            ]
        },
        {"strategy": ["novice", "novice+expert"]},
    ],
)
def test_every_difference_is_its_value_less_the_baselines(vary):
    table = analyzer.sweep("unchibasami", vary=vary, details=True, games=600).tables["cells"]
    keys = ["metric", "of"]
    rows = table.dropna(subset="difference").merge(
        table.query("cell == 0"), on=keys, suffixes=("", "_base")
    )
    assert "empty_handed" in set(rows["metric"])
    assert list(rows["difference"]) == pytest.approx(list(rows["value"] - rows["value_base"]))
    reach = (
        rows["value_high"] - rows["value_low"] + rows["value_high_base"] - rows["value_low_base"]
    )
    assert (rows["difference_high"] - rows["difference_low"] <= 1.5 * reach + 0.02).all()


def test_a_sweep_says_where_a_variant_is_not_played_whole(document):
    run = document("sweep unchibasami --vary variant=basic,reduction --set toilets=1 --games 5")
    assert "toilets is set otherwise than in reduction, in some cells of that name." in run["notes"]


def test_arguments_of_natural_types():
    [cell] = analyzer.sweep("unchibasami", vary={"players": 3, "deck": [None]}, games=5).document[
        "cells"
    ]
    assert cell["values"] == {"players": 3, "deck": "built-in"}
    table = analyzer.compare(
        "unchibasami", "basic", {"doubles": 0, "toilets": 0}, players=[2, 3], games=5
    ).tables["differences"]
    assert (set(table["variant"]), set(table["players"])) == ({"doubles=0,toilets=0"}, {2, 3})
