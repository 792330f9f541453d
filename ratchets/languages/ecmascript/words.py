"""Whether a word stands in a file's code, found without a parse. A file without it need not be parsed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ratchets.languages.ecmascript import lexer
from ratchets.languages.masks import LITERAL, end_before

if TYPE_CHECKING:
    from ratchets.languages.source import Source

_NOTHING = "(?!)"
_AFTER_LISTED_NAME = re.compile(r"\s*(?:[,}:=]|as\b)")


def mentions(source: Source, word: str, unless: str = _NOTHING) -> bool:
    """Whether the word stands outside the comments, where the regex `unless` does not follow."""
    return next(places(source, word, unless), None) is not None


def is_taken(source: Source, word: str) -> bool:
    """Whether the word stands where it may be taken from an object: after a dot, in a string or in a pattern."""
    for start in places(source, word):
        code = lexer.tokens(source).code
        end = end_before(code, start)
        if code[start] == LITERAL or code.endswith(".", 0, end):
            return True
        if code.endswith(("{", ",", "type"), 0, end) and _AFTER_LISTED_NAME.match(code, start + len(word)):
            return True
    return False


def places(source: Source, word: str, unless: str = _NOTHING) -> Iterator[int]:
    """Where the word starts, in code or in a literal."""
    if word not in source.text:
        return
    escaped = re.escape(word)
    for match in re.finditer(rf"{escaped}(?![\w$])(?<![\w$]{escaped})(?!{unless})", source.text):
        if lexer.tokens(source).code[match.start()] != " ":
            yield match.start()
