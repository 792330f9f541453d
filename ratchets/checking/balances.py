"""Each rule's debt in the files that were compared, for the job summary."""

from ratchets.checking.rule_check import RuleCheck
from ratchets.compare.causes import Cause
from ratchets.findings import Balance
from ratchets.sites import number


def balance(label: str, check: RuleCheck) -> Balance:
    """Debt that only moved, or that got an exemption, is neither added nor paid."""
    allowance = check.comparison.allowance
    before = after = sum(check.measurement.plan.settled.values())
    added = exempted = 0.0
    for cell, counts in check.comparison.cells.items():
        inherited = accepted = 0.0
        for credit in allowance.credits(cell):
            if credit.cause in (Cause.BASE, Cause.BASELINE):
                inherited += credit.amount
            elif credit.cause in (Cause.ACCEPTED, Cause.TOLERATED):
                accepted += credit.amount
            elif credit.cause == Cause.EXEMPTED:
                exempted -= credit.amount
        excess = counts.excess(counts.current)
        before += counts.excess(inherited)
        after += excess
        added += max(excess - counts.excess(allowance.allowed(cell) - accepted), 0)
    added = max(added, after - before)
    paid = max(added + before - after - exempted, 0)
    sign = check.rule.counting.sign
    return Balance(label, check.rule.kind.summary, *map(number, (sign * before, sign * after, added, paid)))
