"""The rows of statements, and the long rows of items, that hold none of some places. They can be cut out."""

import re

from ratchets.languages.masks import Edit, end_before
from ratchets.languages.trees import MAX_DEPTH
from ratchets.sites import any_between

LONG_LIST = 10_000
"""Characters. A shorter row of items stays."""
_FLAT = r"[^()\[\]{};]{0,200}+"
"""Short brackets with no others in them have nothing to cut, and are passed over in one step."""
_DECLARATION = r"\s*+(?:function|class|export|import|const|let|var|interface)[ *]"
_STATEMENT_END = rf';(?!\s*+(?:else|while)\b)|\n(?<=[)\]"\d]\n)(?={_DECLARATION})'
_MARK = re.compile(rf"{_STATEMENT_END}|,|\((?:{_FLAT}\))?|\[(?:{_FLAT}\])?|\{{|\)|\]|\}}")
_BEFORE_DECLARATION, _BEFORE_BLOCK = re.compile(_DECLARATION), re.compile(r"\s*+\{")
_AFTER_PATTERN = r"\s*+(?:=(?!=)|from\b|\)\s*+=>|:)"
"""Braces before this may take an object or a module apart, and then each of their items is a use of it."""


class _Row:
    """Separators of one kind, with no place between them."""

    def __init__(self, at: int) -> None:
        self.first = self.second = self.last = at

    def add(self, at: int) -> None:
        if self.second == self.first:
            self.second = at
        self.last = at


class _Brackets:
    def __init__(self, opener: str, start: int) -> None:
        self.opener, self.start = opener, start
        self.rows: dict[str, _Row] = {}
        """By a separator, the row that is being read."""


class Runs:
    """Reads a mask once, from one bracket or separator to the next."""

    def __init__(self, code: str, places: list[int]) -> None:
        self._code, self._places = code, places
        self._cuts: list[Edit] = []

    def cuts(self, start: int, end: int) -> list[Edit]:
        """In order. Each reaches from a separator up to a later one in the same brackets."""
        opened = [_Brackets("{", start)]
        for match in _MARK.finditer(self._code, start, end):
            mark = match[0]
            if mark in (";", "\n"):
                self._end_statement(opened[-1], match.start())
            elif mark == ",":
                self._extend(opened[-1], ",", match.start())
            elif mark in ("(", "[", "{"):
                opened.append(_Brackets(mark, match.start()))
                if len(opened) > MAX_DEPTH:
                    return []
            elif mark in (")", "]", "}") and len(opened) > 1:
                closed = opened.pop()
                self._close(closed, match.end())
                if mark == "}" and self._ends_statement(closed.start, match.end()):
                    self._end_statement(opened[-1], match.end())
        self._end_rows(opened[0])
        return _outermost(self._cuts)

    def _ends_statement(self, start: int, end: int) -> bool:
        """Whether a declaration follows these braces, or they are one of a row of bare blocks."""
        code = self._code
        if _BEFORE_DECLARATION.match(code, end):
            return True
        return bool(_BEFORE_BLOCK.match(code, end)) and code.endswith(("}", ";"), 0, end_before(code, start))

    def _end_statement(self, brackets: _Brackets, at: int) -> None:
        if brackets.opener == "{":  # Not in the head of a loop.
            self._end_row(brackets, ",")
            self._extend(brackets, ";", at)

    def _extend(self, brackets: _Brackets, separator: str, at: int) -> None:
        row = brackets.rows.get(separator)
        if row and not any_between(self._places, row.last, at):
            row.add(at)
        else:
            self._end_row(brackets, separator)
            brackets.rows[separator] = _Row(at)

    def _close(self, brackets: _Brackets, end: int) -> None:
        is_long = end - brackets.start >= LONG_LIST
        if is_long and brackets.opener == "{" and re.compile(_AFTER_PATTERN).match(self._code, end):
            self._drop_cuts_from(brackets.start)
        else:
            self._end_rows(brackets)

    def _end_rows(self, brackets: _Brackets) -> None:
        for separator in list(brackets.rows):
            self._end_row(brackets, separator)

    def _end_row(self, brackets: _Brackets, separator: str) -> None:
        """The first item of a row stays: it may be the argument that names a variable."""
        row = brackets.rows.pop(separator, None)
        if not row:
            return
        if separator == "," and row.last - row.second >= LONG_LIST:
            self._cuts.append((row.second, row.last, ""))
        elif separator == ";" and row.first < row.last:
            self._cuts.append((row.first, row.last, "" if self._code[row.last] == ";" else ";"))

    def _drop_cuts_from(self, start: int) -> None:
        while self._cuts and self._cuts[-1][0] > start:
            self._cuts.pop()


def _outermost(cuts: list[Edit]) -> list[Edit]:
    found: list[Edit] = []
    for cut in sorted(cuts):
        if not found or cut[0] >= found[-1][1]:
            found.append(cut)
    return found
