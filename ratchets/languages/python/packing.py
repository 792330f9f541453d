"""Statements that share a line with an earlier one. Black and ruff leave none."""

import re
from collections.abc import Iterator

from ratchets.languages.masks import LITERAL, closed_at, left_open

_AFTER_SEMICOLON = re.compile(r";[ \t]*+[^\s\\]")
_KEYWORD = r"(?:if|elif|else|for|while|try|except|finally|with|def|class|async)\b|case[ \t](?![ \t]*+[=:])"
_PLAIN_HEADER = r"(?:[^:\n\\(\[{]++|\([^()]*+(?:\([^()]*+\)[^()]*+)*+\)|\[[^\[\]]*+\])*+:?[ \t]*+\n"
"""The rest of the usual header, which has no colon outside its brackets but at its end."""
_UNUSUAL_HEADER = re.compile(rf"\n(?<!\\\n)[ \t]*+(?:{_KEYWORD})(?!{_PLAIN_HEADER})")
_UP_TO_BRACKET = re.compile(r"(?:[^\n\\(\[{]++|\\\n?)*+")
_BEFORE_BODY = re.compile(r"(?:\blambda\b[^:\n]*+:|:=|[^:])*+:[ \t]*+(?!\.\.\.[ \t]*+\Z)[^\s\\]")
"""A header with a body on its line. Formatters put a lone `...` there."""


def count(mask: str) -> int:
    with_bodies = [header for header in _unusual_headers(f"\n{mask}") if _BEFORE_BODY.match(header)]
    return len(_AFTER_SEMICOLON.findall(mask)) + len(with_bodies)


def _unusual_headers(code: str) -> Iterator[str]:
    """What follows each keyword. One that stands in brackets belongs to an expression."""
    at = open_brackets = 0
    while keyword := _UNUSUAL_HEADER.search(code, at):
        open_brackets = max(open_brackets + left_open(code[at : keyword.end()]), 0)
        at = keyword.end()
        if not open_brackets:
            header, at = _rest_of_line(code, at)
            yield header


def _rest_of_line(code: str, at: int) -> tuple[str, int]:
    """Its code and its end. A literal stands for each pair of brackets, whose colons are those of slices and such."""
    parts = []
    while part := _UP_TO_BRACKET.match(code, at):
        parts.append(part[0])
        at = part.end()
        if not code.startswith(("(", "[", "{"), at):
            break
        at = closed_at(code, at)
    return LITERAL.join(parts), at
