"""The chain that a finding prints for an import on a cycle."""

from collections.abc import Collection

from ratchets.imports.connected import Components
from ratchets.imports.graph import GAP, LONGEST_CHAIN, Graph, spread, trail


class Cycles:
    """For each component it keeps the ways to and from one of its files, the hub."""

    def __init__(self, graph: Graph, components: Components) -> None:
        self._loads = graph.loads
        self._before = graph.predecessors(by_packages_too=False)
        self._to_hub: dict[str, str | None] = {}
        self._from_hub: dict[str, str | None] = {}
        self._importers: dict[str, set[str]] = {}
        for members in components.of_several_files():
            self._keep_ways(members)

    def _keep_ways(self, members: Collection[str]) -> None:
        """The hub is the most imported file, which keeps them short."""
        hub = max(sorted(members), key=lambda path: len(self._before[path]))
        self._to_hub |= spread(hub, lambda path: [other for other in self._before[path] if other in members])
        self._from_hub |= spread(hub, lambda path: [other for other in self._loads[path] if other in members])
        self._importers |= {path: set(self._before[path]) for path in members}

    def through(self, path: str, imported: str) -> list[str]:
        """For an import on a cycle: the way from the imported file back to its importer."""
        if imported == path:
            return [path]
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
