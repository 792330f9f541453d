"""Top-level definitions, found by their place at the margin.

The files that are asked about are long, and a parse would cost more than the rest of the check.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ratchets.languages.base import Named
from ratchets.languages.masks import outside
from ratchets.sites import Span

if TYPE_CHECKING:
    from ratchets.languages.source import Source

_AT_MARGIN = r"(?<=\n)(?=[^\s)\]}>{])"


def at_margin(source: Source, header: str, strings: list[Span]) -> Iterator[Named]:
    """The statements that start in the first column with `header`, whose last group that matches holds the name."""
    code = source.without(sorted([*strings, *outside(source.comments, strings)]))
    first_line = 0
    for statement in _statements(code, header):
        if named := re.match(header, statement):
            next_line = first_line + statement.rstrip().count("\n") + 1
            yield Named(named[named.lastindex or 0], source.line_starts[first_line], source.line_starts[next_line] - 1)
        first_line += statement.count("\n")


def _statements(code: str, header: str) -> list[str]:
    """A line at the margin starts one, unless a bracket is open and the line is no `header`."""
    statements: list[list[str]] = []
    open_brackets = 0
    for part in re.split(_AT_MARGIN, code):
        if open_brackets <= 0 or re.match(header, part):
            statements.append([])
            open_brackets = 0
        statements[-1].append(part)
        open_brackets += sum(map(part.count, "([{")) - sum(map(part.count, ")]}"))
    return ["".join(parts) for parts in statements]
