"""The faults that users are told of in one sentence."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path

_MOST_LISTED = 60


class InputError(ValueError):
    """Bad arguments or input. The message names the cause and is shown as it stands."""


class StrategyError(InputError):
    """A user's own strategy or rules went wrong in play."""


class RunError(RuntimeError):
    """A run could not go on, for a reason outside its input, such as a full disk."""


def quoted(text: str) -> str:
    """The user's text, cut to a length that fits in a message."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def one_of(word: str, valid: Collection[str], what: str, nearest: Sequence[str] = ()) -> str:
    """The word, if it is valid. Otherwise an error that suggests the nearest valid one."""
    if word in valid:
        return word
    nearest = nearest or get_close_matches(word.lower()[:60], list(valid), n=1)
    hint = f"Did you mean {nearest[0]!r}? " if nearest else ""
    listed = ", ".join(list(valid)[:_MOST_LISTED]) + (" and more" * (len(valid) > _MOST_LISTED))
    raise InputError(f"unknown {what} {quoted(word)}. {hint}Choose from: {listed}.")


@contextmanager
def blaming(place: object) -> Iterator[None]:
    """Put a file's name, a line or the like before the message of any bad input."""
    try:
        yield
    except InputError as error:
        joint = ", " if str(error).startswith(("line ", "row ", "sheet ")) else ": "
        raise InputError(f"{place}{joint}{error}") from None


@contextmanager
def writing_to(path: Path, fault: type[Exception] = RunError) -> Iterator[None]:
    """Turn the system's errors within into a fault that names the path."""
    try:
        yield
    except OSError as error:
        raise fault(f"cannot write to {path}: {error.strerror or error}.") from error
