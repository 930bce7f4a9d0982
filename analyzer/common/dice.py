"""Seeded choices that are the same in every Python, which promises that only of `random()`."""

from collections.abc import Sequence
from random import Random
from typing import TypeVar

Item = TypeVar("Item")


class Dice:
    """A seeded source of random choices."""

    def __init__(self, seed: int) -> None:
        self.draw = Random(seed).random

    def chance(self, share: float) -> bool:
        """True in this share of the calls."""
        return self.draw() < share

    def between(self, low: int, high: int) -> int:
        """A whole number from low to high, both included."""
        return low + int(self.draw() * (high - low + 1))

    def pick(self, items: Sequence[Item]) -> Item:
        return items[self.between(0, len(items) - 1)]
