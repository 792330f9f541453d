"""Puts the sites of both sides into cells, and credits each cell with what the base held."""

from collections.abc import Iterable

from ratchets.compare.allowance import Allowance, Credit
from ratchets.compare.causes import Cause
from ratchets.compare.cells import CellCounts, Counts, Tally
from ratchets.compare.counting.base import Counting
from ratchets.compare.inputs import Inputs
from ratchets.sites import Cell, Site


def cell_counts(counting: Counting, cell: Cell, old: list[Site], new: list[Site]) -> CellCounts:
    group, family, cap = counting.group(cell), counting.family(cell), counting.cap(cell)
    return CellCounts(cell, group, family, cap, old, new, counting.count(old), counting.count(new))


def head_counts(counting: Counting, sites: Iterable[Site]) -> list[CellCounts]:
    """The cells of one snapshot by itself."""
    return [cell_counts(counting, cell, [], found) for cell, found in counting.tally(sites).items()]


def followed(inputs: Inputs) -> Inputs:
    """With what the way of counting knows of cells that went elsewhere than their files did."""
    if inputs.base.sites is None:
        return inputs
    found = inputs.counting.follow(inputs.base.sites, inputs.head.sites, inputs.edits)
    return inputs._replace(
        edits=inputs.edits.with_successors(found.successors),
        base=inputs.base._replace(sites=found.base),
        head=inputs.head._replace(sites=found.head),
    )


def count_cells(inputs: Inputs) -> Counts:
    """Every measured cell that has a site on either side, an entry or a record."""
    counting, baselines = inputs.counting, inputs.baselines
    new = counting.tally(inputs.head.sites)
    old: Tally = {}
    if inputs.base.sites is not None:
        old = {inputs.edits.new_cell(cell): sites for cell, sites in counting.tally(inputs.base.sites).items()}
    written = baselines.head.recorded() | baselines.base.recorded()
    candidates = {*new, *old, *written}
    if inputs.edits.renames or inputs.edits.successors:
        candidates.update(inputs.edits.new_cell(cell) for cell in written)
    cells = {
        cell: cell_counts(counting, cell, old.get(cell, []), new.get(cell, []))
        for cell in sorted(filter(inputs.head.is_known, candidates))
    }
    return Counts(cells, inputs.base.sites or (), inputs.head.sites, inputs.edits, counting.sign, counting.lines_of)


def base_allowance(inputs: Inputs, counts: Counts) -> Allowance:
    """Laws 1 and 2: what the base holds is allowed. An entry counts only where it stands in for a measurement."""
    standing_in = {inputs.edits.new_cell(cell): entry for cell, entry in inputs.base.entries.items()}
    credits = []
    for cell, held in counts.cells.items():
        entry = standing_in.get(cell)
        if entry is not None and (not held.old or entry > held.inherited):
            credits.append(Credit(cell, entry, Cause.BASELINE))
        elif held.old:
            credits.append(Credit(cell, held.inherited, Cause.BASE))
    return Allowance(counts, {}, {}).plus(credits)
