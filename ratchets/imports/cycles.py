"""The imports that lie on a cycle, in time linear in the graph and without recursion."""

from collections.abc import Collection, Mapping

from ratchets.imports.graph import GAP, LONGEST_CHAIN, Graph, spread, trail
from ratchets.imports.resolver import ecosystem_of


class Cycles:
    """Kosaraju's strongly connected components. Each keeps the ways to and from one of its files, the hub."""

    def __init__(self, graph: Graph) -> None:
        self._loads = graph.loads
        self._before = before = graph.predecessors(by_packages_too=False)
        self._component: dict[str, str] = {}
        """By file: the one that stands for its component."""
        self._to_hub: dict[str, str | None] = {}
        self._from_hub: dict[str, str | None] = {}
        self._importers: dict[str, set[str]] = {}
        for root in reversed(_by_finish(graph.loads)):
            if root not in self._component:
                members = spread(root, lambda path: [other for other in before[path] if other not in self._component])
                self._component |= dict.fromkeys(members, root)
                if len(members) > 1:
                    self._keep_ways(members)

    def _keep_ways(self, members: Collection[str]) -> None:
        """The hub is the most imported file, which keeps them short."""
        hub = max(sorted(members), key=lambda path: len(self._before[path]))
        self._to_hub |= spread(hub, lambda path: [other for other in self._before[path] if other in members])
        self._from_hub |= spread(hub, lambda path: [other for other in self._loads[path] if other in members])
        self._importers |= {path: set(self._before[path]) for path in members}

    def touch(self, path: str) -> bool:
        """Whether any import of a file can be on a cycle."""
        return path in self._importers or path in self._loads[path]

    def through(self, path: str, imported: str) -> list[str] | None:
        """The way from an imported file back to its importer, if there is one."""
        if imported == path:
            return None if ecosystem_of(path).may_import_itself(path) else [path]
        if self._component[path] != self._component.get(imported):
            return None
        importers = self._importers[path]
        if imported in importers:
            return [imported, path]
        for between in self._loads[imported]:
            if between in importers and between != path:
                return [imported, between, path]
        return self._by_hub(imported, path)

    def _by_hub(self, start: str, end: str) -> list[str]:
        """Towards the hub, and away from it as soon as the two ways meet."""
        there = trail(self._to_hub, start, LONGEST_CHAIN // 2)
        back = trail(self._from_hub, end, LONGEST_CHAIN // 2)[::-1]
        for index, path in enumerate(there):
            if path in back:
                return there[:index] + back[back.index(path) :]
        return [*there, GAP, *back]


def _by_finish(loads: Mapping[str, list[str]]) -> list[str]:
    """The files in the order in which a depth-first search leaves them."""
    finished, seen = [], set()
    for root in loads:
        if root in seen:
            continue
        seen.add(root)
        stack = [(root, iter(loads[root]))]
        while stack:
            path, unvisited = stack[-1]
            for other in unvisited:
                if other not in seen:
                    seen.add(other)
                    stack.append((other, iter(loads[other])))
                    break
            else:
                finished.append(path)
                stack.pop()
    return finished
