"""Unchibasami's cards."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Deck:
    """Face values and bid numbers, by kind of card, in the order that they are listed."""

    poops: tuple[int, ...]
    doubles: tuple[int, ...]
    toilets: tuple[int, ...]
    flies: tuple[int, ...]
    maggots: tuple[int, ...]
    assumed: bool = field(default=False, compare=False)

    @property
    def bid_card_names(self) -> list[str]:
        """In the kernel's order."""
        flies = [f"F{number}" for number in sorted(self.flies)]
        return flies + [f"M{number}" for number in sorted(self.maggots)]


BUILT_IN = Deck(
    poops=(-5, -4, -3, -3, -2, -2, -1, -1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 5, 5),
    doubles=(2, -1),
    toilets=(3, -1),
    flies=(1, 2, 3, 4),
    maggots=(1, 2, 3, 4),
    assumed=True,
)
