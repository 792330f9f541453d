"""A merge inherits what any of its parents brought."""

from collections.abc import Callable, Hashable, Sequence

from ratchets.findings import GROWTH, Finding


def against_every_parent(by_parent: Sequence[list[Finding]], at_fork: Callable[[], list[Finding]]) -> list[Finding]:
    """A finding must hold against each parent, and growth also against what they added together since they forked."""
    first, *rest = by_parent
    others = list(map(_by_identity, rest))
    common = [finding for finding in first if all(_identity(finding) in other for other in others)]
    if not any(finding.code == GROWTH for finding in common):
        return common
    forked = _by_identity(at_fork())
    return [finding for finding in common if not _is_their_sum(finding, others, forked)]


def _by_identity(findings: list[Finding]) -> dict[Hashable, Finding]:
    return {_identity(finding): finding for finding in findings}


def _identity(finding: Finding) -> Hashable:
    return finding.rule, finding.code, finding.severity, finding.path, finding.key, finding.line, finding.column


def _is_their_sum(finding: Finding, others: list[dict[Hashable, Finding]], forked: dict[Hashable, Finding]) -> bool:
    identity = _identity(finding)
    if finding.code != GROWTH or identity not in forked:
        return False
    allowed, at_fork = finding.allowed or 0, forked[identity].allowed or 0
    gained = sum((other[identity].allowed or 0) - at_fork for other in others)
    lowest, highest = sorted([allowed, allowed + gained])  # Under a floor, a gain is below zero.
    return lowest <= (finding.current or 0) <= highest
