"""Runs the tool on the base, and gives its findings there."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from ratchets.errors import RatchetError, Unmeasurable
from ratchets.running import builds, checkout, environment, process
from ratchets.running.branch import Branch
from ratchets.running.ignored import Ignored
from ratchets.running.mirror import Mirror
from ratchets.running.plan import Plan
from ratchets.running.reading import NO_FILE, Findings, Paths, ToolFailed, findings, path_below, under_path
from ratchets.running.scratch import scratch_folder
from ratchets.sites import Site

_MOST_RUNS = 5
_FILE_NAME = re.compile(r"[^\s\"'`:,()<>]+\.\w+")


class BaseReport(NamedTuple):
    findings: Findings
    """By the path that the head's run gives the same file."""
    left_out: list[str]
    """Ignored folders that were too large to copy."""
    repaired: Sequence[str] = ()
    """Files over which the tool fails on the base. It ran with the branch's repair of them."""
    refused_heads_settings: bool = False


class _Broken(Exception):
    """The tool failed on the base, over these files."""

    def __init__(self, failure: ToolFailed, paths: set[str]) -> None:
        super().__init__()
        self.failure, self.paths = failure, paths


def measure(name: str, branch: Branch, plan: Plan, ignored: Ignored) -> BaseReport:
    """Where the tool fails over files that the branch mends, it runs again with those mended. Raises `ToolFailed`."""
    broken_files: set[str] = set()
    for _ in range(_MOST_RUNS):
        try:
            return _run(name, branch, plan, ignored)._replace(repaired=sorted(broken_files))
        except _Broken as broken:
            failure = broken.failure
            next_plan = _repaired(branch, plan, broken)
            broken_files |= broken.paths if failure.paths else broken.paths & branch.changes.keys()
        if next_plan is None:
            break
        plan = next_plan
    raise failure


def _repaired(branch: Branch, plan: Plan, broken: _Broken) -> Plan | None:
    """First the files get the head's content, or go if the branch deleted them. Then the head's layout is tried."""
    changed = (broken.paths & branch.changes.keys()) - plan.from_head.keys()
    if changed:
        heads_files = {path: branch.new_files.get(path, path) for path in changed}
        return plan._replace(from_head=plan.from_head | heads_files)
    if broken.failure.paths and branch.added and not plan.has_heads_layout:
        return plan._replace(has_heads_layout=True)
    return None


def _run(name: str, branch: Branch, plan: Plan, ignored: Ignored) -> BaseReport:
    with scratch_folder(branch.repo) as scratch:
        # Under the work tree's name, which may be that of a package.
        mirror = Mirror(branch, os.path.join(scratch, "checkout", os.path.basename(branch.repo.root)))
        checkout.write(mirror, plan, ignored)
        environment.start_repository(mirror, branch.base.tree)
        env = environment.for_base(mirror, scratch, plan.folder)
        mirror.make_links()
        with process.started(_command(mirror, plan), mirror.on_disk(plan.folder), env) as tool:
            output = tool.wait()
        paths = Paths(branch.base, mirror.root, plan.folder)
        try:
            by_file = paths.by_file(name, findings(name, output))
        except ToolFailed as failure:
            raise _Broken(failure, _named_by(failure, mirror, plan, paths)) from failure
        found = _by_path(name, mirror, ignored, by_file, _under_new_names(branch, plan))
        builds.refuse_heads_build(mirror, ignored, [path for path in found if path in branch.base.files])
    return BaseReport(found, mirror.left_out)


def _under_new_names(branch: Branch, plan: Plan) -> dict[str, str]:
    """The old name of each renamed file that the checkout has under its new one."""
    if plan.has_heads_layout:
        return branch.old_files
    return {path: branch.old_files[path] for path in plan.from_head if path in branch.old_files}


def _command(mirror: Mirror, plan: Plan) -> list[str]:
    """A program that is not in the checkout, such as one in `.tox`, is taken from the work tree."""
    program, *arguments = map(mirror.translated, plan.command)
    if os.path.dirname(program) and not os.path.exists(os.path.join(mirror.on_disk(plan.folder), program)):
        program = os.path.join(mirror.branch.repo.cwd, plan.command[0])
    return [program, *arguments]


def _named_by(failure: ToolFailed, mirror: Mirror, plan: Plan, paths: Paths) -> set[str]:
    """The files that a failure is about, by their paths from the root. They need not be in the checkout."""
    names = failure.paths or _FILE_NAME.findall(failure.words[-20_000:])
    locations = [paths.location(name) or mirror.on_disk(os.path.join(plan.folder, name)) for name in set(names)]
    return {path for location in locations if (path := path_below(mirror.root, location))}


def _by_path(
    name: str, mirror: Mirror, ignored: Ignored, by_location: dict[str, list[Site]], moved_from: dict[str, str]
) -> Findings:
    branch, found = mirror.branch, {}
    for location, sites in by_location.items():
        path = path_below(mirror.root, location)
        if path in moved_from:
            path = moved_from[path]
        if path is None:
            path = path_below(mirror.work_tree, location) or location or NO_FILE
            if path in branch.head.files and not ignored.is_installed(path):
                raise RatchetError(
                    f"in its run on the base, {name} read the work tree's {path}, so the two cannot be compared; "
                    "look for a script or a daemon that leads it there"
                )
            found[path] = under_path(path, sites)
        elif path in branch.base.files:
            found[path] = under_path(path, _on_the_bases_lines(branch, path, location, sites))
        elif path not in branch.added:
            found[path] = under_path(path, sites)  # Git ignores it.
    return found


def _on_the_bases_lines(branch: Branch, path: str, location: str, sites: list[Site]) -> list[Site]:
    """The tool may have read the head's version of the file, or fixed it. A finding counts if the base has its line."""
    with suppress(Unmeasurable, OSError):
        # Where the branch left a file alone, the head's is the same, and is read without asking git.
        source = (branch.base if path in branch.changes else branch.head).source(path)
        if source is None:
            return sites
        with open(location, "rb") as file:
            read = file.read().splitlines()
        stored = source.data.splitlines()
        if read != stored:
            return _renumbered(sites, read, stored)
    return sites


def _renumbered(sites: list[Site], read: list[bytes], stored: list[bytes]) -> list[Site]:
    """Equal lines pair in order, each once."""
    numbers: dict[bytes, list[int]] = defaultdict(list)
    for number, text in reversed(list(enumerate(stored, 1))):
        numbers[text.strip()].append(number)
    old_numbers = {number: numbers[text.strip()].pop() for number, text in enumerate(read, 1) if numbers[text.strip()]}
    kept = [site for site in sites if site.line in old_numbers]
    return [site._replace(line=old_numbers[site.line], end_line=old_numbers[site.line]) for site in kept]
