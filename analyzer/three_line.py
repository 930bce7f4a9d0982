"""Names for writing your own Three-Line strategy. See docs/strategies.md."""

from kernels.three_line.guest import View, makes_line
from kernels.three_line.state import COINED, FACE_DOWN, STAY, Phase

__all__ = ["COINED", "FACE_DOWN", "STAY", "Phase", "View", "makes_line"]
