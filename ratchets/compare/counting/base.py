"""The usual way to count, sites per file and key, and the questions that every way answers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from operator import attrgetter
from typing import TYPE_CHECKING

from ratchets.compare.causes import Cause
from ratchets.findings import plural
from ratchets.sites import Cell, Site, counted, number

if TYPE_CHECKING:
    from ratchets.compare.allowance import Allowance, Step
    from ratchets.compare.cells import Tally
    from ratchets.compare.edits import Edits
    from ratchets.compare.results import Result
    from ratchets.compare.steps.budgets import GroupTotal

Cap = Callable[[Cell], float | None]

_WEIGHT: Callable[[Site], float] = attrgetter("weight")
_GAINED = {
    Cause.BASE: "at the base",
    Cause.BASELINE: "in the baseline",
    Cause.NARROWED: "from narrowing",
    Cause.MOVED: "moved here",
    Cause.REFORMATTED: "from reformatting",
    Cause.SPLIT: "split off another file",
    Cause.TOLERATED: "left of the tolerance",
    Cause.ACCEPTED: "accepted",
    Cause.BUDGET: "within the total",
}
_LOST = {
    Cause.EXEMPTED: "now exempt",
    Cause.MOVED: "moved away",
    Cause.SPLIT: "split off",
    Cause.PACKED: "for statements packed onto shared lines",
    Cause.STRETCHED: "stretched",
    Cause.SWAPPED: "paid, which buys no other",
}


class Followed:
    """The sites of both sides, and the cells of the base that other cells of the head take over."""

    def __init__(self, base: Sequence[Site], head: Sequence[Site], successors: Mapping[Cell, Cell]) -> None:
        self.base, self.head, self.successors = base, head, successors


class Counting:
    """Each file and key is a cell, and its count is the number of its sites."""

    sign = 1
    """-1 where a higher figure is better. Counts are multiplied by it, so that higher is always worse."""
    spans_scope = False
    """Whether its cells stand for the whole scope, and not for one file each."""
    section = "files"
    """The table of the baseline that has its entries."""
    has_excess = True
    """Whether a count can be too high by itself, with neither a base nor a baseline to hold it to."""
    has_fractions = False
    counts_sites = True
    """Whether a count is a number of sites, each of which is named, and followed by the records."""
    replaces_records = False
    """Whether a new record of a cell takes the place of the older ones."""
    shows_swaps = True
    """Whether a site that passes in the place of another gets a notice."""
    knows_its_sites = False
    """Whether a baseline's key says which site it is for, and not only how many there are."""
    needs_every_site = False
    """Whether a site that is far below any cap matters too."""
    gained_words: Mapping[Cause, str] = _GAINED
    """What follows the amount of each cause that adds to an allowance."""

    def __init__(self, cap: float = 0, swaps_grow: bool = False) -> None:
        self._cap, self._swaps_grow = cap, swaps_grow

    # The tally

    def cell_of(self, site: Site) -> Cell:
        return site.path, site.key

    def tally(self, sites: Iterable[Site]) -> Tally:
        cells: Tally = defaultdict(list)
        cell_of = self.cell_of
        for site in counted(sites):
            cells[cell_of(site)].append(site)
        return dict(cells)

    def count(self, sites: list[Site]) -> float:
        """Of one cell."""
        return self.sign * sum(map(_WEIGHT, sites))

    def distinct(self, sites: list[Site]) -> list[Site]:
        """Without those that add nothing to a count because they repeat another."""
        return sites

    def total(self, sites: Iterable[Site]) -> float:
        """Of any sites, as `ratchet report` gives it."""
        return number(sum(site.weight for site in self.distinct(counted(sites))))

    def group(self, cell: Cell) -> str:
        return cell[1]

    def family(self, cell: Cell) -> Cell:
        return cell

    def needs_whole_scope(self, before: Tally, after: Tally, listed: Collection[Cell] | None) -> bool:
        """Whether the untouched files matter, given what the touched ones hold and the cells of any baseline."""
        return False

    def follow(self, base: Sequence[Site], head: Sequence[Site], edits: Edits) -> Followed:
        """By default a cell follows only its file."""
        return Followed(base, head, {})

    def lines_of(self, sites: list[Site]) -> range | None:
        """The lines of its file that the cell with these sites is about. `None` is all of them."""
        return None

    # The allowance

    def cap(self, cell: Cell) -> float | None:
        return self._cap

    def tolerance(self, allowed: float) -> float:
        """How far a count may stray from what it is held to."""
        return 0

    def entry_tolerance(self, entry: float) -> float:
        """How far a count may stray from its entry. Unlike `tolerance`, it is not counted from the base's count."""
        return 0

    def steps(self, is_frozen: bool) -> list[Step]:
        """What adds to or takes from the base's counts, before any record does. Only a run with a base loads them."""
        from ratchets.compare.steps.exemptions import exemptions
        from ratchets.compare.steps.moves import moves, moves_before_swaps
        from ratchets.compare.steps.narrowing import narrowing
        from ratchets.compare.steps.stretches import stretches
        from ratchets.compare.steps.swaps import swaps

        if self._swaps_grow or is_frozen:
            return [exemptions, narrowing, moves_before_swaps, stretches, swaps]
        return [exemptions, narrowing, moves, stretches]

    def last_steps(self) -> list[Step]:
        """What follows the records."""
        return []

    def group_totals(self, allowance: Allowance) -> Mapping[str, GroupTotal]:
        """For the groups that are compared as one total."""
        return {}

    def recorded(self, written: float) -> float:
        """What a cell's entry and records come to, given their sum."""
        return written

    def keeps_record(self, debt: float, file_exists: bool) -> bool:
        """Whether an old record of a cell still has something to explain."""
        return debt != 0

    # The wording

    def debt_word(self, debt: float) -> str:
        """What a rule's debt is a number of."""
        return "site" if debt == 1 else "sites"

    def budget(self) -> object:
        """For `ratchet status`."""
        return None

    def shown_key(self, key: str) -> str:
        return key

    def marked(self, site: Site) -> Site:
        """The part of a site that a finding points at."""
        return site

    def message_in(self, key: str) -> str:
        """The part of a key that is a site's `message`."""
        return ""

    def shown(self, cell: Cell, count: float) -> float:
        """A count as the user knows it."""
        return number(self.sign * count)

    def held(self, result: Result) -> str:
        return f"{result.key} at {self.shown(result.counts.cell, result.current):,}"

    def growth(self, result: Result, what: str, mode: str) -> str:
        """`what` names the site, and `mode` is empty or says that no reason helps."""
        figures = f"{number(result.current):,} {self.where(result)}, {self.limit(result)}{mode}"
        if result.site and Cause.STRETCHED in result.causes:
            return f"{what} now silences old code too ({figures})"
        return f"new {what} ({figures})"

    def where(self, result: Result) -> str:
        return "in this file"

    def limit(self, result: Result) -> str:
        """The causes are given where there is more to it than the base's count."""
        allowed = f"{number(result.allowed):,} allowed"
        is_cap = result.allowed > sum(result.causes.values())
        if is_cap and (packed := -result.causes.get(Cause.PACKED, 0)):
            return f"{allowed}: the cap, less {number(packed):,} {_LOST[Cause.PACKED]}"
        if is_cap or result.causes.keys() <= {Cause.BASE, Cause.BASELINE}:
            return allowed
        return f"{allowed}: {self.causes(result)}"

    def causes(self, result: Result) -> str:
        """Such as `800 at the base and 500 from reformatting, less 20 split off`."""
        words = self.gained_words
        gained = [f"{number(n):,} {words[cause]}" for cause, n in result.causes.items() if n > 0 and cause in words]
        lost = [f"{number(-n):,} {_LOST[cause]}" for cause, n in result.causes.items() if n < 0 and cause in _LOST]
        gains = " and ".join(gained) or "none at the base"
        return f"{gains}, less {' and '.join(lost)}" if lost else gains

    def origin(self, result: Result) -> str:
        """Where a count that passes comes from."""
        if result.causes == {Cause.BASE: result.current}:
            return "as at the base"
        return self.causes(result)

    def excess(self, result: Result, has_base: bool) -> str:
        """Debt under a rule that keeps no baseline."""
        cap = f"the cap is {number(result.allowed):,}"
        if has_base:
            return f"{self.held(result)}, {self.origin(result)}; {cap}"
        return f"{self.held(result)}, and {cap}"

    def untrue(self, result: Result, baseline: str) -> str:
        return f"{self.held(result)}, but {baseline} has {self.shown(result.counts.cell, result.allowed):,}"

    def raised(self, result: Result, baseline: str) -> str:
        return f"{baseline} has {self.held(result)}, and may have {self.shown(result.counts.cell, result.allowed):,}"

    def accepted(self, result: Result) -> str:
        return self.held(result)

    def fix(self, result: Result) -> str | None:
        """Advice that takes the place of the kind's own."""
        return None

    def always_mentioned(self, allowance: Allowance) -> list[Cell]:
        """Cells whose debt is worth a finding even where it is recorded."""
        return []

    def in_files(self, with_debt: int, in_scope: int) -> str:
        return f"in {with_debt:,} of {plural(in_scope, 'file')}"
