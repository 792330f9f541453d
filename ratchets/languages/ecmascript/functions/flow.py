"""Flow's types, respelled so that TypeScript's grammar reads the code around them. Every offset stays."""

import re
from collections.abc import Iterator

from ratchets.languages.masks import Edit, overwritten

_ONLY_TYPES = r"\s*+(?:(?:export|opaque)\s++)*+(?:type|declare)\s++[\w$]"
"""The start of a statement that holds no code."""
_NEXT_STATEMENT = r"\n[^\s|&)\]}>]"
_RESPELLINGS = {
    r"(?:[:<,=|(\[]|=>)\s*+(\?)": " ",  # `?string`
    r"(\.\.\.)\s*+\}": "   ",  # `{a: string, ...}`
    r"\((void)\)\s*+=>": "    ",  # `(void) => string`
    r"\{(\|)": " ",  # `{|a: string|}`
    r"(\|)\}": " ",
    r"[\w$]\??:[\s(]*+(?:[A-Z][\w$]*+|number|string|boolean|mixed)\s*+(=>)": "| ",  # `f: Row => void`
    r"[{,;]\s*+([+-])[\w$]++\??:": " ",  # `{+a: string}`
}
"""The first group gives way to the text."""


def as_typescript(text: str, code: str) -> str:
    """`text` is one statement or a few, and `code` is its mask."""
    if re.match(_ONLY_TYPES, code) and not re.search(_NEXT_STATEMENT, code.strip()):
        return ""
    return overwritten(text, sorted(_edits(code)))


def _edits(code: str) -> Iterator[Edit]:
    for form, replacement in _RESPELLINGS.items():
        for match in re.finditer(form, code):
            yield *match.span(1), replacement
