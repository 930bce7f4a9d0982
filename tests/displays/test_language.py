"""The report in Japanese."""

import json
from pathlib import Path
from string import Formatter

import polib
from matplotlib.text import Text

import analyzer
from reports.language import CATALOGUES
from tests.support.english import english_in
from tests.support.places import INPUTS
from tools.extract_messages import source_messages


def fields(message):
    return {(name, form) for _, name, form, _ in Formatter().parse(message) if name}


def test_every_message_is_translated_with_the_same_values():
    """After changing one, run `python -m tools.extract_messages` and fill in the catalogue."""
    entries = polib.pofile(str(CATALOGUES / "ja.po"))
    listed = {tuple(filter(None, [each.msgid, each.msgid_plural])) for each in entries}
    assert listed == set(source_messages())
    for each in entries:
        assert each.translated(), each.msgid
        japanese = each.msgstr or each.msgstr_plural[0]
        assert fields(japanese) == fields(each.msgid_plural or each.msgid), each.msgid


def test_the_same_games_give_the_same_figures_and_no_english(cli, played, no_charts):
    Path("deck.csv").write_text((INPUTS / "deck.csv").read_text() + "\nsome words of a remark\n")
    command = "balance unchibasami --deck deck.csv --set hand=3 --size quick --games 400 --out run"
    english = json.loads(cli(command, "--json").stdout)
    played.clear()
    printed = cli(command, "--lang", "ja").stdout
    result = analyzer.report("run")
    assert played == []
    assert len(result.document["summary"]) == len(english["summary"])
    assert result.document["by_game"][0]["metrics"] == english["by_game"][0]["metrics"]
    assert "手札は3枚です。" in result.document["by_game"][0]["first_page"]["limits"]

    texts = [printed, *result.findings, *result.document["method"].values()]
    for chart in result.charts:
        texts += [each.get_text() for each in result.plot(chart).findobj(Text)]
    assert english_in(texts) == []
    assert english_in(english["summary"])


def test_another_language_is_refused(cli):
    refused = cli("balance --lang fr")
    assert (refused.exit_code, "en, ja" in refused.stderr) == (2, True)
