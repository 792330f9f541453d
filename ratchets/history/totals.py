"""One rule's debt as the commits go by."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Protocol

from ratchets import inventory
from ratchets.baselines.folder import BaselineFolder
from ratchets.compare.tallying import head_counts
from ratchets.errors import GitFailed, RatchetError
from ratchets.git.snapshots import Changes, Snapshot
from ratchets.measure.scanner import Scanner
from ratchets.rules import Rule
from ratchets.sites import Site, number


class RunningTotal(Protocol):
    total: float
    failed: set[str]
    """The files that cannot be measured now. Each counts as it last did."""

    def advance(self, tree: Snapshot, changes: Changes) -> None:
        """`tree` is the next commit, and `changes` is what that changed."""


def running_total(scanner: Scanner, rule: Rule) -> RunningTotal:
    return _Recorded(rule) if rule.artifacts else _Measured(scanner, rule)


class _Measured:
    """Kept up to date file by file."""

    def __init__(self, scanner: Scanner, rule: Rule) -> None:
        self._scanner, self._rule = scanner, rule
        self._sites: dict[str, list[Site]] = {}
        self.total = self._debt([])
        self.failed: set[str] = set()

    def advance(self, tree: Snapshot, changes: Changes) -> None:
        paths = self._affected(tree, changes)
        if not paths:
            return
        measured = self._scanner.measure(tree, self._rule, [path for path in paths if path in tree.files])
        self.failed = (self.failed - set(paths)) | (measured.failed.keys() & set(paths))
        self._replace({path: measured.sites.get(path, []) for path in paths if path not in measured.failed})

    def _affected(self, tree: Snapshot, changes: Changes) -> list[str]:
        rule = self._rule
        edited = [path for path, blobs in changes.items() if all(blobs)]
        added_or_deleted = [path for path, blobs in changes.items() if any(blobs) and not all(blobs)]
        if rule.kind.spreads(edited, added_or_deleted):
            return sorted({*rule.select(changes), *rule.select(tree.files)})
        return rule.select(changes)

    def _replace(self, by_file: Mapping[str, list[Site]]) -> None:
        old: list[Site] = []
        new: list[Site] = []
        for path, sites in by_file.items():
            old += self._sites.pop(path, [])
            new += sites
            if sites:
                self._sites[path] = sites
        if not self._rule.counting.spans_scope:
            self.total = number(self.total + self._debt(new) - self._debt(old))
        elif Counter(map(_what_counts, old)) != Counter(map(_what_counts, new)):
            self.total = self._debt(site for sites in self._sites.values() for site in sites)

    def _debt(self, sites: Iterable[Site]) -> float:
        return inventory.debt_of(self._rule, head_counts(self._rule.counting, sites))


def _what_counts(site: Site) -> tuple[str, float, bool]:
    return site.key, site.weight, site.exemption is None


class _Recorded:
    """Commits hold no artifacts, so such a rule's figure is that of its committed baseline."""

    def __init__(self, rule: Rule) -> None:
        self._rule = rule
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
            self.total = inventory.debt_of(rule, inventory.recorded_cells(rule, baseline.recorded()))
