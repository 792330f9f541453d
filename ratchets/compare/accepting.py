"""Law 5: the records that `accept` adds."""

from collections import Counter
from collections.abc import Callable, Collection

from ratchets.compare import marks
from ratchets.compare.baseline import Baseline, Reason, Record
from ratchets.compare.cells import CellCounts
from ratchets.compare.comparison import Comparison
from ratchets.compare.entries import ROUNDING
from ratchets.sites import SCOPE, Cell, Site, number

Compare = Callable[[Baseline], Comparison]
"""The same rule and measurements, with another baseline at the head."""


def growing_cells(comparison: Comparison, is_named: Callable[[CellCounts], bool]) -> list[Cell]:
    """Names that replace others, or that fit the budget, need no record."""
    taken: Counter[str] = Counter()
    cells = []
    for counts in comparison.cells.values():
        if not comparison.grows(counts) or not is_named(counts):
            continue
        total = comparison.group_totals.get(counts.group)
        taken[counts.group] += 1
        if total is None or taken[counts.group] <= total.current - total.allowed:
            cells.append(counts.cell)
    return cells


def unrecorded_cells(comparison: Comparison, is_named: Callable[[CellCounts], bool]) -> list[Cell]:
    """The cells whose excess the base had too, and that neither an entry nor a record has."""
    cells = []
    for counts in comparison.cells.values():
        if comparison.entries.is_tolerated(counts):
            continue
        missing = comparison.unrecorded(counts)
        is_excess = comparison.entries.exceeds(counts.current, counts.current - missing)
        if is_excess and not comparison.grows(counts) and is_named(counts):
            cells.append(counts.cell)
    return cells


def without_replaced_records(comparison: Comparison, cells: Collection[Cell]) -> Baseline:
    """The head's baseline. For an amount, the record that is about to be written takes the place of older ones."""
    head = comparison.inputs.baselines.head
    if not comparison.inputs.counting.replaces_records:
        return head
    replaced, pending = set(cells), comparison.inputs.baselines.pending
    cell_of = comparison.allowance.counts.cell_of
    kept = [r for r in head.records if cell_of(r) not in replaced or r.reason.id in pending]
    return head._replace(records=kept)


def with_records(compare: Compare, baseline: Baseline, cells: Collection[Cell], reason: Reason) -> Baseline:
    """First the growth of each cell is recorded, and then what else it holds that is recorded nowhere."""
    comparison = compare(baseline)
    growth = [_of_growth(comparison, cell, reason) for cell in cells if cell in comparison.cells]
    comparison = compare(baseline._replace(records=[*baseline.records, *growth]))
    whole = [_with_unrecorded(comparison, record) for record in growth]
    return baseline._replace(records=[*baseline.records, *(record for record in whole if record.amount)])


def _of_growth(comparison: Comparison, cell: Cell, reason: Reason) -> Record:
    counts = comparison.cells[cell]
    if not comparison.grows(counts):
        return marked(comparison, Record(reason, cell), [])
    added = number(counts.current - comparison.allowance.allowed(cell))
    return marked(comparison, Record(reason, cell, added), comparison.named_sites(counts))


def _with_unrecorded(comparison: Comparison, record: Record) -> Record:
    missing = comparison.unrecorded(comparison.cells[record.cell])
    return record._replace(inherited=number(missing)) if missing > ROUNDING else record


def marked(comparison: Comparison, record: Record, sites: list[Site]) -> Record:
    """With the marks of its sites or, where those cannot tell, with a sample of its lines."""
    if record.cell[0] == SCOPE:
        return record
    if sites and all(site.fingerprint for site in sites) and comparison.inputs.counting.counts_sites:
        return record._replace(sites=tuple(sorted(map(marks.site_mark, sites))))
    return record._replace(sample=marks.sample_of(comparison.allowance.counts.marks_of(record.cell)))
