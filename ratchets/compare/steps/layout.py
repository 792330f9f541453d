"""Law 3 for sizes: a formatter does not make a file grow, and packing statements onto a line does not shrink it."""

from ratchets.compare.allowance import Allowance, Credit
from ratchets.compare.causes import Cause
from ratchets.compare.steps import reflow


def packing(allowance: Allowance) -> list[Credit]:
    """In a file that is above its cap, each statement that newly shares a line takes a line of its allowance."""
    edits = allowance.counts.edits
    credits = []
    for cell, counts in allowance.counts.cells.items():
        path = cell[0]
        if path not in edits.touched or not counts.debt or not counts.old:
            continue
        packed = edits.head.packed(path)
        if packed:
            packed -= edits.base.packed(edits.old_path(path))
        if packed > 0:
            credits.append(Credit(cell, -packed, Cause.PACKED))
    return credits


def reformatting(allowance: Allowance) -> list[Credit]:
    edits = allowance.counts.edits
    credits = []
    for cell in allowance.short_cells():
        before = edits.base.pieces(edits.old_path(cell[0]))
        if not before:
            continue
        # A file that was far below its cap, or broken, has no site at the base.
        uncounted = reflow.weight(before) - allowance.amount(cell, Cause.BASE, Cause.BASELINE)
        if uncounted > 0:
            credits.append(Credit(cell, uncounted, Cause.BASE))
        if gain := reflow.gain(before, edits.head.pieces(cell[0])):
            credits.append(Credit(cell, gain, Cause.REFORMATTED))
    return credits
