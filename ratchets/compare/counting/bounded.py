"""A rule with `min`: its sites are wanted, and its debt is their shortfall or their surplus."""

from collections.abc import Collection, Iterable

from ratchets.compare.allowance import Allowance, Step
from ratchets.compare.cells import Tally
from ratchets.compare.counting.base import Counting
from ratchets.compare.results import Result
from ratchets.compare.steps.exemptions import exemptions
from ratchets.sites import SCOPE, Cell, Site, counted, number

_TOO_FEW, _TOO_MANY = (SCOPE, "min"), (SCOPE, "max")


class Bounded(Counting):
    spans_scope = True
    section = "scope"
    has_fractions = True
    shows_swaps = False
    needs_every_site = True

    def __init__(self, inner: Counting, least: float, most: float | None, configuration: str) -> None:
        """`inner` is how the kind counts otherwise. A shortfall has no site, so it stands in `configuration`."""
        super().__init__()
        self._inner, self._least, self._most, self._configuration = inner, least, most, configuration

    def tally(self, sites: Iterable[Site]) -> Tally:
        wanted = self._inner.distinct(counted(sites))
        cells: Tally = {}
        if self._most is not None:
            cells[_TOO_MANY] = wanted
        missing = self._least - sum(site.weight for site in wanted)
        if missing > 0:
            cells[_TOO_FEW] = [Site(self._configuration, _TOO_FEW[1], weight=missing)]
        return cells

    def total(self, sites: Iterable[Site]) -> float:
        return self._inner.total(sites)

    def needs_whole_scope(self, before: Tally, after: Tally, listed: Collection[Cell] | None) -> bool:
        return True

    def cap(self, cell: Cell) -> float:
        if cell == _TOO_MANY and self._most is not None:
            return self._most
        return 0

    def tolerance(self, allowed: float) -> float:
        return self._inner.tolerance(allowed)

    def steps(self, is_frozen: bool) -> list[Step]:
        return [exemptions]

    def debt_word(self, debt: float) -> str:
        return "outside its bounds"

    def shown(self, cell: Cell, count: float) -> float:
        """A shortfall is shown as what was found."""
        return number(self._least - count if cell == _TOO_FEW else count)

    def growth(self, result: Result, what: str, mode: str) -> str:
        return self._against(result, self.shown(result.counts.cell, result.allowed)) + mode

    def excess(self, result: Result, has_base: bool) -> str:
        bound = self.shown(result.counts.cell, self.cap(result.counts.cell))
        message = self._against(result, bound)
        return f"{message}, as at the base" if has_base else message

    def _against(self, result: Result, bound: float) -> str:
        cell = result.counts.cell
        side = "at least" if cell == _TOO_FEW else "at most"
        return f"{self.shown(cell, result.current):,} found in the rule's scope, and {side} {bound:,} wanted"

    def untrue(self, result: Result, baseline: str) -> str:
        cell = result.counts.cell
        if cell != _TOO_FEW:
            return super().untrue(result, baseline)
        found, recorded = self.shown(cell, result.current), self.shown(cell, result.allowed)
        return f"{found:,} found, but {baseline} records a shortfall that leaves {recorded:,}"

    def fix(self, result: Result) -> str | None:
        return "restore what is missing" if result.counts.cell == _TOO_FEW else None

    def always_mentioned(self, allowance: Allowance) -> list[Cell]:
        shortfall = allowance.counts.cells.get(_TOO_FEW)
        return [_TOO_FEW] if shortfall and shortfall.current else []
