"""The lines that would be one, had a formatter not wrapped them."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from ratchets.languages.base import outside
from ratchets.languages.masks import LITERAL, overwritten

if TYPE_CHECKING:
    from ratchets.languages.source import Source

_LONGEST, _LOOK_BACK = 30, 80
_BEFORE_DATA = r"(?:[(\[{,=:?|&]|\b(?:return|yield|in|import|export|type|const|let|var))\Z"
_UNFINISHED, _CONTINUING = ("=", "=>", "&&", "||", "??", "+", "\\"), r"\??\.\w|[?:] |&&|\|\|"


class _Pair(NamedTuple):
    """Brackets that open and close on different lines."""

    first: int
    last: int
    is_body: bool


class Wrapping:
    def __init__(self, source: Source) -> None:
        strings = source.language.strings(source)
        holes = [(a, b, LITERAL * (b - a)) for a, b in strings]
        holes += [(a, b, " " * (b - a)) for a, b in outside(source.comments, strings)]
        self._code, self._starts = overwritten(source.text, sorted(holes)), source.line_starts
        self._pairs: list[_Pair] = []
        """An inner one comes before the one around it."""
        self._ends: dict[int, list[int]] = {}
        opened: list[int] = []
        for bracket in re.finditer(r"([(\[{])|[)\]}]", self._code):
            if bracket[1]:
                opened.append(bracket.start())
            elif opened:
                start = opened.pop()
                self._add(start, source.position(start)[0], source.position(bracket.start())[0])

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
        edges, pending = {line}, [line]
        while pending:
            at = pending.pop()
            linked = [*self._ends.get(at, ()), *[at - 1] * self._continues(at), *[at + 1] * self._continues(at + 1)]
            pending += set(linked) - edges
            edges.update(linked)
        first, last = min(edges), max(edges)
        lines = set(range(first, last + 1))
        for pair in self._pairs:
            if pair.is_body and first <= pair.first and pair.last <= last:
                lines.difference_update(range(pair.first + 1, pair.last))
        around = next((pair for pair in self._pairs if pair.first < first and last < pair.last), None)
        call = {around.first} if around and not around.is_body and around.last - around.first < _LONGEST else set()
        return (lines if len(lines) <= _LONGEST else {first, last}) | call

    def _continues(self, line: int) -> bool:
        """Whether an operator ties the line to the one above."""
        if not 1 < line < len(self._starts):
            return False
        above, own = (self._code[self._starts[at - 1] : self._starts[at]].strip() for at in (line - 1, line))
        return above.endswith(_UNFINISHED) or re.match(_CONTINUING, own) is not None
