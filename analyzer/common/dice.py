"""Seeded choices that are the same in every Python, which promises that only of `random()`."""

from collections.abc import Sequence
from random import Random
from typing import TypeVar

Item = TypeVar("Item")


class Dice:
    def __init__(self, seed: int) -> None:
        self.draw = Random(seed).random

    def chance(self, share: float) -> bool:
        return self.draw() < share

    def between(self, low: int, high: int) -> int:
        return low + int(self.draw() * (high - low + 1))

    def pick(self, items: Sequence[Item]) -> Item:
        return items[self.between(0, len(items) - 1)]
