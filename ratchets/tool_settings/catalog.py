"""Every tool, by the names of its files. Each check imports this, so it imports no tool."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from ratchets.folders import name_of
from ratchets.tool_settings import javascript, python
from ratchets.tool_settings.listing import Listing

if TYPE_CHECKING:
    from ratchets.kinds.base import Change

LISTINGS = (*python.LISTINGS, *javascript.LISTINGS)


class Concern(NamedTuple):
    listing: Listing
    is_brought_in: bool
    """Whether its `brings_in` holds."""


def is_settings_file(path: str) -> bool:
    """Whether some tool looks for its settings in a file of this name. `pyproject.toml` is one, a baseline is not."""
    name = name_of(path)
    return any(name in listing.sections or listing.is_named(name) for listing in LISTINGS)


def concerned(change: Change) -> list[Concern]:
    """The tools that may read one of the changed files."""
    names = {name_of(path) for path in change.paths if not path.endswith((".py", ".md"))}
    tests = {listing.brings_in for listing in LISTINGS}
    passed = {test for test in tests if test and test(change)}
    return [
        Concern(listing, listing.brings_in in passed)
        for listing in LISTINGS
        if listing.brings_in in passed or any(map(listing.may_read, names))
    ]
