"""Answers "what does this rule find in these files of this snapshot", scanning no blob twice."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import chain, compress
from typing import TYPE_CHECKING, NamedTuple

from ratchets.git.objects import CHECKED_OUT, STORED, Objects
from ratchets.git.repository import Repository
from ratchets.git.snapshots import UNHASHED, Snapshot
from ratchets.languages.source import Source
from ratchets.measure import workers
from ratchets.measure.kept import KeptSources
from ratchets.measure.workers import Job, Result, Worker
from ratchets.rules import Rule
from ratchets.sites import Measured, Problem, Site
from ratchets.trees import Tree

if TYPE_CHECKING:
    from ratchets.measure.cache import Cache

Progress = Callable[[Iterator[list[Result]], int], Iterable[list[Result]]]
Request = tuple[Snapshot, Rule, Collection[str]]

_WORTH_THE_CACHE = 100
"""Fewer files than this are scanned sooner than a large cache is read and written."""
_FEW_FILES = 200
"""A scan of no more than this is likely to be that of a branch, whose files the comparison asks about again."""


class Scanner:
    def __init__(self, repo: Repository, objects: Objects, progress: Progress | None = None) -> None:
        self._repo = repo
        self._objects = objects
        self._progress = progress
        self.thorough = False
        """Take each kind's `inventory`, uncached. Set it before the first scan."""
        self._results: dict[str, dict[str | None, Result]] = {}
        """By a rule's signature, and then by a file's version."""
        self._used: dict[str, list[list[str | None]]] = {}
        """By a rule's signature, the versions of each answer that was given."""
        self._caches: dict[str, Cache] = {}
        self._kept = KeptSources()

    def tree(self, snapshot: Snapshot, rule: Rule) -> Tree:
        return _Tree(self, snapshot, rule)

    def measure(self, snapshot: Snapshot, rule: Rule, paths: list[str]) -> Measured:
        measured = rule.kind.link(self.tree(snapshot, rule), paths)
        if not rule.kind.reports:
            return measured
        from ratchets.measure.reports import relocate

        return relocate(snapshot, rule, measured)

    def source(self, snapshot: Snapshot, path: str) -> Source | None:
        """A file for other questions than a scan. One that was just scanned is not read and lexed again."""
        (version,) = snapshot.versions([path])
        return self._kept.get(version or "") or snapshot.source(path)

    def prefetch(self, requests: Iterable[Request]) -> None:
        """Scan for all these requests at once, so that a file is read and parsed once for all rules."""
        rules: list[Rule] = []
        indexes: dict[str, int] = {}
        jobs: dict[str, Job] = {}
        # Rules share what is worked out from a file. What a full scan leaves serves a count, but not the reverse.
        for snapshot, rule, paths in sorted(requests, key=_only_counts):
            if not rule.kind.reads_content or not paths:
                continue
            if rule.signature not in indexes:
                indexes[rule.signature] = len(rules)
                rules.append(rule)
            if len(paths) >= _WORTH_THE_CACHE:
                self.expect([rule])
            _add_jobs(jobs, snapshot, self._unscanned(snapshot, rule, paths), indexes[rule.signature])
        if jobs:
            self._scan(rules, jobs)

    def _unscanned(self, snapshot: Snapshot, rule: Rule, paths: Collection[str]) -> dict[str, str]:
        """The version of each of these files that the rule has no result for."""
        results = self._results.setdefault(rule.signature, {})
        versions = snapshot.versions(paths)
        if all(map(results.__contains__, versions)):
            return {}
        pairs = zip(paths, versions, strict=True)
        return {path: version for path, version in pairs if version and version not in results}

    def expect(self, rules: Iterable[Rule]) -> None:
        """Much will be asked of these rules, so their caches are worth opening."""
        for rule in rules:
            if not self.thorough and rule.signature not in self._caches:
                from ratchets.measure.cache import Cache

                cache = Cache(self._repo.common_dir, rule)
                self._caches[rule.signature] = cache
                self._results[rule.signature] = cache.entries | self._results.get(rule.signature, {})

    def has_cache(self, rule: Rule) -> bool:
        return rule.signature in self._caches

    def _scan(self, rules: list[Rule], jobs: dict[str, Job]) -> None:
        from_git = (STORED, CHECKED_OUT) if self._repo.is_sparse else (STORED,)
        self._objects.fetch([blob.id for blob, _ in jobs.values() if blob.where in from_git])
        kept = self._kept if len(jobs) <= _FEW_FILES else None
        done = workers.run(self._repo, Worker(self._objects, rules, self.thorough, kept), list(jobs.values()))
        stores = [self._results[rule.signature] for rule in rules]
        watched = self._progress(done, len(jobs)) if self._progress else done
        for results, (version, (_, wanted)) in zip(watched, jobs.items(), strict=True):
            for index, result in zip(wanted, results, strict=True):
                stores[index][version] = result

    def scanned(self, snapshot: Snapshot, rule: Rule, paths: Collection[str]) -> Measured:
        measured = Measured({}, {}, {})
        if not rule.kind.reads_content:
            measured.sites.update((path, list(rule.kind.scan(Source(path, b"")))) for path in paths)
            return measured
        versions = snapshot.versions(paths)
        found = list(map(self._results.setdefault(rule.signature, {}).get, versions))
        if None in found:
            self.prefetch([(snapshot, rule, paths)])
            found = list(map(self._results[rule.signature].get, versions))
        self._used.setdefault(rule.signature, []).append(versions)
        # Most results are empty, and `compress` passes over those quickly.
        for path, result in zip(compress(paths, found), filter(None, found), strict=True):
            if isinstance(result, Problem):
                measured.failed[path] = result
            else:
                note, *sites = result
                measured.sites[path] = list(map(Site._make, sites))
                if note:
                    measured.notes[path] = note
        return measured

    def save(self) -> None:
        for signature, cache in self._caches.items():
            results = self._results[signature]
            if len(results) > len(cache.entries):
                used = chain.from_iterable(self._used.get(signature, ()))
                cache.save(_lasting(results, filter(None, used)))


def _only_counts(request: Request) -> bool:
    _, rule, _ = request
    return rule.counts_only


def _add_jobs(jobs: dict[str, Job], snapshot: Snapshot, versions: dict[str, str], rule_index: int) -> None:
    for path, version in versions.items():
        if version not in jobs:
            jobs[version] = (snapshot.blob(path, version.removesuffix(path)), [])
        _, wanted_by = jobs[version]
        if rule_index not in wanted_by:
            wanted_by.append(rule_index)


def _lasting(results: Mapping[str | None, Result], versions: Iterable[str]) -> dict[str, Result]:
    """A failure does not last, since its cause may pass, and neither does the result for a file with no blob id."""
    hashed = [version for version in versions if version[0] != UNHASHED]
    return {version: results[version] for version in hashed if not isinstance(results[version], Problem)}


class _Tree(NamedTuple):
    scanner: Scanner
    snapshot: Snapshot
    rule: Rule

    @property
    def paths(self) -> Collection[str]:
        return self.snapshot.files.keys()

    @property
    def links(self) -> Mapping[str, str]:
        return self.snapshot.links

    def resolved(self, path: str) -> str | None:
        return self.snapshot.resolved(path)

    def source(self, path: str) -> Source | None:
        return self.snapshot.source(path)

    def scanned(self, paths: Iterable[str]) -> Measured:
        return self.scanner.scanned(self.snapshot, self.rule, list(paths))
