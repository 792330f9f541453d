"""Tells comments and strings from code, many times faster than a parse. It is Python's only source of both."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from ratchets.languages.masks import is_paired
from ratchets.languages.python import strings
from ratchets.sites import Span

if TYPE_CHECKING:
    from ratchets.languages.source import Source

STRING = "\0"
"""Stands for a whole string in a skeleton."""

_TOKEN = re.compile("|".join((r"#[^\n]*+", strings.pattern('"'), strings.pattern("'"))), re.DOTALL)


class Tokens(NamedTuple):
    comments: list[Span]
    strings: list[Span]
    """From the opening quote; see `strings.prefix`. A formatted string is whole, its fields included."""
    skeleton: str
    """The code, with `STRING` for each string and without the comments."""
    suspect: bool
    """A string does not end, brackets do not pair, or there is a conflict marker."""


def tokens(source: Source) -> Tokens:
    text, search = source.text, _TOKEN.search
    comments: list[Span] = []
    literals: list[Span] = []
    code: list[str] = []
    all_ended = True
    at = 0
    while match := search(text, at):
        start, end = match.span()
        code.append(text[at:start])
        if text[start] == "#":
            comments.append((start, end))
        else:
            if end - start == 1:  # The regex gave up after the opening quote.
                found_end = strings.end_of(text, start, comments)
                all_ended = found_end is not None
                end = found_end or len(text)
            literals.append((start, end))
            code.append(STRING)
        at = end
    skeleton = "".join(code) + text[at:]
    suspect = not all_ended or not is_paired(skeleton) or "<<<<<<<" in skeleton
    return Tokens(comments, literals, skeleton, suspect)
