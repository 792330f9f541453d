"""Every site of a snapshot, with no base: what `init`, `status` and `report` start from."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from ratchets.compare.baseline import Record
from ratchets.compare.cells import CellCounts
from ratchets.compare.tallying import head_counts
from ratchets.git.snapshots import Snapshot
from ratchets.measure.artifacts import Artifacts
from ratchets.measure.scanner import Scanner
from ratchets.rules import Rule
from ratchets.sites import Cell, Measured, number


class Scope(NamedTuple):
    snapshot: Snapshot
    rule: Rule
    paths: list[str]


class Inventory:
    """One rule's part."""

    def __init__(self, scope: Scope, measured: Measured) -> None:
        self.snapshot, self.rule, self.paths = scope
        self.measured = measured

    @cached_property
    def cells(self) -> list[CellCounts]:
        return head_counts(self.rule.counting, self.measured.all_sites())

    @cached_property
    def entries(self) -> dict[Cell, float]:
        """The baseline that is true of it."""
        return {counts.cell: counts.debt for counts in self.cells if counts.debt}

    @property
    def debt(self) -> float:
        return debt_of(self.rule, self.cells)


def debt_of(rule: Rule, cells: Iterable[CellCounts]) -> float:
    """The sites or names; under a cap, what is above it; under a floor, what it holds."""
    return number(rule.counting.sign * sum(counts.excess(counts.current) for counts in cells))


def recorded_cells(rule: Rule, recorded: dict[Cell, float]) -> list[CellCounts]:
    """The cells as a baseline has them, for a rule that cannot be measured here."""
    counting = rule.counting
    return [
        CellCounts(cell, counting.group(cell), cell, counting.cap(cell), [], [], 0, counting.recorded(count))
        for cell, count in recorded.items()
    ]


def scope_of(snapshot: Snapshot, rule: Rule) -> Scope:
    if rule.artifacts:
        artifacts = Artifacts(snapshot, rule)
        return Scope(artifacts, rule, artifacts.found)
    return Scope(snapshot, rule, rule.scope(snapshot))


def take(scanner: Scanner, scopes: Sequence[Scope], with_sites: bool = False) -> list[Inventory]:
    """Without `with_sites`, the counts are right and the sites may have no place."""
    scans = scopes if with_sites else [scope._replace(rule=scope.rule.for_counts) for scope in scopes]
    scanner.expect(scan.rule for scan in scans if scan.paths and scan.rule.kind.reads_content)
    scanner.prefetch(scans)
    return [Inventory(scope, scanner.measure(*scan)) for scope, scan in zip(scopes, scans, strict=True)]


def record_as_json(record: Record) -> dict[str, object]:
    path, key = record.cell
    return {"path": path or None, "key": key, "count": number(record.amount), "reason": record.reason.text}


def failures(inventories: Iterable[Inventory]) -> dict[str, str]:
    """Why each file that could not be measured could not."""
    return {path: problem.cause for found in inventories for path, problem in found.measured.failed.items()}
