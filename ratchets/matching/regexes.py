"""Regexes from the configuration, which run in bounded time."""

from __future__ import annotations

import math
import re
from typing import TYPE_CHECKING

from ratchets.errors import BadSetting, Unmeasurable

if TYPE_CHECKING:
    from regex import Match

SECONDS, SECONDS_PER_MILLION = 2, 1
"""For one file, and more for each million characters of it."""
_MAX_UNROLLED = 100_000


class Regex:
    """Python's syntax. `^` and `$` match at each line, unless `multiline` is off."""

    def __init__(self, key: str, pattern: str, multiline: bool = True) -> None:
        import regex

        # The engine writes nested repeats out in full when it compiles them.
        of_groups = math.prod(max(int(count[:9]), 1) for count in re.findall(r"\)\{(\d+)", pattern))
        if (
            of_groups * max((int(count[:9]) for count in re.findall(r"(?<!\))\{(\d+)", pattern)), default=1)
            > _MAX_UNROLLED
        ):
            raise BadSetting(key, f"its counted repeats multiply to more than {_MAX_UNROLLED:,}; use `+` or `*`")
        try:
            self.compiled = regex.compile(pattern, regex.MULTILINE if multiline else 0)
        except (regex.error, RecursionError, OverflowError, ValueError) as error:
            raise BadSetting(key, f"not a valid regex ({error}); correct it") from error
        self._key, self._gave_up = key, False
        self.is_local = not re.search(r"(?<!\[)\^|\$|\\[AZzGB]|\(\?[<!=>]|[*+?}]\+", pattern)
        """Whether what it matches in a comment or a string, it also matches in the whole text."""

    def refuse_empty(self) -> Regex:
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
