"""The line around a place as it would be, had no formatter wrapped it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ratchets.fingerprints import fingerprint

if TYPE_CHECKING:
    from ratchets.languages.source import Source

_UNFINISHED = ("(", "[", "<", ",", "=", "=>", "|", "&", "?", "+")
_CONTINUING = (")", "]", ">", "|", "&", ".", "?", ":", "+", "extends ")
_MOST_LINES, _LONGEST_LINE = 60, 1000


class Unwrapped:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._code: dict[int, str] = {}
        self._fingerprints: dict[int, str] = {}
        """Both are by line, and hold what was asked for."""

    def fingerprint_at(self, offset: int) -> str:
        line = self._source.line_of(offset)
        if len(self._source.lines[line - 1]) > _LONGEST_LINE:
            return fingerprint(self._source.statement_at(offset))
        if line not in self._fingerprints:
            self._fingerprints[line] = fingerprint(self._around(line))
        return self._fingerprints[line]

    def _around(self, line: int) -> str:
        """The code of the lines that a bracket, a comma or an operator ties to this one."""
        first = last = line
        while first > max(line - _MOST_LINES, 1) and self._is_tied(first - 1, first):
            first -= 1
        while last < min(line + _MOST_LINES, len(self._source.lines)) and self._is_tied(last, last + 1):
            last += 1
        return "".join(map(self._code_on, range(first, last + 1)))

    def _is_tied(self, above: int, below: int) -> bool:
        return self._code_on(above).endswith(_UNFINISHED) or self._code_on(below).startswith(_CONTINUING)

    def _code_on(self, line: int) -> str:
        if line not in self._code:
            self._code[line] = self._source.code_on(line)[:_LONGEST_LINE]
        return self._code[line]
