"""How far a comment reaches in Python: statements and indented blocks, found in the lexer's mask."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate, count
from typing import TYPE_CHECKING

from ratchets.languages.directives import Lines
from ratchets.languages.masks import LITERAL, overwritten
from ratchets.languages.python import lexer
from ratchets.sites import Span

if TYPE_CHECKING:
    from ratchets.languages.source import Source

_ROUND = bytes.maketrans(b"[]{}", b"()()")
_NO_BRACKETS = bytes(range(256)).translate(None, b"()[]{}\n")
_DEFINITION = r"\s*(?:async\s+)?(?:def|class)\b"
_PYLINT_HEADER = rf"{_DEFINITION}|\s*(?:else|try|finally|except)\s*:"


class _Outline:
    """A file's statements, by their index. The header of a block and a decorator are each one."""

    def __init__(self, source: Source) -> None:
        code = _with_breaks_in_brackets(source)
        self._lines = code.split("\n")
        self.starts = _statement_starts(code, self._lines)
        """The first line of each statement."""
        self._blocks: dict[int, range] = {}
        """For an indentation, the statements that were last found to have at least that."""
        self._decorated = range(0)
        """The decorators and the header that were last asked about."""
        self._last_lines: dict[int, int] = {}

    def before(self, line: int) -> int:
        """The last statement that starts on or above a line; -1 if there is none."""
        return bisect_right(self.starts, line) - 1

    def on(self, line: int) -> int | None:
        """The statement to which a line belongs."""
        index = self.before(line)
        return index if index >= 0 and line <= self.last_line(index) else None

    def owner(self, index: int) -> int:
        """A statement itself or, for the `...` of a stub, its header: formatters join the two."""
        is_stub = self.first_text(index).strip() == "..." and index > 0
        is_all_of_body = self.indent(index - 1) < self.indent(index) > self.indent(index + 1)
        return index - 1 if is_stub and is_all_of_body else index

    def first_text(self, index: int) -> str:
        """The code on a statement's first line. Outside the file, there is none."""
        return self._lines[self.starts[index] - 1] if 0 <= index < len(self.starts) else ""

    def indent(self, index: int) -> int:
        text = self.first_text(index)
        return len(text) - len(text.lstrip())

    def line_before(self, index: int) -> int:
        """The line above a statement, or the file's last."""
        return self.starts[index] - 1 if index < len(self.starts) else len(self._lines)

    def last_line(self, index: int) -> int:
        if index not in self._last_lines:
            line = self.line_before(index + 1)
            while not self._lines[line - 1].strip():
                line -= 1
            self._last_lines[index] = line
        return self._last_lines[index]

    def past_block(self, index: int, indent: int) -> int:
        """The first statement from this one on that is indented less than `indent`."""
        if indent == 0:
            return len(self.starts)
        if index not in self._blocks.get(indent, ()):
            end = index
            while self.indent(end) >= indent:
                end += 1
            self._blocks[indent] = range(index, end)
        return self._blocks[indent].stop

    def with_body(self, index: int) -> Lines:
        end = self.past_block(index + 1, self.indent(index) + 1)
        return self.starts[index], self.last_line(end - 1)

    def is_decorator(self, index: int) -> bool:
        return self.first_text(index).lstrip().startswith("@")

    def decorated(self, index: int) -> Lines:
        """A statement with its body. For a definition or a decorator, that is all of the definition."""
        if index not in self._decorated:
            first = header = index
            while self.is_decorator(header) and header + 1 < len(self.starts):
                header += 1
            while self.is_decorator(first - 1):
                first -= 1
            self._decorated = range(first, header + 1)
        return self.starts[self._decorated[0]], self.with_body(self._decorated[-1])[1]


def _with_breaks_in_brackets(source: Source) -> str:
    """The mask with the lines of the text, in which every line break inside a statement stands in brackets."""
    text, tokens = source.text, source.once(lexer.tokens)
    edits = []
    for start, end in tokens.each_string():
        if breaks := text.count("\n", start, end):
            edits.append((start, end, "(" + "\n" * breaks + ")" + LITERAL))
    return overwritten(tokens.code, edits).replace("\\\n", "(\n)")


def _statement_starts(code: str, lines: list[str]) -> list[int]:
    """The lines that hold code and start outside all brackets."""
    brackets = code.encode(errors="replace").translate(_ROUND, _NO_BRACKETS).replace(b"()", b"").split(b"\n")
    depths = accumulate(map(_opened, brackets), initial=0)
    return [number for number, depth, line in zip(count(1), depths, lines) if depth <= 0 and line.strip()]


@lru_cache(maxsize=256)
def _opened(brackets: bytes) -> int:
    return brackets.count(b"(") - brackets.count(b")")


def _statement_on(source: Source, line: int) -> Lines:
    outline = source.once(_Outline)
    index = outline.on(line)
    return (line, line) if index is None else (outline.starts[index], outline.last_line(index))


def statement(source: Source, place: Span) -> Lines:
    """The statement that a comment trails, or only the header of a block."""
    return _statement_on(source, source.line_of(place[0]))


def statement_below(source: Source, place: Span) -> Lines:
    return _statement_on(source, source.line_of(place[0]) + 1)


def statement_with_body(source: Source, place: Span) -> Lines:
    outline, line = source.once(_Outline), source.line_of(place[0])
    index = outline.on(line)
    return (line, line) if index is None else outline.decorated(outline.owner(index))


def pylint_statement(source: Source, place: Span) -> Lines:
    """pylint takes in the body of a definition, and of a header that holds no expression."""
    outline = source.once(_Outline)
    index = outline.on(source.line_of(place[0]))
    if index is not None and re.match(_PYLINT_HEADER, outline.first_text(outline.owner(index))):
        return outline.with_body(outline.owner(index))
    return statement(source, place)


def rest_of_block(source: Source, place: Span) -> Lines:
    """From a comment on a line of its own to the end of the block that its indentation puts it in."""
    outline = source.once(_Outline)
    line, column = source.position(place[0])
    above = outline.before(line)
    if outline.on(line) is not None:
        return line, outline.last_line(above)
    indent = max(min(column - 1, outline.indent(above)), outline.indent(above + 1))
    return line, outline.line_before(outline.past_block(above + 1, indent))


def pylint_rest_of_block(source: Source, place: Span) -> Lines:
    """pylint puts such a comment in the block of the next statement. First in a definition, it covers the header."""
    outline, line = source.once(_Outline), source.line_of(place[0])
    if outline.on(line) is not None:
        return pylint_statement(source, place)
    above = outline.before(line)
    indent = outline.indent(above + 1)
    last = outline.line_before(outline.past_block(above + 1, indent))
    if outline.first_text(above).strip(" \t(rRuU").strip(LITERAL) == "" and above > 0:
        above -= 1  # A docstring is no part of the body.
    if indent > outline.indent(above) and re.match(_DEFINITION, outline.first_text(above)):
        return outline.starts[above], last
    return line, last
