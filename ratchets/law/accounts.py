"""What each cell holds, and what the base lets it hold."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeVar

from ratchets.sites import Cell, Site

T = TypeVar("T")
Tally = dict[Cell, list[Site]]
Pieces = list[tuple[str, int]]


class Terms(NamedTuple):
    """How a rule counts."""

    cap: Callable[[Cell], float | None]
    tolerance: Callable[[float], float]
    sign: int
    bucket: Callable[[str], str] | None
    """Set where each cell is a distinct name, and the names of a bucket share one allowance."""
    reflows: bool


class Side(NamedTuple):
    """The base or the head, as far as it was measured."""

    tally: Tally
    covers: list[Site]
    pieces: Callable[[str], Pieces | None]


class Account:
    """One cell of the head."""

    __slots__ = ("_difference", "allowed", "before", "cap", "cell", "current", "granted", "moved", "new", "old", "sign")

    def __init__(self, cell: Cell, terms: Terms) -> None:
        self.cell, self.sign = cell, terms.sign
        self.cap = 0 if terms.bucket else terms.cap(cell)
        self.old: list[Site] = []
        """The base's sites, of the file's old path if it was renamed."""
        self.new: list[Site] = []
        self.before: float = 0
        """The base's count at this very path."""
        self.current: float = 0
        self.allowed: float = 0
        self.granted: float = 0
        """How far the entry may rise although none fell."""
        self.moved = False
        self._difference: tuple[list[Site], list[Site]] | None = None

    @property
    def limit(self) -> float:
        return self.allowed if self.cap is None else max(self.cap, self.allowed)

    @property
    def is_short(self) -> bool:
        return self.current > self.limit

    def debt(self, count: float) -> float:
        """The entry that a baseline has for this count."""
        return count if self.cap is None or count > self.cap else 0

    def excess(self, count: float) -> float:
        return count if self.cap is None else max(count - self.cap, 0)

    @property
    def gone(self) -> list[Site]:
        """The sites whose allowance this cell can give away."""
        return self._compared()[0]

    @property
    def fresh(self) -> list[Site]:
        """The sites that need an allowance: new ones or, under a floor, lost ones."""
        return self._compared()[1]

    def _compared(self) -> tuple[list[Site], list[Site]]:
        if self._difference is None:
            left, arrived = unmatched(self.old, self.new, _SAME_SITE)
            self._difference = (left, arrived) if self.sign > 0 else (arrived, left)
        return self._difference

    def blamed(self) -> list[Site]:
        """The fresh sites, less those that were edited in place: on the same line, or between the same two."""
        narrowed = unmatched(self.gone, self.fresh, [lambda site: site.context[0], lambda site: site.context[1:]])[1]
        return narrowed if len(narrowed) >= self.current - self.limit else self.fresh


_SAME_SITE: list[Callable[[Site], object]] = [
    lambda site: (site.fingerprint, site.context, site.path),
    lambda site: (site.fingerprint, site.context),
    lambda site: (site.fingerprint, site.context[:2]),
    lambda site: (site.fingerprint, site.context[::2]),
    lambda site: (site.fingerprint, site.context[0]),
    lambda site: (site.fingerprint, site.path),
    lambda site: site.fingerprint,
]


def unmatched(old: list[Site], new: list[Site], tests: list[Callable[[Site], object]]) -> tuple[list[Site], list[Site]]:
    """The sites of each list that have no partner in the other. The tests pair them, the strictest first."""
    if old is new:
        return [], []
    for identity in tests:
        if not old or not new:
            break
        old, new = beyond(old, new, identity), beyond(new, old, identity)
    return list(old), list(new)


def beyond(items: list[T], others: list[T], identity: Callable[[T], object] = lambda item: item) -> list[T]:
    """The items that are left, in order, when each of the others has taken the first that is like it."""
    unpaired, kept = Counter(map(identity, others)), []
    for item in items:
        unpaired[mark := identity(item)] -= 1
        if unpaired[mark] < 0:
            kept.append(item)
    return kept


class Accounts(dict[Cell, Account]):
    def __init__(self, terms: Terms, base: Tally, head: Tally, renames: Mapping[str, str]) -> None:
        """`renames` maps old paths to new ones."""
        self.terms, self.renames = terms, renames
        for cell, sites in head.items():
            account = self[cell]
            account.new, account.current = sites, self._count(sites)
        for cell, sites in base.items():
            account = self.heir(cell)
            account.old = sites
            account.allowed = self[cell].before = self._count(sites)
            if account.cell != cell and account.cap is not None:
                account.granted = max((self[cell].cap or 0) - account.cap, 0)
                account.moved = True

    def __missing__(self, cell: Cell) -> Account:
        account = self[cell] = Account(cell, self.terms)
        return account

    def heir(self, cell: Cell) -> Account:
        """The account that takes over a cell of the base."""
        return self[self.renames.get(cell[0], cell[0]), cell[1]]

    def group(self, cell: Cell) -> str:
        """Allowance passes only between the cells of a group."""
        return self.terms.bucket(cell[1]) if self.terms.bucket else cell[1]

    def _count(self, sites: list[Site]) -> float:
        return 1 if self.terms.bucket else self.terms.sign * sum(site.weight for site in sites)
