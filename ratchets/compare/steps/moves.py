"""Law 3: a site that left one cell and stands in another takes its allowance along, once."""

from collections import defaultdict, deque
from typing import NamedTuple

from ratchets.compare.allowance import Allowance, Credit
from ratchets.compare.causes import Cause
from ratchets.sites import Cell, Site


class _Donor(NamedTuple):
    """A paid site, and the cell that still has its allowance."""

    cell: Cell
    site: Site


def moves(allowance: Allowance) -> list[Credit]:
    """Allowance moves only to a cell that is short of it."""
    return _Mover(allowance, swaps_grow=False).credits()


def moves_before_swaps(allowance: Allowance) -> list[Credit]:
    """Where a swap is growth, a site that came from elsewhere needs its allowance even if its cell has room."""
    return _Mover(allowance, swaps_grow=True).credits()


class _Mover:
    """The bookkeeping of one call."""

    def __init__(self, allowance: Allowance, swaps_grow: bool) -> None:
        self._allowance, self._swaps_grow = allowance, swaps_grow
        self._always_needed: dict[Cell, set[Site]] = {}
        self._have_given: set[Cell] = set()
        self._edits = allowance.counts.edits
        self._gained: dict[Cell, float] = defaultdict(float)
        self._unexplained: dict[Cell, list[Site]] = {}
        self._donors: list[_Donor | None] = []
        """`None` once it has given. The three tables below hold indexes into this list."""
        self._in_file: dict[tuple[str, str, str], list[int]] = defaultdict(list)
        self._untried: dict[tuple[str, str], list[int]] = defaultdict(list)
        self._without_room: dict[tuple[str, str], list[int]] = defaultdict(list)

    def credits(self) -> list[Credit]:
        changed = [counts.cell for counts in self._allowance.counts.changed]
        if self._swaps_grow:
            self._always_needed = {cell: set(self._allowance.unrelated(cell).new) for cell in changed}
        waiting = deque(sorted(cell for cell in changed if self._is_short(cell) or self._always_needed.get(cell)))
        if not waiting:
            return []
        for cell in changed:
            self._list_donors(cell)
        credits: list[Credit] = []
        while waiting:
            credits += self._fill(waiting.popleft(), waiting)
        return credits

    def _list_donors(self, cell: Cell) -> None:
        """A site without a fingerprint moves only with its file, and none leaves a file that was not touched."""
        for site in self._allowance.unspent(cell):
            if not site.fingerprint:
                continue
            index = len(self._donors)
            self._donors.append(_Donor(cell, site))
            self._in_file[self._edits.new_path(site.path), site.key, site.fingerprint].append(index)
            if site.path in self._edits.touched:
                self._untried[site.key, site.fingerprint].append(index)

    def _fill(self, cell: Cell, waiting: deque[Cell]) -> list[Credit]:
        """A donor that becomes short by giving joins `waiting`, so that sites can move along a chain."""
        if cell not in self._unexplained:
            self._unexplained[cell] = self._allowance.unexplained(cell)
        credits, left = [], []
        for site in self._unexplained[cell]:
            is_needed = self._is_short(cell) or site in self._always_needed.get(cell, ())
            donor = self._take_donor(site) if is_needed else None
            if donor is None:
                left.append(site)
                continue
            was_short = self._is_short(donor.cell)
            amount = min(site.weight, donor.site.weight)  # A site that moves and grows has grown.
            self._gained[cell] += amount
            self._gained[donor.cell] -= amount
            credits.append(Credit(cell, amount, Cause.MOVED, explains=site if amount == site.weight else None))
            credits.append(Credit(donor.cell, -amount, Cause.MOVED, spends=donor.site))
            if self._needs_its_turn(donor.cell, was_short):
                waiting.append(donor.cell)
        self._unexplained[cell] = left
        return credits

    def _needs_its_turn(self, donor: Cell, was_short: bool) -> bool:
        """Where swaps are growth, the site that was given may be the one that another seemed to be an edit of."""
        if self._swaps_grow and donor not in self._have_given:
            self._have_given.add(donor)
            self._always_needed[donor] = set(self._allowance.unexplained(donor))
            return True
        return self._is_short(donor) and not was_short

    def _take_donor(self, site: Site) -> _Donor | None:
        """First from the site's own file, then from a cell that has room to spare, then from any."""
        identity = (site.key, site.fingerprint)
        index = self._next(self._in_file[site.path, *identity])
        if index is None and site.path in self._edits.touched:
            index = self._next_with_room(identity)
            if index is None:
                index = self._next(self._without_room[identity])
        if index is None:
            return None
        donor, self._donors[index] = self._donors[index], None
        return donor

    def _next(self, indexes: list[int]) -> int | None:
        while indexes:
            index = indexes.pop()
            if self._donors[index]:
                return index
        return None

    def _next_with_room(self, identity: tuple[str, str]) -> int | None:
        while (index := self._next(self._untried[identity])) is not None:
            donor = self._donors[index]
            if donor and self._room(donor.cell) > 0:
                return index
            self._without_room[identity].append(index)
        return None

    def _room(self, cell: Cell) -> float:
        return self._allowance.allowed(cell) + self._gained[cell] - self._allowance.counts.cells[cell].current

    def _is_short(self, cell: Cell) -> bool:
        counts = self._allowance.counts.cells[cell]
        is_above_cap = counts.cap is None or counts.current > counts.cap
        return is_above_cap and self._room(cell) < 0
