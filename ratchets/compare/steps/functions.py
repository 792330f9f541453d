"""Law 3 for functions. Each cell already has the base's function that it succeeds, under whatever name."""

from ratchets.compare.allowance import Allowance, Credit
from ratchets.compare.causes import Cause
from ratchets.compare.cells import CellCounts
from ratchets.compare.steps import reflow


def exemptions(allowance: Allowance) -> list[Credit]:
    """A function that is now exempt takes its allowance with it."""
    exempt = {(site.path, site.key) for site in allowance.counts.head_sites if site.exemption is not None}
    return [
        Credit(counts.cell, -counts.inherited, Cause.EXEMPTED)
        for counts in allowance.counts.changed
        if counts.cell in exempt
    ]


def _is_edited(counts: CellCounts) -> bool:
    """Whether the head has the function, and the base lacks it or has other code or another number of lines."""
    if not counts.old or not counts.new:
        return bool(counts.new)
    return counts.current != counts.inherited or counts.old[0].fingerprint != counts.new[0].fingerprint


def packing(allowance: Allowance) -> list[Credit]:
    """Each statement that newly shares a line takes a line of its function's allowance, or of its cap."""
    edits = allowance.counts.edits
    credits = []
    for counts in filter(_is_edited, allowance.counts.changed):
        packed = edits.head.packed_in(counts.new[0]) if counts.cell[0] in edits.touched else 0
        if packed and counts.old:
            packed -= edits.base.packed_in(counts.old[0])
        if packed > 0:
            credits.append(Credit(counts.cell, -packed, Cause.PACKED))
    return credits


def reformatting(allowance: Allowance) -> list[Credit]:
    """A function that needs none gets it too, since a part may be split off it."""
    if not allowance.short_cells():
        return []
    edits = allowance.counts.edits
    credits = []
    for counts in filter(_is_edited, allowance.counts.changed):
        if not counts.debt or not counts.old:
            continue
        if gain := reflow.gain(edits.base.pieces_in(counts.old[0]), edits.head.pieces_in(counts.new[0])):
            credits.append(Credit(counts.cell, gain, Cause.REFORMATTED))
    return credits
