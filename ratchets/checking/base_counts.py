"""Where the base's counts come from: its source, its report, its baseline, or nothing."""

from collections.abc import Mapping
from typing import Protocol

from ratchets.checking.changes import ChangedFiles
from ratchets.checking.measurement import Measurement
from ratchets.compare.edits import Edits
from ratchets.compare.inputs import BaseSide
from ratchets.rules import FORBID
from ratchets.sites import Cell

Entries = Mapping[Cell, float]


class BaseCounts(Protocol):
    is_measured: bool
    """Whether the base's counts are known. Otherwise main may be the cause of what looks like growth."""

    def side(self, entries: Entries) -> BaseSide:
        """`entries` is what the base has recorded."""


def base_counts(measurement: Measurement, changes: ChangedFiles, edits: Edits) -> BaseCounts:
    plan = measurement.plan
    rule = plan.rule
    if rule.mode == FORBID or rule.kind.compares:
        return FromNothing(measurement)
    is_before_first_commit = changes.base is not None and changes.base.id is None
    if plan.base is None or is_before_first_commit:
        return _standing_in(measurement, changes, edits)
    return FromReport(measurement) if rule.artifacts else FromSource(measurement, changes)


def _standing_in(measurement: Measurement, changes: ChangedFiles, edits: Edits) -> BaseCounts:
    """Where the base is not measured."""
    rule, has_base = measurement.plan.rule, changes.base is not None
    if not rule.keeps_baseline and not has_base:
        return FromHead(measurement)
    if rule.counting.knows_its_sites:
        from ratchets.checking.listed_findings import ListedFindings

        return ListedFindings(rule.counting, measurement.head.all_sites(), edits, has_base)
    return FromBaseline()


class FromSource:
    """The base's files, measured with the head's settings."""

    is_measured = True

    def __init__(self, measurement: Measurement, changes: ChangedFiles) -> None:
        self._measurement, self._changes = measurement, changes

    def side(self, entries: Entries) -> BaseSide:
        base, head = self._measurement.base, self._measurement.head
        unread = {self._changes.old_path(path) for path in head.failed.keys() - head.sites.keys()}
        sites = [site for site in base.all_sites() if site.path not in unread]
        return BaseSide(sites, self._for_broken_files(entries) if base.failed else {})

    def _for_broken_files(self, entries: Entries) -> Entries:
        """Law 8: a base file that cannot be measured allows its entry, so that it can be repaired."""
        rule, base, head = self._measurement.plan.rule, self._measurement.base, self._measurement.head
        repaired = base.failed.keys() - head.failed.keys()
        if repaired and (rule.counting.needs_every_site or rule.kind.follows):
            return entries
        if not rule.counting.spans_scope:
            return {cell: entry for cell, entry in entries.items() if cell[0] in repaired}
        keys = self._keys_of_broken_files(repaired)
        return {cell: entry for cell, entry in entries.items() if cell[1] in keys}

    def _keys_of_broken_files(self, repaired: set[str]) -> set[str]:
        """A repaired file shows which keys it held. While one is still broken, any key may be in that one."""
        base, head = self._measurement.base, self._measurement.head
        showing = repaired if repaired == base.failed.keys() else head.sites.keys()
        return {site.key for path in showing for site in head.sites.get(path, ())}


class FromReport:
    """The base's own artifacts."""

    is_measured = True

    def __init__(self, measurement: Measurement) -> None:
        self._measurement = measurement

    def side(self, entries: Entries) -> BaseSide:
        return BaseSide(self._measurement.base.all_sites())


class FromBaseline:
    """The entries stand in: with `--all`, before the first commit, and for artifacts."""

    is_measured = False

    def side(self, entries: Entries) -> BaseSide:
        return BaseSide(None, entries)


class FromHead:
    """With neither a base nor a baseline, whatever is there counts as inherited."""

    is_measured = False

    def __init__(self, measurement: Measurement) -> None:
        self._measurement = measurement

    def side(self, entries: Entries) -> BaseSide:
        return BaseSide(self._measurement.head.all_sites())


class FromNothing:
    """Nothing is inherited. The base only says which exemptions are old."""

    is_measured = True

    def __init__(self, measurement: Measurement) -> None:
        self._measurement = measurement

    def side(self, entries: Entries) -> BaseSide:
        plan = self._measurement.plan
        if plan.base is None or plan.rule.counting.needs_every_site:
            return BaseSide(None)
        return BaseSide([site for site in self._measurement.base.all_sites() if site.exemption is not None])
