from pathlib import Path
from textwrap import dedent

import pytest

import analyzer
from analyzer.games import EXAMPLES


@pytest.fixture
def examples():
    """Each of them, as NAME.py in the folder of the test."""
    for name in EXAMPLES:
        analyzer.new(name, example=name)


@pytest.fixture
def write():
    """A game.py of two players and two moves, whose own text starts at line 3."""

    def write(text):
        head = "from analyzer.tabletop import *\nPLAYERS, MOVES = 2, ['a', 'b']\n"
        Path("game.py").write_text(head + dedent(text).lstrip("\n"))
        return "game.py"

    return write
