"""Brings the catalogues up to date with the source. A new message gets an empty translation.

python -m tools.extract_messages
"""

from io import BytesIO
from pathlib import Path

from babel.messages import Catalog, extract, pofile

from reports.language import CATALOGUES

_ROOT = Path(__file__).parent.parent
_READERS = [("**.py", "python"), ("**.html", "jinja2.ext:babel_extract")]
_KEYWORDS = {"tr": None, "phrase": None, "tr_count": (1, 2)}


def source_messages() -> Catalog:
    """Every message that the source and the templates mark for translation."""
    messages = Catalog()
    for package in ("analyzer", "reports"):
        for _, _, message, *_ in extract.extract_from_dir(
            _ROOT / package, _READERS, keywords=_KEYWORDS
        ):
            messages.add(message)
    return messages


def update(path: Path) -> None:
    """Give a catalogue the source's messages, and keep its header and its translations."""
    content = path.read_bytes()
    catalogue, header = pofile.read_po(BytesIO(content)), content.partition(b"\n\n")[0]
    catalogue.update(source_messages(), no_fuzzy_matching=True)
    for message in catalogue:
        message.flags.clear()  # Babel takes "95% intervals" for a format.
    with path.open("wb") as file:
        file.write(header + b"\n\n")
        pofile.write_po(file, catalogue, width=100, omit_header=True, ignore_obsolete=True)


if __name__ == "__main__":
    for each in CATALOGUES.glob("*.po"):
        update(each)
