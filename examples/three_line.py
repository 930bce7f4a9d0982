"""analyzer simulate three-line --strategy examples/three_line.py:greedy --strategy random"""

from analyzer.three_line import Phase, View, makes_line


def greedy(view: View) -> int:
    """Takes any line that a warp or a swap gives, and otherwise plays at random."""
    if view.phase == Phase.PICK:
        return view.mover
    if view.phase != Phase.FLIP:
        for target in view.legal:
            if makes_line(view, view.mover, target):
                return target
    return view.legal[int(view.chance * len(view.legal))]
