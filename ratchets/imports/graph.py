"""The files that some files load, near and far."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING

from ratchets.errors import Unmeasurable
from ratchets.imports.memo import Memo
from ratchets.imports.resolver import Resolver, ecosystem_of
from ratchets.imports.selectors import Selectors
from ratchets.imports.targets import Imported, Origin, Resolved, Target
from ratchets.sites import Problem, Site

if TYPE_CHECKING:
    from ratchets.trees import Tree

LONGEST_CHAIN = 24
"""The files of a chain that are printed, so that the output stays linear in the size of the graph."""
GAP = "..."
_REACHED = "{}; files in scope import it, so only `generated` can exclude it"


class Graph:
    def __init__(self, resolver: Resolver, with_packages: bool, generated: Selectors) -> None:
        """`with_packages` makes each file load its package too, as Python does with the `__init__.py` above it."""
        self.resolver, self._with_packages = resolver, with_packages
        self._generated = generated
        self._followed = Memo[Resolved, Resolved](self._without_generated)
        self.imports: dict[str, Imported] = {}
        self.loads: dict[str, list[str]] = {}
        """What each file's imports load, but for the exempted ones."""
        self.package: dict[str, str] = {}
        self.failed: dict[str, Problem] = {}
        """Files of which some imports, or all, cannot be followed."""
        self.notes: dict[str, str] = {}

    def explore(self, tree: Tree, paths: list[str]) -> list[str]:
        """Read these files, and those that they reach and the graph lacks. Gives all that were read."""
        for path in paths:
            self.failed.pop(path, None)
        explored: list[str] = []
        batch = paths  # There is one for each step away from them.
        while batch:
            scanned = tree.scanned(batch)
            for path, (cause, line) in scanned.failed.items():
                self.failed[path] = Problem(cause if batch is paths else _REACHED.format(cause), line)
            self.notes |= scanned.notes
            reached = set()
            for path in batch:
                try:
                    self._add(path, scanned.sites.get(path, []))
                except Unmeasurable as error:
                    self.failed.setdefault(path, Problem(error.cause, error.line))
                reached.update(self.successors(path))
            explored += batch
            batch = sorted(path for path in reached if path not in self.loads)
        return explored

    def successors(self, path: str) -> list[str]:
        return [*self.loads[path], self.package[path]] if path in self.package else self.loads[path]

    def predecessors(self, by_packages_too: bool) -> dict[str, list[str]]:
        """By file: those that import it and, if asked for, those whose package it is."""
        found: dict[str, list[str]] = {path: [] for path in self.loads}
        for path in sorted(found):
            loaded = self.successors(path) if by_packages_too else self.loads[path]
            for other in loaded:
                found[other].append(path)
        return found

    def _without_generated(self, found: Resolved) -> Resolved:
        return Resolved(tuple(target for target in found.targets if not self._generated.key(target)))

    def _add(self, path: str, statements: list[Site]) -> None:
        loads: list[str] = []
        self.imports[path], self.loads[path] = [], loads  # These stay empty if a manifest is broken.
        self.imports[path] = self.resolver.imports(path, statements)
        for site, found in self.imports[path]:
            if site.exemption is None:
                followed = self._followed[found] if self._generated.entries else found
                loads += followed.files
                if followed.blind:
                    self.failed.setdefault(path, Problem(_why_blind(path, followed.blind[0]), site.line))
        if self._with_packages and (package := self.resolver.package_of(path)):
            self.package[path] = package


def _why_blind(importer: str, target: Target) -> str:
    if target.origin is Origin.FILE:
        return f"the imports of {target.path} cannot be read; list it under `generated` to let chains end there"
    return (
        f"its import of {target.label} resolves to no file; mend the import, "
        f"say where it is in {ecosystem_of(importer).where_to_map}, or list it under `generated`"
    )


def trail(steps: Mapping[str, str | None], start: str, limit: int | None = None) -> list[str]:
    """The files from `start` on, until there is no step or there are `limit` of them."""
    found = [start]
    following = steps[start]
    while following and len(found) != limit:
        found.append(following)
        following = steps[following]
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
