"""What a rule has written down: the entries of its baseline, and its accepted records."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ratchets.sites import Cell


class Reason(NamedTuple):
    """One `accept`."""

    id: str
    """By this a record is known as old, whatever else is edited in it."""
    text: str
    file: str
    """The name of its file among the accepted records."""


class Record(NamedTuple):
    """What one `accept` says about one cell."""

    reason: Reason
    cell: Cell
    added: float = 0
    """Growth, which it admits as long as the base lacks it."""
    inherited: float = 0
    """Debt that the base held and no baseline had. It admits nothing."""
    sites: tuple[str, ...] = ()
    """A mark for each site, by which the record finds it again."""
    sample: tuple[str, ...] = ()
    """Marks of some lines of the file, where the sites have no fingerprints."""

    @property
    def amount(self) -> float:
        return self.added + self.inherited

    def lowered_to(self, amount: float) -> "Record":
        added = min(self.added, amount)
        return self._replace(added=added, inherited=amount - added)

    def without(self, amount: float) -> "Record":
        """What `lowered_to` leaves out."""
        part = self.lowered_to(amount)
        return self._replace(added=self.added - part.added, inherited=self.inherited - part.inherited)


class Baseline(NamedTuple):
    entries: Mapping[Cell, float] = {}
    records: Sequence[Record] = ()

    def recorded(self) -> dict[Cell, float]:
        """The debt that is written down for each cell: its entry and its records' amounts together."""
        totals = dict(self.entries)
        for record in self.records:
            totals[record.cell] = totals.get(record.cell, 0) + record.amount
        return totals
