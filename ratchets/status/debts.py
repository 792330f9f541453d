"""One rule's debt, and the part of it that stands in some of the files."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from ratchets.compare.cells import CellCounts
from ratchets.folders import folder_of
from ratchets.rules import Rule
from ratchets.sites import SCOPE, Site, number

GroupsOf = Callable[[str, str], Sequence[str]]
"""The names of the groups to which debt belongs, given its path and its key."""


def by_file(path: str, key: str) -> list[str]:
    return [path]


def by_folder(path: str, key: str) -> list[str]:
    return [folder_of(path).removesuffix("/") or "."]


def by_key(path: str, key: str) -> list[str]:
    return [key]


class Debt(NamedTuple):
    """That of one cell."""

    key: str
    amount: float
    cap: float | None
    sites: dict[str, list[Site]]
    """By file. A cell of the whole scope may have several files, and one that is read from a baseline has no sites."""


class Group(NamedTuple):
    name: str
    amount: float
    files: int


class Debts(NamedTuple):
    rule: Rule
    cells: list[Debt]

    @property
    def total(self) -> float:
        return number(sum(debt.amount for debt in self.cells))

    def within(self, is_named: Callable[[str], bool]) -> Debts:
        """The part that stands in the named files."""
        parts = []
        for debt in self.cells:
            if paths := list(filter(is_named, debt.sites)):
                parts.append(self._part(debt, paths))
        return Debts(self.rule, parts)

    def groups(self, groups_of: GroupsOf) -> list[Group]:
        """The largest first. A name that two groups use counts for both, as does a file that has two owners."""
        amounts: dict[str, float] = defaultdict(int)
        files: dict[str, set[str]] = defaultdict(set)
        for debt in self.cells:
            for name, paths in _paths_by_group(debt, groups_of).items():
                amounts[name] += self._part(debt, paths).amount
                files[name].update(paths)
        return ranked(Group(name, number(amount), len(files[name])) for name, amount in amounts.items())

    def _part(self, debt: Debt, paths: list[str]) -> Debt:
        """Some of a cell's files answer for what their own sites come to, up to the debt of the whole cell."""
        if len(paths) == len(debt.sites):
            return debt
        own = self.rule.counting.count([site for path in paths for site in debt.sites[path]])
        return debt._replace(amount=min(own, debt.amount), sites={path: debt.sites[path] for path in paths})


def debts_of(rule: Rule, cells: Iterable[CellCounts]) -> Debts:
    counting = rule.counting
    debts = []
    for counts in cells:
        if excess := counts.excess(counts.current):
            key = counting.shown_key(counts.cell[1])
            debts.append(Debt(key, counting.sign * excess, counts.cap, _sites_by_file(rule, counts)))
    return Debts(rule, debts)


def ranked(groups: Iterable[Group]) -> list[Group]:
    return sorted(groups, key=lambda group: (-group.amount, group.name))


def _sites_by_file(rule: Rule, counts: CellCounts) -> dict[str, list[Site]]:
    path, _ = counts.cell
    if path != SCOPE:
        return {path: counts.new}
    if not counts.new:
        return {rule.baseline_path: []}  # The entry does not say in which files its sites are.
    sites: dict[str, list[Site]] = {}
    for site in counts.new:
        sites.setdefault(site.path, []).append(site)
    return sites


def _paths_by_group(debt: Debt, groups_of: GroupsOf) -> dict[str, list[str]]:
    paths: dict[str, list[str]] = {}
    for path in debt.sites:
        for name in groups_of(path, debt.key):
            paths.setdefault(name, []).append(path)
    return paths
