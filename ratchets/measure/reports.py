"""Puts the sites of another tool's report into the files that they are about."""

import os
import posixpath
import re
from contextlib import suppress
from urllib.parse import unquote

from ratchets.errors import Unmeasurable
from ratchets.git.snapshots import Snapshot
from ratchets.kinds.exemptions import allowed
from ratchets.rules import Rule
from ratchets.sites import Measured, Problem, Site


def relocate(snapshot: Snapshot, rule: Rule, scanned: Measured) -> Measured:
    """Each site's path is a URI as the tool wrote it."""
    by_file: dict[str, list[Site]] = {}
    failed = dict(scanned.failed)
    for report, sites in scanned.sites.items():
        paths: dict[str, str | None] = {}
        for site in sites:
            if site.path not in paths:
                paths[site.path] = _path(snapshot, rule.shared.folder, report, site.path)
            if (path := paths[site.path]) is None:
                failed[report] = Problem(
                    f"it is about {site.path}, which is not in this repository; write it with paths from the root"
                )
            else:
                by_file.setdefault(path, []).append(site._replace(path=path))
    in_scope = [path for path in by_file if rule.exclusion(path) is None]
    snapshot.ids(in_scope)
    return Measured({path: _anchored(snapshot, rule, by_file[path]) for path in in_scope}, failed, {})


def _path(snapshot: Snapshot, folder: str, report: str, uri: str) -> str | None:
    plain = unquote(re.sub(r"^file:(//[^/]*)?(/(?=\w:))?", "", uri), errors="surrogateescape").replace("\\", "/")
    if not re.match(r"/|\w:/", plain):
        # The tool may have run in the configuration's folder, at the root, or in a folder above its report.
        starts = [folder, "", *(report[: slash.end()] for slash in re.finditer("/", report))]
        choices = [posixpath.normpath(start + name) for name in (plain, uri) for start in starts]
        on_disk = (
            path for path in choices if not path.startswith("../") and os.path.exists(snapshot.repo.on_disk(path))
        )
        return next((path for path in choices if path in snapshot.files), None) or next(on_disk, None)
    if inside := snapshot.repo.resolved(plain):
        return inside
    # The tool ran in another checkout, such as a container's.
    tails = (plain[slash.end() :] for slash in re.finditer("/", plain))
    return next((start + tail for tail in tails for start in (folder, "") if start + tail in snapshot.files), None)


def _anchored(snapshot: Snapshot, rule: Rule, sites: list[Site]) -> list[Site]:
    """With the fingerprint of its line a site can be told from its neighbours, and followed."""
    with suppress(Unmeasurable):
        if source := snapshot.source(sites[0].path):
            for index, site in enumerate(sites):
                if site.line <= len(source.lines):
                    start = source.line_starts[site.line - 1]
                    line = source.site(site.key, start, start, source.lines[site.line - 1])
                    sites[index] = site._replace(fingerprint=line.fingerprint, context=line.context)
            return allowed(source, sites, rule.name) if rule.honours_exemptions else sites
    return sites
