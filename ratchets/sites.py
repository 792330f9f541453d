"""What kinds find and the law compares."""

from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

Span = tuple[int, int]
"""Half-open character offsets into a file's text."""

Cell = tuple[str, str]
"""The unit of comparison: a path, or `SCOPE`, and a key."""

SCOPE = ""
"""Stands in a cell for the path, where a rule counts over all of its files."""


class Site(NamedTuple):
    """One thing that a kind found. Lines and columns start at 1, and the end is exclusive."""

    path: str
    key: str
    line: int = 1
    column: int = 1
    end_line: int = 1
    end_column: int = 1
    fingerprint: str = ""
    """Stands for the site's text, layout aside. A site without one moves only when its file is renamed."""
    weight: float = 1
    """What the site adds to its cell's count: 1, or an amount such as a file's lines."""
    context: tuple[int, int, int] = (0, 0, 0)
    """Checksums of its line, the line before and the line after, which tell twins apart."""
    detail: str = ""
    """Words about this site, for its finding."""
    exemption: str | None = None
    """The reason why the site does not count."""
    covers: bool = False
    """Not a site, but a wider form in whose place sites whose keys start with this one's may stand."""
    reach: tuple[int, int] | None = None
    """The first and last line that a suppression silences, where that is a block of code."""
    message: str = ""
    """Another tool's words for its finding, without line numbers. A baseline knows the site by them."""


class Problem(NamedTuple):
    """Why a file has no count."""

    cause: str
    line: int = 1


class Measured(NamedTuple):
    """One rule's results for some files of one snapshot."""

    sites: dict[str, list[Site]]
    """A file without sites may be left out."""
    failed: dict[str, Problem]
    notes: dict[str, str]
    """Syntax diagnostics of files that were counted all the same."""

    def all_sites(self) -> list[Site]:
        return [site for sites in self.sites.values() for site in sites]


def counted(sites: Iterable[Site]) -> list[Site]:
    """The sites that add to a count."""
    return [site for site in sites if site.exemption is None and not site.covers]


def number(count: float) -> float:
    """A count as people write it: `3`, not `3.0`, and without the noise of adding fractions."""
    return int(count) if count == int(count) else float(f"{count:.12g}")


def any_between(places: list[int], start: int, end: int) -> bool:
    """Whether one of these offsets or lines, which are in order, lies from `start` up to before `end`."""
    return bisect_left(places, start) < bisect_left(places, end)
