"""The files that some files load, near and far, and the chains of imports between them."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import TYPE_CHECKING

from ratchets.errors import Unmeasurable
from ratchets.imports.memo import Memo
from ratchets.imports.targets import PYTHON_FILES, Origin, Resolved, Target
from ratchets.sites import Problem

if TYPE_CHECKING:
    from ratchets.imports.resolver import Imported, Resolver
    from ratchets.imports.selectors import Selectors
    from ratchets.trees import Tree

LONGEST_CHAIN = 24
"""The files of a chain that are printed, so that the output stays linear in the size of the graph."""
GAP = "..."
_REACHED = "{}; files in scope import it, so only `generated` can exclude it"


class Graph:
    def __init__(self, resolver: Resolver, with_packages: bool, generated: Selectors) -> None:
        """`with_packages` makes each Python file load the `__init__.py` above it."""
        self._resolver, self._with_packages = resolver, with_packages
        self._generated = generated
        self._followed = Memo[Resolved, Resolved](self._without_generated)
        self.imports: dict[str, Imported] = {}
        self.loads: dict[str, list[str]] = {}
        """What each file's imports load, but for the exempted ones."""
        self.package: dict[str, str] = {}
        self.failed: dict[str, Problem] = {}
        """Files of which some imports, or all, cannot be followed."""
        self.notes: dict[str, str] = {}

    def explore(self, tree: Tree, paths: list[str]) -> None:
        """Read these files and all that they reach, one batch for each step away from them."""
        seen, batch = set(paths), paths
        while batch:
            scanned, reached = tree.scanned(batch), set()
            for path, (cause, line) in scanned.failed.items():
                self.failed[path] = Problem(cause if batch is paths else _REACHED.format(cause), line)
            self.notes |= scanned.notes
            for path in batch:
                self.imports[path], self.loads[path] = [], []
                try:
                    self.imports[path] = self._resolver.imports(path, scanned.sites.get(path, []))
                    self._add(path)
                except Unmeasurable as error:
                    self.failed.setdefault(path, Problem(error.cause, error.line))
                reached.update(self.successors(path))
            batch = sorted(reached - seen)
            seen |= reached

    def successors(self, path: str) -> list[str]:
        return [*self.loads[path], self.package[path]] if path in self.package else self.loads[path]

    def predecessors(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {path: [] for path in self.loads}
        for path in sorted(found):
            for other in self.successors(path):
                found[other].append(path)
        return found

    def _without_generated(self, found: Resolved) -> Resolved:
        return Resolved(tuple(target for target in found.targets if not self._generated.key(target)))

    def _add(self, path: str) -> None:
        loads = self.loads[path]
        for site, found in self.imports[path]:
            if site.exemption is None:
                followed = self._followed[found] if self._generated.entries else found
                loads += followed.files
                if followed.blind:
                    self.failed.setdefault(path, Problem(_why_blind(followed.blind[0]), site.line))
        if self._with_packages and path.endswith(PYTHON_FILES) and (above := self._resolver.python.package_of(path)):
            self.package[path] = above


def _why_blind(target: Target) -> str:
    if target.origin is Origin.FILE:
        return f"the imports of {target.path} cannot be read; list it under `generated` to let chains end there"
    remedy = "`roots` or the manifest" if target.separator == "." else "`aliases` or tsconfig.json"
    return (
        f"its import of {target.label} resolves to no file; mend the import, say where it is in {remedy}, "
        "or list it under `generated`"
    )


class Routes:
    """The shortest way from every file to an import of one forbidden thing."""

    def __init__(
        self, graph: Graph, ends: Mapping[str, str], before: Mapping[str, list[str]], closed: Collection[str]
    ) -> None:
        """`ends` has the files with such an import, and what they import. No way leads through a `closed` file."""
        self._graph = graph
        self._last = {path: (path, ends[path]) for path in sorted(ends) if path not in closed}
        self._next: dict[str, str] = {}
        self.distance = distance = dict.fromkeys(self._last, 0)
        pending = deque(distance)
        while pending:
            path = pending.popleft()
            for earlier in before[path]:
                if earlier not in distance and earlier not in closed:
                    distance[earlier], self._next[earlier], self._last[earlier] = (
                        distance[path] + 1,
                        path,
                        self._last[path],
                    )
                    pending.append(earlier)

    def chain(self, start: str, loaded: Collection[str]) -> list[str] | None:
        """A way from `start` through none of the files that are `loaded` already. Its last item is what it reaches."""
        nearest = min((self.distance[path] for path in loaded if path in self.distance), default=len(self.distance))
        came_from: dict[str, str | None] = {start: None}
        pending = deque([start] if start in self.distance else [])
        while pending:
            path = pending.popleft()
            if self._is_clear(path, loaded, nearest):
                return self._spelled(trail(came_from, path)[::-1])
            for other in self._graph.successors(path):
                if other in self.distance and other not in came_from and other not in loaded:
                    came_from[other] = path
                    pending.append(other)
        return None

    def _is_clear(self, path: str, loaded: Collection[str], nearest: int) -> bool:
        while self.distance[path] > nearest:
            path = self._next[path]
            if path in loaded:
                return False
        return True

    def _spelled(self, chain: list[str]) -> list[str]:
        while chain[-1] in self._next and len(chain) < LONGEST_CHAIN:
            chain.append(self._next[chain[-1]])
        last, reached = self._last[chain[-1]]
        skipped = self.distance[chain[-1]]
        return [*chain, *[GAP] * (skipped > 1), *[last] * (skipped > 0), reached]


def trail(steps: Mapping[str, str | None], start: str, limit: int | None = None) -> list[str]:
    """The files from `start` on, until there is no step or there are `limit` of them."""
    found = [start]
    while (following := steps[found[-1]]) and len(found) != limit:
        found.append(following)
    return found


def spread(start: str, neighbours: Callable[[str], Iterable[str]]) -> dict[str, str | None]:
    """Every file that can be reached, with the one from which it is reached first."""
    found: dict[str, str | None] = {start: None}
    order = [start]
    for path in order:
        for other in neighbours(path):
            if other not in found:
                found[other] = path
                order.append(other)
    return found
