"""Where a value of a JSON, YAML or TOML document is written."""

import json
import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from ratchets.languages.trees import parse, span
from ratchets.sites import Span

Steps = Sequence[str | int]
_Children = dict[str | int, tuple[Span, Any]]
"""By key or index: where the key or item stands, and the node of its value."""

_KEY = r"""(?:"([^"\n]*+)"|'([^'\n]*+)'|(?<![\w$@-])([\w$@-]++))(?=[ \t]*+[:=.\]])"""


class ByKeys:
    """A good guess in any format: each key at its first place after the one before."""

    def __init__(self, text: str) -> None:
        self._places: dict[str, list[Span]] = {}
        for key in re.finditer(_KEY, text):
            self._places.setdefault(key[1] or key[2] or key[3] or "", []).append(key.span())

    def __call__(self, steps: Steps) -> Span:
        found, skipped = (0, 0), 0
        for step in steps:
            if isinstance(step, int):
                skipped = step  # The items of a list mostly have the same keys.
                continue
            places = self._places.get(step, [])
            at = bisect_left(places, (found[1], 0))
            if at < len(places):
                found = places[min(at + skipped, len(places) - 1)]
            skipped = 0
        return found


class _ByNodes:
    def __init__(self, roots: _Children, children: Callable[[Any], _Children]) -> None:
        self._children = children
        self._known: dict[tuple[str | int, ...], _Children] = {(): roots}

    def __call__(self, steps: Steps) -> Span:
        found: Span = (0, 0)
        for depth, step in enumerate(steps):
            siblings = self._known[tuple(steps[:depth])]
            if step not in siblings:
                break
            found, node = siblings[step]
            path = tuple(steps[: depth + 1])
            if path not in self._known:
                self._known[path] = self._children(node)
        return found


def locator(form: str, text: str) -> Callable[[Steps], Span]:
    """For a text that has been read without error. The first step is the index of the document."""
    if form == "yaml":
        import yaml

        roots = map(_yaml_item, yaml.compose_all(text, yaml.SafeLoader))
        return _ByNodes(dict(enumerate(roots)), _yaml_children)
    if form == "json":
        return _ByNodes(_json_children(parse(text, "json")), _json_children)
    return ByKeys(text)


def _yaml_item(node: Any) -> tuple[Span, Any]:
    return (node.start_mark.index, node.start_mark.index + 1), node


def _yaml_children(node: Any) -> _Children:
    if node.id == "mapping":
        return {str(key.value): ((key.start_mark.index, key.end_mark.index), value) for key, value in node.value}
    return dict(enumerate(map(_yaml_item, node.value))) if node.id == "sequence" else {}


def _json_children(node: Any) -> _Children:
    found: _Children = {}
    if node.kind() not in ("document", "object", "array"):
        return found
    for child in node.named_children():
        if child.kind() == "pair":
            key = child.field("key")
            with suppress(ValueError):
                found[json.loads(key.text())] = span(key), child.field("value") or child
        elif child.kind() not in ("comment", "ERROR"):
            start = span(child)[0]
            found[len(found)] = (start, start + 1), child
    return found
