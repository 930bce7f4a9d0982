"""analyzer simulate unchibasami --strategy examples/unchibasami.py:picky --strategy novice"""

from analyzer.unchibasami import PASS, Phase, View


def picky(view: View) -> int:
    """Enters high for a good pot, and pinches with the lowest card that matches."""
    if view.pot <= 0 and PASS in view.legal:
        return PASS
    if view.phase == Phase.ENTRY:
        first, last = view.hand[0], view.hand[-1]
        return first if view.number[first] > view.number[last] else last
    if view.phase == Phase.PINCH:
        entry = view.entries[view.seat]
        # A hand is sorted, flies first and low to high, so the first match is the lowest.
        for card in view.hand:
            if view.is_fly[card] == view.is_fly[entry]:
                return card
    return PASS
