"""Runs the comparison for each tool whose settings a branch may have changed."""

from __future__ import annotations

from collections.abc import Iterable
from importlib import import_module
from typing import TYPE_CHECKING

from ratchets.errors import Unmeasurable
from ratchets.folders import name_of
from ratchets.tool_settings.branch import Branch
from ratchets.tool_settings.catalog import Concern
from ratchets.tool_settings.comparison import ToolComparison
from ratchets.tool_settings.files import Files, Unreadable, read_table, section
from ratchets.tool_settings.findings import Findings
from ratchets.tool_settings.listing import Listing
from ratchets.tool_settings.model import Tool

if TYPE_CHECKING:
    from ratchets.kinds.base import Change


def loosenings(change: Change, concerns: Iterable[Concern]) -> Findings:
    branch = Branch(Files(change.base), Files(change.head), change.paths, lambda: change.renames)
    findings = Findings(branch)
    for listing, is_brought_in in concerns:
        if not is_brought_in and not any(_matters(branch, listing, path) for path in branch.changed):
            continue
        settings_files = _settings_files(branch.head, listing)
        if not settings_files and not _settings_files(branch.base, listing):
            continue
        tool = load_tool(listing)
        comparison = ToolComparison(tool, branch, settings_files)
        try:
            findings.add(tool.name, comparison.affected())
        except Unreadable as raised:
            comparison.errors[raised.path] = raised
        for error in comparison.errors.values():
            findings.add_error(error, is_outgrown=error.path in comparison.outgrown)
    return findings


def load_tool(listing: Listing) -> Tool:
    module, _, name = listing.tool.partition(":")
    tool: Tool = getattr(import_module(f"{__package__}.{module}"), name)()
    return tool


def _matters(branch: Branch, listing: Listing, path: str) -> bool:
    """In a shared file, only the tool's own section does."""
    name = name_of(path)
    if name not in listing.sections:
        return listing.may_read(name)
    try:
        before, after = (_section(files, path, listing.sections[name]) for files in (branch.base, branch.head))
    except Unmeasurable:
        return True
    return before != after


def _section(files: Files, path: str, keys: str) -> list[object]:
    source = files.source(path)
    table = source.once(read_table) if source else {}
    return [section(table, key) for key in keys.split()]


def _settings_files(files: Files, listing: Listing) -> list[str]:
    """Most files are passed over by how their names start, which is much quicker than `may_read`."""
    starts = tuple(name.partition("*")[0] for name in (*listing.names, *listing.sections, *listing.baselines))
    named = listing._replace(extends=())
    found = []
    for name, paths in files.by_name.items():
        if name.startswith(starts) and named.may_read(name):
            found += paths
    return sorted(found)
