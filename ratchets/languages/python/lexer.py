"""Tells comments and strings from code, many times faster than a parse. It is Python's only source of both."""

from __future__ import annotations

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING

from ratchets.languages.masks import LITERAL, Lexed, is_paired
from ratchets.languages.python import strings
from ratchets.sites import Span

if TYPE_CHECKING:
    from ratchets.languages.source import Source

_CODE = r"""[^#"'\0]*+"""
"""A stray NUL is taken for a literal. With it, the set becomes a table, which is read twice as fast."""
_TOKEN = "|".join((r"#[^\n]*+", strings.pattern('"'), strings.pattern("'"), r"\0", r"\Z"))
_CODE_AND_TOKEN = re.compile(f"({_CODE})({_TOKEN})", re.DOTALL)
_WINDOW = 30_000
"""Characters. The text is split a window at a time, so that its pieces never take much memory."""


class Tokens(Lexed):
    """A string starts at its opening quote; see `strings.prefix`. A formatted one is whole, its fields included."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._edges = array("l", [0])
        """Where each stretch of code starts, and then the token after it."""
        self._comments_in_fields: list[Span] = []
        self._masked: list[str] = []
        self._only_code: list[str] = []
        self._all_ended = True
        while self._edges[-1] < len(text):
            self._read_window()
            self._read_token()
        self.code = "".join(self._masked)
        only_code = " ".join(self._only_code)
        self.suspect = not self._all_ended or not is_paired(only_code) or "<<<<<<<" in only_code
        """A string does not end, brackets do not pair, or there is a conflict marker."""
        del self._masked, self._only_code

    @cached_property
    def comments(self) -> list[Span]:
        code = self.code
        found = [span for span in self._spans() if code[span[0]] != LITERAL]
        return sorted(found + self._comments_in_fields) if self._comments_in_fields else found

    @cached_property
    def strings(self) -> list[Span]:
        return list(self.each_string())

    def each_string(self) -> Iterator[Span]:
        return (span for span in self._spans() if self.code[span[0]] == LITERAL)

    def is_in_formatted_string(self, offset: int) -> bool:
        if self.code[offset] != LITERAL:
            return False
        quote = self._edges[bisect_right(self._edges, offset) - 1]
        return strings.is_formatted(self._text, quote)

    def _spans(self) -> Iterator[Span]:
        """Of the comments and strings."""
        return zip(self._edges[1::2], self._edges[2::2], strict=False)

    def _read_window(self) -> None:
        """All of its tokens but the last, which may be cut off or need a closer look."""
        start = self._edges[-1]
        pieces = _CODE_AND_TOKEN.split(self._text[start : start + _WINDOW])
        del pieces[::3]  # Nothing stands between two matches.
        while pieces and not pieces[-1]:  # The end of the window matches as an empty token.
            del pieces[-2:]
        self._add(pieces[:-2])

    def _read_token(self) -> None:
        """The next token, however long or intricate it is. After the last, the rest of the code."""
        text, at = self._text, self._edges[-1]
        match = _CODE_AND_TOKEN.match(text, at)
        assert match
        start, end = match.span(2)
        if start == end:
            self._add([text[at:]])
            return
        if end == len(text) and text[start] in "\"'":  # The regex takes the rest where it gives up.
            found_end = strings.end_of(text, start, self._comments_in_fields)
            self._all_ended = found_end is not None
            end = found_end or len(text)
        self._add([text[at:start], text[start:end]])

    def _add(self, pieces: list[str]) -> None:
        """They are code and tokens in turn."""
        self._edges.fromlist(list(accumulate(map(len, pieces), initial=self._edges.pop())))
        self._only_code.append(" ".join(pieces[::2]))
        pieces[1::2] = [(" " if token[0] == "#" else LITERAL) * len(token) for token in pieces[1::2]]
        self._masked.append("".join(pieces))


def tokens(source: Source) -> Tokens:
    return Tokens(source.text)


def checked(source: Source) -> Tokens:
    """The source's `tokens`. Raises `Unmeasurable` where they look wrong and the parsers reject the file."""
    found = source.once(tokens)
    if found.suspect and not source.lenient:
        source.language.parse(source)
    return found
