"""One file's bytes, and what is worked out from them once for all rules."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar
from zlib import crc32

from ratchets.errors import PastLimit, Unmeasurable
from ratchets.fingerprints import fingerprint
from ratchets.languages import language_of
from ratchets.languages.lines import LineStarts
from ratchets.languages.masks import Lexed
from ratchets.sites import Site, Span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

T = TypeVar("T")

MAX_BYTES = 10_000_000
_SNIFFED_BYTES = 8000
_LONGEST_LINE, _LONGEST_STATEMENT = 1000, 30
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")


class Source:
    """A file, whether it comes from the work tree, the index or a commit."""

    def __init__(self, path: str, data: bytes, size: int | None = None) -> None:
        """`data` is the start of the file where `size` is above `MAX_BYTES`."""
        self.path, self._data = path, data
        self.size = len(data) if size is None else size
        self.language = language_of(path)
        self.note = ""
        """A syntax diagnostic that does not stop the count."""
        self.has_doubtful_tree = False
        """Whether its syntax tree has errors, and no authority says that the file is valid."""
        self.lenient = False
        """Whether a best guess is wanted for broken source."""
        self.counts_only = False
        """Whether the sites of the next scan will only be counted.

        Their keys and exemptions are then as always, but one site may stand for several, with their summed weight.
        They may lack a position, a fingerprint, a context and a reach, and none only covers others.
        """
        self._memo: dict[object, Any] = {}
        self._failures: dict[object, Unmeasurable] = {}
        self._contexts: dict[tuple[int, int], tuple[int, int, int]] = {}
        """By a site's first and last line."""

    @property
    def data(self) -> bytes:
        if self.size > len(self._data):
            raise PastLimit(f"it has {self.size:,} bytes and the limit is {MAX_BYTES:,}; split it or exclude it")
        return self._data

    @property
    def is_utf16(self) -> bool:
        return self._data.startswith(_UTF16_MARKS)

    @property
    def is_binary(self) -> bool:
        """Git's test, a NUL near the start, except that UTF-8 text may hold a stray one."""
        start = self._data[:_SNIFFED_BYTES]
        if 0 not in start:
            return False
        has_many = start.count(0) * 10 > len(start)
        is_utf8 = "\ufffd" not in start.decode(errors="replace")[:-1]  # The last character may be cut in two.
        return has_many or not is_utf8

    @cached_property
    def text(self) -> str:
        if self.is_utf16:
            raise Unmeasurable("it is UTF-16; save it as UTF-8 or exclude it")
        if self.is_binary:
            raise Unmeasurable("it holds binary data or UTF-16; save it as UTF-8 or exclude it")
        return self.language.decode(self.data)

    def with_text(self, text: str) -> Source:
        """A file of the same path and language that holds another text."""
        other = Source(self.path, b"")
        other.text, other.language, other.lenient = text, self.language, self.lenient
        return other

    def once(self, work: Callable[[Source], T]) -> T:
        """`work(self)`, shared by every rule that asks, its failure too."""
        if work in self._memo:
            known: T = self._memo[work]
            return known
        if work in self._failures:
            raise self._failures[work]
        try:
            result = self._memo[work] = work(self)
        except Unmeasurable as error:
            kind = PastLimit if isinstance(error, PastLimit) else Unmeasurable
            self._failures[work] = kind(error.cause, error.line)  # Its traceback would keep a tree alive.
            raise
        return result

    def close(self) -> None:
        """Free the syntax tree now: results refer back to their source, so they would wait for the collector.

        The lexer's results and the copies of the text are kept, since they are light and often asked for again.
        """
        for result in self._memo.values():
            if isinstance(result, Source):
                result.close()
        self._memo = {work: result for work, result in self._memo.items() if isinstance(result, (Lexed, str))}
        self._failures.clear()

    @property
    def tree(self) -> SgNode:
        return self.once(self.language.parse)

    @property
    def comments(self) -> list[Span]:
        return self.once(self.language.comments)

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def line_starts(self) -> LineStarts:
        return LineStarts(self.text)

    @property
    def line_count(self) -> int:
        return len(self.line_starts) - 1

    def line(self, number: int) -> str:
        """One line's text, from 1. It is empty outside the file."""
        starts = self.line_starts
        return self.text[starts[number - 1] : starts[number] - 1] if 0 < number < len(starts) else ""

    def line_length(self, number: int) -> int:
        return self.line_starts[number] - self.line_starts[number - 1] - 1

    def line_of(self, offset: int) -> int:
        """From 1."""
        return self.line_starts.line_of(offset)

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset, from 1."""
        line = self.line_starts.line_of(offset)
        return line, offset - self.line_starts[line - 1] + 1

    def without(self, holes: Iterable[Span], start: int = 0, end: int | None = None) -> str:
        """The text from `start` to `end` without the holes, which are in order. Line breaks stay."""
        text = self.text
        kept: list[str] = []
        for first, last in holes:
            kept += (text[start:first], "\n" * text.count("\n", first, last))
            start = last
        return "".join(kept) + text[start:end]

    def code(self, start: int, end: int) -> str:
        """The text between two offsets without its comments."""
        comments = self.comments
        first, last = bisect_left(comments, (start, 0)), bisect_left(comments, (end, 0))
        if first and comments[first - 1][1] > start:  # The stretch starts inside a comment.
            first -= 1
        if first == last:
            return self.text[start:end]
        return self.without([(max(a, start), min(b, end)) for a, b in comments[first:last]], start, end)

    def in_comment(self, offset: int) -> bool:
        before = bisect_left(self.comments, (offset + 1, 0))
        return before > 0 and offset < self.comments[before - 1][1]

    def code_on(self, line: int) -> str:
        """One line's code, stripped."""
        return self.code(self.line_starts[line - 1], self.line_starts[line] - 1).strip()

    def statement_at(self, offset: int) -> str:
        """The code on a line, with the nearby lines over which its brackets reach, so that wrapping changes nothing."""
        line = self.line_of(offset)
        if self.line_length(line) > _LONGEST_LINE:
            return self.text[max(offset - _LONGEST_LINE // 2, 0) : offset + _LONGEST_LINE // 2]
        code = self.code_on(line)
        first = last = line
        while last - first < _LONGEST_STATEMENT and len(code) < _LONGEST_LINE:
            depth = code.count("(") + code.count("[") - code.count(")") - code.count("]")
            if depth > 0 and last < self.line_count:
                last += 1
                code += self.code_on(last)
            elif depth < 0 and first > 1:
                first -= 1
                code = self.code_on(first) + code
            else:
                break
        return code

    def site(self, key: str, start: int, end: int, identity: str | None = None, detail: str = "") -> Site:
        """A site whose fingerprint stands for `identity`, by default its own code."""
        if self.counts_only:  # Exemptions go by lines.
            return Site(self.path, key, self.line_of(start), end_line=self.line_of(end), detail=detail)
        (line, column), (end_line, end_column) = self.position(start), self.position(end)
        context = self._contexts.get((line, end_line)) or self._context(line, end_line)
        mark = fingerprint(self.code(start, end) if identity is None else identity)
        return Site(self.path, key, line, column, end_line, end_column, mark, 1, context, detail)

    def _context(self, line: int, end_line: int) -> tuple[int, int, int]:
        """Checksums of a line, and of the nearest ones above it and below `end_line` that are not blank."""
        above = self._first_filled(range(line - 1, 0, -1))
        below = self._first_filled(range(end_line + 1, self.line_count + 1))
        context = _checksum(self.line(line)), _checksum(above), _checksum(below)
        self._contexts[line, end_line] = context
        return context

    def _first_filled(self, numbers: range) -> str:
        for number in numbers:
            if line := self.line(number).strip():
                return line
        return ""


def _checksum(line: str) -> int:
    return crc32(line.strip().encode(errors="replace"))
