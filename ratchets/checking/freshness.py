"""A report of another tool says nothing about a file that was written after it."""

import os
from collections.abc import Iterable
from contextlib import suppress

from ratchets.checking.changes import ChangedFiles
from ratchets.checking.measurement import Measurement
from ratchets.folders import folder_of, upwards
from ratchets.git.objects import CHECKED_OUT
from ratchets.kinds.base import SOURCE
from ratchets.languages import ECMASCRIPT, PYTHON, endings_of
from ratchets.sites import Problem

_SAME_MOMENT_SECONDS = 0.05
"""One step may write a report and a file in either order."""


def with_outdated_reports(
    measurement: Measurement, changes: ChangedFiles, listed: Iterable[str], for_writing: bool
) -> Measurement:
    """`listed` are the files that have entries. Each of them matters where entries may be lowered."""
    head, artifacts = measurement.head, measurement.plan.head_paths
    reports = [path for path in artifacts if not _came_with_the_checkout(path, changes)]
    if not reports:
        return measurement
    oldest_below: dict[str, str] = {}
    for report in sorted(reports, key=lambda report: _written_at(changes, report), reverse=True):
        oldest_below.update(dict.fromkeys(upwards(folder_of(report)), report))
    failed: dict[str, Problem] = {}
    for path in sorted(_sources(measurement, changes, listed, for_writing)):
        # Of several reports, such as one for each package, any of the nearest may be the one that is about a file.
        report = next(oldest_below[folder] for folder in upwards(folder_of(path)) if folder in oldest_below)
        if report not in failed and _written_at(changes, path) > _written_at(changes, report) + _SAME_MOMENT_SECONDS:
            failed[report] = Problem(f"it is older than {path}, so it may not fit that file; run the tool again")
    return measurement._replace(head=head._replace(failed=failed | head.failed))


def _sources(measurement: Measurement, changes: ChangedFiles, listed: Iterable[str], for_writing: bool) -> list[str]:
    """The changed files of the languages that the tool is seen to read. With no sign of that, any source file."""
    plan = measurement.plan
    known = {*listed, *measurement.head.sites}
    endings = _endings_like(known)
    suspects = {path for path in changes.in_head if path.endswith(endings)}
    if for_writing:
        suspects |= known
    return [path for path in suspects.difference(plan.head_paths) if plan.rule.exclusion(path) is None]


def _endings_like(paths: Iterable[str]) -> tuple[str, ...]:
    endings = {os.path.splitext(path)[1] or path for path in paths}
    for family in (endings_of(PYTHON), endings_of(ECMASCRIPT)):
        if endings.intersection(family):
            endings.update(family)
    return tuple(endings) or SOURCE


def _came_with_the_checkout(report: str, changes: ChangedFiles) -> bool:
    """The times of committed files say nothing of the order in which they were made."""
    blob_id = changes.head.ids([report]).get(report)
    return blob_id is not None and changes.head.blob(report, blob_id).where == CHECKED_OUT


def _written_at(changes: ChangedFiles, path: str) -> float:
    with suppress(OSError, ValueError):
        location = changes.head.repo.on_disk(path)
        if changes.head.repo.resolved(location) is not None:
            return os.stat(location).st_mtime
    return 0
