"""YAML as data, built from the parser's events.

The library's own loader first makes a tree of nodes, which takes over a hundred times the memory of the text.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import yaml

from ratchets.errors import Unmeasurable
from ratchets.matching.limits import ValueCount

_SCALARS = {
    "bool": "true|True|TRUE|false|False|FALSE",
    "int": "[-+]?(?:0|[1-9][0-9]*)|0x[0-9a-fA-F]+",
    "float": r"[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?|[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN)",
}
_TAGS_OF_YAML_1_1 = (":bool", ":int", ":float", ":timestamp", ":value")
_PARSER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader


@cache
def _scalar_loader() -> Any:
    """A safe loader in which, as in YAML 1.2, `on`, `22:22` and dates are strings, and unknown tags are passed over."""

    class Loader(yaml.SafeLoader):
        yaml_implicit_resolvers = {
            first: [(tag, form) for tag, form in forms if not tag.endswith(_TAGS_OF_YAML_1_1)]
            for first, forms in yaml.SafeLoader.yaml_implicit_resolvers.items()
        }

    for name, form in _SCALARS.items():
        Loader.add_implicit_resolver(f"tag:yaml.org,2002:{name}", re.compile(f"^(?:{form})$"), None)
    Loader.add_multi_constructor("", lambda _loader, _tag, node: node.value)
    return Loader


class Events:
    """The parser's events, for a reader that takes each value whole before it asks for the next."""

    def __init__(self, text: str) -> None:
        self._stream: Iterator[Any] = yaml.parse(text, _PARSER)

    def documents(self) -> Iterator[Any]:
        """The first event of each document's value."""
        for event in self._stream:
            if isinstance(event, yaml.DocumentStartEvent):
                yield self.take()

    def members(self) -> Iterator[Any]:
        """The first event of each item, or of each key, up to the end of the collection that has just started."""
        for event in self._stream:
            if isinstance(event, yaml.CollectionEndEvent):
                return
            yield event

    def take(self) -> Any:
        return next(self._stream)


def read(text: str) -> list[Any]:
    """An alias gives the very object that its anchor names."""
    try:
        events, count = Events(text), ValueCount()
        return [_Document(events, count).value(first, 0) for first in events.documents()] or [None]
    except (yaml.YAMLError, ValueError) as error:
        cause = getattr(error, "problem", None) or getattr(error, "reason", error)
        raise _not_valid(cause, getattr(error, "problem_mark", None)) from error


def _not_valid(cause: object, mark: Any) -> Unmeasurable:
    return Unmeasurable(f"it is not valid YAML ({cause}); correct it", mark.line + 1 if mark else 1)


class _Document:
    def __init__(self, events: Events, count: ValueCount) -> None:
        self._events, self._count = events, count
        self._anchors: dict[str, Any] = {}
        self._scalars = _scalar_loader()("")

    def value(self, event: Any, depth: int, weight: int = 1) -> Any:
        """The value that starts with this event. `weight` is what it adds to the count, and a key adds nothing."""
        self._count.add(weight, depth)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise _not_valid(f"no finished value has the anchor {event.anchor!r}", event.start_mark)
            return self._anchors[event.anchor]
        if isinstance(event, yaml.ScalarEvent):
            value = self._scalar(event)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self.value(item, depth + 1) for item in self._events.members()]
        else:
            value = self._mapping(depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = value
        return value

    def _mapping(self, depth: int) -> dict[Any, Any]:
        """Its own keys win over those that `<<` merges in."""
        merged: dict[Any, Any] = {}
        own: dict[Any, Any] = {}
        for event in self._events.members():
            key = self.value(event, depth, weight=0)
            if isinstance(key, dict | list):
                raise _not_valid("a key is a list or a table", event.start_mark)
            value = self.value(self._events.take(), depth)
            if key == "<<" and isinstance(event, yaml.ScalarEvent) and not event.style:
                merged |= self._merged(value, event)
            else:
                own[key] = value
        return merged | own if merged else own

    def _merged(self, value: Any, key_event: Any) -> dict[Any, Any]:
        """Of several tables, the first wins."""
        tables = value if isinstance(value, list) else [value]
        merged: dict[Any, Any] = {}
        for table in reversed(tables):
            if not isinstance(table, dict):
                raise _not_valid("`<<` merges only tables", key_event.start_mark)
            self._count.add(len(table) or 1, 0)
            merged |= table
        return merged

    def _scalar(self, event: Any) -> Any:
        tag = event.tag
        if tag in (None, "!"):
            tag = self._scalars.resolve(yaml.ScalarNode, event.value, event.implicit)
        node = yaml.ScalarNode(tag, event.value, event.start_mark, event.end_mark)
        try:
            return self._scalars.construct_document(node)
        except (LookupError, AttributeError, ValueError) as error:
            raise _not_valid(f"{event.value!r:.40} does not fit its type", event.start_mark) from error
