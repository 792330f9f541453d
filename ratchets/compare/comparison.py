"""The comparison of one rule, from its sites to its results."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, partial
from math import ceil

from ratchets.compare import marks
from ratchets.compare.allowance import Allowance, Step
from ratchets.compare.baseline import Record
from ratchets.compare.causes import Cause
from ratchets.compare.cells import CellCounts
from ratchets.compare.entries import Entries
from ratchets.compare.inputs import Inputs
from ratchets.compare.results import Result
from ratchets.compare.steps.exemptions import new_exemptions
from ratchets.compare.steps.records import records
from ratchets.compare.steps.swaps import swapped_sites
from ratchets.compare.steps.tolerance import tolerance
from ratchets.compare.tallying import base_allowance, cell_counts, count_cells, followed
from ratchets.findings import ACCEPTED, GROWTH, INHERITED, RAISED, has_a_word
from ratchets.sites import Cell, Site


def compare(inputs: Inputs) -> "Comparison":
    """Count the cells, start from what the base held, and take each step in turn."""
    inputs = followed(inputs)
    counting, new_records = inputs.counting, _new_records(inputs)
    allowance = base_allowance(inputs, count_cells(inputs))
    steps: list[Step] = []
    if inputs.base.sites is not None:  # These follow the base's sites, and an entry has none.
        steps += counting.steps(is_frozen=not inputs.admits_reasons)
    if inputs.baselines.is_kept:
        steps.append(partial(tolerance, baseline=inputs.baselines.base, entry_tolerance=counting.entry_tolerance))
    steps += [partial(records, new_records=new_records), *counting.last_steps()]
    for step in steps:
        allowance = allowance.plus(step(allowance))
    return Comparison(inputs, allowance, new_records)


def _new_records(inputs: Inputs) -> list[Record]:
    if not inputs.admits_reasons:
        return []
    old = {record.reason.id for record in inputs.baselines.base.records}.union(inputs.baselines.spent)
    unseen = [record for record in inputs.baselines.head.records if record.reason.id not in old]
    return [record for record in unseen if has_a_word(record.reason.text)]


class Comparison:
    def __init__(self, inputs: Inputs, allowance: Allowance, new_records: list[Record]) -> None:
        self.inputs, self.allowance, self.new_records = inputs, allowance, new_records
        self.cells = allowance.counts.cells
        self.entries = Entries(inputs, allowance, new_records)
        self.group_totals = inputs.counting.group_totals(allowance)

    def grows(self, counts: CellCounts) -> bool:
        return self.entries.exceeds(counts.current, self.allowance.limit(counts.cell))

    @cached_property
    def results(self) -> list[Result]:
        growing = {cell for cell, counts in self.cells.items() if self.grows(counts)}
        passing = [counts for cell, counts in self.cells.items() if cell not in growing]
        found = [result for cell in sorted(growing) for result in self._growth(self.cells[cell])]
        found += self._accepted(passing)
        found += self._exempted()
        found += self._swapped(growing)
        if self.inputs.baselines.is_kept:
            found += self._against_entries(passing)
        else:
            found += self._unrecorded_excess(passing)
        return found + self._always_mentioned(found)

    def _result(self, code: str, counts: CellCounts, allowed: float) -> Result:
        causes: dict[Cause, float] = defaultdict(float)
        for credit in self.allowance.credits(counts.cell):
            causes[credit.cause] += credit.amount
        return Result(code, counts, counts.current, allowed, causes={cause: n for cause, n in causes.items() if n})

    def _growth(self, counts: CellCounts) -> list[Result]:
        result = self._result(GROWTH, counts, self.allowance.limit(counts.cell))
        if total := self.group_totals.get(counts.group):
            result = result._replace(current=total.current, allowed=total.allowed)
        stretched = {credit.blames for credit in self.allowance.credits(counts.cell)}
        not_stretched = dict(result.causes)
        not_stretched.pop(Cause.STRETCHED, None)
        named = [
            result._replace(site=site, causes=result.causes if site in stretched else not_stretched)
            for site in dict.fromkeys(self.named_sites(counts))
        ]
        return named or [result]

    def named_sites(self, counts: CellCounts) -> list[Site]:
        """The sites that a cell's growth is reported at."""
        if len(counts.new) == 1 and not self.inputs.counting.counts_sites:
            return counts.new  # An amount has one site, so no diff needs to say which.
        sites = self._not_accepted(counts.cell) or counts.new or counts.old
        if any(site.weight != 1 for site in sites):
            return [max(sites, key=lambda site: site.weight)]  # A sum of amounts grows as one.
        if not self.allowance.has(counts.cell, Cause.BASELINE) or self.inputs.counting.sign < 0:
            return sites
        # An entry says how many sites are old, and not which. Those on new lines are named, and then the last ones.
        edits = self.inputs.edits
        old_lines_first = sorted(sites, key=lambda site: edits.old_line(site.path, site.line) is None)
        return old_lines_first[-max(ceil(counts.current - self.allowance.limit(counts.cell)), 1) :]

    def _not_accepted(self, cell: Cell) -> list[Site]:
        sites = self.allowance.growing_sites(cell)
        for record in self.allowance.records(cell):
            sites = marks.sites_beyond(record, sites) or sites
        return sites

    def _accepted(self, passing: list[CellCounts]) -> Iterator[Result]:
        if not self.new_records:
            return
        inherited: dict[Cell, list[Record]] = defaultdict(list)
        for record in self.new_records:
            if record.inherited:
                inherited[self.allowance.counts.cell_of(record)].append(record)
        for counts in passing:
            in_use = self.allowance.records(counts.cell)
            if counts.debt or counts.cap is None:
                in_use += inherited.get(counts.cell, [])
            for reason in dict.fromkeys(record.reason.text for record in in_use):
                yield self._result(ACCEPTED, counts, counts.current)._replace(reason=reason)

    def _exempted(self) -> Iterator[Result]:
        if self.inputs.base.sites is None:
            return
        counting = self.inputs.counting
        for site in new_exemptions(self.allowance.counts):
            cell = counting.cell_of(site)
            counts = self.cells.get(cell) or cell_counts(counting, cell, [], [])
            yield Result(ACCEPTED, counts, counts.current, counts.current, site, reason=site.exemption or "")

    def _swapped(self, growing: set[Cell]) -> Iterator[Result]:
        if self.inputs.base.sites is None or not self.inputs.counting.shows_swaps:
            return
        candidates = [
            counts.cell
            for counts in self.allowance.counts.changed
            if counts.debt and counts.cell not in growing and not self.allowance.has(counts.cell, Cause.ACCEPTED)
        ]
        for cell, site in swapped_sites(self.allowance, candidates):
            yield self._result(INHERITED, self.cells[cell], self.allowance.limit(cell))._replace(site=site)

    def _against_entries(self, passing: list[CellCounts]) -> Iterator[Result]:
        raised = self.entries.raised()
        for cell, (entry, highest) in sorted(raised.items()):
            counts = self.cells[cell]
            yield Result(RAISED, counts, entry, counts.entry_for(highest))
        for counts in passing:
            code = self.entries.untrue(counts)
            if code and counts.cell not in raised:
                yield self._result(code, counts, self.entries.at_head.get(counts.cell, 0))

    def _unrecorded_excess(self, passing: list[CellCounts]) -> Iterator[Result]:
        for counts in passing:
            if self.unrecorded(counts) > 0 and not self.allowance.has(counts.cell, Cause.ACCEPTED):
                yield self._result(INHERITED, counts, counts.cap or 0)

    def unrecorded(self, counts: CellCounts) -> float:
        """The debt of a cell that `prune` may not enter and that no record has."""
        if self.inputs.baselines.is_kept:
            return counts.debt - self.entries.targets[counts.cell]
        if not self.inputs.counting.has_excess or self.entries.is_within_budget(counts):
            return 0
        return counts.excess(counts.current) - self._in_records.get(counts.cell, 0)

    @cached_property
    def _in_records(self) -> dict[Cell, float]:
        amounts: dict[Cell, float] = defaultdict(float)
        for record in self.inputs.baselines.head.records:
            amounts[self.allowance.counts.cell_of(record)] += record.amount
        return amounts

    def _always_mentioned(self, found: list[Result]) -> list[Result]:
        cells = self.inputs.counting.always_mentioned(self.allowance)
        unmentioned = set(cells) - {result.counts.cell for result in found} if cells else set()
        return [self._result(INHERITED, self.cells[cell], 0) for cell in sorted(unmentioned)]
