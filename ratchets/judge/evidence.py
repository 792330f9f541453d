"""Measures both snapshots as far as each rule needs, and puts the case to the law."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from ratchets.errors import Unmeasurable
from ratchets.git.snapshots import Snapshot
from ratchets.judge.comparison import Comparison
from ratchets.judge.inference import infer_base
from ratchets.kinds.base import Differences
from ratchets.law.accounts import Pieces, Side, Tally, Terms
from ratchets.law.ledger import Baseline
from ratchets.law.rulings import Case, Hearing
from ratchets.measure.artifacts import Artifacts
from ratchets.measure.scanner import Request, Scanner
from ratchets.rules import FORBID, SHRINK, Rule
from ratchets.sites import SCOPE, Cell, Measured, Problem, Site, counted
from ratchets.trees import Tree

TOO_FEW, TOO_MANY = "min", "max"


class Charge(NamedTuple):
    """A rule, and what it is held to."""

    rule: Rule
    recorded: Baseline
    written: Baseline
    peer: Rule | None = None
    """The rule of that name in the other configuration. Files from its scope bring their allowance along."""
    adopted: bool = False


def tally(rule: Rule, sites: Iterable[Site]) -> Tally:
    """The counted sites by cell. Under `min` they are wanted, and the debt is their shortfall or surplus."""
    cells: Tally = {}
    for site in counted(sites):
        cells.setdefault((SCOPE if rule.is_pooled else site.path, site.key), []).append(site)
    if not rule.is_bounded:
        return cells
    wanted = [site for group in cells.values() for site in (group[:1] if rule.kind.distinct else group)]
    cells = {(SCOPE, TOO_MANY): wanted} if "max" in rule.table else {}
    if (missing := rule.settings["min"] - sum(site.weight for site in wanted)) > 0:
        cells[SCOPE, TOO_FEW] = [Site(rule.shared.path or SCOPE, TOO_FEW, weight=missing)]
    return cells


def terms(rule: Rule) -> Terms:
    kind = rule.kind
    if rule.is_bounded:
        return Terms(
            lambda cell: rule.table.get("max", 0) if cell[1] == TOO_MANY else 0, kind.tolerance, 1, None, False
        )
    return Terms(kind.cap, kind.tolerance, rule.sign, kind.bucket if kind.distinct else None, kind.reflows)


def flat(measured: Measured) -> list[Site]:
    return [site for sites in measured.sites.values() for site in sites]


class _Change(NamedTuple):
    base: Tree
    head: Tree
    comparison: Comparison

    @property
    def paths(self) -> Collection[str]:
        return self.comparison.changes.keys()

    @property
    def renames(self) -> Mapping[str, str]:
        return self.comparison.renames


class Evidence:
    def __init__(self, scanner: Scanner, comparison: Comparison, charge: Charge, whole: bool) -> None:
        self._scanner, self.comparison, self.charge = scanner, comparison, charge
        self.rule = rule = charge.rule
        self.head: Snapshot = Artifacts(comparison.head, rule) if rule.artifacts else comparison.head
        self._base = None if rule.artifacts or rule.mode == FORBID else comparison.base
        self._spreads = rule.kind.spreads(comparison.edited, comparison.added_or_deleted)
        self._whole = whole or not self._base or self._spreads or rule.is_bounded
        self._paths = self._head_paths()
        if rule.kind.follows and self._paths:
            scanner.expect([rule])

    @cached_property
    def _retired(self) -> set[Cell]:
        """The entries that the head's settings may no longer find, although the base's did."""
        rule, peer, entries = self.rule, self.charge.peer, self.charge.written.entries
        if peer is None or peer.policy == rule.policy:
            return set()
        if peer.signature != rule.signature or rule.is_pooled:
            return set(entries)
        return {cell for cell in entries if peer.covers(cell[0]) and not rule.covers(cell[0])}

    @cached_property
    def _reopened(self) -> set[str]:
        """The places whose entries or records need a second look, whether or not their files changed."""
        recorded, written = self.charge.recorded, self.charge.written
        cells = {record.cell for record in set(written.records) - set(recorded.records)}
        if written is not recorded:
            cells.update(cell for cell, _ in recorded.entries.items() ^ written.entries.items())
        return {place for place, _ in cells | self._retired}

    def _head_paths(self) -> list[str]:
        if isinstance(self.head, Artifacts):
            return self.head.found
        if self.rule.kind.compares:
            return []
        if self._whole:
            return self.rule.scope(self.head)
        others = self.rule.select(self._reopened - self.comparison.changes.keys() - {SCOPE})
        return [*self.rule.select(self.comparison.in_head), *self.head.ids(others)]

    @cached_property
    def _base_paths(self) -> list[str]:
        """Of an untouched file the head's sites serve, unless they depend on other files."""
        if not self._base or self.rule.kind.compares:
            return []
        rule, peer, changed = self.rule, self.charge.peer, self.comparison.in_base
        paths = {*rule.select(changed), *(filter(rule.reads, peer.select(changed)) if peer else ())}
        # A file that stays where the head's rule does not look has no part in its totals, or in its floor.
        paths -= {p for p in paths if not rule.covers(p) and not self._leaves(p)}
        untouched = [path for path in self._paths if path not in self.comparison.changes] if self._spreads else []
        return [*sorted(paths), *untouched]

    def _leaves(self, path: str) -> bool:
        return self.comparison.changes[path][1] is None

    def requests(self) -> list[Request]:
        base: list[Request] = [(self._base, self.rule, self._base_paths)] if self._base else []
        return [(self.head, self.rule, self._paths), *base]

    @cached_property
    def _measured(self) -> tuple[Measured, Measured]:
        rule, measure = self.rule, self._scanner.measure
        if rule.kind.compares:
            compared = Measured({}, {}, {})
            for site in self.differences.sites:
                if rule.exclusion(site.path) is None:
                    compared.sites.setdefault(site.path, []).append(site)
            return Measured({}, {}, {}), compared
        head = measure(self.head, rule, self._paths)
        if not self._base:
            return Measured({}, {}, {}), head
        base = measure(self._base, rule, self._base_paths)
        if rule.is_pooled and not self._whole and self._totals_differ(base, head):
            self._whole = True
            head = measure(self.head, rule, self._head_paths())
        if not self._spreads:
            changes = self.comparison.changes
            base.sites.update((path, sites) for path, sites in head.sites.items() if sites and path not in changes)
            base.failed.update((path, problem) for path, problem in head.failed.items() if path not in changes)
        return base, head

    @cached_property
    def differences(self) -> Differences:
        base, comparison = self.comparison.base, self.comparison
        if not base or not self.rule.kind.compares:
            return Differences([], [])
        trees = [self._scanner.tree(snapshot, self.rule) for snapshot in (base, self.head)]
        return self.rule.kind.compare(_Change(trees[0], trees[1], comparison))

    def _totals_differ(self, base: Measured, head: Measured) -> bool:
        """The rest of the scope matters only if the changed files hold other names than they did, or unlisted ones."""
        before, after = (tally(self.rule, flat(side)).keys() for side in (base, head))
        if not self.rule.kind.distinct:
            return bool(before or after) or SCOPE in self._reopened
        unlisted = self.rule.keeps_baseline and not after <= self.charge.written.entries.keys()
        return before != after or unlisted or SCOPE in self._reopened

    @property
    def failed(self) -> dict[str, Problem]:
        return self._measured[1].failed

    @cached_property
    def blocking(self) -> set[str]:
        """The failures that the branch answers for."""
        comparison, failed_before = self.comparison, self._measured[0].failed
        return {
            path
            for path in self.failed
            if comparison.is_rewritten(path)
            or self.rule.artifacts
            or (self._base and comparison.origins.get(path, path) not in failed_before)
        }

    @cached_property
    def hearing(self) -> Hearing:
        rule, charge, comparison = self.rule, self.charge, self.comparison
        base, head = self._measured
        unknown = head.failed.keys() - head.sites.keys()
        unknown |= {comparison.origins.get(path, path) for path in unknown}
        before, after = [site for site in flat(base) if site.path not in unknown], flat(head)
        if rule.kind.reports and comparison.base and rule.mode != FORBID:
            before = infer_base(comparison, after, charge.recorded.entries)
        old, new = tally(rule, before), tally(rule, after)
        if (rule.is_pooled and (self.blocking or not self._whole)) or (rule.artifacts and self.blocking):
            old, new = {}, {}
        elif not comparison.base and not rule.keeps_baseline and rule.mode != FORBID:
            old = new  # With neither a base nor a baseline, whatever is there counts as inherited.
        elif rule.is_bounded and not self._base:
            old = {}

        def examined(cell: Cell) -> bool:
            if rule.artifacts:
                return not self.blocking
            if cell[0] == SCOPE:
                return self._whole and (not unknown or cell in old or cell in new)
            return cell[0] not in unknown and (
                self._whole or cell[0] in comparison.changes or cell[0] in self._reopened
            )

        return Hearing(
            Case(
                terms(rule),
                Side(old, [site for site in before if site.covers], self._pieces(self._base, self._base_paths)),
                Side(new, [site for site in after if site.covers], self._pieces(self.head, self._paths)),
                comparison.renames,
                charge.recorded,
                charge.written,
                rule.keeps_baseline,
                rule.mode == SHRINK,
                self._vouched(base),
                examined,
                self._retired,
                adopted=charge.adopted and rule.keeps_baseline,
                certain=not (rule.kind.follows and head.failed),
            )
        )

    def _vouched(self, base: Measured) -> dict[Cell, float]:
        """Laws 7 and 8: a baseline speaks for a base that predates the rule, or that cannot be measured."""
        entries = self.charge.recorded.entries if self.rule.keeps_baseline else {}
        if self.charge.adopted or not self._base:
            return dict(entries)
        repaired = base.failed.keys() - self.failed.keys()
        if repaired and (self.rule.is_bounded or self.rule.kind.follows):
            return dict(entries)
        if base.failed and self.rule.is_pooled:
            # What a broken file held is not known, but a repaired one shows it, and a listed name may be in any other.
            sites = self._measured[1].sites
            keys = {
                site.key
                for path in (repaired if repaired == base.failed.keys() else sites)
                for site in sites.get(path, ())
            }
            return {cell: count for cell, count in entries.items() if cell[1] in keys}
        return {cell: count for cell, count in entries.items() if cell[0] in repaired} if repaired else {}

    def _pieces(self, snapshot: Snapshot | None, paths: Sequence[str]) -> Callable[[str], Pieces | None]:
        known = set(paths) & self.comparison.changes.keys() if self.rule.kind.unit and self._base else set()

        def pieces(path: str) -> Pieces | None:
            try:
                if not snapshot or path not in known or not (source := snapshot.source(path)):
                    return None
                source.lenient = True  # So that a long file which the base holds broken can be repaired.
                return self.rule.kind.pieces(source)
            except Unmeasurable:
                return None

        return pieces


def gather(scanner: Scanner, comparison: Comparison, charges: Iterable[Charge], whole: bool) -> list[Evidence]:
    found = [Evidence(scanner, comparison, charge, whole) for charge in charges]
    scanner.prefetch(request for evidence in found for request in evidence.requests())
    return found
