"""Law 3 for functions: a part that is split off one may take the excess that its source shed."""

import re
from collections import Counter, defaultdict
from functools import cache

from ratchets.compare.allowance import Allowance, Credit
from ratchets.compare.causes import Cause
from ratchets.compare.cells import CellCounts
from ratchets.compare.steps import reflow
from ratchets.compare.successors import Phrase, inside, phrases, position
from ratchets.sites import Cell, Site

_PARAMETERS = r"[^(]*\(([^)]*)"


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
    sources, layout = _Sources(allowance, parts), _Layout(allowance)
    if not sources.shed:
        return []
    credits: list[Credit] = []
    for part in parts:
        origins = sources.claim(part)
        if not origins:
            continue
        for_layout = []
        if may_be_reformatted:
            for_layout = layout.credits(cells[origins[0]].old[0], part)
        credits += for_layout
        credits += _give(allowance, sources, part, origins, sum(credit.amount for credit in for_layout))
    return credits


def _give(
    allowance: Allowance, sources: "_Sources", part: CellCounts, origins: list[Cell], for_layout: float
) -> list[Credit]:
    """The part is allowed its cap, and above that as much as it needs of what its sources shed.

    It is not allowed more than its largest source held, since that would be a merge.
    """
    limit = allowance.limit(part.cell)
    credits = [Credit(part.cell, limit - allowance.allowed(part.cell), Cause.SPLIT)]
    largest = max(allowance.counts.cells[source].inherited for source in origins)
    missing = min(part.current - for_layout, largest) - limit
    for source in origins:
        taken = max(min(sources.shed[source], missing), 0)
        sources.shed[source] -= taken
        missing -= taken
        credits += [Credit(part.cell, taken, Cause.SPLIT), Credit(source, -taken, Cause.SPLIT)]
    return credits


class _Layout:
    """What a formatter added to a part, and what was packed before. Each source is read once for all its parts."""

    def __init__(self, allowance: Allowance) -> None:
        self._allowance = allowance
        base = allowance.counts.edits.base
        self._lines_of = cache(lambda source: reflow.OldLines(base.pieces_in(source)))
        self._packed_in = cache(base.packed_in)

    def credits(self, source: Site, part: CellCounts) -> list[Credit]:
        credits = []
        if not self._allowance.has(part.cell, Cause.REFORMATTED):
            lines = self._allowance.counts.edits.head.pieces_in(part.new[0])
            credits.append(Credit(part.cell, self._lines_of(source).rewrapped(lines).gain, Cause.REFORMATTED))
        if packed := -self._allowance.amount(part.cell, Cause.PACKED):
            credits.append(Credit(part.cell, min(packed, self._packed_in(source)), Cause.PACKED))
        return credits


class _Sources:
    """The functions that shed excess, and the phrases that left them and that no part has claimed so far."""

    def __init__(self, allowance: Allowance, parts: list[CellCounts]) -> None:
        self._edits = allowance.counts.edits
        self._parts = sorted((part.new[0] for part in parts), key=position)
        self._successors = {
            counts.old[0]: counts.new for counts in allowance.counts.changed if counts.excess(counts.inherited)
        }
        followed = sorted((site for new in self._successors.values() for site in new), key=position)
        self._in_parts = {inner for part in self._parts for inner in inside(part, followed)}
        self._with_debt = sorted(self._successors, key=position)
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
        left = phrases(self._edits.base.code_in(source.old[0]))
        for inner in self._gone_by_themselves(source):
            left.subtract(phrases(self._edits.base.code_in(inner)))
        for site in source.new:
            staying = phrases(self._edits.head.code_in(site))
            for inner in inside(site, self._parts):
                staying.subtract(phrases(self._edits.head.code_in(inner)))
            left -= +staying
        return +left

    def _gone_by_themselves(self, source: CellCounts) -> list[Site]:
        """Its inner functions whose own allowance serves their code, which is now in neither the source nor a part."""
        gone = []
        for inner in inside(source.old[0], self._with_debt):
            successor = self._successors[inner]
            if not any(inside(outer, successor) for outer in source.new) and self._in_parts.isdisjoint(successor):
                gone.append(inner)
        return gone

    def claim(self, part: CellCounts) -> list[Cell]:
        """Where a function came from, the main source first. Nowhere, unless half of its phrases left a source.

        What it already held with an allowance of its own does not count, so a function that moves and grows has grown.
        """
        code = self._edits.head.code_in(part.new[0])
        held = arrived = phrases(code)
        if part.excess(part.inherited):
            arrived = held - phrases(self._edits.base.code_in(part.old[0]))
        found = [phrase for phrase in arrived if self._unclaimed.get(phrase)]
        excused = _with_renamed_parameter(code, arrived.keys() - found, at_most=len(held) // 2)
        if 2 * len(found) < len(held) - excused:
            return []
        shares: Counter[Cell] = Counter()
        for phrase in found:
            holders = self._unclaimed[phrase]
            shares.update(holders[-arrived[phrase] :])
            del holders[-arrived[phrase] :]
        return [source for source, _ in shares.most_common()]


def _with_renamed_parameter(code: str, missing: set[Phrase], at_most: int) -> int:
    """How many phrases may be missing from a source only because the part has its own name for a value."""
    parameters = re.match(_PARAMETERS, code.lower())
    names = set(re.findall(r"\w+", parameters[1])) if parameters else set()
    return min(sum(not names.isdisjoint(phrase.split()) for phrase in missing), at_most)
