"""Masks: copies of a text in which only code is left, at the same offsets. Lexers make them."""

from __future__ import annotations

import re
from array import array
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from io import StringIO
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple

from ratchets.errors import Unmeasurable
from ratchets.sites import Span

if TYPE_CHECKING:
    from ratchets.languages.source import Source

LITERAL = '"'
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_PARTNERS = _CLOSERS | {right: left for left, right in _CLOSERS.items()}
_NO_BRACKETS = bytes(range(256)).translate(None, b"()[]{}")
_ALL_ROUND = bytes.maketrans(b"[]{}", b"()()")
_STEP_BACK = 200
_BRACKET = r"[()\[\]{}]"


Edit = tuple[int, int, str]
"""The start and end of a stretch of text, and what stands in its place."""


class Fault(NamedTuple):
    """Where source is plainly broken, and how."""

    offset: int
    cause: str


class Lexed:
    """What a lexer found in a text. It does not refer to its source."""

    code: str
    """As long as the text, with spaces for comments and `LITERAL` for each character of a literal."""


class Tokens(Lexed):
    def __init__(self, comments: list[Span], strings: list[Edit], code: str, fault: Fault | None) -> None:
        self.comments, self.code, self.fault = comments, code, fault
        self._string_starts = array("l", map(itemgetter(0), strings))
        self._string_ends = array("l", map(itemgetter(1), strings))

    @cached_property
    def strings(self) -> list[Span]:
        return list(zip(self._string_starts, self._string_ends, strict=True))


@lru_cache(maxsize=256)
def _filling(length: int) -> str:
    """Shared, since a file of data holds a million strings."""
    return LITERAL * length


class Scan:
    """What a lexer has found in a text so far, in order."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.comments: list[Span] = []
        self.strings: list[Edit] = []
        """The holes that are strings."""
        self.holes: list[Edit] = []
        """Everything that is not code, with what stands for it in the mask."""
        self.unended: list[int] = []
        """The starts of the literals and comments that do not end."""

    def add_comment(self, start: int, end: int) -> None:
        self.comments.append((start, end))
        self.holes.append((start, end, " " * (end - start)))

    def add_string(self, start: int, end: int, masked: str = "") -> None:
        """`masked` is what stands for it in the mask, where that is not all `LITERAL`."""
        hole = (start, end, masked or _filling(end - start))
        self.strings.append(hole)
        self.holes.append(hole)

    def add_literal(self, start: int, end: int) -> None:
        """One that is no string, such as a regex."""
        self.holes.append((start, end, LITERAL * (end - start)))

    def forget_from(self, offset: int) -> None:
        """Take back what was found from an offset on."""
        for found in (self.comments, self.strings, self.holes):
            while found and found[-1][0] >= offset:
                found.pop()
        while self.unended and self.unended[-1] >= offset:
            self.unended.pop()

    def tokens(self, brackets_pair: bool) -> Tokens:
        """`brackets_pair` says whether they must, in this language."""
        code = overwritten(self.text, self.holes)
        return Tokens(self.comments, self.strings, code, self._fault(code, brackets_pair))

    def _fault(self, code: str, brackets_pair: bool) -> Fault | None:
        if "<<<<<<<" in code and (marker := re.search(r"^<{7}(?!<)", code, re.MULTILINE)):
            return Fault(marker.start(), "it holds a conflict marker")
        if self.unended:
            return Fault(self.unended[0], "a literal or comment does not end")
        if brackets_pair and not is_paired(code):
            return Fault(_unpaired(code), "a bracket has no partner")
        return None


def outside(spans: Iterable[Span], holes: Iterable[Span]) -> Iterator[Span]:
    """The distinct spans that start in none of the holes, in order."""
    pending = sorted(holes, reverse=True)
    covered_to = 0
    for start, end in sorted(set(spans)):
        while pending and pending[-1][0] <= start:
            _, hole_end = pending.pop()
            covered_to = max(covered_to, hole_end)
        if start >= covered_to:
            yield start, end


def between(start: int, end: int, holes: Iterable[Span]) -> list[Span]:
    """The stretches from `start` to `end` that the holes, which are in order, leave. Some may be empty."""
    stretches = []
    for hole_start, hole_end in holes:
        stretches.append((start, hole_start))
        start = hole_end
    return [*stretches, (start, end)]


def overwritten(text: str, edits: Iterable[Edit]) -> str:
    """The text with each stretch replaced. The edits are in order."""
    result = StringIO()  # A list of the pieces would take ten times the memory.
    at = 0
    for start, end, replacement in edits:
        result.write(text[at:start] + replacement)
        at = end
    return result.getvalue() + text[at:]


def closed_at(code: str, start: int) -> int:
    """The offset after the bracket that closes the one at `start`, or the end. It reads reversed code as well."""
    opener, closer = code[start], _PARTNERS[code[start]]
    at, opened = start + 1, 1
    while opened:
        end = code.find(closer, at + opened - 1) + 1
        if not end:
            return len(code)
        opened += code.count(opener, at, end) - code.count(closer, at, end)
        at = end
    return at


def end_before(code: str, at: int) -> int:
    """The end of the last token before an offset of a mask."""
    while at and code[at - 1].isspace():
        start = max(at - _STEP_BACK, 0)
        at = start + len(code[start:at].rstrip())
    return at


def is_paired(code: str) -> bool:
    """Whether as many brackets of each sort close as open."""
    brackets = code.encode(errors="replace").translate(None, _NO_BRACKETS)
    return all(brackets.count(ord(left)) == brackets.count(ord(right)) for left, right in _CLOSERS.items())


def left_open(code: str) -> int:
    """How many more brackets open than close."""
    brackets = code.encode(errors="replace").translate(_ALL_ROUND, _NO_BRACKETS)
    return brackets.count(b"(") - brackets.count(b")")


def checked(source: Source, tokens: Tokens) -> Tokens:
    """Refuse plainly broken source, in which lost sites would look like paid debt."""
    if tokens.fault and not source.lenient:
        raise Unmeasurable(f"{tokens.fault.cause}; fix it or exclude it", source.line_of(tokens.fault.offset))
    return tokens


def _unpaired(code: str) -> int:
    """The offset of a bracket that has no partner, in code that has one."""
    opened: list[int] = []
    for bracket in re.finditer(_BRACKET, code):
        if bracket[0] in _CLOSERS:
            opened.append(bracket.start())
        elif opened and _CLOSERS[code[opened[-1]]] == bracket[0]:
            opened.pop()
        else:
            return opened[-1] if opened else bracket.start()
    return opened[-1]
