"""Whether a name stands in a file. Python compares names in Unicode's form NFKC, in which a wide `c` is a `c`."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ratchets.languages.source import Source

_ASCII = bytes(range(128))


def normal_text(source: Source) -> str:
    """The text with every name in normal form. For nearly every file, that is `source.text` itself."""
    return source.text if source.text.isascii() else source.once(_normalized)


def _normalized(source: Source) -> str:
    from unicodedata import combining, is_normalized, normalize

    beyond_ascii = source.text.encode(errors="replace").translate(None, _ASCII).decode()
    in_names = [character for character in set(beyond_ascii) if f"_{character}".isidentifier()]
    if not in_names or (is_normalized("NFKC", "".join(in_names)) and not any(map(combining, in_names))):
        return source.text
    return normalize("NFKC", source.text)


def mentions(source: Source, word: str) -> bool:
    """Whether the word stands in the text. A file without it need not be parsed."""
    text = normal_text(source)
    return word in text and re.search(rf"{word}\b(?<!\w{word})", text) is not None


def unusual_places(source: Source) -> list[int]:
    """Where a name may be spelled in another way than a search for it would find."""
    if normal_text(source) is source.text:
        return []
    return [match.start() for match in re.finditer(r"[^\x00-\x7f]+", source.text)]
