"""A rule on chains or cycles over many commits. The graph is kept, and a commit pays for what it changes in it."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, NamedTuple

from ratchets.imports.breaches import Breaches
from ratchets.imports.connected import Components
from ratchets.imports.graph import Graph
from ratchets.imports.resolver import Resolver
from ratchets.imports.restrictions import Restrictions
from ratchets.imports.targets import Imported
from ratchets.sites import Measured

if TYPE_CHECKING:
    from ratchets.trees import Tree


class _Node(NamedTuple):
    """What a graph knows of one file."""

    imports: Imported
    loads: list[str]
    package: str | None
    has_failed: bool

    def counts_like(self, other: _Node) -> bool:
        if (self.package, self.has_failed, len(self.imports)) != (other.package, other.has_failed, len(other.imports)):
            return False
        for (site, found), (other_site, other_found) in zip(self.imports, other.imports, strict=True):
            if found.targets != other_found.targets or site.exemption != other_site.exemption:
                return False
        return True


def _node(graph: Graph, path: str) -> _Node:
    return _Node(graph.imports.get(path, []), graph.loads.get(path, []), graph.package.get(path), path in graph.failed)


class ImportsReplay:
    def __init__(self, restrictions: Restrictions, resolver_for: Callable[[Tree], Resolver], first: Tree) -> None:
        self._rule, self._resolver_for = restrictions, resolver_for
        self._graph = self._empty_graph(first)
        self._components = Components(self._graph)

    def advance(
        self, tree: Tree, scope: Collection[str], edited: Collection[str], added_or_deleted: Collection[str]
    ) -> Measured:
        may_resolve_otherwise = bool(added_or_deleted) or any(map(self._graph.resolver.layout.has_read, edited))
        before = self._explore_anew(tree, scope) if may_resolve_otherwise else self._explore_edited(tree, edited)
        changed = {path: node for path, node in before.items() if not node.counts_like(_node(self._graph, path))}
        affected = {*changed, *added_or_deleted}
        if self._rule.cycles:
            affected |= self._update_components(changed)
        chains_may_differ = self._rule.transitive and bool(changed)
        if chains_may_differ or (self._rule.has_boundary and may_resolve_otherwise):
            affected.update(scope)
        paths = sorted(path for path in affected if path in scope)
        if not paths:
            return Measured({}, {}, {})
        return Breaches(self._rule, self._graph.resolver).count(self._graph, scope, paths, self._components)

    def _empty_graph(self, tree: Tree) -> Graph:
        return Graph(self._resolver_for(tree), self._rule.transitive, self._rule.generated)

    def _explore_anew(self, tree: Tree, scope: Collection[str]) -> dict[str, _Node]:
        """Gives every file as it was before."""
        former = self._graph
        self._graph = self._empty_graph(tree)
        self._graph.explore(tree, Breaches(self._rule, self._graph.resolver).starts(sorted(scope)))
        return {path: _node(former, path) for path in former.loads.keys() | self._graph.loads.keys()}

    def _explore_edited(self, tree: Tree, edited: Collection[str]) -> dict[str, _Node]:
        """Gives the edited files, and those that only they reach, as they were before."""
        graph = self._graph
        known = {path: _node(graph, path) for path in edited if path in graph.loads}
        explored = graph.explore(tree, list(known))
        return {path: known.get(path) or _Node([], [], None, False) for path in explored}

    def _update_components(self, changed: dict[str, _Node]) -> set[str]:
        """Gives the files with an import that came to lie on a cycle, or no longer does."""
        former = self._components
        if former.still_hold({path: node.loads for path, node in changed.items()}, self._graph.loads):
            return set()
        self._components = Components(self._graph)
        return self._components.differences(former, self._graph.loads)
