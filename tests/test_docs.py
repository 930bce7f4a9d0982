"""The manual's commands and examples, run in order with few games."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
import typer

from analyzer.cli import app
from analyzer.games import GAMES, load_game
from tests.support.places import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCKS = re.compile(r"(?:Save this as `(\S+)`:\s+)?```(\w*)\n(.*?)```", re.DOTALL)
COMMANDS = typer.main.get_command(app).commands

pytestmark = pytest.mark.usefixtures("no_charts")


@pytest.fixture
def run_small(cli, few_decks):
    shutil.copytree(ROOT / "examples", "examples")

    def run(line):
        _, name, *words = shlex.split(line, comments=True)
        flags = {flag for parameter in COMMANDS[name].params for flag in parameter.opts}
        size = "--precision" if "--precision" in words else "--games"
        small = {size: "10" if size == "--games" else "0.2", "--generations": "1"}
        words += [word for flag in small.keys() & flags for word in (flag, small[flag])]
        result = cli(name, *(word.replace("tcp://HOST:8786", "local") for word in words))
        assert result.exit_code == 0, (line, result.stderr)

    return run


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if re.search("\nanalyzer |```python", page.read_text("utf-8"))],
    ids=lambda page: page.stem,
)
def test_the_commands_of_a_page(run_small, page):
    for file, language, text in BLOCKS.findall(page.read_text("utf-8")):
        if file:
            Path(file).write_text(text)
        elif language == "python" and "analyzer.tabletop" in text:
            assert text == (ROOT / "analyzer" / "examples" / "pig.py").read_text("utf-8")
        elif language == "python":
            exec(text, {})
        elif language == "sh":
            for line in re.findall("^analyzer .*", text, re.MULTILINE):
                run_small(line)


def test_every_command_has_an_example_that_runs(cli, run_small):
    run_small("analyzer simulate three-line --out runs/mine")
    for name, command in COMMANDS.items():
        [example] = re.findall(f"Example: (analyzer {name}.*)", command.help)
        assert "Example: analyzer" in cli(name, "--help").stdout
        run_small(example)


def anchors_of(page):
    """As GitHub makes them from the headings."""
    prose = BLOCKS.sub("", page.read_text("utf-8"))
    headings = re.findall("^#+ (.*)", prose, re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_every_link_leads_somewhere():
    links = [
        (page, link)
        for page in PAGES
        for link in re.findall(r"\]\((.*?)\)", page.read_text("utf-8"))
    ]
    assert len(links) > 20
    for page, link in links:
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), (page, link)
        if anchor:
            assert anchor in anchors_of(target), (page, link)


def test_the_readme_leads_to_every_page():
    readme, *manual = PAGES
    names = [page.relative_to(ROOT).as_posix() for page in manual]
    assert [name for name in names if f"]({name})" not in readme.read_text("utf-8")] == []


def test_every_page_that_the_source_names_is_there():
    names = {
        name
        for package in ("analyzer", "benchmarks", "kernels", "reports", "tools")
        for file in (ROOT / package).rglob("*.py")
        for name in re.findall(r"docs/[\w/-]+\.md", file.read_text("utf-8"))
    }
    assert names
    assert [name for name in names if not (ROOT / name).exists()] == []


@pytest.mark.parametrize("name", GAMES)
def test_the_manual_names_all_that_a_game_has(name):
    game = load_game(name)
    rules, players = (
        (ROOT / "docs" / page).read_text("utf-8") for page in (f"rules/{name}.md", "strategies.md")
    )
    assert [each.name for each in [*game.options, *game.handicaps] if each.name not in rules] == []
    assert [variant for variant in game.variants if f"`{variant}`" not in rules] == []
    assert [
        each.name for each in game.strategies.values() if f"| `{each.name}` |" not in players
    ] == []
