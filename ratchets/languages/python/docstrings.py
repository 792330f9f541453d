"""Docstrings, found in the lexer's mask."""

import re
from bisect import bisect_left

from ratchets.languages.masks import between
from ratchets.languages.python.lexer import Tokens
from ratchets.sites import Span

_SIMPLE_HEADER = r"[^(\[:]*+(?:\((?:[^()]++|\([^()]*+\))*+\)[^(:{]*+)?:(?=[ \t]*+\n)"
_DEFINITIONS = [re.compile(rf"{word}(?<!\S{word})[\s\\](?P<header>{_SIMPLE_HEADER})?") for word in ("def", "class")]
"""Two searches for one word each are much quicker than one for either."""
_STRING = r'[rRuU]?"++'
_IN_BRACKETS = rf"\([\s(]*+(?:{_STRING}\s*+)++[\s)]*\)"
_SIDE_BY_SIDE = rf"{_STRING}(?:(?:[ \t]|\\\n)*+{_STRING})*+"
_DOCSTRING = re.compile(rf"[\s\\]*+({_IN_BRACKETS}|{_SIDE_BY_SIDE})[ \t]*+(?=[\n;]|\Z)")
_HEADER_MARK = r"[:()\[\]{}]"


def find(tokens: Tokens) -> list[Span]:
    """The strings that open the module, a class or a function, each with its prefix, and any brackets around them."""
    code = tokens.code
    bodies = [0]
    for definition in _DEFINITIONS:
        bodies += _bodies(code, definition)
    spans: list[Span] = []
    for body in sorted(bodies):
        if docstring := _DOCSTRING.match(code, body):
            start, end = docstring.span(1)
            if code[start] == "(":
                spans += _without_comments(start, end, tokens.comments)
            else:
                spans.append((start, end))
    return spans


def _bodies(code: str, definition: re.Pattern[str]) -> list[int]:
    """Where the body of each such definition starts."""
    starts = []
    at: int | None = 0
    while at is not None and (match := definition.search(code, at)):
        at = match.end() if match.lastgroup else _header_end(code, match.end())
        if at is not None:
            starts.append(at)
    return starts


def _header_end(code: str, at: int) -> int | None:
    """The offset after the first colon outside brackets."""
    depth = 0
    for mark in re.compile(_HEADER_MARK).finditer(code, at):
        if mark[0] != ":":
            depth += 1 if mark[0] in "([{" else -1
        elif depth <= 0:
            return mark.end()
    return None


def _without_comments(start: int, end: int, comments: list[Span]) -> list[Span]:
    first, last = bisect_left(comments, (start, 0)), bisect_left(comments, (end, 0))
    return between(start, end, comments[first:last])
