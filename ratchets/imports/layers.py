"""The setting `layers`: which layer a module is in, and which layers are closed to it."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ratchets.errors import BadSetting
from ratchets.imports.memo import Memo
from ratchets.imports.selectors import ANY_OUTSIDE, Selector, without_ending
from ratchets.imports.targets import DOT, Target


class _Place(NamedTuple):
    level: int
    """0 is the highest."""
    group: int
    """Among the siblings of a level. Those of one group may import each other."""


class Layers:
    """From highest to lowest. A layer may import only from those below it."""

    def __init__(self, layers: Iterable[str | list[str]], folder: str) -> None:
        self.entries: list[Selector] = []
        self._places: dict[str, _Place] = {}
        for written, place in _placed(layers):
            entry = Selector("layers", written, folder, anywhere=True)
            if entry.text in self._places or entry.negated or entry.text == ANY_OUTSIDE:
                raise BadSetting("layers", f"`{written}` must name first-party code, and only once")
            self._places[entry.text] = place
            self.entries.append(entry)
        if len(set(self._places.values())) == 1:
            raise BadSetting("layers", "one layer forbids nothing; name at least two")
        self.required = [entry for entry in self.entries if not entry.may_be_empty]
        """Those that are not in brackets, and so must match a file."""
        self.entries.sort(key=lambda entry: len(entry.text), reverse=True)
        self._layer_of = Memo(self._find_layer)
        self.closed_to = Memo(self._closed_to)
        """By layer: those that it may not import."""

    def key(self, target: Target) -> str | None:
        """The layer of a first-party module."""
        return self._layer_of[target]

    def label(self, target: Target) -> str:
        return target.label

    def _find_layer(self, target: Target) -> str | None:
        """The longest entry that matches or, among words for folders, the outermost."""
        if not target.path:
            return None
        path = f"/{without_ending(target.path)}/" if target.separator == DOT else f"/{target.path}"

        def depth(layer: str) -> int:
            """Where the layer's word stands in the path. Any other entry has -1, and so comes first."""
            return -1 if "/" in layer else path.find(f"/{layer}/")

        return min((entry.text for entry in self.entries if entry.key(target)), key=depth, default=None)

    def _closed_to(self, layer: str) -> frozenset[str]:
        own = self._places[layer]
        return frozenset(other for other, place in self._places.items() if place.level <= own.level and place != own)


def _placed(layers: Iterable[str | list[str]]) -> Iterator[tuple[str, _Place]]:
    for level, layer in enumerate(layers):
        groups = layer.split("|") if isinstance(layer, str) else layer
        for group, members in enumerate(groups):
            for member in re.split(r"\s:\s", members):
                yield member.strip(), _Place(level, group)
