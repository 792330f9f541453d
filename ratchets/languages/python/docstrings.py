"""Docstrings, found in the lexer's skeleton."""

import re
from bisect import bisect_left

from ratchets.languages.masks import between
from ratchets.languages.python.lexer import STRING, Tokens
from ratchets.sites import Span

_DEFINITIONS = (re.compile(r"def[\s\\]"), re.compile(r"class[\s\\]"))
"""Two searches for one word each are much quicker than one for either."""
_IN_BRACKETS = r"\([\s(]*+[rRuU]?\0(?:\s*+[rRuU]?\0)*+[\s)]*\)"
_SIDE_BY_SIDE = r"[rRuU]?\0(?:(?:[ \t]|\\\n)*+[rRuU]?\0)*+"
_DOCSTRING = re.compile(rf"[\s\\]*+({_IN_BRACKETS}|{_SIDE_BY_SIDE})[ \t]*+(?=[\n;]|\Z)")
_SIMPLE_HEADER = re.compile(r"[^(\[:]*+\((?:[^()]++|\([^()]*+\))*+\)[^(:{]*+:(?=[ \t]*+\n)")
_HEADER_MARK = re.compile(r"[:()\[\]{}]")


def find(tokens: Tokens) -> list[Span]:
    """The strings that open the module, a class or a function, each with its prefix, and any brackets around them."""
    skeleton = tokens.skeleton
    spans: list[Span] = []
    counted_to = strings_before = 0
    for body in _bodies(skeleton):
        if docstring := _DOCSTRING.match(skeleton, body):
            strings_before += skeleton.count(STRING, counted_to, body)
            counted_to = body
            shape = docstring[1]
            parts = tokens.strings[strings_before : strings_before + shape.count(STRING)]
            if shape == STRING:
                spans += parts
            elif parts:
                spans += _with_surroundings(parts, shape, tokens.comments)
    return spans


def _bodies(skeleton: str) -> list[int]:
    """Where the module's, and each definition's, body starts."""
    starts = [0]
    keywords = sorted(keyword.span() for pattern in _DEFINITIONS for keyword in pattern.finditer(skeleton))
    for at, keyword_end in keywords:
        ends_a_name = at > 0 and not skeleton[at - 1].isspace()
        if at < starts[-1] or ends_a_name:
            continue
        simple = _SIMPLE_HEADER.match(skeleton, keyword_end)
        body = simple.end() if simple else _header_end(skeleton, keyword_end)
        if body is None:
            break
        starts.append(body)
    return starts


def _header_end(skeleton: str, at: int) -> int | None:
    """The offset after the first colon outside brackets."""
    depth = 0
    for mark in _HEADER_MARK.finditer(skeleton, at):
        if mark[0] != ":":
            depth += 1 if mark[0] in "([{" else -1
        elif depth <= 0:
            return mark.end()
    return None


def _with_surroundings(parts: list[Span], shape: str, comments: list[Span]) -> list[Span]:
    """The span that `shape`, a piece of the skeleton around the strings `parts`, has in the text, less its comments."""
    start, end = parts[0][0], parts[-1][1]
    first, last = bisect_left(comments, (start, 0)), bisect_left(comments, (end, 0))
    # Step outwards over each character of the shape, and over the comments that the skeleton lacks.
    for _ in shape.partition(STRING)[0]:
        if first and comments[first - 1][1] == start:
            first -= 1
            start = comments[first][0]
        start -= 1
    for _ in shape.rpartition(STRING)[2]:
        if last < len(comments) and comments[last][0] == end:
            end = comments[last][1]
            last += 1
        end += 1
    return between(start, end, comments[first:last])
