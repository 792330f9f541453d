"""What each cell is allowed, as a list of credits, each with its cause."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ratchets.compare.baseline import Record
from ratchets.compare.causes import Cause
from ratchets.compare.cells import Counts
from ratchets.compare.pairing import Unpaired, beyond, not_edited_in_place
from ratchets.sites import Cell, Site


class Credit(NamedTuple):
    cell: Cell
    amount: float
    """Below zero where allowance is taken away."""
    cause: Cause
    explains: Site | None = None
    """The added site that it is for."""
    spends: Site | None = None
    """The paid site whose allowance is gone with it."""
    blames: Site | None = None
    """The site that is growth because of it."""
    record: Record | None = None
    """The part of an accepted record that it uses."""


class Allowance:
    """It never changes: `plus` gives a new one."""

    def __init__(self, counts: Counts, credits: dict[Cell, list[Credit]], totals: dict[Cell, float]) -> None:
        self.counts = counts
        self._credits, self._totals = credits, totals

    def plus(self, credits: Iterable[Credit]) -> "Allowance":
        added: dict[Cell, list[Credit]] = {}
        for credit in credits:
            added.setdefault(credit.cell, []).append(credit)
        if not added:
            return self
        lists, totals = dict(self._credits), dict(self._totals)
        for cell, more in added.items():
            lists[cell] = lists.get(cell, []) + more
            totals[cell] = self.allowed(cell) + sum(credit.amount for credit in more)
        return Allowance(self.counts, lists, totals)

    def credits(self, cell: Cell) -> list[Credit]:
        return self._credits.get(cell, [])

    def allowed(self, cell: Cell) -> float:
        return self._totals.get(cell, 0)

    def amount(self, cell: Cell, *causes: Cause) -> float:
        return sum(credit.amount for credit in self.credits(cell) if credit.cause in causes)

    def has(self, cell: Cell, *causes: Cause) -> bool:
        return any(credit.cause in causes for credit in self.credits(cell))

    def records(self, cell: Cell) -> list[Record]:
        """The parts of new records that a cell uses."""
        return [credit.record for credit in self.credits(cell) if credit.record]

    def limit(self, cell: Cell) -> float:
        """The highest count that is not growth: the larger of the cap and what is allowed.

        Packed statements take from either.
        """
        cap = self.counts.cells[cell].cap
        if cap is None:
            return self.allowed(cell)
        return max(cap + self.amount(cell, Cause.PACKED), self.allowed(cell))

    def is_short(self, cell: Cell) -> bool:
        return self.counts.cells[cell].current > self.limit(cell)

    def short_cells(self) -> list[Cell]:
        return sorted(filter(self.is_short, self.counts.cells))

    def unexplained(self, cell: Cell) -> list[Site]:
        """The added sites that no credit is for."""
        return beyond(self.counts.added(cell), [credit.explains for credit in self.credits(cell) if credit.explains])

    def unspent(self, cell: Cell) -> list[Site]:
        """The paid sites whose allowance is still in this cell."""
        return beyond(self.counts.paid(cell), [credit.spends for credit in self.credits(cell) if credit.spends])

    def unrelated(self, cell: Cell) -> Unpaired:
        """The unspent and the unexplained sites, without those that were edited in place."""
        return not_edited_in_place(Unpaired(self.unspent(cell), self.unexplained(cell)), self.counts.edits)

    def growing_sites(self, cell: Cell) -> list[Site]:
        """The sites that make a cell short: not the old ones beside them, nor those that were only edited."""
        counts = self.counts.cells[cell]
        blamed = [credit.blames for credit in self.credits(cell) if credit.blames]
        unrelated = self.unrelated(cell).new
        if len(blamed) + len(unrelated) < counts.current - self.limit(cell):
            unrelated = self.unexplained(cell)
        return sorted(blamed + beyond(unrelated, blamed), key=lambda site: (site.path, site.line, site.column))


Step = Callable[[Allowance], list[Credit]]
"""Looks at the allowance so far, and returns further credits."""
