"""The language of a report. Its messages are whole sentences, in gettext catalogues."""

import functools
import gettext
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from io import BytesIO
from pathlib import Path

ENGLISH = "en"
LANGUAGES = (ENGLISH, "ja")
CATALOGUES = Path(__file__).parent / "translations"
_current = ContextVar("language", default=ENGLISH)


@contextmanager
def speaking(language: str) -> Iterator[None]:
    token = _current.set(language)
    try:
        yield
    finally:
        _current.reset(token)


def current_language() -> str:
    return _current.get()


def tr(message: str, /, **values: object) -> str:
    """Translated, with these values in its braces."""
    return translated(message).format(**values)


def tr_count(one: str, many: str, count: int, /, **values: object) -> str:
    """The messages may show the `count`."""
    return _catalogue(_current.get()).ngettext(one, many, count).format(count=count, **values)


def phrase(message: str) -> str:
    """Marks a message that is translated later, where it is used."""
    return message


def translated(text: str) -> str:
    """Text that the catalogue lacks, such as a user's, stays as it is."""
    return text and _catalogue(_current.get()).gettext(text)


def listing(items: Iterable[object]) -> str:
    *others, last = map(str, items)
    if not others:
        return last
    return tr("{others} and {last}", others=tr(", ").join(others), last=last)


def paragraph(*sentences: str) -> str:
    """Japanese has no space between them."""
    return ("" if _current.get() == "ja" else " ").join(filter(None, sentences))


@functools.cache
def _catalogue(language: str) -> gettext.NullTranslations:
    if language == ENGLISH:
        return gettext.NullTranslations()
    import polib

    messages = polib.pofile(str(CATALOGUES / f"{language}.po"))
    return gettext.GNUTranslations(BytesIO(messages.to_binary()))
