"""Law 3 for functions: a part that is split off one may take the excess that its source shed."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from functools import cache

from ratchets.compare.allowance import Allowance, Cause, Credit
from ratchets.compare.cells import CellCounts
from ratchets.compare.edits import Edits
from ratchets.compare.steps import reflow
from ratchets.compare.successors import Phrase, phrases, position
from ratchets.sites import Cell, Site


def splits(allowance: Allowance) -> list[Credit]:
    return _split(allowance, may_be_reformatted=False)


def reformatted_splits(allowance: Allowance) -> list[Credit]:
    """As `splits`, where a formatter may have run over the part as well."""
    return _split(allowance, may_be_reformatted=True)


def _split(allowance: Allowance, may_be_reformatted: bool) -> list[Credit]:
    cells, edits = allowance.counts.cells, allowance.counts.edits
    parts = [cells[cell] for cell in allowance.short_cells() if cell[0] in edits.touched]
    if not parts:
        return []
    sources, layout = _Sources(allowance, parts), _Layout(edits)
    if not sources.shed:
        return []
    credits: list[Credit] = []
    for part in parts:
        origins = sources.claim(part)
        if not origins:
            continue
        for_layout = []
        if may_be_reformatted and not allowance.has(part.cell, Cause.REFORMATTED, Cause.PACKED):
            for_layout = layout.credits(cells[origins[0]].old[0], part)
        credits += for_layout
        credits += _give(allowance, sources, part, origins, sum(credit.amount for credit in for_layout))
    return credits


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


class _Layout:
    """What a formatter added to a part, and what was packed in it. Each source is read once for all its parts."""

    def __init__(self, edits: Edits) -> None:
        self._head = edits.head
        self._lines_of = cache(lambda source: reflow.OldLines(edits.base.pieces_in(source)))
        self._packed_in = cache(edits.base.packed_in)

    def credits(self, source: Site, part: CellCounts) -> list[Credit]:
        gain = self._lines_of(source).rewrapped(self._head.pieces_in(part.new[0])).gain
        packed = max(self._head.packed_in(part.new[0]) - self._packed_in(source), 0)
        return [Credit(part.cell, gain, Cause.REFORMATTED), Credit(part.cell, -packed, Cause.PACKED)]


class _Sources:
    """The functions that shed excess, and the phrases that left them and that no part has claimed so far."""

    def __init__(self, allowance: Allowance, parts: list[CellCounts]) -> None:
        self._edits = allowance.counts.edits
        self._parts = sorted((part.new[0] for part in parts), key=position)
        self.shed: dict[Cell, float] = {}
        self._unclaimed: dict[Phrase, list[Cell]] = defaultdict(list)
        for counts in allowance.counts.changed:
            shed = counts.excess(allowance.allowed(counts.cell)) - counts.excess(counts.current)
            if shed > 0 and counts.old:
                self.shed[counts.cell] = shed
                for phrase in self._left(counts).elements():
                    self._unclaimed[phrase].append(counts.cell)

    def _left(self, source: CellCounts) -> Counter[Phrase]:
        """What went into a part that stands inside the source has left it too."""
        before = phrases(self._edits.base.code_in(source.old[0]))
        if not source.new:
            return before
        site = source.new[0]
        in_parts: Counter[Phrase] = Counter()
        first = bisect_right(self._parts, position(site), key=position)
        last = bisect_left(self._parts, (site.path, site.end_line, site.end_column), key=position)
        for inner in self._parts[first:last]:
            in_parts.update(phrases(self._edits.head.code_in(inner)))
        staying = phrases(self._edits.head.code_in(site)) - in_parts
        return before - staying

    def claim(self, part: CellCounts) -> list[Cell]:
        """Where a function came from, the main source first. Nowhere, unless half of its phrases left a source.

        What it already held with an allowance of its own does not count, so a function that moves and grows has grown.
        """
        held = phrases(self._edits.head.code_in(part.new[0]))
        arrived = held
        if part.excess(part.inherited):
            arrived = held - phrases(self._edits.base.code_in(part.old[0]))
        found = [phrase for phrase in arrived if self._unclaimed.get(phrase)]
        if 2 * len(found) < len(held):
            return []
        shares: Counter[Cell] = Counter()
        for phrase in found:
            holders = self._unclaimed[phrase]
            shares.update(holders[-arrived[phrase] :])
            del holders[-arrived[phrase] :]
        return [source for source, _ in shares.most_common()]
