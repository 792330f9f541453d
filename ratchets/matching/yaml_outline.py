"""Where the members of a YAML document stand in its text."""

import sys
from typing import Any

import yaml

from ratchets.matching.outlines import Member, Members, Outline
from ratchets.matching.yaml_documents import Events


class YamlOutline(Outline):
    """A member's `value` is the members of that. An alias stands where its anchor does."""

    def __init__(self, text: str) -> None:
        self._events = Events(text)
        self._anchors: dict[str | None, Member] = {}
        self.documents = [self._item(first) for first in self._events.documents()]

    def members(self, value: Members) -> Members:
        return value

    def _item(self, event: Any) -> Member:
        """The value that starts with this event."""
        if isinstance(event, yaml.AliasEvent):
            return self._anchors[event.anchor]
        members: Members = None
        if isinstance(event, yaml.SequenceStartEvent):
            members = [self._item(first) for first in self._events.members()]
        elif isinstance(event, yaml.MappingStartEvent):
            members = self._table()
        item = Member(event.start_mark.index, event.start_mark.index + 1, members)
        if event.anchor:
            self._anchors[event.anchor] = item
        return item

    def _table(self) -> Members:
        members = {}
        for key in self._events.members():
            self._item(key)  # It may have an anchor.
            value = self._item(self._events.take()).value
            name = sys.intern(getattr(key, "value", ""))  # Most keys recur, and an alias has no text.
            members[name] = Member(key.start_mark.index, key.end_mark.index, value)
        return members
