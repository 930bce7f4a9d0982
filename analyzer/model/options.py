"""The kinds of rule option. Each reads its own values, and says which it takes."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from immutabledict import immutabledict

from analyzer.common.errors import InputError, one_of, quoted
from analyzer.common.numbers import decimal_number, plain, whole_number

# Values by the option's name.
Options = immutabledict[str, Any]
LARGEST_CELL = 10**9


@dataclass(frozen=True)
class Option(ABC):
    """A rule that --set can change."""

    name: str
    default: Any
    meaning: str
    is_house_rule: bool = field(default=False, kw_only=True)

    @property
    @abstractmethod
    def allowed(self) -> str:
        """The values that it takes, for people to read."""

    @abstractmethod
    def parse(self, given: object) -> Any:
        """Read a value that is given as text or as itself, or raise an InputError."""


@dataclass(frozen=True)
class Choice(Option):
    """The default word or another. A reading is a rule that tables play either way."""

    other: str
    is_reading: bool = False

    @property
    def allowed(self) -> str:
        return f"{self.default} or {self.other}"

    def parse(self, given: object) -> str:
        return one_of(plain(as_typed(given)), (self.default, self.other), f"value of {self.name}")


@dataclass(frozen=True)
class Switch(Option):
    @property
    def allowed(self) -> str:
        return "true or false"

    def parse(self, given: object) -> bool:
        return one_of(plain(as_typed(given)), ("true", "false"), f"value of {self.name}") == "true"


@dataclass(frozen=True)
class Count(Option):
    """A whole number. A default that is a word, such as `all`, is left for the game to resolve."""

    low: int
    high: int

    @property
    def allowed(self) -> str:
        word = f"{self.default}, or " if isinstance(self.default, str) else ""
        return f"{word}{self.low} to {self.high}"

    def parse(self, given: object) -> int | str:
        if plain(as_typed(given)) == self.default:
            return self.default
        return whole_number(as_typed(given), self.name, self.low, self.high)


@dataclass(frozen=True)
class DeckCount(Count):
    """How many of the deck's cards of some kind. The game checks it against the deck."""

    @property
    def allowed(self) -> str:
        return f"{self.default}, or 0 to the number in the deck"

    def parse(self, given: object) -> int | str:
        try:
            return super().parse(given)
        except InputError:
            raise InputError(
                f"{self.name} must be 'all' or a whole number from 0 to the number in the deck, "
                f"not {quoted(as_typed(given))}."
            ) from None


@dataclass(frozen=True)
class Numbers(Option):
    """An option that is a list of whole numbers, as long as its default."""

    limit: int

    @property
    def allowed(self) -> str:
        return f"{len(self.default)} numbers from -{self.limit} to {self.limit}"

    def parse(self, given: object) -> tuple[int, ...]:
        parts = given if isinstance(given, list | tuple) else plain(given).split(",")
        if len(parts) != len(self.default):
            raise InputError(
                f"{self.name} takes {len(self.default)} numbers with commas between them, "
                f"such as {as_typed(self.default)}, not {quoted(as_typed(given))}."
            )
        name = f"each number of {self.name}"
        return tuple(whole_number(part, name, -self.limit, self.limit) for part in parts)


@dataclass(frozen=True)
class Cell(Option):
    """A number or a truth in a designer's sheet. It takes the kind of value that it has."""

    row: str
    column: str
    low: float  # of its column
    high: float

    @property
    def allowed(self) -> str:
        return {bool: "yes or no", int: "a whole number", float: "a number"}[type(self.default)]

    def parse(self, given: object) -> Any:
        if isinstance(self.default, bool):
            words = ("true", "false", "yes", "no")
            return one_of(plain(given), words, f"value of {self.name}") in ("true", "yes")
        read = whole_number if isinstance(self.default, int) else decimal_number
        return read(as_typed(given), self.name, -LARGEST_CELL, LARGEST_CELL)


def house_rules(*options: Option) -> list[Option]:
    """Mark some options as ones that no rulebook has."""
    return [replace(option, is_house_rule=True) for option in options]


def as_typed(value: Any) -> str:
    """Write a value in the form that `parse` reads."""
    if isinstance(value, tuple | list):
        return ",".join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def name_options(pairs: Iterable[tuple[str, Any]]) -> str:
    """Write some options as --variant takes them."""
    return ",".join(f"{key}={as_typed(value)}" for key, value in pairs)
