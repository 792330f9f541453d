"""Law 3 for functions. Each cell already has the base's function that it succeeds, under whatever name."""

from collections import Counter, defaultdict

from ratchets.compare.allowance import Allowance, Cause, Credit
from ratchets.compare.cells import CellCounts
from ratchets.compare.steps import reflow
from ratchets.compare.successors import Phrase, phrases
from ratchets.sites import Cell

_LONGEST_REFLOWED = 5000
"""The lines of a source that is searched for a formatter's work, which happens once for each of its parts."""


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


def splits(allowance: Allowance) -> list[Credit]:
    return _split(allowance, may_be_reformatted=False)


def reformatted_splits(allowance: Allowance) -> list[Credit]:
    """As `splits`, where a formatter may have run over the part as well."""
    return _split(allowance, may_be_reformatted=True)


def _split(allowance: Allowance, may_be_reformatted: bool) -> list[Credit]:
    cells = allowance.counts.cells
    parts = [cells[cell] for cell in allowance.short_cells() if cell[0] in allowance.counts.edits.touched]
    if not parts:
        return []
    sources = _Sources(allowance)
    if not sources.shed:
        return []
    credits: list[Credit] = []
    for part in parts:
        origins = sources.claim(part)
        if not origins:
            continue
        layout = _layout_of_part(allowance, cells[origins[0]], part) if may_be_reformatted else []
        credits += layout
        credits += _give(allowance, sources, part, origins, sum(credit.amount for credit in layout))
    return credits


def _layout_of_part(allowance: Allowance, source: CellCounts, part: CellCounts) -> list[Credit]:
    """What a formatter added to a part, and what was packed in it, unless an earlier step has said so."""
    if allowance.has(part.cell, Cause.REFORMATTED, Cause.PACKED) or source.inherited > _LONGEST_REFLOWED:
        return []
    base, head = allowance.counts.edits.base, allowance.counts.edits.head
    old, new = source.old[0], part.new[0]
    gain = reflow.OldLines(base.pieces_in(old)).rewrapped(head.pieces_in(new)).gain
    packed = max(head.packed_in(new) - base.packed_in(old), 0)
    return [Credit(part.cell, gain, Cause.REFORMATTED), Credit(part.cell, -packed, Cause.PACKED)]


def _give(
    allowance: Allowance, sources: "_Sources", part: CellCounts, origins: list[Cell], for_layout: float
) -> list[Credit]:
    """The part is allowed its cap, and above that as much as it needs of what its sources shed."""
    limit = allowance.limit(part.cell)
    credits = [Credit(part.cell, limit - allowance.allowed(part.cell), Cause.SPLIT)]
    missing = part.current - limit - for_layout
    for source in origins:
        taken = max(min(sources.shed[source], missing), 0)
        sources.shed[source] -= taken
        missing -= taken
        credits += [Credit(part.cell, taken, Cause.SPLIT), Credit(source, -taken, Cause.SPLIT)]
    return credits


class _Sources:
    """The functions that shed excess, and the phrases that left them and that no part has claimed so far."""

    def __init__(self, allowance: Allowance) -> None:
        self._edits = edits = allowance.counts.edits
        self.shed: dict[Cell, float] = {}
        self._unclaimed: dict[Phrase, list[Cell]] = defaultdict(list)
        for counts in allowance.counts.changed:
            shed = counts.excess(allowance.allowed(counts.cell)) - counts.excess(counts.current)
            if shed <= 0 or not counts.old:
                continue
            self.shed[counts.cell] = shed
            left = phrases(edits.base.code_in(counts.old[0]))
            if counts.new:
                left -= phrases(edits.head.code_in(counts.new[0]))
            for phrase in left.elements():
                self._unclaimed[phrase].append(counts.cell)

    def claim(self, part: CellCounts) -> list[Cell]:
        """Where a function came from, the main source first. Nowhere, unless half of its phrases left a source."""
        wanted = phrases(self._edits.head.code_in(part.new[0]))
        found = [phrase for phrase in wanted if self._unclaimed.get(phrase)]
        if 2 * len(found) < len(wanted):
            return []
        shares: Counter[Cell] = Counter()
        for phrase in found:
            holders = self._unclaimed[phrase]
            shares.update(holders[-wanted[phrase] :])
            del holders[-wanted[phrase] :]
        return [source for source, _ in shares.most_common()]
