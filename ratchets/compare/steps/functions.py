"""Law 3 for functions. Each cell already has the base's function that it succeeds, under whatever name."""

from ratchets.compare.allowance import Allowance, Cause, Credit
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


def _edited_with_debt(allowance: Allowance) -> list[CellCounts]:
    """The functions above the cap that both sides have, with other code or in another number of lines."""
    return [
        counts
        for counts in allowance.counts.changed
        if counts.debt
        and counts.old
        and (counts.current != counts.inherited or counts.old[0].fingerprint != counts.new[0].fingerprint)
    ]


def packing(allowance: Allowance) -> list[Credit]:
    """Each statement that newly shares a line takes a line of its function's allowance."""
    edits = allowance.counts.edits
    credits = []
    for counts in _edited_with_debt(allowance):
        packed = edits.head.packed_in(counts.new[0])
        if packed:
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
    for counts in _edited_with_debt(allowance):
        if gain := reflow.gain(edits.base.pieces_in(counts.old[0]), edits.head.pieces_in(counts.new[0])):
            credits.append(Credit(counts.cell, gain, Cause.REFORMATTED))
    return credits
