"""The settings files of one snapshot, each read once."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Collection
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from ratchets.errors import PastLimit, Unmeasurable
from ratchets.folders import paths_by_name
from ratchets.languages.source import Source
from ratchets.matching import documents

if TYPE_CHECKING:
    from ratchets.trees import Tree

T = TypeVar("T")


class Unreadable(Exception):
    """Settings that cannot be understood. The folders that they govern get a notice and no verdict."""

    def __init__(self, path: str, cause: str, line: int = 1) -> None:
        super().__init__(cause)
        self.path, self.cause, self.line = path, cause, line


class TooLarge(Unreadable):
    """Settings that their tool may well understand, past one of ratchet's limits."""


def unreadable(path: str, error: Unmeasurable) -> Unreadable:
    kind = TooLarge if isinstance(error, PastLimit) else Unreadable
    return kind(path, error.cause, error.line)


class Files:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._sources: dict[str, Source | None] = {}
        self.consulted: set[str] = set()
        """The paths that were asked for, present or not, since the comparison last emptied this."""

    @cached_property
    def paths(self) -> Collection[str]:
        return self.tree.paths

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        return paths_by_name(self.paths)

    def has(self, path: str) -> bool:
        self.consulted.add(path)
        return path in self.paths

    def source(self, path: str) -> Source | None:
        self.consulted.add(path)
        if path not in self._sources:
            self._sources[path] = self.tree.source(path)
        return self._sources[path]

    def read(self, path: str, reader: Callable[[Source], T]) -> T:
        """What `reader` makes of a file, worked out once. It may raise `Unmeasurable`."""
        source = self.source(path) if self.has(path) else None
        if source is None:
            raise Unreadable(path, "it is not in the repository")
        try:
            return source.once(reader)
        except Unmeasurable as error:
            raise unreadable(path, error) from error

    def table(self, path: str) -> dict[str, Any]:
        """A TOML file, a YAML file, or a JSON file that may have comments. An empty file is an empty table."""
        return self.read(path, read_table)


def read_table(source: Source) -> dict[str, Any]:
    if not source.text.strip():
        return {}
    is_json = documents.form_of(source.path, source.text) == "json"
    document = documents.read("settings.jsonc" if is_json else source.path, source.text)[0]
    if not isinstance(document, dict | None):
        raise Unmeasurable("it does not hold a table of settings")
    return document or {}


def section(table: Any, dotted: str) -> Any:
    """The value at a dotted key, or `None`."""
    for key in dotted.split("."):
        table = table.get(key) if isinstance(table, dict) else None
    return table


def resolve(folder: str, written: str) -> str | None:
    """The path from the repository's root of one that is written in `folder`. `None` if it leads outside."""
    path = posixpath.normpath(posixpath.join(folder, written))
    if path == ".." or path.startswith(("/", "../", "~")):
        return None
    return "" if path == "." else path
