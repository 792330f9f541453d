"""Turns one snapshot's resolved imports into the sites of the kind `imports`."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import cache, partial
from typing import TYPE_CHECKING

from ratchets.errors import Unmeasurable
from ratchets.fingerprints import fingerprint
from ratchets.imports.boundaries import Boundary, Crossing
from ratchets.imports.connected import Components
from ratchets.imports.cycles import Cycles
from ratchets.imports.graph import GAP, Graph
from ratchets.imports.independence import Parts
from ratchets.imports.members import is_insider
from ratchets.imports.memo import Memo
from ratchets.imports.resolver import Resolver, each_file
from ratchets.imports.restrictions import Restrictions
from ratchets.imports.targets import DOT, Imported, Origin, Resolved, Target
from ratchets.imports.unlisted import Unlisted
from ratchets.sites import Measured, Site

if TYPE_CHECKING:
    from ratchets.trees import Tree

_CYCLE, _LAYER, _INDEPENDENT = "cycle", "layer:", "independent"
_fingerprint = cache(fingerprint)


class Breaches:
    def __init__(self, restrictions: Restrictions, resolver: Resolver) -> None:
        self._rule, self._resolver = restrictions, resolver
        self._bans: dict[Boundary, str] = {}
        """The boundaries that no file may cross, each with the words that its findings add."""
        if restrictions.forbid.entries:
            self._bans[restrictions.forbidden] = ""
        if restrictions.may_import:
            self._bans[Boundary(Unlisted(restrictions.may_import, resolver))] = ", which is not in `may-import`"
        self._insiders = Memo[str, Memo[str, bool]](lambda key: Memo(partial(self._is_inside, key)))
        """By a key and then by a file: whether the file is part of what has that key."""
        self._parts = Parts(restrictions.independent, resolver)
        self._between_parts = Boundary(self._parts)
        self._components: Components | None = None
        self._cycles: Cycles | None = None
        self._package: dict[str, str] = {}
        self._scope: Collection[str] = ()

    def measure(self, tree: Tree, paths: list[str]) -> Measured:
        if not self._rule.needs_graph:
            return each_file(tree.scanned(paths), paths, self._resolved_sites)
        graph = Graph(self._resolver, self._rule.transitive, self._rule.generated)
        graph.explore(tree, self.starts(paths))
        if self._rule.cycles:
            self._components = Components(graph)
            self._cycles = Cycles(graph, self._components)
        found = self._in_graph(graph, set(paths), paths)
        return found._replace(failed=graph.failed | found.failed)

    def starts(self, scope: list[str]) -> list[str]:
        """The files from which chains are followed. Under `independent` alone, one in no part can have no site."""
        if not self._rule.is_only_about_parts:
            return scope
        return list(filter(self._may_be_in_a_part, scope))

    def _may_be_in_a_part(self, path: str) -> bool:
        try:
            return self._parts.of(path) is not None
        except Unmeasurable:  # The graph reports it.
            return True

    def count(self, graph: Graph, scope: Collection[str], paths: list[str], components: Components) -> Measured:
        """As `measure`, for some files of a graph that is there. A site on a cycle lacks its chain."""
        if self._rule.cycles:
            self._components = components
        found = self._in_graph(graph, scope, paths)
        return found._replace(
            failed={path: graph.failed[path] for path in paths if path in graph.failed} | found.failed
        )

    def _in_graph(self, graph: Graph, scope: Collection[str], paths: list[str]) -> Measured:
        self._package, self._scope = graph.package, scope
        if self._rule.transitive:
            self._follow(graph)
        # A file with one import that leads nowhere still answers for its others.
        unread = {path: graph.failed[path] for path in paths if path in graph.failed and not graph.imports[path]}
        return each_file(
            Measured({}, unread, graph.notes), paths, lambda path, _: self._sites(path, graph.imports.get(path, []))
        )

    def _follow(self, graph: Graph) -> None:
        for boundary in self._bans:
            boundary.follow(graph)
        if self._rule.layers.entries:
            self._rule.layered.follow(graph, self._answering(self._layer_of) - graph.failed.keys())
        if self._rule.independent.entries:
            # A package that gathers its parts, as `features/__init__.py` may, does not make them depend on each other.
            self._between_parts.follow(graph, self._answering(self._parts.of), by_packages_too=False)

    def _answering(self, place_of: Callable[[str], str | None]) -> set[str]:
        """The files in a layer, or in a part. Each answers for its own imports, so no chain leads through it."""
        found = set()
        for path in self._scope:
            with suppress(Unmeasurable):  # `_sites` reports it.
                if place_of(path) is not None:
                    found.add(path)
        return found

    def _resolved_sites(self, path: str, statements: list[Site]) -> list[Site]:
        return self._sites(path, self._resolver.imports(path, statements))

    def _sites(self, path: str, imports: Imported) -> list[Site]:
        sites: list[Site] = []
        for boundary, words in self._bans.items():
            sites += self._banned(path, imports, boundary, words)
        if imports and self._rule.layers.entries:
            sites += self._against_layers(path, imports)
        if imports and self._rule.independent.entries:
            sites += self._against_independence(path, imports)
        if self._components:
            sites += self._on_cycles(self._components, imports)
        return sites

    def _banned(self, path: str, imports: Imported, boundary: Boundary, words: str) -> Iterator[Site]:
        for crossing in boundary.crossings(imports, self._loaded_with(path)):
            if not self._insiders[crossing.key][path]:
                yield _crossing_site(crossing, words)
        package = self._package.get(path)
        if package is None or package in self._scope:  # A package that is in scope has the site itself.
            return
        implied_import = Site(path, ""), Resolved((Target(Origin.FILE, ("",), DOT, package),))
        for crossing in boundary.crossings([implied_import], [path]):
            if len(crossing.chain) > 1 and not self._insiders[crossing.key][path]:
                yield _crossing_site(crossing, f"{words}, through this file's package")

    def _is_inside(self, key: str, path: str) -> bool:
        entries = (entry for entry in self._rule.forbid.entries if entry.text == key)
        return any(is_insider(path, entry, self._resolver, self._rule.included) for entry in entries)

    def _against_layers(self, path: str, imports: Imported) -> Iterator[Site]:
        own = self._layer_of(path)
        if own is None:
            return
        closed = self._rule.layers.closed_to[own]
        for crossing in self._rule.layered.crossings(imports, self._loaded_with(path), closed):
            words = f", against the layers ({own} to {crossing.key})"
            yield _crossing_site(crossing._replace(key=_LAYER + crossing.key), words)

    def _against_independence(self, path: str, imports: Imported) -> Iterator[Site]:
        """All have one key, so that the debt stays the same when a part is renamed."""
        own = self._parts.of(path)
        if own is None:
            return
        for crossing in self._between_parts.crossings(imports, loaded=()):
            if crossing.key != own:
                words = f", between independent parts ({own} to {crossing.key})"
                yield _crossing_site(crossing._replace(key=_INDEPENDENT), words)

    def _on_cycles(self, components: Components, imports: Imported) -> Iterator[Site]:
        for statement, found in imports:
            for file in found.files:
                if components.is_on_cycle(statement.path, file):
                    chain = self._cycles.through(statement.path, file) if self._cycles else [file, GAP]
                    yield _site(statement, _CYCLE, chain, f"import on a cycle: {_spelled(statement, chain)}")
                    break

    def _layer_of(self, path: str) -> str | None:
        return self._rule.layers.key(self._resolver.describe(path))

    def _loaded_with(self, path: str) -> list[str]:
        """The file and its packages, innermost first."""
        loaded = [path]
        while loaded[-1] in self._package:
            loaded.append(self._package[loaded[-1]])
        return loaded


def _crossing_site(crossing: Crossing, words: str) -> Site:
    statement, key, chain = crossing
    detail = f"import of {chain[-1]}{words}"
    if len(chain) > 1:
        detail += f": {_spelled(statement, chain)}"
    return _site(statement, key, chain, detail)


def _spelled(statement: Site, chain: list[str]) -> str:
    return " -> ".join([statement.path, *chain])


def _site(statement: Site, key: str, chain: list[str], detail: str) -> Site:
    """It is known by what it loads first, so neither its spelling nor the rest of its chain matters."""
    return statement._replace(key=key, fingerprint=_fingerprint(chain[0]), detail=detail)
