"""The comments and strings of a component's styles."""

import re

from ratchets.languages.components.parts import Parts

_TOKENS = (
    r"(?P<comment>/\*(?s:.*?)(?:\*/|\Z)|%s)"
    r"""|(?P<string>"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?)"""
    r"""|url\([^"'()\s]*+\)"""
    r"|(?P<packed>;(?=[ \t]*+[\w$-]++:))"
)
_PLAIN = ("", "css")
"""The values of `lang` that have no line comments."""


def read(parts: Parts, text: str, start: int, end: int, lang: str) -> None:
    line_comment = "(?!)" if lang in _PLAIN else "//.*"
    for token in re.compile(_TOKENS % line_comment).finditer(text, start, end):
        if token.lastgroup == "comment":
            parts.style_comments.append(token.span())
        elif token.lastgroup == "string":
            parts.strings.append(token.span())
        elif token.lastgroup == "packed":
            parts.packed += 1
