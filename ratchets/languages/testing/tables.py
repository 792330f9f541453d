"""How many cases a test's table, or a loop's list, has."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from ratchets.languages.masks import closed_at
from ratchets.languages.testing.code import Code
from ratchets.sites import Span

_MAX_NAMES = 3
"""How many names are followed from a table to its rows."""

_NAME = re.compile(r"(?:self\.|Object\.(?:entries|values|keys)\(|enumerate\()?([\w$]+)(?:\.(?:items|values)\(\)|\))?")
_SPREAD = re.compile(r"\*|\.\.\.")
_TYPE = r"\b(?:as|satisfies)\b"


class Tables:
    def __init__(self, code: Code, skipped: Sequence[int] = ()) -> None:
        """A row that reaches over one of the `skipped` offsets, which are in order, is no case."""
        self._code, self._skipped = code, skipped
        self._values: dict[str, list[int]] = {}
        self._counted: dict[int, int] = {}

    def cases(self, table: Span, depth: int = 0) -> int:
        """One, unless the rows are written out, there or where the table's name is assigned."""
        code = self._code
        start, end = code.trimmed(table[0], code.find(_TYPE, *table)[0])
        if code.mask[start:end] == "range(0)":
            return 0
        if code.is_bracketed((start, end), "([{"):
            return self._rows(start, end, depth)
        name = _NAME.fullmatch(code.mask, start, end)
        return self._cases_of_name(name[1], start, depth) if name and depth < _MAX_NAMES else 1

    def _rows(self, start: int, end: int, depth: int) -> int:
        code = self._code
        if code.find(r"\bfor\b", start + 1, end - 1)[0] < end - 1:
            return 1
        rows = code.items((start, end))
        if code.mask[start] == "(" and len(rows) == 1 and not code.follows(end - 1, ","):
            return self.cases(rows[0], depth + 1) if depth < _MAX_NAMES else 1
        distinct = {code.written(row): row for row in rows}
        return sum(self._cases_of_row(row, depth) for row in distinct.values())

    def _cases_of_row(self, row: Span, depth: int) -> int:
        if bisect_left(self._skipped, row[0]) < bisect_left(self._skipped, row[1]):
            return 0
        spread = _SPREAD.match(self._code.mask, row[0])
        return self.cases((spread.end(), row[1]), depth + 1) if spread and depth < _MAX_NAMES else 1

    def _cases_of_name(self, name: str, used_at: int, depth: int) -> int:
        """By the last assignment before its use. An empty list may be filled later, so it counts as one."""
        code = self._code
        if name not in self._values:
            self._values[name] = [at for at in map(code.assigned_at, code.places(name)) if at is not None]
        earlier = bisect_left(self._values[name], used_at)
        if not earlier:
            return 1
        start = self._values[name][earlier - 1]
        if not code.mask.startswith(("(", "[", "{"), start):
            return 1
        if start not in self._counted:
            self._counted[start] = max(self._rows(start, closed_at(code.mask, start), depth + 1), 1)
        return self._counted[start]
