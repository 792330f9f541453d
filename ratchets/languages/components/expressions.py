"""Finds where JavaScript ends, in markup that does not say so itself."""

import re
from collections.abc import Iterator

from ratchets.languages.components.markup import SPACE, end_of
from ratchets.languages.ecmascript import literals, operands
from ratchets.languages.masks import LITERAL, Scan, closed_at, overwritten
from ratchets.sites import Span

MARKUP = r"<(?=[^\W\d_]|>|!--)"
"""The start of an element or a comment."""

_TOKEN = re.compile(rf"{literals.COMMENT}|{literals.STRING}|/\*|[/`'\"{{}}]|---|{MARKUP}", re.DOTALL)
_TEMPLATE_TEXT = re.compile(rf"{literals.TEMPLATE_TEXT}(?:`|\$\{{)", re.DOTALL)
_REGEX_OR_LINE = re.compile(rf"(?P<regex>{literals.REGEX})|.*")
_UNENDED = ("/*", "'", '"')
"""Alone, these tokens start a comment or a string that does not end."""
_BRACE, _SUBSTITUTION = "{", "${"


class Expression:
    """The code from `start` on. Its literals and comments may hold anything."""

    def __init__(self, text: str, start: int) -> None:
        self._text, self._start = text, start
        self._first_token = end_of(SPACE, text, start)
        self._scan = Scan(text)
        self._open: list[str] = []
        self._no_regex_before = start
        """The end of a line on which a regex was tried and did not end."""

    def stop(self, at: int, stops: tuple[str, ...]) -> int | None:
        """The offset of the first of `stops` from `at` on. `None` if the text ends first.

        A stop is `}` for the brace that closes the code, `<` for markup in the place of an operand, `---` for the end
        of front matter, or a backtick for the end of the template with which the code starts.
        """
        while token := _TOKEN.search(self._text, at):
            start, at = token.span()
            if token[0] in stops and self._stops_at(token[0], start):
                return start
            end = self._past(token[0], start, at)
            if end is None:
                return None
            if "`" in stops and not self._open:
                return end - 1
            at = end
        return None

    def _stops_at(self, token: str, start: int) -> bool:
        if token == "<":
            return self._expects_operand(start) is not False
        return token != "`" and not self._open

    def _past(self, token: str, start: int, end: int) -> int | None:
        if token in _UNENDED:
            return None
        if token == "/":
            return self._slash(start)
        if token == "`" or (token == "}" and self._open and self._open.pop() == _SUBSTITUTION):
            return self._template(start)
        if token == _BRACE:
            self._open.append(_BRACE)
        elif token[0] == "/":
            self._scan.add_comment(start, end)
        elif token[0] in "\"'":
            self._scan.add_string(start, end)
        return end

    def _template(self, start: int) -> int | None:
        """The text up to the end of a template, or up to its next substitution."""
        part = _TEMPLATE_TEXT.match(self._text, start + 1)
        if not part:
            return None
        self._scan.add_string(start, part.end())
        if not part[0].endswith("`"):
            self._open.append(_SUBSTITUTION)
        return part.end()

    def _slash(self, start: int) -> int:
        """Where the token before does not tell a regex from a division, the space after a division sign does."""
        expected = self._expects_operand(start)
        if expected is None:
            expected = not self._text.startswith((" ", "=", ">"), start + 1)
        if not expected or start < self._no_regex_before:
            return start + 1
        found = _REGEX_OR_LINE.match(self._text, start)
        assert found
        if not found["regex"]:
            self._no_regex_before = found.end()
            return start + 1
        self._scan.add_literal(start, found.end())
        return found.end()

    def _expects_operand(self, at: int) -> bool | None:
        return True if at == self._first_token else operands.is_expected(self._scan, at)

    def at_top_level(self, pattern: str, end: int) -> Iterator[Span]:
        """The matches of a regex outside every bracket, literal and comment, in the code that was read up to `end`."""
        offset = self._start
        holes = ((start - offset, stop - offset, LITERAL * (stop - start)) for start, stop, _ in self._scan.holes)
        mask = overwritten(self._text[offset:end], holes)
        search = re.compile(rf"(?P<wanted>{pattern})|[(\[{{]").search
        at = 0
        while match := search(mask, at):
            if match["wanted"]:
                yield offset + match.start(), offset + match.end()
            at = closed_at(mask, match.start()) if match[0] in "([{" else match.end()
