"""Law 5: a record that the base lacks admits the growth that it names."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ratchets.compare import marks
from ratchets.compare.allowance import Allowance, Credit
from ratchets.compare.baseline import Record
from ratchets.compare.causes import Cause
from ratchets.compare.pairing import beyond
from ratchets.sites import Cell, Site


def records(allowance: Allowance, new_records: Sequence[Record]) -> list[Credit]:
    """Each record serves its own cell first. What is left of it follows its code to wherever that stands now."""
    admitting = [record for record in new_records if record.added > 0]
    if not admitting:
        return []
    growth = _Growth(allowance)
    credits, spare = [], []
    for written in admitting:
        record = written
        for cell in growth.in_family_of(record):
            if credit := growth.admit(record, cell, record.added):
                credits.append(credit)
                record = _rest(record, credit)
        if record.added > 0:
            spare.append((record, written.added))
    for record, whole in spare:
        credits += _follow(record, whole, growth)
    return credits


def _follow(record: Record, whole: float, growth: "_Growth") -> Iterator[Credit]:
    """`record` is what is left of one whose amount was `whole`."""
    for cell in growth.holding_code_of(record):
        if record.sites:
            share = float(len(marks.marks_among(record, growth.sites(cell))))
        else:
            share = 2 * whole * growth.counts.share_moved(record, cell)  # Half alike is a rename, and takes all.
        if credit := growth.admit(record, cell, min(record.added, int(share))):
            yield credit
            record = _rest(record, credit)


def _rest(record: Record, used: Credit) -> Record:
    assert used.record
    return record._replace(added=record.added - used.amount, sites=tuple(beyond(record.sites, used.record.sites)))


class _Growth:
    """The cells that are short of allowance, and what of that no record has admitted so far."""

    def __init__(self, allowance: Allowance) -> None:
        self._allowance = allowance
        self.counts = allowance.counts
        self._missing: dict[Cell, float] = {}
        self._by_family: dict[Cell, list[Cell]] = defaultdict(list)
        for cell in allowance.short_cells():
            counts = self.counts.cells[cell]
            self._missing[cell] = counts.current - allowance.allowed(cell)
            self._by_family[counts.family].append(cell)
        self._by_mark: dict[str, list[Cell]] | None = None

    def sites(self, cell: Cell) -> list[Site]:
        return self._allowance.growing_sites(cell)

    def in_family_of(self, record: Record) -> list[Cell]:
        """Its own cell comes first."""
        own = self.counts.cell_of(record)
        if own not in self.counts.cells:
            return []
        if self._missing.get(own, 0) >= record.added:
            return [own]
        relatives = self._by_family.get(self.counts.cells[own].family, [])
        return sorted(relatives, key=lambda cell: cell != own)

    def holding_code_of(self, record: Record) -> list[Cell]:
        """The cells of its group that have one of its sites, or lines of its sample that left its own file."""
        source = self.counts.cells.get(record.cell)
        if source is None:
            return []
        found: set[Cell] = set()
        for mark in record.sites:
            found.update(self._cells_by_mark().get(mark, ()))
        if record.sample:
            found.update(cell for cell in self._missing if self.counts.share_moved(record, cell))
        return sorted(cell for cell in found if self.counts.cells[cell].group == source.group)

    def _cells_by_mark(self) -> dict[str, list[Cell]]:
        if self._by_mark is None:
            self._by_mark = defaultdict(list)
            for cell in self._missing:
                for site in self.sites(cell):
                    self._by_mark[marks.site_mark(site)].append(cell)
        return self._by_mark

    def admit(self, record: Record, cell: Cell, at_most: float) -> Credit | None:
        amount = min(at_most, self._missing[cell])
        if amount <= 0:
            return None
        self._missing[cell] -= amount
        found = tuple(marks.marks_among(record, self.sites(cell))) if record.sites else ()
        part = record._replace(cell=cell, added=amount, inherited=0, sites=found)
        return Credit(cell, amount, Cause.ACCEPTED, record=part)
