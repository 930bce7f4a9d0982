"""Names for writing your own Unchibasami strategy. See docs/strategies.md."""

from kernels.games.unchibasami.observation import View
from kernels.games.unchibasami.state import PASS, Back, Phase

__all__ = ["PASS", "Back", "Phase", "View"]
