"""A site that replaces another of its file and key keeps the count. Some rules take it for growth all the same."""

from ratchets.compare.allowance import Allowance, Credit
from ratchets.compare.causes import Cause
from ratchets.compare.cells import Counts
from ratchets.sites import Cell, Site


def swaps(allowance: Allowance) -> list[Credit]:
    """A cell keeps no more allowance than its old sites need, those that were edited or moved included."""
    credits = []
    for changed in allowance.counts.changed:
        cell = changed.cell
        if allowance.has(cell, Cause.BASELINE):
            continue  # An entry does not say which sites are old.
        needed = changed.current - sum(site.weight for site in allowance.unrelated(cell).new)
        surplus = allowance.allowed(cell) - needed
        if needed < changed.current and surplus > 0:
            credits.append(Credit(cell, -surplus, Cause.SWAPPED))
    return credits


def swapped_sites(allowance: Allowance, cells: list[Cell]) -> list[tuple[Cell, Site]]:
    """The sites of these cells that pass in the place of another, and that did not come from a third cell."""
    counts = allowance.counts
    replacing = [cell for cell in cells if counts.added(cell) and counts.paid(cell)]
    if not replacing:
        return []
    elsewhere = _paid_anywhere(counts)
    swapped = []
    for cell in replacing:
        unrelated = allowance.unrelated(cell)
        if unrelated.old:
            swapped += [(cell, site) for site in unrelated.new if (site.key, site.fingerprint) not in elsewhere]
    return swapped


def _paid_anywhere(counts: Counts) -> set[tuple[str, str]]:
    return {(site.key, site.fingerprint) for changed in counts.changed for site in counts.paid(changed.cell)}
