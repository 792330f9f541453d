"""Which imports cross a boundary, at once or at the end of a chain."""

from collections.abc import Collection, Iterator
from functools import partial
from typing import NamedTuple, Protocol

from ratchets.imports.graph import Graph
from ratchets.imports.memo import Memo
from ratchets.imports.routes import Routes
from ratchets.imports.targets import Imported, Resolved, Target
from ratchets.sites import Site

Keys = frozenset[str] | None
"""`None` is all of them."""


class Sorter(Protocol):
    """Sorts modules under the keys of sites."""

    def key(self, target: Target) -> str | None: ...

    def label(self, target: Target) -> str:
        """What a finding calls a module that has a key."""


class Crossing(NamedTuple):
    statement: Site
    key: str
    chain: list[str]
    """From what the import loads to what has the key."""


class Boundary:
    """Finds the imports of modules that have a key. Which keys a file may not import is the caller's to say."""

    def __init__(self, sorter: Sorter) -> None:
        self._sorter = sorter
        self._labels = Memo(self._labels_by_key)
        self._routes: dict[str, Routes] = {}
        self._reaches: dict[str, list[str]] = {}
        """By file: the keys to which a way leads from it."""
        self._concerned = Memo[Keys, Memo[Resolved, bool]](lambda keys: Memo(partial(self._may_cross, keys)))

    def _labels_by_key(self, found: Resolved) -> dict[str, str]:
        """What an import loads itself."""
        labels: dict[str, str] = {}
        for target in found.targets:
            key = self._sorter.key(target)
            if key and key not in labels:
                labels[key] = self._sorter.label(target)
        return labels

    def _may_cross(self, keys: Keys, found: Resolved) -> bool:
        reached = [*self._labels[found]]
        for path in found.files:
            reached += self._reaches.get(path, ())
        return bool(reached) and (keys is None or not keys.isdisjoint(reached))

    def follow(self, graph: Graph, closed: Collection[str] = (), by_packages_too: bool = True) -> None:
        """From now on the chains of this graph count too, unless they lead through a `closed` file."""
        self._routes, self._reaches = {}, {}
        self._concerned.clear()
        ends = self._ends(graph)
        importers = graph.predecessors(by_packages_too) if ends else {}
        for key in sorted(ends):
            self._routes[key] = Routes(graph, ends[key], importers, closed)
            for path in self._routes[key].distance:
                self._reaches.setdefault(path, []).append(key)

    def _ends(self, graph: Graph) -> dict[str, dict[str, str]]:
        """By key: the files that import it themselves, and the label of what they import."""
        ends: dict[str, dict[str, str]] = {}
        labels = self._labels
        for path, imports in graph.imports.items():
            for site, found in imports:
                if labels[found] and site.exemption is None:
                    for key, label in labels[found].items():
                        ends.setdefault(key, {}).setdefault(path, label)
        return ends

    def crossings(self, imports: Imported, loaded: Collection[str], keys: Keys = None) -> Iterator[Crossing]:
        """One for each import and key, among `keys` if they are given. `loaded` is the importer and its packages."""
        concerned = self._concerned[keys]
        for site, found in imports:
            if concerned[found]:
                for key, chain in self._chains(site.path, found, loaded, keys).items():
                    if keys is None or key in keys:
                        yield Crossing(site, key, chain)

    def _chains(self, importer: str, found: Resolved, loaded: Collection[str], keys: Keys) -> dict[str, list[str]]:
        chains = {key: [label] for key, label in self._labels[found].items()}
        for start in found.files:
            if start == importer:
                continue
            for key in self._reaches.get(start, ()):
                is_wanted = key not in chains and (keys is None or key in keys)
                if is_wanted and (chain := self._routes[key].chain(start, loaded)):
                    chains[key] = chain
        return chains
