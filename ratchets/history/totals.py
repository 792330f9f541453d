"""One rule's debt as the commits go by."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from typing import Protocol, runtime_checkable

from ratchets import inventory
from ratchets.baselines.folder import BaselineFolder
from ratchets.compare.cells import CellCounts
from ratchets.compare.tallying import head_counts
from ratchets.errors import GitFailed, RatchetError
from ratchets.git.snapshots import Changes, Snapshot
from ratchets.measure.scanner import Scanner
from ratchets.rules import Rule
from ratchets.sites import Measured, Site, number
from ratchets.trees import Tree


class RunningTotal(Protocol):
    total: float
    failed: set[str]
    """The files that cannot be measured now. Each counts as it last did."""

    def advance(self, tree: Snapshot, changes: Changes) -> None:
        """`tree` is the next commit, and `changes` is what that changed."""

    def cells(self) -> list[CellCounts]:
        """Those of the last commit."""


class _Replay(Protocol):
    def advance(
        self, tree: Tree, scope: Collection[str], edited: Collection[str], added_or_deleted: Collection[str]
    ) -> Measured:
        """The files of `scope` whose counts may differ from the last commit's. Their sites are only for counting."""


@runtime_checkable
class _Replays(Protocol):
    """A kind that can keep its counts up to date with less work than linking the whole scope at each commit."""

    def replay(self, first: Tree) -> _Replay | None: ...


def running_total(scanner: Scanner, rule: Rule, empty: Snapshot) -> RunningTotal:
    """It starts at a snapshot that has no files yet."""
    return _Recorded(rule) if rule.artifacts else _Measured(scanner, rule.for_counts, empty)


class _Measured:
    """Kept up to date file by file."""

    def __init__(self, scanner: Scanner, rule: Rule, empty: Snapshot) -> None:
        self._scanner, self._rule = scanner, rule
        self._replay = rule.kind.replay(scanner.tree(empty, rule)) if isinstance(rule.kind, _Replays) else None
        self._scope: set[str] = set()
        self._sites: dict[str, list[Site]] = {}
        self.total = self._debt([])
        self.failed: set[str] = set()

    def advance(self, tree: Snapshot, changes: Changes) -> None:
        touched = self._rule.select(changes)
        deleted = [path for path in touched if path not in tree.files]
        self._scope.update(touched)
        self._scope.difference_update(deleted)
        measured = self._measure(tree, changes, [path for path in touched if path in tree.files])
        known = {path: sites for path, sites in measured.sites.items() if path not in measured.failed}
        known |= {path: [] for path in deleted}
        self.failed.difference_update(known)
        self.failed.update(path for path in measured.failed if path in self._scope)
        self._replace(known)

    def _measure(self, tree: Snapshot, changes: Changes, touched: list[str]) -> Measured:
        """Every file whose count may have changed is among its sites, or has failed."""
        edited = [path for path, blobs in changes.items() if all(blobs)]
        added_or_deleted = [path for path, blobs in changes.items() if any(blobs) and not all(blobs)]
        if self._replay:
            return self._replay.advance(self._scanner.tree(tree, self._rule), self._scope, edited, added_or_deleted)
        paths = sorted(self._scope) if self._rule.kind.spreads(edited, added_or_deleted) else touched
        if not paths:
            return Measured({}, {}, {})
        measured = self._scanner.measure(tree, self._rule, paths)
        return measured._replace(sites={path: measured.sites.get(path, []) for path in paths})

    def _replace(self, by_file: Mapping[str, list[Site]]) -> None:
        old: list[Site] = []
        new: list[Site] = []
        for path, sites in by_file.items():
            if sites == self._sites.get(path, []):
                continue
            old += self._sites.pop(path, [])
            new += sites
            if sites:
                self._sites[path] = sites
        if not self._rule.counting.spans_scope:
            self.total = number(self.total + self._debt(new) - self._debt(old))
        elif Counter(map(_what_counts, old)) != Counter(map(_what_counts, new)):
            self.total = inventory.debt_of(self._rule, self.cells())

    def cells(self) -> list[CellCounts]:
        return head_counts(self._rule.counting, (site for sites in self._sites.values() for site in sites))

    def _debt(self, sites: Iterable[Site]) -> float:
        return inventory.debt_of(self._rule, head_counts(self._rule.counting, sites))


def _what_counts(site: Site) -> tuple[str, float, bool]:
    return site.key, site.weight, site.exemption is None


class _Recorded:
    """Commits hold no artifacts, so such a rule's figure is that of its committed baseline."""

    def __init__(self, rule: Rule) -> None:
        self._rule = rule
        self._cells: list[CellCounts] = []
        self.total: float = 0
        self.failed: set[str] = set()

    def advance(self, tree: Snapshot, changes: Changes) -> None:
        rule = self._rule
        if not any(path.startswith(rule.shared.baselines) for path in changes):
            return
        try:
            baseline = BaselineFolder(tree, rule.shared.folder).stored(rule).baseline(rule)
        except GitFailed:
            raise
        except RatchetError:
            self.failed = {rule.baseline_path}
        else:
            self.failed = set()
            self._cells = inventory.recorded_cells(rule, baseline.recorded())
            self.total = inventory.debt_of(rule, self._cells)

    def cells(self) -> list[CellCounts]:
        return self._cells
