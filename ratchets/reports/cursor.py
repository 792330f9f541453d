"""A place in a tool's output that moves forward, one record at a time."""

import json
import re
from typing import Any

from ratchets.errors import Unmeasurable

PATH = r"(?P<path>(?:[A-Za-z]:[\\/])?[^\s:][^:\n]*)"
"""A pattern for a file's name, up to the colon that ends it."""
NUMBER = r"\d{1,9}"


class Cursor:
    def __init__(self, text: str) -> None:
        self._text = text + "\n"
        self.offset = 0

    @property
    def at_end(self) -> bool:
        return self.offset >= len(self._text)

    def sees(self, pattern: re.Pattern[str]) -> bool:
        return pattern.match(self._text, self.offset) is not None

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Move past the pattern, if it matches here."""
        match = pattern.match(self._text, self.offset)
        if match:
            self.offset = match.end()
        return match

    def take_line(self) -> str:
        end = self._text.index("\n", self.offset)
        line = self._text[self.offset : end]
        self.offset = end + 1
        return line

    def take_json(self) -> Any:
        while self._text[self.offset].isspace():
            self.offset += 1
        try:
            value, self.offset = json.JSONDecoder().raw_decode(self._text, self.offset)
        except (ValueError, RecursionError) as error:
            cause = f"it is not valid JSON ({getattr(error, 'msg', error)}); run the tool again"
            raise Unmeasurable(cause, getattr(error, "lineno", 1)) from error
        return value

    def line_at(self, offset: int) -> int:
        return self._text.count("\n", 0, offset) + 1
