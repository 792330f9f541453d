"""Runs the comparison for each tool whose settings a branch may have changed."""

from collections.abc import Iterable
from importlib import import_module

from ratchets.errors import Unmeasurable
from ratchets.tool_settings.catalog import name_of
from ratchets.tool_settings.comparison import Branch, ToolComparison
from ratchets.tool_settings.files import Files, read_table, section
from ratchets.tool_settings.findings import Findings
from ratchets.tool_settings.listing import Listing
from ratchets.tool_settings.model import Tool


def loosenings(branch: Branch, listings: Iterable[Listing]) -> Findings:
    findings = Findings(branch)
    for listing in listings:
        if not any(_matters(branch, listing, path) for path in branch.changed):
            continue
        settings_files = _settings_files(branch.head, listing)
        if not settings_files and not _settings_files(branch.base, listing):
            continue
        tool = load_tool(listing)
        comparison = ToolComparison(tool, branch, settings_files)
        findings.add(tool.name, comparison.affected())
        for error in comparison.errors.values():
            findings.add_error(tool.name, error)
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


def _section(files: Files, path: str, key: str) -> object:
    source = files.source(path)
    return section(source.once(read_table), key) if source else None


def _settings_files(files: Files, listing: Listing) -> list[str]:
    names = [*listing.names, *listing.sections, *listing.baselines]
    endings = tuple(name.rpartition("*")[2] for name in names)
    named = listing._replace(extends=())
    return [path for path in files.paths if path.endswith(endings) and named.may_read(name_of(path))]
