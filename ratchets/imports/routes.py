"""The shortest way from every file to an import of one forbidden thing."""

from collections import deque
from collections.abc import Collection, Mapping

from ratchets.imports.graph import GAP, LONGEST_CHAIN, Graph, trail
from ratchets.imports.memo import Memo


class Routes:
    def __init__(
        self, graph: Graph, ends: Mapping[str, str], importers: Mapping[str, list[str]], closed: Collection[str]
    ) -> None:
        """`ends` has the files with such an import, and what they import. No way leads through a `closed` file."""
        self._graph, self._ends = graph, ends
        self._last = {path: path for path in sorted(ends) if path not in closed}
        """By file: the one of `ends` at which its way stops."""
        self._next: dict[str, str] = {}
        self._shortest = Memo[str, list[str]](lambda start: self._completed([start]))
        self.distance = distance = dict.fromkeys(self._last, 0)
        """By file: the steps from it to the last one. A file with no way is absent."""
        pending = deque(distance)
        while pending:
            path = pending.popleft()
            for importer in importers[path]:
                if importer not in distance and importer not in closed:
                    distance[importer] = distance[path] + 1
                    self._next[importer] = path
                    self._last[importer] = self._last[path]
                    pending.append(importer)

    def chain(self, start: str, loaded: Collection[str]) -> list[str] | None:
        """A way from a file that has a `distance`, through none that is `loaded`. It ends with what it reaches."""
        distances = [self.distance[path] for path in loaded if path in self.distance]
        nearest = min(distances) if distances else len(self.distance)
        if self._is_clear(start, loaded, nearest):
            return self._shortest[start]
        return self._detour(start, loaded, nearest)

    def _detour(self, start: str, loaded: Collection[str], nearest: int) -> list[str] | None:
        """By way of the closest file whose own shortest way is clear."""
        came_from: dict[str, str | None] = {start: None}
        pending = deque([start])
        while pending:
            path = pending.popleft()
            if self._is_clear(path, loaded, nearest):
                return self._completed(trail(came_from, path)[::-1])
            for other in self._graph.successors(path):
                if other in self.distance and other not in came_from and other not in loaded:
                    came_from[other] = path
                    pending.append(other)
        return None

    def _is_clear(self, path: str, loaded: Collection[str], nearest: int) -> bool:
        """Whether its shortest way avoids the loaded files, none of which has a distance below `nearest`."""
        while self.distance[path] > nearest:
            path = self._next[path]
            if path in loaded:
                return False
        return True

    def _completed(self, chain: list[str]) -> list[str]:
        """The start of a chain, followed by its shortest way on. The middle of a long one is left out."""
        while chain[-1] in self._next and len(chain) < LONGEST_CHAIN:
            chain.append(self._next[chain[-1]])
        last, steps_left = self._last[chain[-1]], self.distance[chain[-1]]
        if steps_left > 1:
            chain.append(GAP)
        if steps_left > 0:
            chain.append(last)
        return [*chain, self._ends[last]]
