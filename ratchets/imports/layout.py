"""Where a snapshot's files and manifests are. A folder is `""` or ends with a slash."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Collection
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from ratchets.errors import Unmeasurable

if TYPE_CHECKING:
    from ratchets.trees import Tree

V = TypeVar("V")

PYTHON_PROJECTS = ("pyproject.toml", "setup.cfg", "setup.py")
PYTHON_MODULES = (".py", ".pyi", ".pyx", ".so", ".pyd")
_SHAPES: dict[type, str] = {dict: "table", list: "list", str: "string"}
_SAMPLES = frozenset(
    {"test", "tests", "__tests__", "testdata", "fixtures", "__fixtures__", "__mocks__", "node_modules"}
    | {"doc", "docs", "example", "examples", "samples", "template", "templates", "site-packages", "stubs", "typings"}
)


def joined(folder: str, relative: str) -> str:
    """A path from the root, with no slash at its end. It starts with `..` where it leaves the repository."""
    path = posixpath.normpath(folder + relative.replace("\\", "/").lstrip("/"))
    return "" if path == "." else path


def as_folder(path: str) -> str:
    return f"{path}/" if path else ""


def is_sample(folder: str) -> bool:
    """Whether packages in this folder are likely to be there for show, and not for import."""
    return not _SAMPLES.isdisjoint(folder.split("/"))


def is_manifest(path: str) -> bool:
    """Whether resolution may read this file."""
    name = path.rpartition("/")[2]
    if name.endswith(".json"):
        return name == "package.json" or any(word in path for word in ("config", "base", "paths", "typescript"))
    return name in (*PYTHON_PROJECTS, "pnpm-workspace.yaml") or (name.endswith((".txt", ".in")) and "require" in path)


class Layout:
    def __init__(self, tree: Tree, folder: str) -> None:
        self._tree, self.folder = tree, folder
        self.texts: dict[str, str | None] = {}
        """Every file that was read. Resolution depends on nothing but these and `paths`."""
        self._documents: dict[str, dict[str, Any] | Unmeasurable] = {}

    @cached_property
    def paths(self) -> Collection[str]:
        return self._tree.paths

    def changes_since(self, former: Layout) -> set[str] | None:
        """The paths that only one of two snapshots has. `None` if their manifests differ."""
        changed = set(self.paths).symmetric_difference(former.paths)
        if any(map(is_manifest, changed)):
            return None
        for path, text in former.texts.items():
            self._read(path, str)
            if text is None or self.texts[path] != text:
                return None
        return changed

    @cached_property
    def notable(self) -> list[str]:
        """The Python modules and the files that may be manifests."""
        endings = (*PYTHON_MODULES, "package.json", ".txt", ".in")
        return [path for path in self.paths if path.endswith(endings)]

    def document(self, path: str, parse: Callable[[str], object]) -> dict[str, Any]:
        """A manifest's top-level table, empty if there is no such file. `parse` raises `ValueError`."""
        if path not in self._documents:
            self._documents[path] = self._read(path, parse) if path in self.paths else {}
        found = self._documents[path]
        if isinstance(found, Unmeasurable):
            raise Unmeasurable(found.cause)
        return found

    def _read(self, path: str, parse: Callable[[str], object]) -> dict[str, Any] | Unmeasurable:
        self.texts[path] = None
        try:
            source = self._tree.source(path)
            if source is None:
                raise ValueError("it is not a regular file")
            self.texts[path] = source.text
            document = parse(source.text)
        except (ValueError, RecursionError, Unmeasurable) as error:
            return broken(path, " ".join(str(error).split()))
        return document if isinstance(document, dict) else broken(path, "it holds no table of keys")


def broken(path: str, cause: str) -> Unmeasurable:
    return Unmeasurable(f"its imports depend on {path}, which cannot be used ({cause}); fix that file")


def field(path: str, table: object, keys: str, shape: type[V]) -> V:
    """The value under dotted keys of the manifest at `path`, empty if it is absent."""
    for key in keys.split("."):
        if table is not None and not isinstance(table, dict):
            raise broken(path, f"`{keys}` is not in a table")
        table = table.get(key) if table else None
    if table is not None and not isinstance(table, shape):
        raise broken(path, f"`{keys}` must be a {_SHAPES[shape]}")
    return shape() if table is None else table


def strings_in(value: object) -> list[str]:
    """The strings of a value that may be one string, or a list or table of them."""
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else [value]
    return [item for item in items if isinstance(item, str)]
