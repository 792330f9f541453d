"""What the base and the head hold, cell by cell. Nothing here changes once it is made."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ratchets.compare.baseline import Record
from ratchets.compare.edits import Edits
from ratchets.compare.marks import line_marks
from ratchets.compare.pairing import Unpaired, changed_sites
from ratchets.sites import Cell, Site

Tally = dict[Cell, list[Site]]


class CellCounts(NamedTuple):
    cell: Cell
    group: str
    """An entry may rise as far as others of its group fell."""
    family: Cell
    """The same for cells that a record does not tell apart, such as one rule's findings in one file."""
    cap: float | None
    """The count that is free. `None` where every count is held to the base's, zero and below too."""
    old: list[Site]
    """The base's sites, from the file's old path if it was renamed."""
    new: list[Site]
    inherited: float
    """The count of `old`."""
    current: float
    """The count of `new`."""

    def entry_for(self, count: float) -> float:
        """What a baseline records for this count: all of it, or nothing while it is within the cap."""
        if self.cap is None or count > self.cap:
            return count
        return 0

    def excess(self, count: float) -> float:
        """The part of this count that is above the cap."""
        if self.cap is None:
            return count
        return max(count - self.cap, 0)

    @property
    def debt(self) -> float:
        """The entry that is true of the head."""
        return self.entry_for(self.current)


class Counts:
    def __init__(
        self,
        cells: Mapping[Cell, CellCounts],
        base: Sequence[Site],
        head: Sequence[Site],
        edits: Edits,
        sign: int,
        lines_of: Callable[[list[Site]], range | None],
    ) -> None:
        """`cells` are under the head's paths. `base` and `head` also have the sites that do not count."""
        self.cells, self.edits = cells, edits
        self.base_sites, self.head_sites = base, head
        self._sign, self._lines_of = sign, lines_of
        self.changed = [counts for counts in cells.values() if counts.old != counts.new]
        self._unpaired: dict[Cell, Unpaired] = {}
        self._line_marks: dict[tuple[str, range | None], set[str]] = {}

    def cell_of(self, record: Record) -> Cell:
        """Where a record of the head belongs. It may have been written before a rename, or after it."""
        own = self.cells.get(record.cell)
        return record.cell if own and own.debt else self.edits.new_cell(record.cell)

    def share_moved(self, record: Record, cell: Cell) -> float:
        """How much of a record's sample has left the record's own cell and stands in this one."""
        if not record.sample:
            return 0
        left = set(record.sample) - self.marks_of(record.cell)
        return len(left & self.marks_of(cell)) / len(record.sample)

    def marks_of(self, cell: Cell) -> set[str]:
        """Of the head's lines that a cell is about."""
        path = cell[0]
        numbers = self._lines_of(self.cells[cell].new if cell in self.cells else [])
        if (path, numbers) not in self._line_marks:
            lines = self.edits.head.lines(path)
            if numbers is not None:
                lines = lines[numbers.start - 1 : numbers.stop - 1]
            self._line_marks[path, numbers] = line_marks(lines)
        return self._line_marks[path, numbers]

    def paid(self, cell: Cell) -> list[Site]:
        """The sites whose allowance the cell no longer needs: those that went or, under a floor, that came."""
        sites = self._changed_sites(cell)
        return sites.old if self._sign > 0 else sites.new

    def added(self, cell: Cell) -> list[Site]:
        """The sites that need an allowance: those that came or, under a floor, that went."""
        sites = self._changed_sites(cell)
        return sites.new if self._sign > 0 else sites.old

    def _changed_sites(self, cell: Cell) -> Unpaired:
        if cell not in self._unpaired:
            counts = self.cells[cell]
            self._unpaired[cell] = changed_sites(counts.old, counts.new, self.edits)
        return self._unpaired[cell]
