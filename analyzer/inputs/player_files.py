"""A learned player as a file: NumPy's .npz, with numbers only."""

import io
import json
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analyzer.common.errors import InputError, quoted
from analyzer.model.game import Game
from analyzer.model.strategy import SOLVED, Network
from kernels.core.learners import Learner
from kernels.learning.shards import learner_of
from kernels.solving.solutions import is_whole

PLAYER_FORMAT = 1
_MOST_BYTES = 80_000_000  # once unpacked: the training of the largest game file
_SOLUTION_LAYOUT = "solution-1"

Arrays = Mapping[str, NDArray[Any]]


def player_bytes(game: Game, network: Network) -> bytes:
    """A network as the content of a player file."""
    learner = learner_of(game.kernel)
    layout = _SOLUTION_LAYOUT if network.is_solved else learner.layout_of(network.weights)
    return pack_arrays(
        {
            "format_version": np.array(PLAYER_FORMAT, "<i8"),
            "layout": _as_numbers(layout),
            "learned_for": _as_numbers(network.learned_for),
            "weights": network.weights,
        }
    )


def read_player(game: Game, path: Path) -> Network:
    """Read a player file, and refuse one that is damaged or is another game's."""
    game.require(game.learning, "player that learns")
    arrays, learner = read_arrays(path), learner_of(game.kernel)
    try:
        if (version := int(arrays["format_version"])) != PLAYER_FORMAT:
            raise InputError(
                f"{path} has format version {version}, and this analyzer reads {PLAYER_FORMAT}. "
                "Upgrade the analyzer."
            )
        layout, table = (json.loads(arrays[key].tobytes()) for key in ("layout", "learned_for"))
        name, weights = str(table["game"]), arrays["weights"]
    except InputError:
        raise
    except (KeyError, TypeError, ValueError, OverflowError, RecursionError):
        raise InputError(f"{path} is not a player file. `analyzer learn` writes one.") from None
    if name != game.name:
        raise InputError(f"{path} was learned for {quoted(name)}, not for {game.name}.")
    known = [learner.layout, *(earlier.name for earlier in learner.earlier_layouts)]
    if layout not in ([_SOLUTION_LAYOUT] if table.get(SOLVED) else known):
        raise InputError(f"{path} holds a kind of network that this analyzer lacks. Upgrade it.")
    if table.get(SOLVED):
        if not is_whole(weights):
            raise InputError(f"{path} is damaged: its table of moves is not whole.")
    elif not _is_whole_network(learner, layout, weights):
        raise InputError(
            f"{path} is damaged: its weights are not a whole network of finite 16-bit numbers."
        )
    # An earlier layout stays as it is until it plays, since run folders name it by its digest.
    return Network.of(weights, table)


def _is_whole_network(learner: Learner, layout: str, weights: NDArray[Any]) -> bool:
    if weights.dtype != "<f2" or learner.layout_of(weights) != layout:
        return False
    return learner.can_hold(learner.upgraded(weights)) and bool(np.isfinite(weights).all())


def pack_arrays(arrays: Arrays) -> bytes:
    """Some named arrays as the content of an .npz file."""
    buffer = io.BytesIO()
    np.savez(buffer, **arrays)  # type: ignore[arg-type]
    return buffer.getvalue()


def read_arrays(path: Path) -> Arrays:
    """Read the arrays in an .npz file. Its checksums catch damage, and nothing in it is run."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MOST_BYTES:
                raise ValueError(f"it unpacks to over {_MOST_BYTES // 10**6} MB")
            return {
                name.removesuffix(".npy"): np.lib.format.read_array(io.BytesIO(archive.read(name)))
                for name in archive.namelist()
            }
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise InputError(f"cannot read {path}: {error.strerror}.") from None
    except Exception as error:  # Each layer of the format has errors of its own.
        raise InputError(f"{path} is damaged, or is not a player file: {error}.") from None


def _as_numbers(value: Any) -> NDArray[np.uint8]:
    return np.frombuffer(json.dumps(value).encode(), np.uint8)
