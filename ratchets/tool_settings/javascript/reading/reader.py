"""Reads one configuration, with the files of the repository that it brings in."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from ratchets.errors import PastLimit, Unmeasurable
from ratchets.folders import folder_of
from ratchets.imports.ecmascript import exports, packages, specifiers
from ratchets.imports.ecmascript.files import file_at, index_in
from ratchets.imports.layout import Layout, as_folder
from ratchets.matching import documents
from ratchets.matching.locations import locator
from ratchets.tool_settings.files import Files, TooLarge, resolve, unreadable
from ratchets.tool_settings.javascript.fragments import SCRIPTS
from ratchets.tool_settings.javascript.reading import operations
from ratchets.tool_settings.javascript.reading.scripts import DEFAULT, Script
from ratchets.tool_settings.javascript.reading.values import Unknown, Value, refuse_large, size_of
from ratchets.tool_settings.model import Place, Role, Setting, Settings, unknown

if TYPE_CHECKING:
    from ratchets.languages.source import Source

MAX_STEPS, MAX_FILES = 200_000, 500
"""The expressions that are worked out for one configuration, and the times that it brings in a file."""
MANIFEST = "package.json"


def place_of(value: Value, says: str) -> Place:
    return Place(value.path, says, line=value.line)


def doubt(name: str, value: Value) -> Setting:
    """The setting for a value whose effect cannot be told."""
    return unknown(name, value.text, place_of(value, f"{name}: {value.text}"))


def doubts(name: str, values: Iterable[Value]) -> list[Setting]:
    """One setting for each value that is not literal."""
    return [unknown(f"{name}: {v.text}", "", place_of(v, f"{name}: {v.text}")) for v in values if v.unknown]


def is_rewritten(old: Setting, head: Iterable[Setting], base: Settings) -> bool:
    """Whether a value that is not literal gave way to another, whose notice then stands for both."""
    key = old.name.partition(": ")[0] + ": "
    if old.role is not Role.UNKNOWN:
        return False
    return any(new.role is old.role and new.name.startswith(key) and (new.role, new.name) not in base for new in head)


@contextmanager
def reading(path: str) -> Iterator[None]:
    """Names the file when one of the limits is passed."""
    try:
        yield
    except Unmeasurable as error:
        raise unreadable(path, error) from error
    except RecursionError as error:
        raise TooLarge(path, "its values or imports nest too deep; simplify it") from error


def first_of(files: Files, folder: str, names: Iterable[str]) -> str | None:
    return next((folder + name for name in names if files.has(folder + name)), None)


class Reader:
    def __init__(self, files: Files) -> None:
        self.files = files
        self._scripts: dict[str, Script] = {}
        self._steps = self._loads = 0

    def step(self) -> None:
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise PastLimit(f"it takes more than {MAX_STEPS:,} steps to work out; simplify it")

    def load(self, path: str) -> Value:
        """A document, or what a script exports by default."""
        self._loads += 1
        if self._loads > MAX_FILES:
            raise PastLimit(f"it brings in more than {MAX_FILES} files; simplify it")
        return operations.settled(self._export(path, DEFAULT))

    def section(self, folder: str, key: str) -> Value | None:
        """A tool's key in the `package.json` of a folder."""
        path = folder + MANIFEST
        if self.files.has(path) and f'"{key}"' in self.files.read(path, _text):
            return self.files.read(path, _document).get(key)
        return None

    def imported(self, specifier: Value, name: str | None) -> Value:
        """What a script imports. A package that the repository does not hold is unknown."""
        path = self.find(specifier)
        if path and path.endswith((*SCRIPTS, ".json")):
            return self._export(path, name)
        package = specifier.holding(Unknown(str(specifier.data).removeprefix("node:")))
        return operations.member(package, name or DEFAULT)

    def find(self, specifier: Value) -> str | None:
        """The file that a relative path, or a package of the workspace, stands for in the file that names it."""
        written, folder = specifier.string or "", folder_of(specifier.path)
        candidates = [resolve(folder, written)] if written.startswith(".") else self._in_workspace(folder, written)
        for candidate in candidates:
            if candidate is not None and (path := self._file(candidate)):
                return path
        return None

    def _in_workspace(self, folder: str, specifier: str) -> list[str | None]:
        workspace = _workspace(self.files)
        name, inside = specifiers.split(specifier)
        try:
            home = workspace.folder_named(name, folder)
            if home is None:
                return []
            manifest = workspace.document(home)
        except Unmeasurable:  # Some package.json is broken, so the package counts as one from outside.
            return []
        self.files.has(home + MANIFEST)
        exported = exports.exported(manifest.get("exports"), inside, None)
        return [resolve(home, target) for target in (*exported, inside or str(manifest.get("main", ".")))]

    def _file(self, path: str) -> str | None:
        self.files.has(path)
        found = file_at(self.files.paths, path, compiled=False) or index_in(self.files.paths, as_folder(path))
        return found if found and self.files.has(found) else None

    def _real(self, script: str) -> str:
        """Node looks for the imports of a linked script beside the file that the link leads to."""
        self.files.has(script)
        return self.files.tree.resolved(script) or script

    def _export(self, path: str, name: str | None) -> Value:
        if not path.endswith(SCRIPTS):
            document = self.files.read(path, _document)
            return document if name in (None, DEFAULT) else operations.member(document, str(name))
        path = self._real(path)
        if path not in self._scripts:
            with reading(path):
                self._scripts[path] = Script(self.files.read(path, _whole), self)
        return self._scripts[path].exported(name)


@lru_cache(maxsize=2)
def _workspace(files: Files) -> packages.Packages:
    return packages.Packages(Layout(files.tree, ""))


def _whole(source: Source) -> Source:
    return source


def _text(source: Source) -> str:
    return source.text


def _document(source: Source) -> Value:
    """A YAML file, or a JSON file that may have comments."""
    if not source.text.strip():
        return Value({}, source.path, 1)
    form = documents.form_of(source.path, source.text)
    document = documents.read("settings.jsonc" if form == "json" else "settings.yaml", source.text)[0]
    refuse_large(size_of(document))  # Before each part of it gets a place.
    locate = locator(form, source.text)

    def placed(data: Any, steps: list[str | int]) -> Value:
        if isinstance(data, dict):
            data = {key: placed(item, [*steps, key]) for key, item in data.items()}
        elif isinstance(data, list):
            data = [placed(item, [*steps, index]) for index, item in enumerate(data)]
        return Value(data, source.path, source.position(locate(steps)[0])[0])

    return placed(document, [0])
