"""From what a tool printed and how it ended, to its findings by the repository's paths."""

import os
import signal
from collections import defaultdict
from contextlib import suppress
from functools import cached_property

from ratchets import reports
from ratchets.errors import RatchetError, Unmeasurable
from ratchets.folders import name_of, paths_by_name
from ratchets.git.snapshots import Snapshot
from ratchets.measure.reports import spellings
from ratchets.reports import mypy, pnpm
from ratchets.reports.report import Report, Stop
from ratchets.running.process import Output
from ratchets.sites import Site

NO_FILE = "."
Findings = dict[str, list[Site]]
"""By path. A file outside the repository has its absolute location, and a finding about no file has `NO_FILE`."""

_LINES_QUOTED, _LONGEST_QUOTED = 20, 500
_FIRST_CRASH_STATUS = 126
"""From here on, statuses are a shell's for a program that it could not start or that was killed."""
_MYPY_STOPPED = 2


class ToolFailed(RatchetError):
    """A run of the tool gave no complete report."""

    def __init__(self, cause: str, words: str, paths: list[str] | None = None) -> None:
        """`words` are the tool's own, and `paths` the files that it could not check, as it wrote them."""
        lines = [line[:_LONGEST_QUOTED] for line in reports.plain(words).split("\n") if line.strip()]
        if len(lines) > _LINES_QUOTED:
            lines = [*lines[: _LINES_QUOTED // 2], "...", *lines[-_LINES_QUOTED // 2 :]]
        super().__init__("\n".join([cause, *(f"  {line}" for line in lines)]))
        self.words, self.paths = words, paths or []


def findings(name: str, output: Output) -> list[Site]:
    """With paths as the tool wrote them. Raises `ToolFailed`."""
    everything = f"{output.out}\n{output.err}"
    if output.status < 0:
        raise ToolFailed(f"{name} was killed ({signal.strsignal(-output.status)}); run it again", everything)
    try:
        report = _report(output)
    except Unmeasurable as error:
        raise ToolFailed(f"the output of {name} cannot be read: {error}", output.err) from error
    if report.stops:
        _refuse(name, report.stops, output.err)
    if output.status >= _FIRST_CRASH_STATUS or (output.status and not report.sites):
        raise ToolFailed(f"{name} failed with exit code {output.status}; mend what it says", everything)
    if report.other_lines and not report.tools:
        raise ToolFailed(f"the output of {name} is in no known format; {reports.USE_A_KNOWN_FORMAT}", everything)
    return report.sites


def _report(output: Output) -> Report:
    """Standard error is the report where it holds findings and standard output is in no known format."""
    report = reports.read(output.out)
    if not report.tools and not report.stops:
        with suppress(Unmeasurable):  # The tool's own warnings may look like findings.
            on_error = reports.read(output.err)
            report = on_error if on_error.sites else report
    for line in reports.plain(output.err).split("\n"):
        if cause := reports.breakdown(line):
            report.stop("", cause)
    if output.status == _MYPY_STOPPED:
        mypy.stop_unless_totalled(report)
    if pnpm.may_have_skipped("\n".join([*output.command, output.out, output.err])):
        report.stop("", f"pnpm may have skipped the packages that need one with findings; {pnpm.RUN_THEM_ALL}")
    return report


def _refuse(name: str, stops: list[Stop], complaints: str) -> None:
    words = [stop.words for stop in dict.fromkeys(stops) if stop.words not in complaints]
    paths = [stop.path for stop in stops if stop.path]
    remedy = "mend what it says, or have it leave the file out" if paths else "mend what it says"
    raise ToolFailed(f"{name} did not check everything; {remedy}", "\n".join([*words, complaints]), paths)


class Paths:
    """Finds the files that one run's report names."""

    def __init__(self, snapshot: Snapshot, root: str, folder: str) -> None:
        """The tool ran in `folder` of the checkout at `root`."""
        self._snapshot, self._root = snapshot, os.path.realpath(root)
        self._cwd = os.path.join(self._root, folder)
        self._real_folders: dict[str, str] = {}

    def by_file(self, name: str, sites: list[Site]) -> dict[str, list[Site]]:
        """Sites by their file's absolute location, links followed. Those about no file are under `""`."""
        locations: dict[str, str | None] = {"": ""}
        grouped: dict[str, list[Site]] = defaultdict(list)
        for site in sites:
            if site.path not in locations:
                locations[site.path] = self.location(site.path)
            location = locations[site.path]
            if location is None:
                raise ToolFailed(f"{name} names {site.path}, {self._why_unknown(site.path)}", site.detail)
            grouped[location].append(site)
        return grouped

    def location(self, written: str) -> str | None:
        for name in spellings(written):
            for start in (self._cwd, self._root):
                if os.path.exists(os.path.join(start, name)):
                    return self._real(os.path.join(start, name))
        matches = self._with_the_same_end(written)
        return os.path.join(self._root, matches[0]) if len(matches) == 1 else None

    def _real(self, location: str) -> str:
        """As `os.path.realpath`, with each folder resolved once."""
        folder, name = os.path.split(location)
        if name in ("", os.curdir, os.pardir) or os.path.islink(location):
            return os.path.realpath(location)
        if folder not in self._real_folders:
            self._real_folders[folder] = os.path.realpath(folder)
        return os.path.join(self._real_folders[folder], name)

    def _with_the_same_end(self, written: str) -> list[str]:
        """The tool ran in another folder than ratchet, or in a container."""
        name = os.path.normpath(spellings(written)[0] if spellings(written) else "").replace("\\", "/")
        namesakes = self._by_name.get(name_of(name), [])
        if os.path.isabs(name):
            return sorted((path for path in namesakes if name.endswith(f"/{path}")), key=len)[-1:]
        return [path for path in namesakes if path.endswith(f"/{name}")]

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        return paths_by_name(self._snapshot.files)

    def _why_unknown(self, written: str) -> str:
        matches = sorted(self._with_the_same_end(written))
        if not matches:
            return "which is not a file here; run ratchet in the folder from which the tool's paths start"
        return (
            f"which may be {matches[0]} or {matches[1]}; "
            "run ratchet in the folder from which the tool's paths start, or use `pnpm --parallel run`"
        )


def path_below(root: str, location: str) -> str | None:
    """A location's path from a root that has no link in it, or `None` outside it."""
    start = os.path.join(root, "")
    return location.removeprefix(start).replace(os.sep, "/") if location.startswith(start) else None


def under_path(path: str, sites: list[Site]) -> list[Site]:
    """One file's findings, however the tool spelled its name, in an order that does not depend on the tool."""
    return sorted((Site(path, *site[1:]) for site in sites), key=_position)


def _position(site: Site) -> tuple[int, int, str]:
    return site.line, site.column, site.detail
