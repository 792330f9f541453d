"""Which files are measured for one rule. A plan is made before the comparison, and does not change."""

from collections.abc import Mapping
from typing import NamedTuple

from ratchets.git.snapshots import Snapshot
from ratchets.measure.scanner import Request
from ratchets.rules import Rule


class Plan(NamedTuple):
    rule: Rule
    head: Snapshot
    head_paths: list[str]
    base: Snapshot | None
    """`None` where the base is not measured."""
    base_paths: list[str]
    is_whole: bool
    """Whether every file in scope is measured."""
    shares_untouched: bool = False
    """Whether the head's sites in an untouched file serve for the base too."""
    reopened: frozenset[str] = frozenset()
    """Places whose entries or records need a second look, whether or not their files changed."""
    counted_paths: list[str] = []
    """In a draft: further files of the head, which are only counted at first."""
    settled: Mapping[str, float] = {}
    """The debt of each file that holds just what its entries say. There is nothing to compare in those."""

    def requests(self) -> list[Request]:
        requests: list[Request] = [(self.head, self.rule, self.head_paths)]
        if self.counted_paths:
            requests.append((self.head, self.rule.for_counts, self.counted_paths))
        if self.base:
            requests.append((self.base, self.rule, self.base_paths))
        return requests
