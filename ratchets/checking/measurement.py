"""Carries out a plan, and says what of the result can be relied on."""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from ratchets.checking.changes import ChangedFiles
from ratchets.checking.plan import Plan
from ratchets.measure.scanner import Scanner
from ratchets.sites import SCOPE, Cell, Measured, Site
from ratchets.trees import Tree


class Measurement(NamedTuple):
    plan: Plan
    base: Measured
    head: Measured
    doubts: list[Site] = []
    """Changes whose effect the kind cannot tell."""


class _Change(NamedTuple):
    base: Tree
    head: Tree
    changes: ChangedFiles

    @property
    def paths(self) -> Collection[str]:
        return self.changes.paths

    @property
    def renames(self) -> Mapping[str, str]:
        return self.changes.renames


def nothing() -> Measured:
    return Measured({}, {}, {})


def measure(scanner: Scanner, changes: ChangedFiles, plan: Plan) -> Measurement:
    if plan.rule.kind.compares:
        return _compared_by_kind(scanner, changes, plan)
    head = scanner.measure(plan.head, plan.rule, plan.head_paths)
    if plan.base is None:
        return Measurement(plan, nothing(), head)
    base = scanner.measure(plan.base, plan.rule, plan.base_paths)
    if plan.shares_untouched:
        sites = {path: found for path, found in head.sites.items() if path not in changes.paths}
        failed = {path: problem for path, problem in head.failed.items() if path not in changes.paths}
        base = Measured(base.sites | sites, base.failed | failed, base.notes)
    return Measurement(plan, base, head)


def _compared_by_kind(scanner: Scanner, changes: ChangedFiles, plan: Plan) -> Measurement:
    rule, head = plan.rule, nothing()
    if changes.base is None:
        return Measurement(plan, nothing(), head)
    found = rule.kind.compare(_Change(scanner.tree(changes.base, rule), scanner.tree(plan.head, rule), changes))
    for site in found.sites:
        if rule.exclusion(site.path) is None:
            head.sites.setdefault(site.path, []).append(site)
    doubts = [site for site in found.doubts if rule.exclusion(site.path) is None]
    return Measurement(plan, nothing(), head, doubts)


def blocking_failures(measurement: Measurement, changes: ChangedFiles) -> set[str]:
    """The files that could not be measured and that the branch answers for."""
    plan, failed = measurement.plan, measurement.head.failed
    if plan.rule.artifacts:
        return {*failed, *measurement.base.failed}
    broken_at_base = measurement.base.failed
    return {path for path in failed if changes.is_rewritten(path) or changes.old_path(path) not in broken_at_base}


def known_cells(measurement: Measurement, changes: ChangedFiles, blocking: Collection[str]) -> Callable[[Cell], bool]:
    """Law 8: a cell that was not measured gets no verdict, and keeps its entry."""
    plan, head = measurement.plan, measurement.head
    if plan.rule.artifacts:
        return lambda cell: not blocking
    unread = head.failed.keys() - head.sites.keys()
    unread |= {changes.old_path(path) for path in unread}
    if plan.is_whole and not unread and not blocking:
        return lambda cell: cell[0] not in plan.settled
    is_total_known = plan.is_whole and not blocking
    seen = _seen_over_scope(measurement, unread) if is_total_known else set()

    def is_known(cell: Cell) -> bool:
        path = cell[0]
        if path == SCOPE:
            return cell in seen
        if path in unread or path in plan.settled:
            return False
        return plan.is_whole or path in changes.paths or path in plan.reopened

    return is_known


def _seen_over_scope(measurement: Measurement, unread: Collection[str]) -> set[Cell]:
    """The cells that have sites. A file that was broken before the branch may hold any key that the others lack."""
    counting = measurement.plan.rule.counting
    if not counting.spans_scope:
        return set()
    seen: set[Cell] = set()
    for side in (measurement.base, measurement.head):
        seen.update(counting.tally(site for site in side.all_sites() if site.path not in unread))
    return seen
