"""Answers "what does this rule find in these files of this snapshot", scanning no blob twice."""

from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import compress, filterfalse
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
        self._repo, self._objects, self._progress = repo, objects, progress
        self.thorough = False
        """Take each kind's `inventory`, uncached. Set it before the first scan."""
        self._results: dict[str, dict[str, Result]] = {}
        self._used: dict[str, list[list[str]]] = {}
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
        rules: dict[str, tuple[int, Rule]] = {}
        jobs: dict[str, Job] = {}
        for snapshot, rule, paths in requests:
            if not rule.kind.reads_content:
                continue
            index, _ = rules.setdefault(rule.signature, (len(rules), rule))
            self.expect([rule] if len(paths) >= _WORTH_THE_CACHE else ())
            results, ids = self._results.setdefault(rule.signature, {}), snapshot.ids(paths)
            for key in filterfalse(results.__contains__, map(add, ids.values(), ids)):
                blob_id, path = _split(key, self._repo.id_length)
                job = jobs.get(key) or jobs.setdefault(key, (snapshot.blob(path, blob_id), []))
                if index not in job[1]:
                    job[1].append(index)
        if jobs:
            self._scan([rule for _, rule in rules.values()], jobs)

    def expect(self, rules: Iterable[Rule]) -> None:
        """Much will be asked of these rules, so their caches are worth opening."""
        for rule in rules:
            if not self.thorough and rule.signature not in self._caches:
                cache = self._caches[rule.signature] = Cache(self._repo.common_dir, rule)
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
        results, ids = self._results.setdefault(rule.signature, {}), snapshot.ids(paths)
        keys = list(map(add, ids.values(), ids))
        if not all(map(results.__contains__, keys)):
            self.prefetch([(snapshot, rule, paths)])
        found = list(map(self._results[rule.signature].__getitem__, keys))
        self._used.setdefault(rule.signature, []).append(keys)
        for path, result in compress(zip(ids, found, strict=True), found):
            if isinstance(result, Problem):
                measured.failed[path] = result
            else:
                measured.sites[path] = list(map(Site._make, result[1:]))
                if result[0]:
                    measured.notes[path] = result[0]
        return measured

    def save(self) -> None:
        """Failures are not kept, since their cause may pass, and neither is what has no blob id."""
        for signature, cache in self._caches.items():
            results = self._results[signature]
            if len(results) > len(cache.entries):
                used = {key: results[key] for keys in self._used.get(signature, ()) for key in keys}
                cache.save({k: r for k, r in used.items() if type(r) is tuple and not k.startswith(UNHASHED)})


def _split(key: str, id_length: int) -> tuple[str, str]:
    """A result's key is a blob id and then a path."""
    length = len(UNHASHED) if key.startswith(UNHASHED) else id_length
    return key[:length], key[length:]


class _Tree(NamedTuple):
    scanner: Scanner
    snapshot: Snapshot
    rule: Rule

    @property
    def paths(self) -> Collection[str]:
        return self.snapshot.files.keys()

    def source(self, path: str) -> Source | None:
        return self.snapshot.source(path)

    def scanned(self, paths: Iterable[str]) -> Measured:
        return self.scanner.scanned(self.snapshot, self.rule, list(paths))
