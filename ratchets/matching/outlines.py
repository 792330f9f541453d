"""Where the members of a document's tables and lists stand in its text, in less memory than a syntax tree takes."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

from ratchets.matching.documents import strict_json
from ratchets.sites import Span

_JSON_GAP = re.compile(r"[\s,:]*")


class Member(NamedTuple):
    """A member of a table or a list. It stands at its key, or at the first character of an item."""

    start: int
    end: int
    value: Any
    """What `Outline.members` needs to know of its value."""


Members = dict[str, Member] | list[Member] | None


class Outline(ABC):
    """Of a text that has been read without error."""

    documents: list[Member]

    @abstractmethod
    def members(self, value: Any) -> Members:
        """`None` for a value that is neither a table nor a list."""

    def locate(self, steps: Sequence[str | int]) -> Span:
        """The place of the last step that is written in the text. The first step is the index of the document."""
        found: Member | None = None
        for step in steps:
            members = self.members(found.value) if found else self.documents
            member = _member_at(members, step)
            if member is None:
                break
            found = member
        return (found.start, found.end) if found else (0, 0)


def _member_at(members: Members, step: str | int) -> Member | None:
    if isinstance(members, dict) and isinstance(step, str):
        return members.get(step)
    if isinstance(members, list) and isinstance(step, int) and step < len(members):
        return members[step]
    return None


class JsonOutline(Outline):
    """A member's `value` is the offset at which that starts. Only the values that are asked for are looked into."""

    def __init__(self, text: str) -> None:
        self._text = strict_json(text)
        self._decoder = json.JSONDecoder()
        self._known: dict[int, Members] = {}
        start = self._after_gap(0)
        self.documents = [Member(start, start + 1, start)]

    def members(self, value: int) -> Members:
        if not self._text.startswith(("{", "["), value):
            return None
        if value not in self._known:
            self._known[value] = self._table(value) if self._text[value] == "{" else self._list(value)
        return self._known[value]

    def _table(self, start: int) -> Members:
        members = {}
        offset = self._after_gap(start + 1)
        while self._text[offset] != "}":
            key, key_end = self._decoder.raw_decode(self._text, offset)
            value_start = self._after_gap(key_end)
            members[key] = Member(offset, key_end, value_start)
            offset = self._after_value(value_start)
        return members

    def _list(self, start: int) -> Members:
        members = []
        offset = self._after_gap(start + 1)
        while self._text[offset] != "]":
            members.append(Member(offset, offset + 1, offset))
            offset = self._after_value(offset)
        return members

    def _after_value(self, start: int) -> int:
        _, end = self._decoder.raw_decode(self._text, start)
        return self._after_gap(end)

    def _after_gap(self, offset: int) -> int:
        gap = _JSON_GAP.match(self._text, offset)
        return gap.end() if gap else offset
