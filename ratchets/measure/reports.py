"""Puts the sites of another tool's report into the files that they are about."""

import os
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import unquote

from ratchets.errors import Unmeasurable
from ratchets.folders import folder_of, upwards
from ratchets.git.snapshots import Snapshot
from ratchets.kinds.exemptions import allowed
from ratchets.languages.source import Source
from ratchets.rules import Rule
from ratchets.sites import Measured, Problem, Site

_FILE_SCHEME = re.compile(r"^file:(//[^/]*)?(/(?=\w(:|%3[Aa])))?")
_ABSOLUTE = re.compile(r"/|\w:/")


class Misfit(Exception):
    """A report is not about the files as they are. The message says where the two differ."""


def relocate(snapshot: Snapshot, rule: Rule, scanned: Measured) -> Measured:
    """From sites by report, with paths as the tool wrote them, to sites by file."""
    by_file: dict[str, list[Site]] = {}
    failed = dict(scanned.failed)
    for report, sites in scanned.sites.items():
        try:
            placed = _placed(snapshot, rule, report, sites)
        except Misfit as misfit:
            failed[report] = Problem(f"{misfit}; run the tool again on these files, with paths from the root")
            continue
        for path, file_sites in placed.items():
            by_file.setdefault(path, []).extend(file_sites)
    return Measured(by_file, failed, {})


def _placed(snapshot: Snapshot, rule: Rule, report: str, sites: list[Site]) -> dict[str, list[Site]]:
    """One report's sites, by the files in the rule's scope."""
    paths: dict[str, str] = {"": report}
    by_file: dict[str, list[Site]] = {}
    for site in sites:
        if site.path not in paths:
            paths[site.path] = _locate(snapshot, rule.shared.folder, report, site.path)
        by_file.setdefault(paths[site.path], []).append(site._replace(path=paths[site.path]))
    in_scope = {path: found for path, found in by_file.items() if rule.exclusion(path) is None}
    snapshot.ids(in_scope)  # One call of git for all of them.
    exempting_rule = rule.name if rule.honours_exemptions else None
    return {path: anchored(snapshot, found, exempting_rule) for path, found in in_scope.items()}


def spellings(written: str) -> list[str]:
    """What a tool may mean by a path or a URI, the likeliest first."""
    path = _FILE_SCHEME.sub("", written)
    unquoted = unquote(path, errors="surrogateescape")
    likeliest_first = [path, unquoted] if path == written else [unquoted, path]
    likeliest_first += [name.replace("\\", "/") for name in likeliest_first]
    return [name for name in dict.fromkeys(likeliest_first) if "\0" not in name]


def _locate(snapshot: Snapshot, folder: str, report: str, written: str) -> str:
    """The path from the root of the file that a report names. `folder` holds the rule's configuration."""
    candidates = [path for name in spellings(written) for path in _candidates(snapshot, folder, report, name)]
    for path in candidates:
        if path in snapshot.files:
            return path
    for path in candidates:  # Git ignores it, or the way to it leads through a link.
        real = snapshot.repo.resolved(snapshot.repo.on_disk(path))
        if real and os.path.exists(snapshot.repo.on_disk(real)):
            return real
    raise Misfit(f"it is about {written}, which is not a file of this repository")


def _candidates(snapshot: Snapshot, folder: str, report: str, name: str) -> Iterator[str]:
    if not _ABSOLUTE.match(name):
        # The tool ran in its report's folder, or in one above it.
        for start in upwards(folder_of(report)):
            yield posixpath.normpath(start + name)
    elif inside := snapshot.repo.resolved(name):
        yield inside
    else:
        # The tool ran in another checkout, such as a container's.
        tails = [name[slash.end() :] for slash in re.finditer("/", name)]
        paths = [start + tail for tail in tails for start in (folder, "")]
        yield from (path for path in paths if path in snapshot.files)


def anchored(snapshot: Snapshot, sites: list[Site], exempting_rule: str | None = None) -> list[Site]:
    """One file's sites with the fingerprints of their lines, by which they are told apart and followed.

    Raises `Misfit`. `ratchet: allow` comments that name `exempting_rule` are honoured.
    """
    with suppress(Unmeasurable):  # A file that cannot be read as text has no lines to follow.
        source = snapshot.source(sites[0].path) if sites else None
        if source is None:
            return sites
        lines = {number: _whole_line(source, number) for number in {site.line for site in sites}}
        sites = [_on_line(site, lines[site.line]) for site in sites]
        if exempting_rule:
            return allowed(source, sites, exempting_rule)
    return sites


def _whole_line(source: Source, number: int) -> Site:
    """A site for one line, without its indentation."""
    if number > len(source.lines):
        # Some tools also end a line at a form feed, a lone carriage return or U+2028.
        if number > source.once(_most_lines):
            raise Misfit(f"it is about line {number} of {source.path}, which is past the file's end")
        number = len(source.lines)
    text, start = source.lines[number - 1], source.line_starts[number - 1]
    indent = len(text) - len(text.lstrip())
    return source.site("", start + indent, start + max(len(text.rstrip()), indent), text)


def _most_lines(source: Source) -> int:
    return len(f"{source.text}.".splitlines())


def _on_line(site: Site, line: Site) -> Site:
    """A site for which the tool gave no column covers its line."""
    has_no_column = (site.end_line, site.end_column) == (site.line, site.column)
    if has_no_column or site.line != line.line:
        site = site._replace(line=line.line, column=line.column, end_line=line.line, end_column=line.end_column)
    return site._replace(fingerprint=line.fingerprint, context=line.context)
