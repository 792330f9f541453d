"""The imports that lie on a cycle, in time linear in the graph and without recursion."""

from collections.abc import Mapping

from ratchets.imports.graph import GAP, LONGEST_CHAIN, Graph, spread, trail


class Cycles:
    """Kosaraju's strongly connected components. Each keeps the ways to and from one of its files."""

    def __init__(self, graph: Graph) -> None:
        self._loads = loads = graph.loads
        self._before = before = graph.predecessors()
        self._component: dict[str, str] = {}
        self._inwards: dict[str, str | None] = {}
        self._outwards: dict[str, str | None] = {}
        self._importers: dict[str, set[str]] = {}
        for root in reversed(_by_finish(loads)):
            if root not in self._component:
                members = spread(root, lambda path: [p for p in before[path] if p not in self._component])
                self._component |= dict.fromkeys(members, root)
                if len(members) > 1:
                    self._keep_ways(members)

    def _keep_ways(self, members: Mapping[str, object]) -> None:
        """Through the most imported file, which keeps them short."""
        hub = max(sorted(members), key=lambda path: len(self._before[path]))
        self._inwards |= spread(hub, lambda path: [other for other in self._before[path] if other in members])
        self._outwards |= spread(hub, lambda path: [other for other in self._loads[path] if other in members])
        self._importers |= {path: set(self._before[path]) for path in members}

    def through(self, path: str, imported: str) -> list[str] | None:
        """A cycle that starts with this import, if it is on one."""
        if imported == path:
            return None if path.endswith(("__init__.py", "__init__.pyi")) else [path, path]
        if self._component[path] != self._component.get(imported):
            return None
        importers = self._importers[path]
        if imported in importers:
            return [path, imported, path]
        if between := next((other for other in self._loads[imported] if other in importers and other != path), None):
            return [path, imported, between, path]
        there, back = (
            trail(self._inwards, imported, LONGEST_CHAIN // 2),
            trail(self._outwards, path, LONGEST_CHAIN // 2),
        )
        for index, other in enumerate(there):
            if other in back:
                return [path, *there[:index], *back[back.index(other) :: -1]]
        return [path, *there, GAP, *reversed(back)]


def _by_finish(loads: Mapping[str, list[str]]) -> list[str]:
    """The files in the order in which a depth-first search leaves them."""
    finished, seen = [], set()
    for root in loads:
        stack = [] if root in seen else [(root, iter(loads[root]))]
        seen.add(root)
        while stack:
            for other in stack[-1][1]:
                if other not in seen:
                    seen.add(other)
                    stack.append((other, iter(loads[other])))
                    break
            else:
                finished.append(stack.pop()[0])
    return finished
