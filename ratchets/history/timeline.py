"""Each rule's debt at each commit, from git objects alone, at a cost that follows the commits' diffs."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from ratchets.git.snapshots import MAX_LINKS, Changes, Commit, Snapshot, raw_diff, whole
from ratchets.history.totals import running_total
from ratchets.rules import Rule
from ratchets.sites import number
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

    def __init__(self, origin: Snapshot, changes: Changes) -> None:
        super().__init__(origin.repo, origin.objects)
        self.apply(changes)

    def apply(self, changes: Changes) -> None:
        for path, (_, new) in changes.items():
            if new:
                self.files[path] = new
            else:
                self.files.pop(path, None)

    def _list_files(self) -> dict[str, str]:
        return {}

    def ids(self, paths: Collection[str]) -> dict[str, str]:
        return {path: self.files[path] for path in paths if path in self.files}

    def read(self, path: str, links: int = MAX_LINKS) -> bytes | None:
        source = self.source(path)
        return whole(source) if source else None

    def policy_files(self, folder: str) -> list[str]:
        return sorted(path for path in self.files if path.startswith(folder))


def measure(workspace: Workspace, rules: Mapping[str, Rule], tip: str, limit: int) -> list[Point]:
    """The oldest first. Every commit is measured with today's settings, so that the figures compare."""
    steps = _steps(workspace, tip, limit)
    oldest = Commit(workspace.repo, workspace.objects, steps[0].commit)
    steps[0] = steps[0]._replace(changes={path: (None, blob) for path, blob in oldest.files.items()})
    _scan_ahead(workspace, oldest, [rule for rule in rules.values() if not rule.artifacts], steps)
    running = {label: running_total(workspace.scanner, rule) for label, rule in rules.items()}
    tree, points = _Replayed(oldest, {}), []
    for step in steps:
        tree.apply(step.changes)
        for debt in running.values():
            debt.advance(tree, step.changes)
        totals = {label: debt.total for label, debt in running.items()}
        unmeasured = {path for debt in running.values() for path in debt.failed}
        points.append(Point(step.commit, step.date, step.subject, totals, len(unmeasured)))
    return points


def _scan_ahead(workspace: Workspace, oldest: Commit, rules: Sequence[Rule], steps: Sequence[_Step]) -> None:
    """Every version of every file at once, so that all cores have work."""
    requests = []
    for step in steps:
        changed = _Replayed(oldest, step.changes)
        requests += [(changed, rule, rule.select(changed.files)) for rule in rules]
    workspace.scanner.expect(rules)
    workspace.scanner.prefetch(requests)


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


def deltas(points: Sequence[Point], label: str) -> list[tuple[float, Point]]:
    """What each commit added to a rule's total, where that is not zero."""
    changes = [(number(point.totals[label] - before.totals[label]), point) for before, point in pairwise(points)]
    return [(change, point) for change, point in changes if change]
