"""Which imports lie on a cycle, in time linear in the graph and without recursion."""

from collections.abc import Mapping

from ratchets.imports.graph import Graph, spread
from ratchets.imports.resolver import ecosystem_of

Loads = Mapping[str, list[str]]


class Components:
    """Kosaraju's strongly connected components: the sets of files that all reach each other."""

    def __init__(self, graph: Graph) -> None:
        importers = graph.predecessors(by_packages_too=False)
        self._root: dict[str, str] = {}
        """By file: the one that stands for its component."""
        for root in reversed(_by_finish(graph.loads)):
            if root not in self._root:
                members = spread(root, lambda path: [other for other in importers[path] if other not in self._root])
                self._root |= dict.fromkeys(members, root)

    def of_several_files(self) -> list[set[str]]:
        members: dict[str, set[str]] = {}
        for path, root in self._root.items():
            if path != root:
                members.setdefault(root, {root}).add(path)
        return list(members.values())

    def is_on_cycle(self, path: str, imported: str) -> bool:
        if imported == path:
            return not ecosystem_of(path).may_import_itself(path)
        return self._root.get(path, path) == self._root.get(imported, imported)

    def still_hold(self, former: Loads, loads: Loads) -> bool:
        """Whether a changed graph has the same ones. `former` has what each file that changed loaded before.

        It has, if there is a way round each lost import on a cycle, and no way back from any other new import.
        """
        for path, old in former.items():
            new = loads.get(path, [])
            for lost in set(old).difference(new):
                if self.is_on_cycle(path, lost) and not _reaches(loads, path, lost):
                    return False
            for gained in set(new).difference(old):
                if not self.is_on_cycle(path, gained) and _reaches(loads, gained, path):
                    return False
        return True

    def differences(self, other: "Components", loads: Loads) -> set[str]:
        """The files with an import that is on a cycle in one of the two, and not in the other."""
        moved = {path for path in loads if self._root.get(path, path) != other._root.get(path, path)}
        return {
            path
            for path, loaded in loads.items()
            if path in moved or not moved.isdisjoint(loaded)
            if any(self.is_on_cycle(path, file) != other.is_on_cycle(path, file) for file in loaded)
        }


def _reaches(loads: Loads, start: str, end: str) -> bool:
    seen = {start}
    farthest = {start}
    while farthest and end not in farthest:
        following: set[str] = set()
        for path in farthest:
            following.update(loads.get(path, ()))
        farthest = following - seen
        seen |= farthest
    return bool(farthest)


def _by_finish(loads: Loads) -> list[str]:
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
