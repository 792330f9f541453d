"""The lexer's reading of JSX elements, whose text may hold quotes and slashes that mean nothing."""

import re
from collections.abc import Callable

from ratchets.languages.ecmascript import literals, operands
from ratchets.languages.masks import Scan

MAX_NESTING = 200
"""Of templates and JSX expressions."""

ReadCode = Callable[[int, int], int | None]
"""From an offset and a depth to the offset after the brace that closes the code, if one does."""

_TAG_START = re.compile(r"<(?:\s*(?:[^\W\d]|[$>])|\s*/[/*])")
_IN_TAG = re.compile(rf"""(?:[\s\w$.:=-]++|[^\x00-\x7f])*+("[^"]*+"|'[^']*+'|{literals.COMMENT}|/\s*>|[{{<>])""")
_CHILD = re.compile(r"(?P<text>[^{}<>]*+)(?:<\s*/[\s\w$.:-]*+>|[{<])")
"""Text, then a closing tag or the start of code or of another element."""
_IN_TYPE_ARGUMENTS = rf"(?s){literals.COMMENT}|{literals.STRING}|`[^`]*`|=>|[<>]"


class Elements:
    """Each method gives the offset after what it read, or `None` if that is not JSX."""

    def __init__(self, scan: Scan) -> None:
        self._scan, self._text = scan, scan.text
        self._never_closed: set[int] = set()
        """The starts of what was tried in vain, so that nothing is tried twice."""

    def read(self, start: int, depth: int, read_code: ReadCode) -> int | None:
        """The element that starts here, if one does. A generic signature looks like one, and never closes."""
        if start in self._never_closed or not _TAG_START.match(self._text, start):
            return None
        if operands.is_expected(self._scan, start) is False:
            return None
        end = self._element(start, depth, read_code)
        if not end:
            self._never_closed.add(start)
            self._scan.forget_from(start)
        return end

    def _element(self, start: int, depth: int, read_code: ReadCode) -> int | None:
        text = self._text
        opened = [start]
        at = self._tag(start + 1, depth, read_code, opened)
        while at and opened and (child := _CHILD.match(text, at)):
            if child["text"].strip():
                self._scan.holes.append((at, child.end("text"), " " * len(child["text"])))
            at = child.end()
            if text[at - 1] == ">":
                opened.pop()
            elif text[at - 1] == "{":
                at = read_code(at, depth + 1)
            else:
                opened.append(at - 1)
                at = self._tag(at, depth, read_code, opened)
        self._never_closed.update(opened)
        return None if opened else at

    def _tag(self, at: int | None, depth: int, read_code: ReadCode, opened: list[int]) -> int | None:
        """The rest of an opening tag. One that closes itself leaves `opened`."""
        text = self._text
        while at and (part := _IN_TAG.match(text, at)):
            start, at = part.span(1)
            if text[start] in "\"'":
                self._scan.add_string(start, at)
            elif text.startswith(("//", "/*"), start):
                self._scan.add_comment(start, at)
            elif text[start] == "{":
                at = read_code(at, depth + 1)
            elif text[start] == "<":
                at = self._angle_in_tag(start, depth, read_code)
            else:
                if text[start] == "/":
                    opened.pop()
                return at
        return None

    def _angle_in_tag(self, start: int, depth: int, read_code: ReadCode) -> int | None:
        """An element as an attribute's value, or the type arguments in `<List<Row> rows={rows} />`."""
        if self._text[start - 1] != "=":
            return self._type_arguments(start)
        return self._element(start, depth + 1, read_code) if depth < MAX_NESTING else None

    def _type_arguments(self, start: int) -> int | None:
        angles = 0
        for match in re.compile(_IN_TYPE_ARGUMENTS).finditer(self._text, start):
            token = match[0]
            if token[0] == "/":
                self._scan.add_comment(*match.span())
            elif token[0] in "\"'`":
                self._scan.add_string(*match.span())
            elif token != "=>":
                angles += 1 if token == "<" else -1
                if not angles:
                    return match.end()
        return None
