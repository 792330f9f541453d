"""Top-level definitions, found by their place at the margin.

The files that are asked about are long, and a parse would cost more than the rest of the check.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ratchets.languages.base import Named
from ratchets.languages.masks import end_before, left_open
from ratchets.sites import Span

if TYPE_CHECKING:
    from ratchets.languages.source import Source

_AT_MARGIN = r"\n(?=[^\s)\]}>{])"


def at_margin(source: Source, header: str, code: str) -> Iterator[Named]:
    """The statements that start in the first column with `header`, whose last group that matches holds the name.

    `code` is the mask of the source.
    """
    for start, end in _statements(code, re.compile(header)):
        if named := re.compile(header).match(code, start, end):
            line_end = source.text.find("\n", end_before(code, end))
            yield Named(named[named.lastindex or 0], start, len(code) if line_end < 0 else line_end)


def _statements(code: str, header: re.Pattern[str]) -> Iterator[Span]:
    """A line at the margin starts one, unless a bracket is open and the line is no `header`."""
    start = counted_to = open_brackets = 0
    for line_break in re.finditer(_AT_MARGIN, code):
        margin = line_break.end()
        if not header.match(code, margin):
            open_brackets += left_open(code[counted_to:margin])
            counted_to = margin
            if open_brackets > 0:
                continue
        yield start, margin
        start = counted_to = margin
        open_brackets = 0
    yield start, len(code)
