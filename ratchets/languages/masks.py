"""What the lexers of the languages with braces give: a copy of the text in which only code is left."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from ratchets.errors import Unmeasurable
from ratchets.sites import Span

if TYPE_CHECKING:
    from ratchets.languages.source import Source

LITERAL = '"'
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_PARTNERS = _CLOSERS | {right: left for left, right in _CLOSERS.items()}
_NO_BRACKETS = bytes(range(256)).translate(None, b"()[]{}")
_BRACKET = r"[()\[\]{}]"


class Tokens(NamedTuple):
    comments: list[Span]
    strings: list[Span]
    code: str
    """As long as the text, with spaces for comments and `LITERAL` for each character of a literal."""
    fault: tuple[int, str] | None
    """Where the source is plainly broken, and how."""


def overwritten(text: str, edits: Iterable[tuple[int, int, str]]) -> str:
    """The text with each stretch replaced. The edits are in order."""
    pieces, at = list[str](), 0
    for start, end, replacement in edits:
        pieces += (text[at:start], replacement)
        at = end
    return "".join(pieces) + text[at:]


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


def is_paired(code: str) -> bool:
    """Whether as many brackets of each sort close as open."""
    brackets = code.encode(errors="replace").translate(None, _NO_BRACKETS)
    return all(brackets.count(ord(left)) == brackets.count(ord(right)) for left, right in _CLOSERS.items())


def fault(code: str, unended: list[int], brackets: bool) -> tuple[int, str] | None:
    """`unended` holds the starts of the literals and comments that do not end."""
    if "<<<<<<<" in code and (marker := re.search(r"^<{7}(?!<)", code, re.MULTILINE)):
        return marker.start(), "it holds a conflict marker"
    if unended:
        return unended[0], "a literal or comment does not end"
    return (_unpaired(code), "a bracket has no partner") if brackets and not is_paired(code) else None


def checked(source: Source, tokens: Tokens) -> Tokens:
    """Refuse plainly broken source, in which lost sites would look like paid debt."""
    if tokens.fault and not source.lenient:
        at, cause = tokens.fault
        raise Unmeasurable(f"{cause}; fix it or exclude it", source.position(at)[0])
    return tokens


def _unpaired(code: str) -> int:
    opened: list[int] = []
    for bracket in re.finditer(_BRACKET, code):
        if bracket[0] in _CLOSERS:
            opened.append(bracket.start())
        elif opened and _CLOSERS[code[opened[-1]]] == bracket[0]:
            opened.pop()
        else:
            return opened[-1] if opened else bracket.start()
    return opened[-1]
