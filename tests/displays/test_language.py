"""The report in Japanese."""

import ast
import json
import shutil
from pathlib import Path
from string import Formatter

from babel.messages import pofile
from matplotlib.text import Text

import analyzer
from reports.language import CATALOGUES
from tests.support.english import english_in
from tests.support.places import FIXTURES, INPUTS, ROOT
from tools.extract_messages import source_messages


def fields(message):
    return {(name, form) for _, name, form, _ in Formatter().parse(message) if name}


def test_every_message_is_translated_with_the_same_values():
    """After changing one, run `python -m tools.extract_messages` and fill in the catalogue."""
    with (CATALOGUES / "ja.po").open("rb") as file:
        entries = [each for each in pofile.read_po(file) if each.id]
    assert {each.id for each in entries} == {each.id for each in source_messages() if each.id}
    for each in entries:
        english, japanese = (
            (each.id[1], each.string[0]) if each.pluralizable else (each.id, each.string)
        )
        assert japanese, each.id
        assert fields(japanese) == fields(english), each.id


def test_no_message_is_nested_too_deeply_for_babel_to_find():
    found = source_messages()
    for path in [*ROOT.glob("analyzer/**/*.py"), *ROOT.glob("reports/**/*.py")]:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            match node:
                case ast.Call(ast.Name("tr" | "tr_count" | "phrase"), [ast.Constant(message), *_]):
                    assert message in found, path


def test_the_same_games_give_the_same_figures_and_no_english(cli, played, no_charts):
    Path("deck.csv").write_text((INPUTS / "deck.csv").read_text() + "\nsome words of a remark\n")
    command = "balance unchibasami --deck deck.csv --set hand=3 --size quick --games 400 --out run"
    english = json.loads(cli(command, "--json").stdout)
    played.clear()
    printed = cli("report run --lang ja").stdout
    result = analyzer.report("run")
    assert result.document == json.loads(cli(command, "--lang", "ja", "--json").stdout)
    assert played == []
    assert len(result.document["summary"]) == len(english["summary"])
    assert result.document["by_game"][0]["metrics"] == english["by_game"][0]["metrics"]
    assert "手札は3枚です。" in result.document["by_game"][0]["first_page"]["limits"]

    texts = [printed, *result.findings, *result.document["method"].values()]
    spared = (f"unchibasami-{name}" for name in ("metrics", "ladder", "effects", "cards"))
    for chart in [*result.charts, *spared]:
        texts += [each.get_text() for each in result.plot(chart).findobj(Text)]
    assert english_in(texts) == []
    assert english_in(english["summary"])
    assert analyzer.report("run", lang="en").document == english


def test_only_a_report_of_this_version_has_another_language(cli):
    for name, cause in (("balance", "an earlier version"), ("simulate", "only a balance report")):
        shutil.copytree(FIXTURES / "runs-1" / name, name)
        refused = cli("report", name, "--lang", "ja")
        assert (refused.exit_code, cause in refused.stderr) == (2, True)


def test_another_language_is_refused(cli):
    refused = cli("balance --lang fr")
    assert (refused.exit_code, "en, ja" in refused.stderr) == (2, True)
