"""Names for writing your own Unchibasami strategy. See docs/strategies.md."""

from kernels.unchibasami.guest import View
from kernels.unchibasami.state import PASS, Back, Phase

__all__ = ["PASS", "Back", "Phase", "View"]
