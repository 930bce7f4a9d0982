import os
import shutil
import subprocess
import sys
import zipfile

from tests.support.places import ROOT

PROGRAM = """
import sys, analyzer, kernels, reports
assert all(each.__file__.startswith(sys.argv[1]) for each in (analyzer, kernels, reports))
assert "Castle" in open(analyzer.new("deck-builder").document["sheet"]).read()
table = {"vary": {"doubles": [2, 0]}, "strategy": "random", "games": 5}
analyzer.sweep("unchibasami", **table, title="上級", out="run")
"""


def test_a_wheel_has_every_file_and_runs_where_nothing_but_the_run_folder_can_be_written(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    for name in ("analyzer", "kernels", "reports"):
        ignored = shutil.ignore_patterns("__pycache__", ".*")
        shutil.copytree(ROOT / name, source / name, ignore=ignored)
    files = {path.relative_to(source).as_posix() for path in source.rglob("*") if path.is_file()}
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    build = "from setuptools.build_meta import build_wheel; build_wheel('..')"
    subprocess.run([sys.executable, "-c", build], cwd=source, capture_output=True, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert files - {*wheel.namelist()} == set()
        wheel.extractall(site)
    # A file in a folder's place stops even root.
    for package in list(site.rglob("__init__.py")):
        package.with_name("__pycache__").touch()
    nowhere = str(site / "kernels" / "__pycache__")
    environment = {
        key: value for key, value in os.environ.items() if not key.startswith(("NUMBA", "MPL"))
    }
    environment |= dict.fromkeys(
        ["HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "LOCALAPPDATA"], nowhere
    )
    environment |= {"PYTHONPATH": str(site), "NUMBA_OPT": "0"}  # Five games need no optimiser.
    ran = subprocess.run(
        [sys.executable, "-c", PROGRAM, str(site)], env=environment, capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stderr
    folder = tmp_path / "run"
    page, charts = (folder / "report.html").read_text("utf-8"), list(folder.glob("*.png"))
    figures = page.count("<figure")
    assert ("@font-face" in page, ".findings" in page, figures) == (True, True, len(charts))
    assert charts
