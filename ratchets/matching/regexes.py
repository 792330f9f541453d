"""Regexes from the configuration, which run in bounded time."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ratchets.errors import BadSetting, Unmeasurable

if TYPE_CHECKING:
    from regex import Match

SECONDS, SECONDS_PER_MILLION = 2, 1
"""For one file, and more for each million characters of it."""
_MAX_UNROLLED = 100_000

_LOOKS_AROUND = r"(?<!\[)\^|\$|\\[AZzGB]|\(\?[<!=>]|[*+?}]\+"
"""Anchors, look-arounds and possessive repeats: what they match depends on the text around them."""
_SET = r"\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*+\]"
_PIECE = rf"(?s)\\[pPN]\{{[^}}]*\}}|\\.|{_SET}|\{{(\d+)[\d,]*\}}|."
_JAVASCRIPT_PIECE = r"(?s)\\u\{[0-9a-fA-F]{1,6}\}|\\c[A-Za-z]|\\k<|\\.|\[\^\]|."
_ANYWHERE = {r"\d": r"\p{Posix_Digit}", r"\D": r"\P{Posix_Digit}", r"\k<": r"\g<"}
_IN_SET = {**_ANYWHERE, r"\w": "A-Za-z0-9_", r"\s": r"\s\ufeff", "[": r"\[", "[^]": r"\[^]"}
_OUTSIDE_SET = {
    **_ANYWHERE,
    r"\s": r"[\s\ufeff]",
    r"\S": r"[^\s\ufeff]",
    r"\w": "[A-Za-z0-9_]",
    r"\W": "[^A-Za-z0-9_]",
    "$": r"\Z",
    "[^]": r"[\s\S]",
}


def from_javascript(pattern: str) -> str:
    """A regex of JavaScript, such as one in a JSON Schema, in Python's spelling."""
    pieces, in_set = [], False
    for piece in re.findall(_JAVASCRIPT_PIECE, pattern):
        if piece.startswith(r"\u{"):
            pieces.append(rf"\U{piece[3:-1]:0>8}")
        elif piece.startswith(r"\c") and piece[2:]:
            pieces.append(rf"\x{ord(piece[2]) % 32:02x}")
        else:
            pieces.append((_IN_SET if in_set else _OUTSIDE_SET).get(piece, piece))
        in_set = piece not in ("]", "[^]") if in_set else piece == "["
    return "".join(pieces)


def _unrolled(pattern: str) -> int:
    """About how long a pattern is with its counted repeats written out, as the engine does when it compiles them."""
    groups, last = [0], 0
    for piece in re.finditer(_PIECE, pattern):
        if piece[1]:
            repeated = min(last * max(int(piece[1][:9]), 1), _MAX_UNROLLED + 1)
            groups[-1] += repeated - last
            last = repeated
        elif piece[0] == "(":
            groups.append(0)
        elif not piece[0].isspace():
            last = groups.pop() if piece[0] == ")" and len(groups) > 1 else 1
            groups[-1] += last
    return sum(groups)


class Regex:
    """Python's syntax. `^` and `$` match at each line, unless `multiline` is off."""

    def __init__(self, key: str, pattern: str, multiline: bool = True) -> None:
        import regex

        if _unrolled(pattern) > _MAX_UNROLLED:
            raise BadSetting(key, f"its counted repeats multiply to more than {_MAX_UNROLLED:,}; use `+` or `*`")
        try:
            self.compiled = regex.compile(pattern, regex.MULTILINE if multiline else 0)
        except (regex.error, RecursionError, OverflowError, ValueError) as error:
            raise BadSetting(key, f"not a valid regex ({error}); correct it") from error
        self._key = key
        self._gave_up = False
        self.is_local = not re.search(_LOOKS_AROUND, pattern)
        """Whether what it matches in a comment or a string, it also matches in the whole text."""

    def refuse_empty(self) -> Regex:
        """One that matches empty text only at an anchor, such as `^$`, is fine."""
        if self.compiled.fullmatch("") and self.compiled.fullmatch("\0\0", 1, 1) and self.compiled.match("\0\0", 1):
            raise BadSetting(self._key, "it matches empty text, and so everywhere; make some part of it required")
        return self

    def matches(self, text: str, start: int = 0, end: int | None = None) -> list[Match[str]]:
        """After one file has run out of time, the others fail at once, so that the whole run is bounded too."""
        if not self._gave_up:
            try:
                seconds = SECONDS + SECONDS_PER_MILLION * len(text) / 1e6
                return list(self.compiled.finditer(text, start, end, timeout=seconds))
            except TimeoutError:
                self._gave_up = True
        raise Unmeasurable(
            f"the rule's regex ran out of time (`{self._key}`); remove its nested or overlapping repeats"
        )
