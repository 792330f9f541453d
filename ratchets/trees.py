"""A snapshot, as code that reads several of its files sees it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from ratchets.languages.source import Source
    from ratchets.sites import Measured


class Tree(Protocol):
    """One snapshot, as a kind whose sites depend on other files sees it. Paths are from the repository's root."""

    @property
    def paths(self) -> Collection[str]:
        """Every file, in scope or not."""

    @property
    def links(self) -> Mapping[str, str]:
        """The symlinks, which are not among `paths`. Each has an id that changes with its target."""

    def resolved(self, path: str) -> str | None:
        """Where a path ends up, links followed. There may be no file. `None` if that is outside the repository."""

    def source(self, path: str) -> Source | None:
        """A file that is needed whole, such as a manifest."""

    def scanned(self, paths: Iterable[str]) -> Measured:
        """What `Kind.scan` gives for these files: cached, and on every core where that pays."""
