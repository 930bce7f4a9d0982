"""A printed command reads back as the words that it was made of."""

import shutil
import subprocess
import sys

import pytest

from analyzer.common.text import command_line


@pytest.mark.parametrize("platform", ["linux", "win32"])
def test_ordinary_words_are_quoted_as_every_shell_reads_them(monkeypatch, platform):
    monkeypatch.setattr(sys, "platform", platform)
    line = command_line("--set", "a=1,2", "gap<2%", "私の deck.csv", "Bob's&co", "", 7)
    assert line == '--set a=1,2 "gap<2%" "私の deck.csv" "Bob\'s&co" "" 7'


@pytest.mark.parametrize(
    ("word", "written"),
    [
        (r"C:\My decks\a.csv", r'"C:\My decks\a.csv"'),
        ("runs\\a b\\", r'"runs\a b\\"'),
        ('say "a<b"', '"say ""a<b"""'),
        ("1%<x<2%", '"1"^%"<x<2"^%""'),
    ],
)
def test_the_rest_are_quoted_for_cmd_on_windows(monkeypatch, word, written):
    monkeypatch.setattr(sys, "platform", "win32")
    assert command_line(word) == written


@pytest.mark.skipif(sys.platform == "win32" or not shutil.which("sh"), reason="needs a POSIX shell")
def test_a_posix_shell_reads_every_character_back():
    words = [form.format(chr(code)) for code in range(32, 127) for form in ("{}", "a{0}b {0}'")]
    printed = subprocess.check_output(
        command_line("printf", r"%s\n", *words), shell=True, text=True
    )
    assert printed.splitlines() == words
