"""The lines that would be one, had a formatter not wrapped them."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from ratchets.languages.masks import LITERAL, outside, overwritten

if TYPE_CHECKING:
    from ratchets.languages.source import Source

_LONGEST = 30
"""The most lines that may have been one."""
_LOOK_BACK = 80
_BEFORE_DATA = r"(?:[(\[{,=:?|&]|\b(?:return|yield|in|import|export|type|const|let|var))\Z"
_UNFINISHED = ("=", "=>", "&&", "||", "??", "+", "\\")
_CONTINUING = r"\??\.\w|[?:] |&&|\|\|"


class _Pair(NamedTuple):
    """Brackets that open and close on different lines."""

    first: int
    last: int
    is_body: bool


class Wrapping:
    def __init__(self, source: Source) -> None:
        strings = source.language.strings(source)
        holes = [(start, end, LITERAL * (end - start)) for start, end in strings]
        holes += [(start, end, " " * (end - start)) for start, end in outside(source.comments, strings)]
        self._code, self._starts = overwritten(source.text, sorted(holes)), source.line_starts
        self._pairs: list[_Pair] = []
        """An inner one comes before the one around it."""
        self._ends: dict[int, list[int]] = {}
        """For a line, those on which the partners of its brackets stand. Bodies are left out."""
        opened: list[int] = []
        for bracket in re.finditer(r"([(\[{])|[)\]}]", self._code):
            if bracket[1]:
                opened.append(bracket.start())
            elif opened:
                start = opened.pop()
                self._add(start, source.line_of(start), source.line_of(bracket.start()))

    def _add(self, start: int, first: int, last: int) -> None:
        if first == last:
            return
        before = self._code[max(start - _LOOK_BACK, 0) : start].rstrip()
        is_body = before.endswith("=>") or (self._code[start] == "{" and not re.search(_BEFORE_DATA, before))
        self._pairs.append(_Pair(first, last, is_body))
        if not is_body:
            self._ends.setdefault(first, []).append(last)
            self._ends.setdefault(last, []).append(first)

    def joined_with(self, line: int) -> set[int]:
        """The lines of the statement, or item of a list, that starts or ends on this one, and of the call around it.

        Blocks and functions' bodies are left out, and so is the inside of what is too long to have been one line.
        """
        first, last = self._statement(line)
        lines = set(range(first, last + 1))
        for pair in self._pairs:
            if pair.is_body and first <= pair.first and pair.last <= last:
                lines.difference_update(range(pair.first + 1, pair.last))
        if len(lines) > _LONGEST:
            lines = {first, last}
        around = self._around(first, last)
        if around and not around.is_body and around.last - around.first < _LONGEST:
            lines.add(around.first)
        return lines

    def _statement(self, line: int) -> tuple[int, int]:
        """The first and last of the lines that brackets and operators tie to this one."""
        tied, pending = {line}, [line]
        while pending:
            at = pending.pop()
            neighbours = set(self._ends.get(at, ()))
            if self._continues(at):
                neighbours.add(at - 1)
            if self._continues(at + 1):
                neighbours.add(at + 1)
            pending += neighbours - tied
            tied |= neighbours
        return min(tied), max(tied)

    def _around(self, first: int, last: int) -> _Pair | None:
        """The innermost brackets that open above these lines and close below them."""
        return next((pair for pair in self._pairs if pair.first < first and last < pair.last), None)

    def _continues(self, line: int) -> bool:
        """Whether an operator ties the line to the one above."""
        if not 1 < line < len(self._starts):
            return False
        above, own = (self._code[self._starts[at - 1] : self._starts[at]].strip() for at in (line - 1, line))
        return above.endswith(_UNFINISHED) or re.match(_CONTINUING, own) is not None
