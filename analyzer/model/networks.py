"""What a learned player knows."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Network:
    """Two are equal if their weights are."""

    digest: str
    weights: NDArray[np.float16] = field(compare=False, repr=False)
    # A Setup's `learned_for`, and the number of `games` in the last lesson.
    learned_for: Mapping[str, Any] = field(compare=False, repr=False)

    @classmethod
    def of(cls, weights: NDArray[np.floating], learned_for: Mapping[str, Any]) -> "Network":
        rounded = weights.astype("<f2")
        return cls(hashlib.sha256(rounded.tobytes()).hexdigest()[:32], rounded, learned_for)
