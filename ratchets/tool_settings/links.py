"""A branch as the tools see it: a symlink stands for the file of the repository that it leads to."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from ratchets.languages.source import MAX_BYTES, Source
from ratchets.sites import Measured, Site
from ratchets.tool_settings.catalog import is_settings_file

if TYPE_CHECKING:
    from ratchets.kinds.base import Change
    from ratchets.trees import Tree


class LinkedTree(Collection[str]):
    """It is its own `paths`. A file behind a link to a folder is found there, but listed only at its real path."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    @property
    def paths(self) -> Collection[str]:
        return self

    @property
    def links(self) -> Mapping[str, str]:
        return self._tree.links

    def resolved(self, path: str) -> str | None:
        return self._tree.resolved(path)

    def source(self, path: str) -> Source | None:
        """It bears the link's name, by which the tool tells its format."""
        real = self.resolved(path)
        source = self._tree.source(real) if real else None
        if source is None or real == path:
            return source
        return Source(path, source.data, source.size) if source.size <= MAX_BYTES else source

    def scanned(self, paths: Iterable[str]) -> Measured:
        return self._tree.scanned(paths)

    @cached_property
    def _listed(self) -> dict[str, None]:
        files = self._tree.paths
        return dict.fromkeys([*files, *(link for link in self.links if self.resolved(link) in files)])

    @cached_property
    def _folder_links(self) -> tuple[str, ...]:
        return tuple(f"{link}/" for link in self.links if link not in self._listed)

    def __contains__(self, path: object) -> bool:
        if path in self._listed:
            return True
        return isinstance(path, str) and path.startswith(self._folder_links) and self.resolved(path) in self._listed

    def __iter__(self) -> Iterator[str]:
        return iter(self._listed)

    def __len__(self) -> int:
        return len(self._listed)


class LinkedChange(Collection[str]):
    """It is its own `paths`. A path has changed if it leads elsewhere now, or to a file that has changed."""

    def __init__(self, change: Change) -> None:
        self._change = change
        self.base, self.head = LinkedTree(change.base), LinkedTree(change.head)
        self._relinked = {link for link, _ in change.base.links.items() ^ change.head.links.items()}
        self._links = {*change.base.links, *change.head.links}
        self._as_folders = tuple(f"{link}/" for link in self._links)
        self._listed = {*change.paths, *filter(self._differs, self._links), *self._behind_relinked_folders()}

    @property
    def paths(self) -> Collection[str]:
        return self

    @property
    def renames(self) -> Mapping[str, str]:
        return self._change.renames

    def _differs(self, path: str) -> bool:
        real = self.head.resolved(path)
        if real in self._change.paths:
            return True
        return bool(self._relinked) and real != self.base.resolved(path)

    def _behind_relinked_folders(self) -> Iterator[str]:
        """They count as changed, since their names and words tell which tools may read them."""
        for tree in (self.base, self.head):
            folders = tuple(f"{real}/" for real in map(tree.resolved, self._relinked) if real)
            if folders:
                yield from (path for path in tree if path.startswith(folders))

    def __contains__(self, path: object) -> bool:
        if path in self._listed:
            return True
        return isinstance(path, str) and path.startswith(self._as_folders) and self._differs(path)

    def __iter__(self) -> Iterator[str]:
        return iter(self._listed)

    def __len__(self) -> int:
        return len(self._listed)

    def at_real_paths(self, sites: Iterable[Site]) -> list[Site]:
        """A site moves to the edited file behind its link, where it is one for all links to that file."""
        placed: dict[tuple[str, int, str], Site] = {}
        for site in sites:
            real = self.head.resolved(site.path)
            path = real if real and real in self._change.paths else site.path
            placed.setdefault((path, site.line, site.key), site._replace(path=path))
        return list(placed.values())

    def dead_ends(self) -> Iterator[Site]:
        """A notice for each settings file that has become a link to something else than a file of the repository."""
        for link in sorted(self._relinked & self.head.links.keys()):
            if is_settings_file(link) and link not in self.head:
                words = f"cannot tell whether the settings are laxer, since {link} links to no file of the repository"
                yield Site(link, "unreadable", 1, 1, 1, detail=words)
