"""Faults in what the user gave us."""

from collections.abc import Collection
from difflib import get_close_matches


class InputError(ValueError):
    """Bad arguments or input. The message names the cause and is shown as it stands."""


class StrategyError(InputError):
    """A user's own strategy went wrong in play."""


def quoted(text: str) -> str:
    """The user's text, cut to a length that fits in a message."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def one_of(word: str, valid: Collection[str], what: str) -> str:
    """The word, if it is valid. Otherwise an error that suggests the nearest valid one."""
    if word in valid:
        return word
    nearest = get_close_matches(word.lower()[:60], list(valid), n=1)
    hint = f"Did you mean {nearest[0]!r}? " if nearest else ""
    raise InputError(f"unknown {what} {quoted(word)}. {hint}Choose from: {', '.join(valid)}.")
