"""The code around a place, in a form that stays the same when a formatter wraps it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from ratchets.fingerprints import fingerprint

if TYPE_CHECKING:
    from ratchets.languages.source import Source

_UNFINISHED = ("(", "[", "<", ",", "=", "=>", "|", "&", "?", "+")
_CONTINUING = (")", "]", ">", "|", "&", ".", "?", ":", "+", "extends ")
_MOST_LINES, _LONGEST_LINE, _LONGEST_ITEM = 60, 1000, 300
_LAST_LABEL = re.compile(r"(?s).*((?<![\w$])[\w$]++\??:|\):|->)")
"""What starts a parameter, a property or a return type."""


class _Statement(NamedTuple):
    start: int
    fingerprint: str
    head: str
    """The fingerprint of what stands before its first round bracket, such as `def load`."""


class Unwrapped:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._code: dict[int, str] = {}
        self._statements: dict[int, _Statement] = {}
        """Both are by line, and hold what was asked for."""

    def identity(self, offset: int) -> str:
        """Stands for the statement at an offset.

        In a signature, it stands only for the function's name and the one parameter, so that the others may change.
        """
        source = self._source
        line = source.line_of(offset)
        if source.line_length(line) > _LONGEST_LINE:
            return source.statement_at(offset)
        if line not in self._statements:
            self._statements[line] = self._statement(line)
        statement = self._statements[line]
        before = source.code(max(statement.start, offset - _LONGEST_ITEM), offset)
        label = _LAST_LABEL.match(before)
        return statement.head + before[label.start(1) :] if label else statement.fingerprint

    def _statement(self, line: int) -> _Statement:
        """The lines that a bracket, a comma or an operator ties to this one."""
        first = last = line
        while first > max(line - _MOST_LINES, 1) and self._is_tied(first - 1, first):
            first -= 1
        while last < min(line + _MOST_LINES, self._source.line_count) and self._is_tied(last, last + 1):
            last += 1
        code = "".join(map(self._code_on, range(first, last + 1)))
        return _Statement(self._source.line_starts[first - 1], fingerprint(code), fingerprint(code.partition("(")[0]))

    def _is_tied(self, above: int, below: int) -> bool:
        return self._code_on(above).endswith(_UNFINISHED) or self._code_on(below).startswith(_CONTINUING)

    def _code_on(self, line: int) -> str:
        if line not in self._code:
            self._code[line] = self._source.code_on(line)[:_LONGEST_LINE]
        return self._code[line]
