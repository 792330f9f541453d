"""Law 3 for sizes: a part that is split off a long file may take the excess that its source shed."""

from collections import Counter, defaultdict

from ratchets.compare.allowance import Allowance, Credit
from ratchets.compare.causes import Cause
from ratchets.compare.edits import Edits, Piece
from ratchets.compare.pairing import beyond
from ratchets.compare.steps import reflow
from ratchets.sites import Cell

_LIKELY_SOURCES = 4


def splits(allowance: Allowance) -> list[Credit]:
    return _split(allowance, may_be_reformatted=False)


def reformatted_splits(allowance: Allowance) -> list[Credit]:
    """As `splits`, where a formatter may have run over the part as well."""
    return _split(allowance, may_be_reformatted=True)


def _split(allowance: Allowance, may_be_reformatted: bool) -> list[Credit]:
    parts = [cell for cell in allowance.short_cells() if cell[0] in allowance.counts.edits.touched]
    if not parts:
        return []
    sources = _Sources(allowance)
    if not sources.shed:
        return []
    credits: list[Credit] = []
    for part in parts:
        before, after = _versions(allowance.counts.edits, part)
        arrived, gain = beyond(after, before), 0
        if may_be_reformatted:
            arrived, gain = sources.as_it_left(arrived)
        credits += _give(allowance, sources, part, _amounts(arrived), gain)
    return credits


def _give(allowance: Allowance, sources: "_Sources", part: Cell, arrived: Counter[str], gain: int) -> list[Credit]:
    """A file is a part if at least half of what arrived in it left files that shed excess."""
    shares = sources.claim(arrived)
    if not shares or 2 * shares.total() < arrived.total():
        return []
    up_to_cap = allowance.limit(part) - allowance.allowed(part)
    credits = [Credit(part, up_to_cap, Cause.SPLIT), Credit(part, gain, Cause.REFORMATTED)]
    missing = allowance.counts.cells[part].current - allowance.limit(part) - gain
    for source, share in shares.most_common():
        taken = max(min(sources.shed[source], 2 * share, missing), 0)
        sources.shed[source] -= taken
        missing -= taken
        credits += [Credit(part, taken, Cause.SPLIT), Credit(source, -taken, Cause.SPLIT)]
    return credits


def _versions(edits: Edits, cell: Cell) -> tuple[list[Piece], list[Piece]]:
    return edits.base.pieces(edits.old_path(cell[0])), edits.head.pieces(cell[0])


def _amounts(pieces: list[Piece]) -> Counter[str]:
    """The weight of each text. Lines of nothing but layout say nothing of where they came from."""
    amounts: Counter[str] = Counter()
    for text, weight in pieces:
        if text:
            amounts[text] += weight
    return amounts


class _Sources:
    """The files that shed excess, and what of them no part has claimed so far."""

    def __init__(self, allowance: Allowance) -> None:
        self.shed: dict[Cell, float] = {}
        self._left: dict[Cell, list[Piece]] = {}
        self._searchable: dict[Cell, reflow.OldLines] = {}
        self._unclaimed: dict[str, dict[Cell, int]] = defaultdict(dict)
        for counts in allowance.counts.changed:
            shed = counts.excess(allowance.allowed(counts.cell)) - counts.excess(counts.current)
            if shed > 0:
                before, after = _versions(allowance.counts.edits, counts.cell)
                self._add(counts.cell, shed, beyond(before, after))
        self._largest = sorted(self.shed, key=self.shed.__getitem__, reverse=True)[:_LIKELY_SOURCES]

    def _add(self, source: Cell, shed: float, left: list[Piece]) -> None:
        self.shed[source] = shed
        self._left[source] = left
        for text, amount in _amounts(left).items():
            self._unclaimed[text][source] = amount

    def as_it_left(self, arrived: list[Piece]) -> tuple[list[Piece], int]:
        """The lines with the breaks that they had in their likely sources, and what a formatter added since."""
        votes: Counter[Cell] = Counter()
        for text, _ in arrived:
            if holders := self._unclaimed.get(text):
                votes[next(iter(holders))] += 1
        likely = [source for source, _ in votes.most_common(_LIKELY_SOURCES)]
        restored: list[Piece] = []
        gain = 0
        for source in dict.fromkeys(likely + self._largest):
            found = self._lines_that_left(source).rewrapped(arrived)
            restored += found.old
            arrived = beyond(arrived, found.new)
            gain += found.gain
        return restored + arrived, gain

    def _lines_that_left(self, source: Cell) -> reflow.OldLines:
        """Made once for all the parts of a source."""
        if source not in self._searchable:
            self._searchable[source] = reflow.OldLines(self._left[source])
        return self._searchable[source]

    def claim(self, arrived: Counter[str]) -> Counter[Cell]:
        """How much of what arrived left each source. A line that left is claimed once."""
        shares: Counter[Cell] = Counter()
        for text, amount in arrived.items():
            holders = self._unclaimed.get(text, {})
            while holders and amount:
                source, offered = holders.popitem()
                taken = min(amount, offered)
                shares[source] += taken
                amount -= taken
                if offered > taken:
                    holders[source] = offered - taken
        return shares
