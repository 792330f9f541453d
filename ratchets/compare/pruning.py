"""The baseline and the records that are true of the head, as far as law 4 lets them be."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import filterfalse

from ratchets.compare import marks
from ratchets.compare.baseline import Baseline, Reason, Record
from ratchets.compare.causes import Cause
from ratchets.compare.cells import CellCounts
from ratchets.compare.comparison import Comparison
from ratchets.compare.entries import ROUNDING
from ratchets.compare.pairing import beyond
from ratchets.sites import SCOPE, Cell, number

_LEAST_SHARE = 0.25
"""Of a record's sample, for a file to count as the place of its debt."""


def pruned(comparison: Comparison) -> Baseline:
    """The records are settled first. Each entry is then what they leave of its cell's debt."""
    inputs = comparison.inputs
    in_use = [record for cell in comparison.cells for record in comparison.allowance.records(cell)]
    records = _joined([*in_use, *_OldRecords(comparison, in_use).settled()])
    if not inputs.baselines.is_kept:
        return Baseline(inputs.baselines.head.entries, records)
    unmeasured = {
        inputs.edits.new_cell(cell): entry
        for cell, entry in inputs.baselines.head.entries.items()
        if cell not in comparison.cells
    }
    entries = unmeasured | comparison.entries.targets
    for record in records:
        if record.cell in comparison.cells:
            entries[record.cell] -= record.amount
            if comparison.allowance.has(record.cell, Cause.PACKED):  # Its record may be for more than its count.
                entries[record.cell] = max(entries[record.cell], 0)
    return Baseline({cell: number(entry) for cell, entry in entries.items() if abs(entry) > ROUNDING}, records)


def _joined(records: list[Record]) -> list[Record]:
    """One record for each reason and cell."""
    joined: dict[tuple[Reason, Cell], Record] = {}
    for record in records:
        if twin := joined.get((record.reason, record.cell)):
            record = twin._replace(
                added=twin.added + record.added,
                inherited=twin.inherited + record.inherited,
                sites=twin.sites + record.sites,
            )
        joined[record.reason, record.cell] = record._replace(sites=tuple(sorted(record.sites)))
    return sorted(joined.values())


class _OldRecords:
    """The records that admit nothing now. Each stays with its debt, follows it, or goes when it is paid."""

    def __init__(self, comparison: Comparison, in_use: list[Record]) -> None:
        self._comparison, self._inputs = comparison, comparison.inputs
        self._taken: dict[Cell, float] = defaultdict(float)
        """What the records that are settled so far have of each cell's debt."""
        for record in in_use:
            self._taken[record.cell] += record.amount

    def settled(self) -> list[Record]:
        by_cell: dict[Cell, list[Record]] = defaultdict(list)
        for record in self._records():
            by_cell[record.cell].append(record)
        staying: list[Record] = []
        leaving: list[Record] = []
        for cell, records in by_cell.items():
            counts = self._comparison.cells.get(cell)
            if counts is None or not self._inputs.head.is_exact:
                staying += records
            elif not self._has_debt(counts):
                staying += filter(self._is_still_needed, records)
                leaving += filterfalse(self._is_still_needed, records)
            else:
                kept, left = self._divide(counts, records)
                staying += kept
                leaving += left
        return staying + [part for record in leaving for part in self._follow(record)]

    def _records(self) -> Iterator[Record]:
        """Under the head's paths. What a new record admits is settled already, where its cell was measured."""
        new = set(self._comparison.new_records)
        for written in self._inputs.baselines.head.records:
            record = written._replace(cell=self._comparison.allowance.counts.cell_of(written))
            is_settled = written in new and written.added > 0 and record.cell in self._comparison.cells
            if not is_settled:
                yield record
            elif record.inherited:
                yield record._replace(added=0, sites=())

    def _is_still_needed(self, record: Record) -> bool:
        """What a branch took away, such as a test file, shows only against the trunk."""
        return not self._inputs.counting.has_excess and record.reason.id in self._inputs.baselines.pending

    def _has_debt(self, counts: CellCounts) -> bool:
        path = counts.cell[0]
        return self._inputs.counting.keeps_record(counts.debt, path == SCOPE or self._inputs.edits.head.exists(path))

    def _room(self, counts: CellCounts) -> float:
        """The debt of a cell that no record has so far."""
        if counts.cap is None or not self._inputs.counting.has_excess:
            return float("inf")
        debt = self._comparison.entries.targets[counts.cell] if self._inputs.baselines.is_kept else counts.debt
        return max(debt - self._taken[counts.cell], 0)

    def _divide(self, counts: CellCounts, records: list[Record]) -> tuple[list[Record], list[Record]]:
        """The parts that stay, and those that leave. Of a count that fell, a record loses the sites that are gone."""
        fall = max(self._recorded(counts) - counts.current, 0)
        staying, leaving = [], []
        for record in records:
            gone = self._gone_marks(counts, record)[: int(fall)]
            fall -= len(gone)
            amount = min(max(record.amount - len(gone), 0), self._room(counts))
            self._taken[counts.cell] += amount
            if amount or not record.amount:
                staying.append(record.lowered_to(amount)._replace(sites=tuple(beyond(record.sites, gone))))
            if amount < record.amount:
                leaving.append(record.without(amount)._replace(sites=tuple(gone)))
        return staying, leaving

    def _gone_marks(self, counts: CellCounts, record: Record) -> list[str]:
        """A mark is missing after an edit too. It is gone if the branch removed its site, or if it is elsewhere."""
        missing = record._replace(sites=tuple(marks.marks_missing(record, counts.new)))
        if not missing.sites:
            return []
        allowance = self._comparison.allowance
        edited = beyond(allowance.unspent(counts.cell), allowance.unrelated(counts.cell).old)
        removed = beyond(allowance.counts.paid(counts.cell), edited)
        elsewhere = [site for other in self._gained.get(counts.group, ()) if other is not counts for site in other.new]
        return marks.marks_among(missing, removed + elsewhere)

    def _recorded(self, counts: CellCounts) -> float:
        """What a cell is known to have held before."""
        if counts.cap is None:
            return counts.current
        old_cell = self._inputs.edits.old_cell(counts.cell)
        written = self._comparison.entries.at_head
        if self._inputs.baselines.is_kept:
            return max(written.get(counts.cell, 0), written.get(old_cell, 0))
        return counts.inherited

    def _follow(self, record: Record) -> Iterator[Record]:
        for counts in self._destinations(record):
            found = marks.marks_among(record, counts.new)
            amount = min(record.amount, self._room(counts), len(found) or record.amount)
            if not self._inputs.baselines.is_kept and counts.cap:
                amount = min(amount, counts.excess(counts.current))  # The rest may be needed by another part.
            if record.amount and not amount:
                continue
            self._taken[counts.cell] += amount
            yield record.lowered_to(amount)._replace(cell=counts.cell, sites=tuple(found))
            record = record.without(amount)._replace(sites=tuple(beyond(record.sites, found)))
            if not record.amount:
                return

    def _destinations(self, record: Record) -> list[CellCounts]:
        """The cells that gained the record's debt: those of its own family, and then those where its code stands."""
        source = self._comparison.cells[record.cell]
        gained = [counts for counts in self._gained.get(source.group, ()) if counts is not source]
        found = [counts for counts in gained if counts.family == source.family]
        if self._may_have_left(source):
            found += [counts for counts in gained if self._holds_code(counts, record)]
        return found

    def _may_have_left(self, source: CellCounts) -> bool:
        """Without a baseline, every cell looks as if it had gained its debt, so it takes a move or a lost file."""
        path = source.cell[0]
        if path == SCOPE:
            return False
        return self._inputs.baselines.is_kept or self._has_moved(source) or not self._inputs.edits.head.exists(path)

    def _has_moved(self, counts: CellCounts) -> bool:
        return self._comparison.allowance.has(counts.cell, Cause.MOVED, Cause.SPLIT)

    def _holds_code(self, counts: CellCounts, record: Record) -> bool:
        if marks.marks_among(record, counts.new):
            return True
        if record.sample:
            return self._comparison.allowance.counts.share_moved(record, counts.cell) >= _LEAST_SHARE
        return self._has_moved(self._comparison.cells[record.cell]) and self._has_moved(counts) and not record.sites

    @cached_property
    def _gained(self) -> dict[str, list[CellCounts]]:
        """By group, the cells with debt that is not recorded at their path."""
        gained = defaultdict(list)
        for cell, counts in self._comparison.cells.items():
            if counts.debt and counts.debt != self._comparison.entries.at_head.get(cell, 0):
                gained[counts.group].append(counts)
        return gained
