import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests" / "fixtures"
INPUTS = FIXTURES / "inputs"
ANALYZER = [sys.executable, "-m", "analyzer"]
# The environment in which Numba compiles for a processor that has AVX2 and no AVX-512.
AVX2 = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2,+fma,+bmi,+bmi2,+lzcnt,+popcnt"}
