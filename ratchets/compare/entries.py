"""Law 4: how high a baseline's entries may stand, and which of them the branch made untrue."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from ratchets.compare.allowance import Allowance
from ratchets.compare.baseline import Baseline, Record
from ratchets.compare.causes import Cause
from ratchets.compare.cells import CellCounts
from ratchets.compare.inputs import Inputs
from ratchets.findings import INHERITED, STALE
from ratchets.sites import Cell

ROUNDING = 1e-9


class _Rise(NamedTuple):
    """Sorts in the order in which entries get what fell elsewhere: moved debt first, then what is written already."""

    is_unexplained: bool
    is_unwritten: bool
    cell: Cell
    room: float
    """The excess that it may have without any help."""


class Entries:
    """Here an entry is all that is recorded for a cell: its line in the baseline and its records together."""

    def __init__(self, inputs: Inputs, allowance: Allowance, new_records: Sequence[Record]) -> None:
        self._inputs, self._allowance, self._new_records = inputs, allowance, new_records
        self._cells = allowance.counts.cells
        self.at_base = self._recorded(inputs.baselines.base)
        self.at_head = self._recorded(inputs.baselines.head)
        self._totals = inputs.counting.group_totals(allowance)

    def _recorded(self, baseline: Baseline) -> dict[Cell, float]:
        if not baseline.records:
            return dict(baseline.entries)
        return {cell: self._inputs.counting.recorded(total) for cell, total in baseline.recorded().items()}

    def exceeds(self, count: float, allowed: float) -> bool:
        return count > allowed and count > allowed + self._inputs.counting.tolerance(abs(allowed)) + ROUNDING

    def is_within_budget(self, counts: CellCounts) -> bool:
        total = self._totals.get(counts.group)
        return total is not None and total.current <= total.budget

    @cached_property
    def targets(self) -> dict[Cell, float]:
        """What `prune` records for each measured cell. Growth is never in it."""
        true = {cell: self._without_growth(counts) for cell, counts in self._cells.items()}
        newly = self._newly_recorded()
        kept = self._permitted({cell: self._less(cell, count, newly.get(cell, 0)) for cell, count in true.items()})
        return {
            cell: self._cells[cell].entry_for(min(count, kept[cell] + newly.get(cell, 0)))
            for cell, count in true.items()
        }

    def _without_growth(self, counts: CellCounts) -> float:
        limit = self._allowance.limit(counts.cell)
        if not self._allowance.has(counts.cell, Cause.ACCEPTED):
            limit -= self._allowance.amount(counts.cell, Cause.TOLERATED)
        true = counts.entry_for(min(counts.current, limit))
        if self._inputs.head.is_exact:
            return true
        return max(true, self.at_head.get(counts.cell, 0))

    def _newly_recorded(self) -> dict[Cell, float]:
        """What the records that the base lacks account for."""
        amounts: dict[Cell, float] = defaultdict(float)
        for record in self._new_records:
            amounts[self._allowance.counts.cell_of(record)] += record.inherited
        if self._new_records:
            for cell in self._cells:
                amounts[cell] += self._allowance.amount(cell, Cause.ACCEPTED)
        return amounts

    def _less(self, cell: Cell, count: float, amount: float) -> float:
        """Only a cell without a cap goes below zero."""
        if self._cells[cell].cap is None:
            return count - amount
        return max(count - amount, 0)

    def raised(self) -> dict[Cell, tuple[float, float]]:
        """The entries that stand higher than `prune` and `accept` could have put them, and how high that is.

        Both figures leave out the new records.
        """
        new = set(self._new_records)
        head = self._inputs.baselines.head
        written = self._recorded(head._replace(records=[record for record in head.records if record not in new]))
        differing = {cell for cell, _ in written.items() ^ self.at_base.items() if cell in self._cells}
        highest = self._permitted({cell: self._claimed(cell, written.get(cell, 0)) for cell in differing})
        return {cell: (written.get(cell, 0), n) for cell, n in highest.items() if written.get(cell, 0) > n + ROUNDING}

    def _claimed(self, cell: Cell, entry: float) -> float:
        """An edited entry, as far as it is believed: it fell only with its debt, and did not rise with growth."""
        counts, old = self._cells[cell], self.at_base.get(cell, 0)
        accepted = self._allowance.amount(cell, Cause.ACCEPTED)
        true = self._less(cell, self._without_growth(counts), accepted)
        if entry < old:
            return max(entry, min(true, old))
        if self._inputs.baselines.is_spendable or self.exceeds(counts.current, self._allowance.limit(cell)):
            return min(entry, max(true, old))
        return entry

    def _permitted(self, wanted: Mapping[Cell, float]) -> dict[Cell, float]:
        """The highest entries, up to `wanted`, to which the base's may be brought without a record."""
        wanted = {cell: self._without_creep(cell, count) for cell, count in wanted.items()}
        fallen: dict[str, float] = defaultdict(float)
        rises = []
        for cell, count in wanted.items():
            old = self.at_base.get(cell, 0)
            if count == old:
                continue
            counts = self._cells[cell]
            fallen[counts.group] += max(counts.excess(old) - counts.excess(count), 0)
            room = self._room(counts)
            if counts.excess(count) > room:
                has_moved = self._allowance.has(cell, Cause.MOVED, Cause.SPLIT, Cause.BUDGET)
                is_explained = has_moved or self._is_renamed(cell)
                rises.append(_Rise(not is_explained, self.at_head.get(cell, 0) <= old, cell, room))
        for group, unused in self._unused_budgets().items():
            fallen[group] += unused
        permitted = dict(wanted)
        for rise in sorted(rises):
            counts = self._cells[rise.cell]
            needed = counts.excess(wanted[rise.cell]) - rise.room
            taken = min(needed, fallen[counts.group])
            fallen[counts.group] -= taken
            if taken < needed:
                permitted[rise.cell] = (counts.cap or 0) + rise.room + taken
        return permitted

    def _without_creep(self, cell: Cell, count: float) -> float:
        """An entry that a tolerance is counted from does not rise with the count, not even as far as others fell."""
        old_cell, baselines = self._inputs.edits.old_cell(cell), self._inputs.baselines
        entry = self.at_base.get(old_cell, 0)
        if not entry or not self._inputs.counting.entry_tolerance(entry) or not baselines.is_base_complete:
            return count
        if self._inputs.edits.new_cell(old_cell) != cell:
            return count  # The entry went with another function.
        split_off = max(self._allowance.amount(cell, Cause.SPLIT), 0)
        reformatted = self._allowance.amount(cell, Cause.REFORMATTED)
        return min(count, entry + split_off + reformatted + max(baselines.recounted.get(old_cell, 0), 0))

    def is_tolerated(self, counts: CellCounts) -> bool:
        """Whether a cell has an entry, and debt that differs from it by no more than the tolerance."""
        entry = self.at_head.get(counts.cell, 0)
        if not entry or not counts.debt:
            return False
        return 0 < abs(counts.debt - entry) <= self._inputs.counting.entry_tolerance(entry)

    def _is_renamed(self, cell: Cell) -> bool:
        return self._inputs.edits.old_cell(cell) != cell

    def _unused_budgets(self) -> dict[str, float]:
        if not self._totals:
            return {}
        listed = Counter(self._inputs.counting.group(cell) for cell, count in self.at_base.items() if count)
        return {group: max(total.budget - listed[group], 0) for group, total in self._totals.items()}

    def _room(self, counts: CellCounts) -> float:
        """The excess that an entry may have although none fell: its old one, and what is only counted differently."""
        cell, inputs = counts.cell, self._inputs
        old_cell = inputs.edits.old_cell(cell)
        room = counts.excess(self.at_base.get(cell, 0) + max(inputs.baselines.recounted.get(old_cell, 0), 0))
        if not inputs.baselines.is_base_complete:
            added = self._allowance.amount(cell, Cause.ACCEPTED, Cause.TOLERATED)
            return max(room, counts.excess(self._allowance.allowed(cell) - added))
        room += self._allowance.amount(cell, Cause.NARROWED, Cause.REFORMATTED)
        if old_cell != cell and counts.cap is not None:
            room += max((inputs.counting.cap(old_cell) or 0) - counts.cap, 0)  # It was renamed to a stricter cap.
        return room

    def untrue(self, counts: CellCounts) -> str | None:
        """`STALE` if the branch made the entry untrue and `prune` mends it, `INHERITED` if it is untrue otherwise."""
        entry, debt = self.at_head.get(counts.cell, 0), counts.debt
        if entry == debt or self.is_tolerated(counts):
            return None
        if entry > debt:
            return self._too_high(counts, entry)
        if not self.exceeds(debt, entry) or self.is_within_budget(counts):
            return None
        is_the_branchs = debt - entry > max(-self._slack_at_base(counts), 0) + ROUNDING
        return STALE if is_the_branchs and self.targets[counts.cell] > entry + ROUNDING else INHERITED

    def _too_high(self, counts: CellCounts, entry: float) -> str | None:
        slack = entry - counts.debt
        if not self._inputs.head.is_exact or slack <= self._inputs.counting.tolerance(abs(entry)) + ROUNDING:
            return None
        if self._allowance.has(counts.cell, Cause.PACKED) and entry <= self._allowance.amount(
            counts.cell, Cause.ACCEPTED
        ):
            return None  # It is all a new record, which is for packed statements too.
        if self._allowance.has(counts.cell, Cause.TOLERATED):
            return STALE  # Left as it is, it would give the next branch its tolerance anew.
        return STALE if slack > max(self._slack_at_base(counts), 0) + ROUNDING else INHERITED

    def _slack_at_base(self, counts: CellCounts) -> float:
        """How far the base's entry stood above the base's own count at this very path."""
        cell, inputs = counts.cell, self._inputs
        entry = self.at_base.get(cell, 0) + inputs.baselines.recounted.get(cell, 0)
        if cell in inputs.base.entries:
            return entry - counts.entry_for(inputs.base.entries[cell])
        held = inputs.base.leftovers.get(cell, 0)
        successor = self._cells.get(inputs.edits.new_cell(cell))
        if successor and inputs.edits.old_cell(successor.cell) == cell:
            held += successor.inherited
        return entry - counts.entry_for(held)
