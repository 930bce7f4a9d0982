"""A strategy: a compiled player, and the weights that it plays with."""

import tomllib
from dataclasses import dataclass, field
from importlib import resources

Weights = tuple[tuple[str, float], ...]


@dataclass(frozen=True)
class Strategy:
    name: str
    player: str
    description: str = field(compare=False)
    weights: Weights = ()


def shipped_weights(package: str) -> Weights:
    text = resources.files(package).joinpath("expert.toml").read_text(encoding="utf-8")
    return tuple(tomllib.loads(text)["weights"].items())
