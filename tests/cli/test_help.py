"""The help, and that the flags, the functions and the experiment files agree."""

import inspect
import re
from pathlib import Path

import pytest
import typer

import analyzer
from analyzer.cli import app

COMMANDS = typer.main.get_command(app).commands


@pytest.mark.parametrize("name", ["", *COMMANDS])
def test_the_help_shows_no_python_type_and_no_doubled_bracket(cli, name):
    result = cli(f"{name} --help")
    assert (result.exit_code, "Usage: analyzer" in result.stdout) == (0, True)
    assert re.findall(r"<(?:bool|str|list)|\[\[|[{}]", result.stdout) == []


@pytest.mark.parametrize(
    "usage", ["compare GAME VARIANT...", "balance [GAME]", "playtests GAME FILE", "report DIR"]
)
def test_the_usage_line_names_what_has_no_flag_and_the_help_explains_it(cli, usage):
    name, *words = usage.split()
    shown = cli(name, "--help").stdout
    assert f"Usage: analyzer {usage} [OPTIONS]" in shown
    assert [word for word in words if f" {word.strip('[].')}: " not in shown] == []


def test_the_version(cli):
    result = cli("--version")
    assert (result.exit_code, result.stdout) == (0, f"analyzer {analyzer.__version__}\n")


@pytest.mark.parametrize("name", sorted(COMMANDS.keys() - {"play"}))
def test_a_command_has_just_its_functions_arguments(name):
    arguments = inspect.signature(getattr(analyzer, name)).parameters
    assert [each.name for each in COMMANDS[name].params] == [*arguments, "as_json"]


def test_an_experiment_takes_each_argument_of_sweep_that_bears_on_its_numbers(cli):
    Path("plan.toml").write_text("unheard_of = 1")
    keys = cli("run plan.toml").stderr.partition("Choose from: ")[2].strip(".\n").split(", ")
    arguments = set(inspect.signature(analyzer.sweep).parameters)
    assert arguments - set(keys) == {"workers", "scheduler", "out", "save_games", "dry_run"}
    assert set(keys) - arguments == {"format_version"}
