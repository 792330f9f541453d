"""Distinct names are compared as one total for each group."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from ratchets.compare.allowance import Allowance, Credit
from ratchets.compare.causes import Cause


class GroupTotal(NamedTuple):
    current: float
    allowed: float
    budget: float


def group_totals(allowance: Allowance, budget_of: Callable[[str], float]) -> dict[str, GroupTotal]:
    """A group is allowed the larger of its budget and what it inherits, and what was accepted on top of that."""
    current: dict[str, float] = defaultdict(float)
    inherited: dict[str, float] = defaultdict(float)
    accepted: dict[str, float] = defaultdict(float)
    for cell, counts in allowance.counts.cells.items():
        current[counts.group] += counts.current
        inherited[counts.group] += allowance.amount(cell, Cause.BASE, Cause.BASELINE, Cause.EXEMPTED)
        accepted[counts.group] += allowance.amount(cell, Cause.ACCEPTED)
    return {
        group: GroupTotal(total, max(budget_of(group), inherited[group]) + accepted[group], budget_of(group))
        for group, total in current.items()
    }


def budgets(allowance: Allowance, budget_of: Callable[[str], float]) -> list[Credit]:
    """A new name is allowed while its group's total is."""
    totals = group_totals(allowance, budget_of)
    credits = []
    for cell in allowance.short_cells():
        counts = allowance.counts.cells[cell]
        total = totals[counts.group]
        if total.current <= total.allowed:
            credits.append(Credit(cell, counts.current - allowance.allowed(cell), Cause.BUDGET))
    return credits
