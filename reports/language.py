"""The language of a report. Its messages are whole sentences, in gettext catalogues."""

import functools
import gettext
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from io import BytesIO
from pathlib import Path

ENGLISH = "en"
_LOCALES = {ENGLISH: "en_GB", "ja": "ja"}
LANGUAGES = tuple(_LOCALES)
CATALOGUES = Path(__file__).parent / "translations"
_FIELD = re.compile(r"\{(\w+)[^}]*\}")
_current = ContextVar("language", default=ENGLISH)


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Translate into this language within the block."""
    token = _current.set(language)
    try:
        yield
    finally:
        _current.reset(token)


def current_language() -> str:
    return _current.get()


def tr(message: str, /, **values: object) -> str:
    """Translate a message, and put these values in its braces."""
    return translated(message).format(**values)


def tr_count(one: str, many: str, count: int, /, **values: object) -> str:
    """Translate the singular or the plural of a message, either of which may show the `count`."""
    return _catalogue(_current.get()).ngettext(one, many, count).format(count=count, **values)


def phrase(message: str) -> str:
    """Marks a message that is translated later, where it is used."""
    return message


def translated(text: str) -> str:
    """Translate a text that has no braces. One that the catalogue lacks stays as it is."""
    return text and _catalogue(_current.get()).gettext(text)


def retranslated(sentence: str) -> str:
    """Translate a sentence that was stored in English, by the message that it was made of."""
    for pattern, message in _patterns(_current.get()):
        if found := pattern.fullmatch(sentence):
            values = {name: translated(value) for name, value in found.groupdict().items()}
            return _FIELD.sub(r"{\1}", translated(message)).format(**values)
    return translated(sentence)


@functools.cache
def _patterns(language: str) -> list[tuple[re.Pattern[str], str]]:
    """A pattern for each sentence that has words enough to be known by, the wordiest first."""
    messages = filter(
        lambda key: isinstance(key, str), getattr(_catalogue(language), "_catalog", ())
    )
    patterns = []
    for message in sorted(messages, key=lambda each: -len(_FIELD.sub("", each))):
        words, names = (_FIELD.split(message)[first::2] for first in (0, 1))
        is_sentence = message.endswith(".") and len("".join(words).split()) > 4
        if is_sentence and names and len(set(names)) == len(names):
            groups = [*(f"(?P<{name}>.+?)" for name in names), ""]
            pieces = (re.escape(word) + group for word, group in zip(words, groups, strict=True))
            patterns.append((re.compile("".join(pieces)), message))
    return patterns


def listing(items: Iterable[object]) -> str:
    """List some things: `a, b and c`."""
    from babel.lists import format_list

    return format_list(list(map(str, items)), locale=_LOCALES[_current.get()])


def some_of(names: Iterable[object], most: int) -> str:
    """List some names, or the first few of more than `most`."""
    listed = list(names)
    if len(listed) > most:
        listed[most - 1 :] = [tr("{count:,} others", count=len(listed) - most + 1)]
    return listing(listed)


def paragraph(*sentences: str) -> str:
    """Join sentences, with no space between them in Japanese."""
    return ("" if _current.get() == "ja" else " ").join(filter(None, sentences))


@functools.cache
def _catalogue(language: str) -> gettext.NullTranslations:
    if language == ENGLISH:
        return gettext.NullTranslations()
    from babel.messages import mofile, pofile

    with (CATALOGUES / f"{language}.po").open("rb") as source:
        mofile.write_mo(compiled := BytesIO(), pofile.read_po(source))
    return gettext.GNUTranslations(BytesIO(compiled.getvalue()))
