"""Distinct names over the whole scope."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import TYPE_CHECKING

from ratchets.compare.counting.base import Counting
from ratchets.sites import SCOPE, Cell, Site, number

if TYPE_CHECKING:
    from ratchets.compare.allowance import Allowance, Step
    from ratchets.compare.cells import Tally
    from ratchets.compare.results import Result
    from ratchets.compare.steps.budgets import GroupTotal


def _one_bucket(name: str) -> str:
    return ""


class DistinctNames(Counting):
    """Each name is a cell that counts 1, and the names of a bucket share one allowance."""

    spans_scope = True
    section = "names"
    counts_sites = False
    shows_swaps = False

    def __init__(self, budget: int | Mapping[str, int], bucket_of: Callable[[str], str] = _one_bucket) -> None:
        """`budget` is the number of names that is free: in each bucket, or by bucket."""
        super().__init__()
        self._budget, self._bucket_of = budget, bucket_of

    def cell_of(self, site: Site) -> Cell:
        return SCOPE, site.key

    def count(self, sites: list[Site]) -> float:
        return 1 if sites else 0

    def distinct(self, sites: list[Site]) -> list[Site]:
        first: dict[str, Site] = {}
        for site in sites:
            first.setdefault(site.key, site)
        return list(first.values())

    def group(self, cell: Cell) -> str:
        return self._bucket_of(cell[1])

    def needs_whole_scope(self, before: Tally, after: Tally, listed: Collection[Cell] | None) -> bool:
        """Only if the touched files hold other names than they did, or names that the baseline lacks."""
        if before.keys() != after.keys():
            return True
        return listed is not None and any(cell not in listed for cell in after)

    def steps(self, is_frozen: bool) -> list[Step]:
        from ratchets.compare.steps.exemptions import exempted_names

        return [exempted_names]

    def last_steps(self) -> list[Step]:
        from ratchets.compare.steps.budgets import budgets

        return [partial(budgets, budget_of=self._budget_of)]

    def group_totals(self, allowance: Allowance) -> Mapping[str, GroupTotal]:
        from ratchets.compare.steps.budgets import group_totals

        return group_totals(allowance, self._budget_of)

    def _budget_of(self, bucket: str) -> float:
        if isinstance(self._budget, Mapping):
            return self._budget.get(bucket, 0)
        return self._budget

    def recorded(self, written: float) -> float:
        """Two branches may each have accepted the same name."""
        return min(written, 1)

    def debt_word(self, debt: float) -> str:
        return "name" if debt == 1 else "names"

    def budget(self) -> object:
        return self._budget or None

    def growth(self, result: Result, what: str, mode: str) -> str:
        where = result.counts.group or "all"
        return f"new {what} ({number(result.current):,} in {where}, {number(result.allowed):,} allowed{mode})"

    def untrue(self, result: Result, baseline: str) -> str:
        if result.is_slack:
            return f"{baseline} lists {result.key}, which is gone"
        return f"{baseline} lacks {result.key}"

    def raised(self, result: Result, baseline: str) -> str:
        return f"{baseline} adds {result.key}"

    def accepted(self, result: Result) -> str:
        return result.key
