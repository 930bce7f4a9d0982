import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
INPUTS = FIXTURES / "inputs"
ANALYZER = [sys.executable, "-m", "analyzer"]
