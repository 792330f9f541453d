"""Which imports cross a boundary, at once or at the end of a chain."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import TYPE_CHECKING

from ratchets.imports.graph import Graph, Routes
from ratchets.imports.memo import Memo
from ratchets.imports.targets import Resolved, Target

if TYPE_CHECKING:
    from ratchets.imports.resolver import Imported
    from ratchets.sites import Site

Keys = frozenset[str] | None
"""`None` is all of them."""
Crossing = tuple["Site", str, list[str]]
"""An import, the key of what it reaches, and the chain from what it loads to that."""


class Boundary:
    """Sorts modules under keys. Which keys a file may not import is the caller's to say."""

    def __init__(self, key_of: Callable[[Target], str | None]) -> None:
        self._key_of = key_of
        self._hits = Memo(self._direct)
        self._routes: dict[str, Routes] = {}
        self._reaches: dict[str, list[str]] = {}
        """By file: the keys to which a way leads from it."""
        self._concerned = Memo[Keys, Memo[Resolved, bool]](lambda keys: Memo(partial(self._may_cross, keys)))

    def _may_cross(self, keys: Keys, found: Resolved) -> bool:
        reached = [*self._hits[found]]
        for path in found.files:
            reached += self._reaches.get(path, ())
        return bool(reached) and (keys is None or not keys.isdisjoint(reached))

    def _direct(self, found: Resolved) -> dict[str, str]:
        hits: dict[str, str] = {}
        for target in found.targets:
            if key := self._key_of(target):
                hits.setdefault(key, target.label)
        return hits

    def follow(self, graph: Graph, closed: Collection[str] = ()) -> None:
        """From now on the chains of this graph count too, unless they lead through a `closed` file."""
        self._routes, self._reaches = {}, {}
        self._concerned.clear()
        ends: dict[str, dict[str, str]] = {}
        hits = self._hits
        for path, imports in graph.imports.items():
            for site, found in imports:
                if hits[found] and site.exemption is None:
                    for key, label in hits[found].items():
                        ends.setdefault(key, {}).setdefault(path, label)
        before = graph.predecessors() if ends else {}
        for key in sorted(ends):
            self._routes[key] = Routes(graph, ends[key], before, closed)
            for path in self._routes[key].distance:
                self._reaches.setdefault(path, []).append(key)

    def crossings(self, imports: Imported, loaded: Collection[str], keys: Keys) -> Iterator[Crossing]:
        """One for each import and key, among `keys` if they are given. `loaded` is the importer and its packages."""
        hits, concerned = self._hits, self._concerned[keys]
        for site, found in [pair for pair in imports if concerned[pair[1]]]:
            chains = {key: [label] for key, label in hits[found].items()}
            for start in found.files:
                for key in self._reaches.get(start, ()) if start != site.path else ():
                    wanted = key not in chains and (keys is None or key in keys)
                    if wanted and (chain := self._routes[key].chain(start, loaded)):
                        chains[key] = chain
            for key, chain in chains.items():
                if keys is None or key in keys:
                    yield site, key, chain
