"""The check of one rule: its measurements and its baselines, put to the comparison."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from ratchets.checking.base_counts import base_counts
from ratchets.checking.changes import ChangedFiles
from ratchets.checking.measurement import Measurement, blocking_failures, known_cells, measure
from ratchets.checking.planning import from_other_packages, make_plans
from ratchets.checking.setup import Setup
from ratchets.checking.texts import SnapshotTexts
from ratchets.compare.baseline import Baseline
from ratchets.compare.comparison import Comparison, compare
from ratchets.compare.edits import Edits
from ratchets.compare.inputs import Baselines, HeadSide, Inputs
from ratchets.compare.tallying import head_counts
from ratchets.measure.scanner import Scanner
from ratchets.rules import FORBID
from ratchets.sites import Cell


def check_rules(
    scanner: Scanner, changes: ChangedFiles, setups: Sequence[Setup], base_artifacts: str | None, for_writing: bool
) -> list["RuleCheck"]:
    plans = make_plans(scanner, changes, setups, base_artifacts, for_writing)
    checks = []
    for setup, plan in zip(setups, plans, strict=True):
        measurement = measure(scanner, changes, plan)
        if setup.rule.kind.reports:
            from ratchets.checking.freshness import with_outdated_reports

            listed = {path for path, _ in setup.head_stored.baseline(setup.rule).recorded()}
            measurement = with_outdated_reports(measurement, changes, listed, for_writing)
        checks.append(RuleCheck(scanner, changes, setup, measurement))
    return checks


class RuleCheck:
    def __init__(self, scanner: Scanner, changes: ChangedFiles, setup: Setup, measurement: Measurement) -> None:
        self._scanner = scanner
        self.changes, self.setup, self.measurement = changes, setup, measurement
        self.rule, plan = setup.rule, measurement.plan
        self.blocking = blocking_failures(measurement, changes)
        inheritable = set() if self.rule.mode == FORBID else set(plan.base_paths)
        self.base_texts = SnapshotTexts(scanner, plan.base or changes.base, self.rule.kind, inheritable)
        self.head_texts = SnapshotTexts(scanner, plan.head, self.rule.kind, set(plan.head_paths))
        self._edits = Edits(self.base_texts, self.head_texts, changes.paths, changes.renames)
        self.base_counts = base_counts(measurement, changes, self._edits)

    @cached_property
    def comparison(self) -> Comparison:
        return self.compare(self._head_baseline())

    @cached_property
    def old_reasons(self) -> set[str]:
        """The ids of the base's records."""
        return {record.reason.id for record in self.comparison.inputs.baselines.base.records}

    def compare(self, head_baseline: Baseline) -> Comparison:
        rule, measurement = self.rule, self.measurement
        head = HeadSide(
            measurement.head.all_sites(),
            known_cells(measurement, self.changes, self.blocking),
            is_exact=not (rule.kind.follows and measurement.head.failed),
        )
        baselines = self._baselines(self._with_messages(head_baseline, at_base=False))
        base = self.base_counts.side(self._standing_in(baselines) if rule.keeps_baseline else {})
        return compare(Inputs(rule.counting, self._edits, base, head, baselines, rule.admits_reasons))

    def _baselines(self, head: Baseline) -> Baselines:
        rule, setup = self.rule, self.setup
        base = self._with_messages(setup.base_stored.baseline(rule), at_base=True)
        is_complete = setup.is_base_baseline_complete
        if setup.base_stored.file is None and not self.base_counts.is_measured:
            base, is_complete = base._replace(entries=head.entries), True  # Law 7: it starts from its baseline.
        is_spendable = bool(rule.artifacts)
        return Baselines(
            base, head, rule.keeps_baseline, self._recounted, is_complete, is_spendable, setup.spent, setup.pending
        )

    def _standing_in(self, baselines: Baselines) -> Mapping[Cell, float]:
        """The entries for whatever of the base cannot be measured. A new rule has only the head's."""
        if self.setup.base_stored.file is None:
            return Baseline(baselines.head.entries, baselines.base.records).recorded()
        entries = baselines.base.recorded()
        if self.rule.artifacts:
            for cell, more in self._recounted.items():
                if cell not in entries or more * self.rule.counting.sign > 0:
                    entries[cell] = entries.get(cell, 0) + more
        return entries

    @cached_property
    def _recounted(self) -> Mapping[Cell, float]:
        former = self.setup.counterpart
        if not self.rule.keeps_baseline:
            return {}
        if former is None or not self.setup.has_changed:
            return self._from_other_packages()
        from ratchets.checking.recounting import recounted

        return recounted(self._scanner, self.changes, self._edits, self.measurement, former)

    def _from_other_packages(self) -> Mapping[Cell, float]:
        """The debt that the base's baseline lacks because its files were in another package."""
        paths = from_other_packages(self.changes, self.setup)
        sites = [site for path in paths for site in self.measurement.base.sites.get(path, ())]
        if not sites:
            return {}
        listed = self.setup.base_stored.baseline(self.rule).recorded()
        arrived = head_counts(self.rule.counting, sites)
        return {counts.cell: counts.debt for counts in arrived if counts.cell not in listed}

    def _with_messages(self, baseline: Baseline, at_base: bool) -> Baseline:
        if not self.rule.counting.knows_its_sites:
            return baseline
        from ratchets.checking.listed_findings import with_messages

        sites = self.measurement.head.all_sites()
        return with_messages(self.rule.counting, baseline, sites, self._edits, at_base)

    def _head_baseline(self) -> Baseline:
        """Records of format version 1 that the branch wrote get their amounts here, since that takes the base."""
        rule, at_base, at_head = self.rule, self.setup.base_stored, self.setup.head_stored
        if at_head.file is None or not at_head.file.count_records or not rule.admits_reasons:
            return at_head.baseline(rule)
        from ratchets.baselines import version1

        base = at_base.baseline(rule)
        old = at_base.file.count_records if at_base.file else ()
        new = version1.new_ones(at_head.file.count_records, old, base.records, self.changes.renames)
        without_new = at_head.baseline(rule, leaving_out=new)
        if not new:
            return without_new
        allowance, recorded = self.compare(without_new).allowance, base.recorded()

        def allowed(cell: Cell) -> float:
            if not self.base_counts.is_measured:
                return recorded.get(cell, 0)
            return allowance.allowed(self._edits.new_cell(cell))

        return version1.with_amounts(rule, without_new, new, base, allowed)
