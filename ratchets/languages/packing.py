"""Statements that share a line with an earlier one, in the languages with braces."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ratchets.languages.masks import closed_at

TOP = -1
"""Stands for the opening brace, outside every bracket."""

_FLAT = r"[^()\[\]{};]*+"
_MARK = re.compile(rf"\((?:{_FLAT}\))?|\[(?:{_FLAT}\])?|\{{|\)|\]|\}}|;")
"""A bracket or a semicolon. Round and square brackets with neither in them are one match."""
_NEXT_ON_LINE = {
    ";": re.compile(r"[ \t]*+(?=[^\s;)\]}\\])(?!break\b)"),
    "}": re.compile(r"[ \t]*+(?=[\w$@#])"),
}
"""By the mark before it, the space before what may be a statement. A `case` is often on one line with its `break`."""
_LOOK_BACK = 300


class Joint(NamedTuple):
    """A `;` or a `}` after which the line goes on."""

    code: str
    """The file's mask."""
    at: int
    following: int
    """The offset of what follows on the line."""
    brace: int
    """The offset of the `{` that the `}` closes, or that stands around the `;`."""

    @property
    def is_semicolon(self) -> bool:
        return self.code[self.at] == ";"

    def is_followed_by(self, regex: str) -> bool:
        return re.compile(regex).match(self.code, self.following) is not None

    def brace_follows(self, regex: str) -> bool:
        return self.brace != TOP and re.search(rf"(?:{regex})\s*\Z", _before(self.code, self.brace)) is not None

    def brace_holds(self, regex: str) -> bool:
        """Whether what is inside the braces starts like this."""
        return self.brace != TOP and re.compile(rf"\s*+(?:{regex})").match(self.code, self.brace + 1) is not None

    @property
    def line_before(self) -> str:
        """The code from the start of the line, if that is near."""
        return _before(self.code, self.at).rpartition("\n")[2]

    def braces_are_within(self, length: int) -> bool:
        """Whether the braces are on one line, and at most this long."""
        if self.brace == TOP:
            return False
        near = self.code[self.brace : self.brace + length + 1].partition("\n")[0] + " "
        return closed_at(near, 0) < len(near)


def joints(text: str, code: str) -> Iterator[Joint]:
    """`code` is the text's mask. A `;` in round or square brackets, as in `for (;;)`, is none."""
    opened = [TOP]
    for match in _MARK.finditer(code):
        mark, at = match[0], match.start()
        if len(mark) > 1:
            continue
        if mark in "([{":
            opened.append(at)
            continue
        brace = opened[-1]
        if mark != ";" and brace != TOP:
            opened.pop()
        if mark in ";}" and (brace == TOP or code[brace] == "{") and (following := _following(text, code, at)):
            yield Joint(code, at, following, brace)


def _following(text: str, code: str, at: int) -> int | None:
    """A mask has spaces for the line breaks in a comment, so the text says whether the line is the same."""
    space = _NEXT_ON_LINE[code[at]].match(code, at + 1)
    if not space or text.find("\n", at, space.end()) >= 0:
        return None
    return space.end()


def _before(code: str, at: int) -> str:
    return code[max(at - _LOOK_BACK, 0) : at]
