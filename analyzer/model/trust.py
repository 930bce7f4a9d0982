"""How far a table's masters can be trusted: what their check found, which is kept with them."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, get_args

Trust = Literal["solved", "sound", "weak", "unchecked"]
Weakness = Literal["loses", "never scores", "still improving", "cut short"]


class Disagreement(NamedTuple):
    """How far a built-in game's masters were seen to differ, by their seed and their effort.

    By the kind of figure, it is the standard deviation between masters over that between games.
    """

    figures: Mapping[str, float]
    changes: Mapping[str, float]  # of a figure's difference from the basic rules, with seeds paired
    degrees_of_freedom: int


class Check(NamedTuple):
    """The result of checking the masters that were learned for one table."""

    trust: Trust
    weakness: Weakness | None = None
    rivals: Sequence[str] = ()  # the plain players that they met, or those that they lose to
    kept: Sequence[int] = (0,)  # The others clearly lose to one of these.
    learned: int = 1
    disagreement: Disagreement | None = None

    @property
    def met_nobody(self) -> bool:
        """Whether they passed with no plain player to lose to."""
        return self.trust == "sound" and not self.rivals

    def as_json(self) -> dict[str, Any]:
        return self._asdict() | {"disagreement": self.disagreement and self.disagreement._asdict()}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Check":
        """Read what `as_json` gave. Anything else is a ValueError or a TypeError."""
        check = cls(**stored)
        if check.trust not in get_args(Trust) or check.weakness not in (None, *get_args(Weakness)):
            raise ValueError("no such result of a check")
        measured: Any = check.disagreement
        return check._replace(disagreement=measured and Disagreement(**measured))


SOLVED, UNCHECKED = Check("solved"), Check("unchecked")
