"""A count may stand a little above its entry. `prune` does not raise the entry for that, so it cannot creep."""

from collections.abc import Callable

from ratchets.compare.allowance import Allowance, Credit
from ratchets.compare.baseline import Baseline
from ratchets.compare.causes import Cause


def tolerance(allowance: Allowance, baseline: Baseline, entry_tolerance: Callable[[float], float]) -> list[Credit]:
    """`baseline` is the base's. With an entry of 100, a tolerance of 5 and 103 at the base, 2 are left."""
    if not allowance.short_cells():
        return []
    credits = []
    for old_cell, entry in baseline.recorded().items():
        cell = allowance.counts.edits.new_cell(old_cell)
        counts = allowance.counts.cells.get(cell)
        if counts is None or not allowance.is_short(cell):
            continue
        if allowance.amount(cell, Cause.PACKED) < 0:
            continue  # No count remembers packed statements, so they would add up.
        inherited = allowance.amount(cell, Cause.BASE, Cause.BASELINE)
        start = min(entry, inherited)  # Law 2: an entry that is too high gives no more room.
        left = start + entry_tolerance(start) - inherited
        if counts.excess(inherited) and left > 0:
            credits.append(Credit(cell, left, Cause.TOLERATED))
    return credits
