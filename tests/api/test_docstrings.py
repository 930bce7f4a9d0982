"""`help(analyzer.sweep)` is enough to call it."""

import doctest
import inspect
import re
import shutil

import pytest

import analyzer
from tests.support.places import ROOT


@pytest.mark.usefixtures("no_charts", "few_decks")
@pytest.mark.parametrize("name", [name for name in analyzer.__all__ if name.islower()])
def test_it_gives_each_parameter_the_result_and_an_example_that_runs(name):
    function = getattr(analyzer, name)
    arguments, result, example = re.split(
        "\n(?:Args|Returns|Example):\n", inspect.getdoc(function)
    )[1:]
    described = re.findall(r"^    (\w+): ", arguments, re.MULTILINE)
    assert described == list(inspect.signature(function).parameters)
    assert result.strip()

    shutil.copytree(ROOT / "examples", "examples")
    lines = [each.source for each in doctest.DocTestParser().get_examples(example)]
    assert any(f"analyzer.{name}(" in line for line in lines)
    exec("".join(lines), {"analyzer": analyzer})
