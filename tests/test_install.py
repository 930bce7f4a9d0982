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
print(analyzer.balance("unchibasami", players=2, size="quick", games=5, title="上級").folder)
"""


def test_a_wheel_runs_where_nothing_but_the_run_folder_can_be_written(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    for name in ("analyzer", "kernels", "reports"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    build = "from setuptools.build_meta import build_wheel; build_wheel('..')"
    subprocess.run([sys.executable, "-c", build], cwd=source, capture_output=True, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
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
    environment["PYTHONPATH"] = str(site)
    ran = subprocess.run(
        [sys.executable, "-c", PROGRAM, str(site)], env=environment, capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stderr
    page = (tmp_path / ran.stdout.strip() / "report.html").read_text("utf-8")
    assert ("@font-face" in page, ".findings" in page, page.count("<figure")) == (True, True, 14)
