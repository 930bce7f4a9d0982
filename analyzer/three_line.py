"""Names for writing your own Three-Line strategy. See docs/strategies.md."""

from kernels.games.three_line.observation import View, makes_line
from kernels.games.three_line.state import COINED, FACE_DOWN, STAY, Phase

__all__ = ["COINED", "FACE_DOWN", "STAY", "Phase", "View", "makes_line"]
