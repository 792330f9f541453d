"""Each rule's debt at each commit, from git objects alone, at a cost that follows the commits' diffs."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

from ratchets.git.repository import Repository
from ratchets.git.snapshots import MAX_LINKS, Changes, Commit, Snapshot, raw_diff, whole
from ratchets.history.totals import RunningTotal, running_total
from ratchets.languages.source import Source
from ratchets.rules import Rule
from ratchets.sites import number
from ratchets.workspace import Workspace

_FIELDS = ("%H", "%ct", "%cI", "%s")


class Logged(NamedTuple):
    commit: str
    seconds: str
    """Since 1970."""
    date: str
    subject: str


class Point(NamedTuple):
    commit: str
    date: str
    subject: str
    totals: dict[str, float]
    unmeasured: int
    """Files that could not be measured here. Each counts as it last did."""


class Timeline(NamedTuple):
    points: list[Point]
    latest: dict[str, RunningTotal]
    """Each rule's debt at the last of them."""


class _Step(NamedTuple):
    commit: str
    date: str
    subject: str
    changes: Changes


class _Replayed(Snapshot):
    """A set of files that is given, not listed."""

    def __init__(self, origin: Snapshot, changes: Changes) -> None:
        super().__init__(origin.repo, origin.objects)
        self._sources: dict[str, Source | None] = {}
        """The files that were read whole, such as manifests, until they change."""
        self.apply(changes)

    def apply(self, changes: Changes) -> None:
        if not all(all(blobs) for blobs in changes.values()):
            self.files = dict(self.files)  # Whoever holds the former paths may compare them with the new ones.
        for path, (_, new) in changes.items():
            self._sources.pop(path, None)
            if new:
                self.files[path] = new
            else:
                self.files.pop(path, None)

    def _list_files(self) -> dict[str, str]:
        return {}

    def ids(self, paths: Collection[str]) -> dict[str, str]:
        return {path: self.files[path] for path in paths if path in self.files}

    def source(self, path: str) -> Source | None:
        if path not in self._sources:
            self._sources[path] = super().source(path)
        return self._sources[path]

    def read(self, path: str, links: int = MAX_LINKS) -> bytes | None:
        source = self.source(path)
        return whole(source) if source else None

    def policy_files(self, folder: str) -> list[str]:
        return sorted(path for path in self.files if path.startswith(folder))


def commits(repo: Repository, tip: str, limit: int | None) -> list[Logged]:
    """The newest of first-parent history, the oldest of them first. No setting of the user's changes plumbing."""
    most = -1 if limit is None else min(limit, 2**31 - 1)
    layout = "%x00".join(_FIELDS)
    listing = repo.run(
        "rev-list", "--first-parent", f"--max-count={most}", "--encoding=UTF-8", f"--format={layout}", tip, "--"
    )
    return [Logged(*line.split("\0", 3)) for line in reversed(listing.split("\n")) if "\0" in line]


def since(logged: list[Logged], start: datetime) -> list[Logged]:
    """The commits from the first one that was made at `start` or later."""
    for index, commit in enumerate(logged):
        if not _is_before(commit, start):
            return logged[index:]
    return []


def _is_before(commit: Logged, start: datetime) -> bool:
    """A time without a zone is held against the committer's own clock, by which the dates are printed too."""
    if start.tzinfo is None:
        return commit.date < start.isoformat(timespec="seconds")
    return int(commit.seconds or 0) < start.timestamp()


def measure(workspace: Workspace, rules: Mapping[str, Rule], logged: Sequence[Logged]) -> Timeline:
    """Every commit is measured with today's settings, so that the figures compare."""
    steps = _steps(workspace.repo, logged)
    oldest = Commit(workspace.repo, workspace.objects, steps[0].commit)
    steps[0] = steps[0]._replace(changes={path: (None, blob) for path, blob in oldest.files.items()})
    _scan_ahead(workspace, oldest, [rule.for_counts for rule in rules.values() if not rule.artifacts], steps)
    tree = _Replayed(oldest, {})
    running = {label: running_total(workspace.scanner, rule, tree) for label, rule in rules.items()}
    points = []
    for step in steps:
        tree.apply(step.changes)
        for debt in running.values():
            debt.advance(tree, step.changes)
        totals = {label: debt.total for label, debt in running.items()}
        unmeasured = {path for debt in running.values() for path in debt.failed}
        points.append(Point(step.commit, step.date, step.subject, totals, len(unmeasured)))
    return Timeline(points, running)


def _scan_ahead(workspace: Workspace, oldest: Commit, rules: Sequence[Rule], steps: Sequence[_Step]) -> None:
    """Every version of every file at once, so that all cores have work."""
    requests = []
    for step in steps:
        changed = _Replayed(oldest, step.changes)
        requests += [(changed, rule, rule.select(changed.files)) for rule in rules]
    workspace.scanner.expect(rules)
    workspace.scanner.prefetch(requests)


def _steps(repo: Repository, logged: Sequence[Logged]) -> list[_Step]:
    pairs = "".join(f"{child.commit} {parent.commit}\n" for parent, child in pairwise(logged))
    diffs = repo.run("diff-tree", "--stdin", "-r", "--raw", "-z", "--no-renames", "--no-abbrev", feed=pairs)
    changes = dict(_by_commit(diffs.split("\0")[:-1]))
    return [_Step(commit, date, subject, changes.get(commit, {})) for commit, _, date, subject in logged]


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
