import gc
import json
import os
import pickle
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, settings
from matplotlib import get_cachedir
from typer.testing import CliRunner

from analyzer.__main__ import OBJECTS_BETWEEN_COLLECTIONS
from analyzer.cli import app
from analyzer.common import caches
from analyzer.engine import scheduler, teacher
from analyzer.games import GAMES, load_game
from analyzer.tabletop import assembly
from reports.charts import processes
from reports.exhibits import Pictures

FEW_GAMES = 16

gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)

# Otherwise each child process would parse our source, list the fonts and start idle threads again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
os.environ |= {"MPLCONFIGDIR": get_cachedir(), "OPENBLAS_NUM_THREADS": "1"}

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.hookimpl(trylast=True)
def pytest_runtest_teardown():
    """Spare the collector from going through all that Numba keeps, again and again."""
    gc.collect()
    gc.freeze()


@pytest.fixture
def cli():
    """Run a command line, given as words with spaces between them and then any further words."""

    def run(words, *more):
        return CliRunner().invoke(app, [*words.split(), *map(str, more)], catch_exceptions=False)

    return run


@pytest.fixture
def document(cli):
    def run(words, *more):
        result = cli(words, *more, "--json")
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout, parse_constant=pytest.fail)

    return run


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    """Some commands write under runs/."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def no_charts(monkeypatch):
    """Drawing is most of the time of a small run, so tests of other things leave it out."""

    def draw_none(exhibits, workers):
        pickle.dumps(exhibits)  # Any of them may be sent to another process.
        return {each.name: Pictures(b"", b"", b"", b"") for each in exhibits}

    monkeypatch.setattr(processes, "draw_all", draw_none)


@pytest.fixture
def few_decks(monkeypatch):
    """The balance report tries two plausible decks."""
    from analyzer.studies.balance import plan

    for size, (_, games) in plan.DECKS.items():
        monkeypatch.setitem(plan.DECKS, size, (2, games))


@pytest.fixture
def toy_game(monkeypatch):
    monkeypatch.setitem(GAMES, "climb", "tests.support.toy_game")


@pytest.fixture
def played(monkeypatch):
    """The game numbers of every chunk that is played."""
    ranges, play_chunk = [], scheduler.play_chunk

    def spy(chunk):
        ranges.append(chunk.games)
        return play_chunk(chunk)

    monkeypatch.setattr(scheduler, "play_chunk", spy)
    return ranges


@pytest.fixture(scope="session", autouse=True)
def _little_learning():
    """A master that is not shipped learns from a few games, unless a test says how many."""
    for name in GAMES:
        game = load_game(name)
        few = game.learning._replace(
            first_use_games=FEW_GAMES, reply_games=FEW_GAMES, search_games=4
        )
        object.__setattr__(game, "learning", few)
    assembly.LEARNING = assembly.LEARNING._replace(
        first_use_games=2000, reply_games=2000, search_games=200
    )


@pytest.fixture(scope="session")
def _compiled_games(tmp_path_factory):
    """One folder of compiled rules for all the tests, workers and child processes of this run."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "games"
    folder.mkdir(exist_ok=True)
    return folder


@pytest.fixture
def nothing_compiled(cache):
    """Leave out what other tests have compiled."""
    cache.with_name("games").unlink(missing_ok=True)


@pytest.fixture(autouse=True)
def cache(tmp_path_factory, monkeypatch, _compiled_games):
    """The user's cache of learned players, which starts empty."""
    folder = tmp_path_factory.mktemp("cache")
    (folder / "analyzer").mkdir()
    with suppress(OSError):  # Windows may allow no links.
        (folder / "analyzer" / "games").symlink_to(_compiled_games, target_is_directory=True)
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder))
    monkeypatch.setattr(caches, "user_cache_path", lambda name, appauthor: folder / name)
    return folder / "analyzer" / "networks"


@pytest.fixture
def practised(monkeypatch):
    """The games of every piece of learning that is done."""
    counts, practise = [], teacher.practise

    def spy(practice):
        done = practise(practice)
        counts.append(done.games)
        return done

    monkeypatch.setattr(teacher, "practise", spy)
    return counts
