"""The order of a run: the head, then a kept report of the base, and only if that fails the branch, the base itself."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple

from ratchets.errors import RatchetError
from ratchets.findings import GROWTH, Verdict
from ratchets.measure.cache import CacheFile
from ratchets.running import cache, environment, ignored, plan, process
from ratchets.running.branch import Branch
from ratchets.running.reading import Paths, ToolFailed, findings, path_below, placed
from ratchets.sites import Site


class Job(NamedTuple):
    name: str
    """The tool's, for findings and messages."""
    command: Sequence[str]
    branch: Branch
    judge: Callable[[list[Site], list[Site]], Verdict]
    """Compares the head's findings with the base's."""
    waiting: Callable[[str], AbstractContextManager[None]]
    """Shows these words while a block takes long."""


def run(job: Job) -> Verdict:
    branch = job.branch
    with (
        job.waiting(f"Running {job.name}"),
        process.started(job.command, branch.repo.cwd, environment.for_head()) as tool,
    ):
        ignored_files = ignored.find(branch)
        key = cache.key(branch, plan.make(branch, job.command, ignored_files), ignored_files)
        output = tool.wait()
    head_sites = _head_sites(job, output)
    if not head_sites or branch.base.id is None:
        return job.judge(head_sites, [])
    if kept := CacheFile(branch.repo.common_dir, key).load():
        sites, notes = kept
        verdict = _with_notes(job.judge(head_sites, list(map(Site._make, sites))), notes)
        if not _has_growth(verdict):
            return verdict
    with job.waiting(f"Running {job.name} on the base"):
        return _against_the_base(job, head_sites)


def _head_sites(job: Job, output: process.Output) -> list[Site]:
    branch, repo = job.branch, job.branch.repo
    by_location = Paths(branch.head, repo.root, repo.prefix).by_file(job.name, findings(job.name, output))
    by_path = {path_below(repo.root, location) or location: sites for location, sites in by_location.items()}
    known = branch.head.ids([path for path in by_path if path and not os.path.isabs(path)])
    if edited := branch.edited_meanwhile(known):
        raise RatchetError(f"{edited[0]} changed while {job.name} ran, so the report may not fit; run it again")
    head_sites = []
    for path, sites in by_path.items():
        head_sites += placed(job.name, branch.head if path in known else None, path, sites)
    return head_sites


def _against_the_base(job: Job, head_sites: list[Site]) -> Verdict:
    """The head's settings may not fit the base, as when they name a folder that the branch renamed.

    So before the branch fails, the base also runs with its own. What either run finds is old.
    """
    from ratchets.running import base

    ignored_files = ignored.find(job.branch)  # The head's run may have added some.
    first = plan.make(job.branch, job.command, ignored_files)
    kept = CacheFile(job.branch.repo.common_dir, cache.key(job.branch, first, ignored_files))
    sites: list[Site] = []
    notes: list[str] = []
    verdict = failure = None
    for attempt in [first, first.with_own_settings()] if first.settings else [first]:
        try:
            report = base.measure(job.name, job.branch, attempt, ignored_files)
        except ToolFailed as error:
            failure = failure or error
            continue
        sites, notes = _union(sites, report.sites), list(dict.fromkeys(notes + report.notes))
        if failure:
            notes.append(f"{job.name} fails on the base with the head's settings, so it ran there with the base's")
        verdict = _with_notes(job.judge(head_sites, sites), notes)
        if not _has_growth(verdict):
            break
    if verdict is None:
        kept.save(None)
        raise RatchetError(f"the base cannot be measured, so old findings cannot be told from new ones: {failure}")
    kept.save((list(map(tuple, sites)), notes))
    return verdict


def _union(first: list[Site], second: list[Site]) -> list[Site]:
    """A finding of the same rule on the same line is the same finding."""
    seen = Counter((site.path, site.line, site.key) for site in first)
    union = list(first)
    for site in second:
        seen[site.path, site.line, site.key] -= 1
        if seen[site.path, site.line, site.key] < 0:
            union.append(site)
    return union


def _has_growth(verdict: Verdict) -> bool:
    return verdict.exit_code != 0 or any(finding.code == GROWTH for finding in verdict.findings)


def _with_notes(verdict: Verdict, notes: list[str]) -> Verdict:
    return verdict._replace(notes=[*verdict.notes, *notes])
