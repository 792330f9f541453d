"""Judges the head's report: by a kept report of the base, and if that fails the branch, by a new one."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import filterfalse
from typing import TYPE_CHECKING, NamedTuple

from ratchets.errors import RatchetError
from ratchets.findings import GROWTH, Verdict
from ratchets.git.snapshots import Snapshot
from ratchets.measure.reports import Misfit, anchored
from ratchets.running import ignored, plan, process
from ratchets.running.branch import Branch
from ratchets.running.cache import KeptReport
from ratchets.running.ignored import Ignored
from ratchets.running.plan import Plan
from ratchets.running.reading import NO_FILE, Findings, Paths, ToolFailed, findings, path_below, under_path
from ratchets.sites import Site

if TYPE_CHECKING:
    from ratchets.running.base import BaseReport


class Job(NamedTuple):
    name: str
    """The tool's, for findings and messages."""
    command: Sequence[str]
    started: int
    """When the head's run began, in nanoseconds."""
    branch: Branch
    judge: Callable[[list[Site], list[Site]], Verdict]
    """Compares the head's findings with the base's."""


def kept_report(job: Job) -> Findings | None:
    """What an earlier run found at the base, if nothing that it may depend on has changed."""
    ignored_files = ignored.at_start(job.branch)
    return KeptReport(job.branch, plan.make(job.branch, job.command, ignored_files), ignored_files).load()


def head_findings(job: Job, output: process.Output) -> Findings:
    branch, repo = job.branch, job.branch.repo
    by_location = Paths(branch.head, repo.root, repo.prefix).by_file(job.name, findings(job.name, output))
    by_path = {
        path_below(repo.boundary.root, location) or location or NO_FILE: sites
        for location, sites in by_location.items()
    }
    if edited := branch.edited_meanwhile(filter(_is_in_repository, by_path)):
        raise RatchetError(f"{edited[0]} changed while {job.name} ran, so the report may not fit; run it again")
    return {path: under_path(path, sites) for path, sites in by_path.items()}


def without_running_the_base(job: Job, head: Findings, kept: Findings | None) -> Verdict | None:
    """`None` where the base has to run."""
    if not head or job.branch.base.id is None:
        return _judge(job, head, {})
    if kept is None:
        return None
    verdict = _judge(job, head, kept)
    return None if _has_growth(verdict) else verdict


def _judge(job: Job, head: Findings, base: Findings) -> Verdict:
    """A file that the branch did not touch, and that has the same findings on both sides, is not even read."""
    branch = job.branch
    edited = branch.changes.keys() - branch.added  # The base has findings in an added file only if it is installed.
    same = {path for path, sites in head.items() if path not in edited and base.get(path) == sites}
    head_sites = _anchored(job.name, branch.head, {path: sites for path, sites in head.items() if path not in same})
    base_sites = _anchored(job.name, branch.base, {path: sites for path, sites in base.items() if path not in same})
    return job.judge(head_sites, base_sites)


def _anchored(name: str, snapshot: Snapshot, found: Findings) -> list[Site]:
    """With the fingerprints of their lines, where the snapshot has the file."""
    snapshot.known.update(dict.fromkeys(filterfalse(_is_in_repository, found)))  # Git refuses to be asked of these.
    known = snapshot.ids(found)
    sites = []
    for path, file_sites in found.items():
        try:
            sites += anchored(snapshot, file_sites) if path in known else file_sites
        except Misfit as misfit:
            raise RatchetError(f"the report of {name} does not fit: {misfit}; clear the tool's cache") from misfit
    return sites


def _is_in_repository(path: str) -> bool:
    return path != NO_FILE and not os.path.isabs(path)


def against_the_base(job: Job, head: Findings) -> Verdict:
    branch = job.branch
    # A report that does not fit the files is refused, even if the base's is the same.
    _anchored(job.name, branch.head, {path: sites for path, sites in head.items() if path not in branch.changes})
    ignored_files = ignored.find(branch)  # The head's run may have added some.
    first_plan = plan.make(branch, job.command, ignored_files)
    kept = KeptReport(branch, first_plan, ignored_files)
    kept.forget()  # The old report is not to outlive a run that fails.
    found: Findings = {}
    is_repaired = False
    for report in _base_reports(job, first_plan, ignored_files):
        for path, sites in report.findings.items():
            found[path] = _union(found.get(path, []), sites)
        is_repaired = is_repaired or bool(report.repaired)
        verdict = _judge(job, head, found)
        if not _has_growth(verdict):
            break
    if not is_repaired:  # The key does not cover the files of a repair.
        kept.save(found, job.started)
    return verdict._replace(notes=[*verdict.notes, *_notes(job.name, report, _has_growth(verdict))])


def _base_reports(job: Job, first_plan: Plan, ignored_files: Ignored) -> Iterator[BaseReport]:
    """At least one. The head's settings may not fit the base, as when they name a folder that the branch renamed.

    So if another report is asked for, the base runs with its own settings. What either run finds is old.
    """
    from ratchets.running import base  # A run that the kept report passes does without it.

    plans = [first_plan, first_plan.with_own_settings()] if first_plan.settings else [first_plan]
    failures = []
    for attempt in plans:
        try:
            report = base.measure(job.name, job.branch, attempt, ignored_files)
        except ToolFailed as failure:
            failures.append(failure)
        else:
            yield report._replace(refused_heads_settings=bool(failures))
    if len(failures) == len(plans):
        raise RatchetError(f"the base cannot be measured, so old findings cannot be told from new ones: {failures[0]}")


def _notes(name: str, report: BaseReport, has_growth: bool) -> Iterator[str]:
    """What may have made the base's report differ from the head's, through no fault of the branch's code."""
    if report.repaired:
        yield f"{name} fails on the base over {', '.join(report.repaired)}, so it ran there with the branch's repair."
    if has_growth and report.refused_heads_settings:
        yield f"{name} fails on the base with the head's settings, so it ran there with the base's own."
    if has_growth and report.left_out:
        yield f"The base ran without {', '.join(report.left_out)}, which git ignores and which is too large to copy."


def _union(first: list[Site], second: list[Site]) -> list[Site]:
    """Of one file's findings. One of the same rule on the same line is the same finding."""
    seen = Counter((site.line, site.key) for site in first)
    union = list(first)
    for site in second:
        seen[site.line, site.key] -= 1
        if seen[site.line, site.key] < 0:
            union.append(site)
    return union


def _has_growth(verdict: Verdict) -> bool:
    return verdict.exit_code != 0 or any(finding.code == GROWTH for finding in verdict.findings)
