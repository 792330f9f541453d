"""How far a statement, a definition or an item of a list runs in a language with braces.

Brackets and indentation in the lexer's mask settle that, at a fraction of the cost of a parse.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ratchets.errors import Unmeasurable
from ratchets.languages.directives import Lines
from ratchets.languages.masks import closed_at
from ratchets.sites import Span

if TYPE_CHECKING:
    from ratchets.languages.source import Source

MAX_OVERLAP = 200
"""How many suppressed items may lie over each character of a file, on average."""

_SMALL_FILE = 10_000
_BLANKS = r"\s*"
_ANNOTATION = r"@(?!interface\b)\s*[\w$.:]+|#\s*(?=\[)"
_CASE = r"(?<![\w$.])(?:case\b|default\s*:)"
_ELSE = r"(?<![\w$.])else\b"
_UNFINISHED = ("=", "=>", "&&", "||", "??", " +", ".", " else")
_CONTINUATION = r"\.(?!\.)|[?:|]|&&|\+ |\{[ \t]*\n|(?:else|catch|finally|where|extends|implements|throws)\b"
_END_OF_ANGLES = ("</", "/>", ">")
"""Of a JSX element, or of type parameters."""


class Items:
    def __init__(self, source: Source, code: str) -> None:
        """`code` is the mask of the source."""
        self._source, self._code = source, code
        self._ends: dict[int, int] = {}
        self._allowance = MAX_OVERLAP * max(len(code), _SMALL_FILE)
        self._gap = (0, -1)
        """The last stretch without code that was skipped."""

    def following(self, place: Span) -> Lines:
        """The item after a comment or an annotation, less its own annotations, whose order means nothing."""
        start = self._item_start(place)
        return self._lines(start, self._end(start))

    def branch(self, place: Span, is_else: bool) -> Lines:
        """One branch of the `if` after a comment. The `else` that an `if` lacks is its first line."""
        start = self._item_start(place)
        end = self._end(start)
        found = next(self._at_top_level(_ELSE, start + 1, end), None)
        if found is None or found[0] != "else":
            return self._lines(start, start if is_else else end)
        return self._lines(found.start(), end) if is_else else self._lines(start, found.start())

    def trailed(self, place: Span) -> Lines:
        """The line of a comment, back to where the brackets that close on it were opened."""
        starts = self._source.line_starts
        first = last = self._source.line_of(place[0])
        depth = 0
        while True:
            line = self._code[starts[first - 1] : starts[first]]
            self._spend(len(line))
            depth += sum(map(line.count, ")]}")) - sum(map(line.count, "([{"))
            if depth <= 0 or first == 1:
                return first, last
            first -= 1

    def ends_item(self, place: Span) -> bool:
        """Whether a comment ends its line, after code that opens nothing."""
        starts = self._source.line_starts
        line_start, line_end = starts[self._source.line_of(place[0]) - 1], starts[self._source.line_of(place[1])]
        if self._next_code(place[1]) < min(line_end, len(self._code)):
            return False
        self._spend(place[0] - line_start)
        before = self._code[line_start : place[0]].rstrip()
        return bool(before) and not before.endswith(("(", "[", "{", ":", *_UNFINISHED))

    def rest_of_brackets(self, place: Span) -> Lines:
        """From a place to the end of the brackets around it."""
        closer = next(self._at_top_level(r"(?!)", place[1], len(self._code)), None)
        end = closer.start() if closer else len(self._code)
        return self._source.line_of(place[1]), self._source.line_of(end)

    def _item_start(self, place: Span) -> int:
        code = self._code
        at = self._next_code(place[1])
        if code[place[0] - 1 : place[0]] == "{" and code.startswith("}", at):  # JSX wraps a comment in braces.
            at = self._next_code(at + 1)
        while annotation := re.compile(_ANNOTATION).match(code, at):
            end = annotation.end()
            if code.startswith(("(", "["), end):
                end = closed_at(code, end)
            self._spend(end - at)
            at = self._next_code(end)
        return at

    def _next_code(self, at: int) -> int:
        if not self._gap[0] <= at <= self._gap[1]:
            blanks = re.compile(_BLANKS).match(self._code, at)
            self._gap = blanks.span() if blanks else (at, at)
        return self._gap[1]

    def _lines(self, start: int, end: int) -> Lines:
        """Of the code from `start` to `end`, without the blanks after it."""
        length = len(self._code[start:end].rstrip())
        self._spend(end - start)
        return self._source.line_of(start), self._source.line_of(start + max(length - 1, 0))

    def _end(self, start: int) -> int:
        if start not in self._ends:
            is_case = re.compile(_CASE).match(self._code, start)
            self._ends[start] = self._end_of_case(start) if is_case else self._end_of_item(start)
        return self._ends[start]

    def _end_of_case(self, start: int) -> int:
        following = next(self._at_top_level(_CASE, start + 1, len(self._code)), None)
        return following.start() if following else len(self._code)

    def _end_of_item(self, start: int) -> int:
        code = self._code
        indent = self._indent(start)
        has_where = False
        for mark in self._at_top_level(r";|\n\s*", start, len(code)):
            following = self._next_code(mark.end())
            if mark[0] in ")]}":
                return mark.start()
            if code.startswith("else", following) and re.compile(_ELSE + r"(?!\s*:)").match(code, following):
                continue
            if mark[0] == ";":
                return mark.end()
            has_where = has_where or code.startswith("where", following)
            if has_where and code.startswith("{", following):  # Rust ends a `where` clause with a comma.
                return closed_at(code, following)
            if not self._continues(start, mark, indent):
                return mark.start()
        return len(code)

    def _continues(self, start: int, line_break: re.Match[str], indent: int) -> bool:
        """Whether the line after a break, which takes in its indentation, belongs to the item above it."""
        code, following = self._code, line_break.end()
        own_indent = self._indent(following)
        if own_indent > indent:
            return True
        line_start = max(code.rfind("\n", 0, line_break.start()), start)
        above = code[line_start : line_break.start()].rstrip()
        if code.startswith(_END_OF_ANGLES, following):
            return own_indent == indent
        if above.endswith(","):
            return False
        return above.endswith(_UNFINISHED) or re.compile(_CONTINUATION).match(code, following) is not None

    def _indent(self, at: int) -> int:
        """Of the line in the text: in the mask, a comment at its start would add to it."""
        line = self._source.lines[self._source.line_of(at) - 1]
        blanks = re.match(_BLANKS, line)
        return blanks.end() if blanks else 0

    def _at_top_level(self, pattern: str, at: int, end: int) -> Iterator[re.Match[str]]:
        """The matches outside brackets, and last the bracket that closes those around them."""
        search = re.compile(rf"[()\[\]{{}}]|{pattern}").search
        while mark := search(self._code, at, end):
            opens = mark[0] in "([{"
            after = closed_at(self._code, mark.start()) if opens else mark.end()
            self._spend(after - at)
            at = after
            if not opens:
                yield mark
            if mark[0] in ")]}":
                return

    def _spend(self, characters: int) -> None:
        self._allowance -= characters
        if self._allowance < 0:
            raise Unmeasurable(f"its suppressions overlap more than {MAX_OVERLAP} deep; remove some or exclude it")
