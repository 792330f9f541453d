"""The statements of a Python file that mention none of some words, found by their indentation in the mask."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ratchets.languages import runs
from ratchets.languages.abridging import places_of
from ratchets.languages.masks import Edit, end_before, left_open
from ratchets.languages.python import lexer, spellings
from ratchets.sites import Span, any_between

if TYPE_CHECKING:
    from ratchets.languages.source import Source

_MAX_INDENTS = 100
"""CPython's own limit."""
_LINE_START = r"\n(?<!\\\n)\f*+({indent})(?=[^\s)\]}}])"
_ANY_INDENT = r"[ \t]*+"
_CONTINUES = re.compile(r"\s*+(?:elif|else|except|finally|case)\b")
_DECORATOR = re.compile(r"\s*+@")


def find(source: Source, words: set[str]) -> list[Edit]:
    """Imports always stay. A file that looks broken stays whole."""
    tokens = source.once(lexer.tokens)
    if tokens.suspect:
        return []
    places = places_of("import", tokens.code)
    for word in words:
        places += places_of(word, source.text)
    places += spellings.unusual_places(source)
    return list(_Cutter(tokens.code, sorted(places)).in_block((0, len(tokens.code)), indent="", depth=0))


class _Cutter:
    """Each stretch but the file's first starts with the line break before it."""

    def __init__(self, code: str, places: list[int]) -> None:
        self._code, self._places = code, places

    def in_block(self, block: Span, indent: str, depth: int) -> Iterator[Edit]:
        """A row of statements gives way to one `0`, so that no block is left empty."""
        kept_to, block_end = block
        stub = f"\n{indent}0"
        for clauses in self._statements(block, indent):
            start, end = clauses[0][0], clauses[-1][1]
            if any_between(self._places, start, end):
                if kept_to < start:
                    yield kept_to, start, stub
                for clause in clauses:
                    yield from self._in_clause(clause, depth)
                kept_to = end
        if kept_to < block_end:
            yield kept_to, block_end, stub

    def _statements(self, block: Span, indent: str) -> Iterator[list[Span]]:
        """Each as its clauses: an `if` and its `else`, or a decorator and its `def`."""
        start, block_end = block
        clauses: list[Span] = []
        for line in self._logical_lines(block, indent):
            clauses.append((start, line.start()))
            if not _CONTINUES.match(self._code, line.end()) and not _DECORATOR.match(self._code, start, line.start()):
                yield clauses
                clauses = []
            start = line.start()
        yield [*clauses, (start, block_end)]

    def _in_clause(self, clause: Span, depth: int) -> Iterator[Edit]:
        start, end = clause
        body = next(self._logical_lines(clause, _ANY_INDENT), None)
        header_end = body.start() if body else end
        if header_end - start >= runs.LONG_LIST:
            yield from self._in_long_line(start, header_end)
        if body and depth < _MAX_INDENTS:
            yield from self.in_block((body.start(), end), body[1], depth + 1)

    def _in_long_line(self, start: int, end: int) -> Iterator[Edit]:
        """Its rows of items, and the comments below it, whose parse takes the square of their number in time."""
        if "import" not in self._code[start:end]:
            yield from runs.Runs(self._code, self._places).cuts(start, end)
        line_end = self._code.find("\n", end_before(self._code, end), end)
        if line_end >= start and not any_between(self._places, line_end, end):
            yield line_end, end, ""

    def _logical_lines(self, stretch: Span, indent: str) -> Iterator[re.Match[str]]:
        """The starts of those with this indentation, after the first of the stretch."""
        counted_to, end = stretch
        open_brackets = 0
        for line in re.compile(_LINE_START.format(indent=indent)).finditer(self._code, counted_to + 1, end):
            open_brackets += left_open(self._code[counted_to : line.start()])
            counted_to = line.start()
            if not open_brackets:
                yield line
