"""Where a snapshot's files are, and the one place where resolution reads any of them."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Collection
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from ratchets.errors import PastLimit, Unmeasurable
from ratchets.imports.manifests import BrokenManifest, OversizedManifest

if TYPE_CHECKING:
    from ratchets.languages.source import Source
    from ratchets.trees import Tree

T = TypeVar("T")

MAX_MANIFEST_BYTES = 2_000_000
_SAMPLES = frozenset(
    {"test", "tests", "__tests__", "testdata", "fixtures", "__fixtures__", "__mocks__", "node_modules"}
    | {"doc", "docs", "example", "examples", "samples", "template", "templates", "site-packages", "stubs", "typings"}
)
_DATA = frozenset({"__snapshots__", "assets", "data", "i18n", "locale", "locales", "messages", "public", "static"})


def joined(folder: str, relative: str) -> str:
    """A path from the root, with no slash at its end. It starts with `..` where it leaves the repository."""
    path = posixpath.normpath(folder + relative.replace("\\", "/").lstrip("/"))
    return "" if path == "." else path


def as_folder(path: str) -> str:
    return f"{path}/" if path else ""


def is_sample(folder: str) -> bool:
    """Whether packages in this folder are likely to be there for show, and not for import."""
    return not _SAMPLES.isdisjoint(folder.split("/"))


def is_content(path: str) -> bool:
    """Whether a file stands among samples or data, where no manifest is likely to refer to it."""
    return is_sample(path) or not _DATA.isdisjoint(path.split("/"))


class Layout:
    """Reads only what the snapshot lists, and so no link, nothing in `.git` and nothing outside the work tree."""

    def __init__(self, tree: Tree, folder: str) -> None:
        """`folder` holds the configuration."""
        self._tree, self.folder = tree, folder
        self._contents: dict[str, bytes | None] = {}
        """Every file that was read, or `None` if that failed. Resolution depends on nothing but these and `paths`."""
        self._parsed: dict[tuple[str, object], Any] = {}

    @cached_property
    def paths(self) -> Collection[str]:
        return self._tree.paths

    def has_read(self, path: str) -> bool:
        """Whether any answer so far depends on what this file holds."""
        return path in self._contents

    def has_the_manifests_of(self, former: Layout) -> bool:
        """Whether every file that was read from another snapshot is the same in this one."""
        try:
            return all(self._source(path).data == content for path, content in former._contents.items())
        except (ValueError, Unmeasurable):
            return False

    def read(self, path: str, parse: Callable[[Source], T]) -> T:
        """What `parse` makes of a file. If it raises `ValueError`, or there is no such file, that is a broken one."""
        if (path, parse) not in self._parsed:
            try:
                self._parsed[path, parse] = parse(self._source(path))
            except RecursionError:
                self._parsed[path, parse] = OversizedManifest(path, "it nests too deeply")
            except PastLimit as error:
                self._parsed[path, parse] = OversizedManifest(path, error.cause)
            except (ValueError, Unmeasurable) as error:
                self._parsed[path, parse] = BrokenManifest(path, " ".join(str(error).split()))
        result: T | BrokenManifest = self._parsed[path, parse]
        if isinstance(result, BrokenManifest):
            raise type(result)(path, result.fault)  # A new one, since each `raise` lengthens an error's traceback.
        return result

    def document(self, path: str, parse: Callable[[Source], object]) -> dict[str, Any]:
        """A manifest's top-level table, empty if there is no such file."""
        document = self.read(path, parse) if path in self.paths else {}
        if not isinstance(document, dict):
            raise BrokenManifest(path, "it holds no table of keys")
        return document

    def _source(self, path: str) -> Source:
        self._contents[path] = None
        source = self._tree.source(path) if path in self.paths else None
        if source is None:
            raise ValueError("it is no regular file of the repository")
        if source.size > MAX_MANIFEST_BYTES:
            raise PastLimit(f"it has more than {MAX_MANIFEST_BYTES:,} bytes")
        self._contents[path] = source.data
        return source
