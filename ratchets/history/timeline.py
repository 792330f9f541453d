"""Each rule's debt at each commit, from git objects alone, at a cost that follows the commits' diffs."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ratchets import inventory
from ratchets.git.snapshots import Changes, Commit, Snapshot, raw_diff
from ratchets.judge.evidence import tally, terms
from ratchets.law.accounts import Accounts
from ratchets.rules import Rule
from ratchets.sites import Cell, Measured, Site, number
from ratchets.workspace import Workspace

_FIELDS = ("%H", "%cI", "%s")


class Point(NamedTuple):
    commit: str
    date: str
    subject: str
    totals: dict[str, float]
    unmeasured: int
    """Files that could not be measured here. Each counts as it last did."""


class _Step(NamedTuple):
    commit: str
    date: str
    subject: str
    changes: Changes


class _Replayed(Snapshot):
    """A set of files that is given, not listed."""

    def __init__(self, origin: Snapshot, files: dict[str, str]) -> None:
        super().__init__(origin.repo, origin.objects)
        self.files = files

    def ids(self, paths: Collection[str]) -> dict[str, str]:
        return {path: self.files[path] for path in paths if path in self.files}


class _Running:
    """One rule's debt, kept up to date file by file."""

    def __init__(self, rule: Rule) -> None:
        self.rule, self._terms = rule, terms(rule)
        self._sites: dict[str, list[Site]] = {}
        self._names: Counter[Cell] = Counter()
        self._debt = 0.0
        self.failed: set[str] = set()

    def update(self, paths: Iterable[str], measured: Measured) -> None:
        for path in paths:
            if path in measured.failed:
                self.failed.add(path)
                continue
            self.failed.discard(path)
            old, new = self._sites.pop(path, []), measured.sites.get(path, [])
            if new:
                self._sites[path] = new
            if self.rule.kind.distinct and not self.rule.is_bounded:
                self._names.update(tally(self.rule, new).keys())
                self._names -= Counter(tally(self.rule, old).keys())
            elif not self.rule.is_pooled:
                self._debt += self._debt_of(new) - self._debt_of(old)

    def _debt_of(self, sites: list[Site]) -> float:
        return inventory.debt_of(Accounts(self._terms, {}, tally(self.rule, sites), {})) if sites else 0

    @property
    def total(self) -> float:
        if self.rule.kind.distinct and not self.rule.is_bounded:
            return len(self._names)
        if self.rule.is_pooled:
            everything = [site for sites in self._sites.values() for site in sites]
            return inventory.debt_of(Accounts(self._terms, {}, tally(self.rule, everything), {}))
        return number(self._debt)


def measure(workspace: Workspace, rules: Sequence[Rule], tip: str, limit: int) -> list[Point]:
    """The oldest first. Every commit is measured with today's settings, so that the figures compare."""
    steps = _steps(workspace, tip, limit)
    oldest = Commit(workspace.repo, workspace.objects, steps[0].commit)
    steps[0] = steps[0]._replace(changes={path: (None, blob) for path, blob in oldest.files.items()})
    scanner, touched = workspace.scanner, [{rule: rule.select(step.changes) for rule in rules} for step in steps]
    scanner.expect(rules)
    scanner.prefetch(
        (_Replayed(oldest, {path: new for path, (_, new) in step.changes.items() if new}), rule, paths)
        for step, by_rule in zip(steps, touched, strict=True)
        for rule, paths in by_rule.items()
    )
    tree, running, points = _Replayed(oldest, {}), [_Running(rule) for rule in rules], []
    for step, by_rule in zip(steps, touched, strict=True):
        for path, (_, new) in step.changes.items():
            tree.files[path] = new or ""
            if not new:
                del tree.files[path]
        edited = [path for path, blobs in step.changes.items() if all(blobs)]
        added_or_deleted = [path for path, blobs in step.changes.items() if any(blobs) and not all(blobs)]
        for debt in running:
            rule, paths = debt.rule, by_rule[debt.rule]
            if rule.kind.spreads(edited, added_or_deleted):
                paths = sorted({*paths, *rule.select(tree.files)})
            if paths:
                debt.update(paths, scanner.measure(tree, rule, [path for path in paths if path in tree.files]))
        unmeasured = len({path for debt in running for path in debt.failed})
        points.append(Point(*step[:3], {debt.rule.name: debt.total for debt in running}, unmeasured))
    return points


def _steps(workspace: Workspace, tip: str, limit: int) -> list[_Step]:
    """Plumbing only, which no setting of the user's changes."""
    repo, layout = workspace.repo, "%x00".join(_FIELDS)
    listing = repo.run(
        "rev-list", "--first-parent", f"--max-count={limit}", "--encoding=UTF-8", f"--format={layout}", tip, "--"
    )
    commits = [line.split("\0", 2) for line in reversed(listing.split("\n")) if "\0" in line]
    pairs = "".join(f"{commit[0]} {parent[0]}\n" for parent, commit in pairwise(commits))
    diffs = repo.run("diff-tree", "--stdin", "-r", "--raw", "-z", "--no-renames", "--no-abbrev", feed=pairs)
    changes = dict(_by_commit(diffs.split("\0")[:-1]))
    return [_Step(commit, date, subject, changes.get(commit, {})) for commit, date, subject in commits]


def _by_commit(fields: list[str]) -> Iterator[tuple[str, Changes]]:
    at = 0
    while at < len(fields):
        end = at + 1
        while end < len(fields) and fields[end].startswith(":"):
            end += 2
        yield fields[at], {path: (old, new) for path, old, new in raw_diff(fields[at + 1 : end])}
        at = end


def deltas(points: Sequence[Point], rule: str) -> list[tuple[float, Point]]:
    """What each commit added to a rule's total, where that is not zero."""
    return [(change, b) for a, b in pairwise(points) if (change := number(b.totals[rule] - a.totals[rule]))]
