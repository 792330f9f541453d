"""The order of a run: the head, then a kept report of the base, and only if that fails the branch, the base itself."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, NamedTuple

from ratchets.errors import RatchetError
from ratchets.findings import GROWTH, Verdict
from ratchets.measure.cache import CacheFile
from ratchets.running import cache, environment, ignored, plan, process
from ratchets.running.branch import Branch
from ratchets.running.reading import Paths, ToolFailed, findings, path_below, placed
from ratchets.sites import Site

if TYPE_CHECKING:
    from ratchets.running.base import BaseReport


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
        verdict = job.judge(head_sites, list(map(Site._make, kept)))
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
    from ratchets.running import base  # A run that the kept report passes does without it.

    branch = job.branch
    ignored_files = ignored.find(branch)  # The head's run may have added some.
    plans = [plan.make(branch, job.command, ignored_files)]
    if plans[0].settings:
        plans.append(plans[0].with_own_settings())
    kept = CacheFile(branch.repo.common_dir, cache.key(branch, plans[0], ignored_files))
    kept.save([])  # The old report is not to outlive a run that fails.
    sites: list[Site] = []
    reports: list[BaseReport] = []
    failures: list[ToolFailed] = []
    for attempt in plans:
        try:
            reports.append(base.measure(job.name, branch, attempt, ignored_files))
        except ToolFailed as failure:
            failures.append(failure)
            continue
        sites = _union(sites, reports[-1].sites)
        verdict = job.judge(head_sites, sites)
        if not _has_growth(verdict):
            break
    if not reports:
        raise RatchetError(f"the base cannot be measured, so old findings cannot be told from new ones: {failures[0]}")
    if not any(report.repaired for report in reports):  # The key does not cover the files that repaired it.
        kept.save(list(map(tuple, sites)))
    return verdict._replace(notes=[*verdict.notes, *_notes(job.name, reports[0], failures, _has_growth(verdict))])


def _notes(name: str, report: BaseReport, failures: list[ToolFailed], has_growth: bool) -> Iterator[str]:
    """What may have made the base's report differ from the head's, through no fault of the branch's code."""
    if report.repaired:
        yield f"{name} fails on the base over {', '.join(report.repaired)}, so it ran there with the head's version."
    if has_growth and failures:
        yield f"{name} failed on the base with either the head's settings or the base's, so only the others were used."
    if has_growth and report.left_out:
        yield f"The base ran without {', '.join(report.left_out)}, which git ignores and which is too large to copy."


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
