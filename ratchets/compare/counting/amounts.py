"""Amounts, such as a file's lines or a figure in a report. A site's weight is its amount."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING

from ratchets.compare.counting.base import Cap, Counting
from ratchets.sites import SCOPE, Cell, Site, number

if TYPE_CHECKING:
    from ratchets.compare.allowance import Step
    from ratchets.compare.cells import Tally
    from ratchets.compare.results import Result

Tolerance = Callable[[float], float]

_SINGULAR = {"lines": "line", "bytes": "byte", "branches": "branch"}


def _exact(allowed: float) -> float:
    return 0


class Size(Counting):
    """Each file's size, in `unit`. Its one site has the unit as its key."""

    counts_sites = False
    replaces_records = True
    shows_swaps = False

    def __init__(self, unit: str, cap: Cap, tolerance: Tolerance = _exact, entry_tolerance: Tolerance = _exact) -> None:
        super().__init__()
        self._unit, self._cap_of = unit, cap
        self._tolerance, self._entry_tolerance = tolerance, entry_tolerance

    def cap(self, cell: Cell) -> float | None:
        return self._cap_of(cell)

    def tolerance(self, allowed: float) -> float:
        return self._tolerance(allowed)

    def entry_tolerance(self, entry: float) -> float:
        return self._entry_tolerance(entry)

    def steps(self, is_frozen: bool) -> list[Step]:
        from ratchets.compare.steps.moves import moves
        from ratchets.compare.steps.splits import splits

        return [moves, splits]

    def debt_word(self, debt: float) -> str:
        unit = _SINGULAR.get(self._unit, self._unit) if debt == 1 else self._unit
        return f"{unit} above the cap" if self.cap((SCOPE, self._unit)) else unit

    def held(self, result: Result) -> str:
        figure = self.shown(result.counts.cell, result.current)
        if result.key != self._unit:
            return f"{result.key} is {figure:,}"
        if result.counts.cap and not figure:
            return "gone or within the cap"  # A scan leaves out what is far below it.
        return f"{figure:,} {self._unit}"

    def growth(self, result: Result, what: str, mode: str) -> str:
        message = f"{self.held(result)}, {self.limit(result)}{mode}"
        cap = number(result.counts.cap or 0)
        return f"{message} (the cap is {cap:,})" if 0 < cap < result.allowed else message


class SizeOfCode(Size):
    """A size that a formatter can change without adding any code."""

    def steps(self, is_frozen: bool) -> list[Step]:
        from ratchets.compare.steps.layout import packing, reformatting
        from ratchets.compare.steps.splits import reformatted_splits

        return [packing, reformatting, reformatted_splits]


class TotalSize(Size):
    """The sum of all files."""

    spans_scope = True
    section = "scope"
    needs_every_site = True

    def cell_of(self, site: Site) -> Cell:
        return SCOPE, site.key

    def needs_whole_scope(self, before: Tally, after: Tally, listed: Collection[Cell] | None) -> bool:
        return bool(before or after)

    def steps(self, is_frozen: bool) -> list[Step]:
        return []


class Figure(Size):
    """A number that another tool reports."""

    has_fractions = True

    def __init__(self, cap: float | None, tolerance: Tolerance, is_higher_better: bool) -> None:
        super().__init__("as measured", lambda cell: cap, tolerance)
        self.sign = -1 if is_higher_better else 1

    def steps(self, is_frozen: bool) -> list[Step]:
        return []

    def limit(self, result: Result) -> str:
        allowed = self.shown(result.counts.cell, result.allowed)
        return f"at least {allowed:,} needed" if self.sign < 0 else f"{allowed:,} allowed"
