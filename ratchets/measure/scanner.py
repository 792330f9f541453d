"""Answers "what does this rule find in these files of this snapshot", scanning no blob twice."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import chain, compress
from operator import add
from typing import NamedTuple

from ratchets.git.objects import CHECKED_OUT, STORED, Objects
from ratchets.git.repository import Repository
from ratchets.git.snapshots import UNHASHED, Snapshot
from ratchets.languages.source import Source
from ratchets.measure import workers
from ratchets.measure.cache import Cache
from ratchets.measure.workers import Job, Result, Worker
from ratchets.rules import Rule
from ratchets.sites import Measured, Problem, Site
from ratchets.trees import Tree

Progress = Callable[[Iterator[list[Result]], int], Iterable[list[Result]]]
Request = tuple[Snapshot, Rule, Collection[str]]

_WORTH_THE_CACHE = 100
"""Fewer files than this are scanned sooner than a large cache is read and written."""


class Scanner:
    def __init__(self, repo: Repository, objects: Objects, progress: Progress | None = None) -> None:
        self._repo = repo
        self._objects = objects
        self._progress = progress
        self.thorough = False
        """Take each kind's `inventory`, uncached. Set it before the first scan."""
        self._results: dict[str, dict[str, Result]] = {}
        """By a rule's signature, and then by a file's key."""
        self._used: dict[str, list[list[str]]] = {}
        """By a rule's signature, the keys of each answer that was given."""
        self._caches: dict[str, Cache] = {}

    def tree(self, snapshot: Snapshot, rule: Rule) -> Tree:
        return _Tree(self, snapshot, rule)

    def measure(self, snapshot: Snapshot, rule: Rule, paths: list[str]) -> Measured:
        measured = rule.kind.link(self.tree(snapshot, rule), paths)
        if not rule.kind.reports:
            return measured
        from ratchets.measure.reports import relocate

        return relocate(snapshot, rule, measured)

    def prefetch(self, requests: Iterable[Request]) -> None:
        """Scan for all these requests at once, so that a file is read and parsed once for all rules."""
        rules: list[Rule] = []
        indexes: dict[str, int] = {}
        jobs: dict[str, Job] = {}
        for snapshot, rule, paths in requests:
            if not rule.kind.reads_content:
                continue
            if rule.signature not in indexes:
                indexes[rule.signature] = len(rules)
                rules.append(rule)
            if len(paths) >= _WORTH_THE_CACHE:
                self.expect([rule])
            index = indexes[rule.signature]
            for key, path, blob_id in self._unscanned(rule, snapshot.ids(paths)):
                if key not in jobs:
                    jobs[key] = (snapshot.blob(path, blob_id), [])
                _, wanted_by = jobs[key]
                if index not in wanted_by:
                    wanted_by.append(index)
        if jobs:
            self._scan(rules, jobs)

    def _unscanned(self, rule: Rule, ids: dict[str, str]) -> list[tuple[str, str, str]]:
        """The key, the path and the blob id of each of these files that the rule has no result for."""
        results = self._results.setdefault(rule.signature, {})
        return [(key, path, ids[path]) for key, path in zip(_keys(ids), ids, strict=True) if key not in results]

    def expect(self, rules: Iterable[Rule]) -> None:
        """Much will be asked of these rules, so their caches are worth opening."""
        for rule in rules:
            if not self.thorough and rule.signature not in self._caches:
                cache = Cache(self._repo.common_dir, rule)
                self._caches[rule.signature] = cache
                self._results[rule.signature] = cache.entries | self._results.get(rule.signature, {})

    def _scan(self, rules: list[Rule], jobs: dict[str, Job]) -> None:
        from_git = (STORED, CHECKED_OUT) if self._repo.is_sparse else (STORED,)
        self._objects.fetch([blob.id for blob, _ in jobs.values() if blob.where in from_git])
        done = workers.run(self._repo, Worker(self._objects, rules, self.thorough), list(jobs.values()))
        stores = [self._results[rule.signature] for rule in rules]
        watched = self._progress(done, len(jobs)) if self._progress else done
        for results, (key, (_, wanted)) in zip(watched, jobs.items(), strict=True):
            for index, result in zip(wanted, results, strict=True):
                stores[index][key] = result

    def scanned(self, snapshot: Snapshot, rule: Rule, paths: Collection[str]) -> Measured:
        measured = Measured({}, {}, {})
        if not rule.kind.reads_content:
            measured.sites.update((path, list(rule.kind.scan(Source(path, b"")))) for path in paths)
            return measured
        results = self._results.setdefault(rule.signature, {})
        ids = snapshot.ids(paths)
        keys = _keys(ids)
        if not all(map(results.__contains__, keys)):
            self.prefetch([(snapshot, rule, paths)])
        found = list(map(self._results[rule.signature].__getitem__, keys))
        self._used.setdefault(rule.signature, []).append(keys)
        # Most results are empty, and `compress` passes over those quickly.
        for path, result in compress(zip(ids, found, strict=True), found):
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
                cache.save({key: results[key] for key in used if _is_lasting(key, results[key])})


def _keys(ids: dict[str, str]) -> list[str]:
    """A result's key is a blob id and then a path."""
    return list(map(add, ids.values(), ids))


def _is_lasting(key: str, result: Result) -> bool:
    """A failure is not, since its cause may pass, and neither is the result for a file that has no blob id."""
    return not isinstance(result, Problem) and not key.startswith(UNHASHED)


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
