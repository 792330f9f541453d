"""A `tsconfig.json` or `jsconfig.json` with all that it extends, as the TypeScript compiler reads it."""

from __future__ import annotations

import json
import re
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from ratchets.folders import folder_of, upwards
from ratchets.imports.ecmascript import packages
from ratchets.imports.ecmascript.exports import exported
from ratchets.imports.ecmascript.files import first_of
from ratchets.imports.ecmascript.specifiers import split
from ratchets.imports.ecmascript.workspaces import LONGEST_GLOB, MAX_GLOBS
from ratchets.imports.layout import Layout, as_folder, joined
from ratchets.imports.manifests import BrokenManifest, OversizedManifest, field, strings_in
from ratchets.imports.memo import Memo
from ratchets.matching.documents import strict_json
from ratchets.patterns import Patterns

if TYPE_CHECKING:
    from ratchets.languages.source import Source
    from ratchets.trees import Tree

NAMES = ("tsconfig.json", "jsconfig.json")
LONGEST_CHAIN = 100
"""Of the files that one configuration extends, near and far."""
_OWN_FOLDER = "${configDir}"
_CONDITIONS = ("require", "types", "node")
"""Those that hold when `extends` is looked up in a package's `exports`."""
_HIDDEN_FOLDER = re.compile(r"(?:^|/)\.\w[^/]*/")
_END = "/\0"
"""Put after a path and a pattern, it keeps a pattern that matches a folder from matching the files in it."""


class Part(NamedTuple):
    """One file of a chain of `extends`."""

    path: str
    """For a file that the repository does not hold, what `extends` calls it."""
    document: dict[str, Any] | None
    """`None` for such a file: one of an outside package, or in a tool's hidden folder."""


class Option(NamedTuple):
    value: Any
    """As it is written. `None` takes back an inherited value."""
    path: str
    """The file that sets it."""


class Tsconfig:
    def __init__(self, chain: list[Part], references: list[str]) -> None:
        self.path = chain[0].path
        self.chain = chain
        """The file itself and all that it extends. An earlier one overrides a later one."""
        self.references = references
        """The configurations of the projects that it refers to."""
        self.options: dict[str, Option] = {}
        """The compiler options that the files of the chain set."""
        for path, document in reversed(chain):
            for name, value in field(path, document, "compilerOptions", dict).items():
                self.options[name] = Option(value, path)

    def is_on(self, name: str) -> bool:
        return name in self.options and self.options[name].value is True

    def listed(self, key: str) -> Option | None:
        """`files`, `include` or `exclude`, from the first file of the chain that has it."""
        for path, document in self.chain:
            if document and document.get(key) is not None:
                return Option(document[key], path)
        return None

    def place(self, folder: str, written: str) -> str:
        """The path from the repository's root for one that is written relative to `folder`."""
        if written.startswith(_OWN_FOLDER):
            return joined(folder_of(self.path), written.removeprefix(_OWN_FOLDER))
        return joined(folder, written)

    def places(self, option: Option | None) -> list[str]:
        """The paths that an option holds, from the repository's root."""
        if option is None:
            return []
        return [self.place(folder_of(option.path), written) for written in strings_in(option.value)]

    def includes(self, path: str) -> bool:
        """Whether `files`, or `include` less `exclude`, has this file. Its ending is not looked at."""
        return path in self._files or (self._included(path + _END) and not self._excluded(path))

    @cached_property
    def _files(self) -> set[str]:
        return set(self.places(self.listed("files")))

    @cached_property
    def _included(self) -> Patterns:
        globs = self.places(self.listed("include"))
        if not self.listed("include") and not self.listed("files"):
            globs = [folder_of(self.path).removesuffix("/")]
        patterns = []
        for glob in globs:
            names_a_folder = not re.search(r"[.*?]", glob.rpartition("/")[2])
            patterns.append(_pattern(glob) if names_a_folder else _pattern(glob) + _END)
        return self._patterns(patterns)

    @cached_property
    def _excluded(self) -> Patterns:
        globs = self.places(self.listed("exclude"))
        if not self.listed("exclude"):
            globs = self.places(self.options.get("outDir")) + self.places(self.options.get("declarationDir"))
        return self._patterns([_pattern(glob) for glob in globs])

    def _patterns(self, patterns: list[str]) -> Patterns:
        if len(patterns) > MAX_GLOBS or any(len(pattern) > LONGEST_GLOB for pattern in patterns):
            limits = f"more than {MAX_GLOBS:,} globs, or one of more than {LONGEST_GLOB} characters"
            raise OversizedManifest(self.path, f"it has {limits}")
        return Patterns(patterns)


def _pattern(glob: str) -> str:
    """The compiler's glob in gitignore syntax. It has no sets of characters."""
    return "/" + re.sub(r"(?:\*\*/)+", "**/", glob).replace("[", "\\[")


class Tsconfigs:
    """The configurations of one snapshot. Where one is broken, `Unmeasurable` names its file."""

    def __init__(self, layout: Layout, workspace: packages.Packages) -> None:
        self._layout, self._packages = layout, workspace
        self._read = Memo(self._load)
        self._parents = Memo(self._parents_of)

    @classmethod
    def of(cls, tree: Tree) -> Tsconfigs:
        layout = Layout(tree, "")
        return cls(layout, packages.Packages(layout))

    def read(self, path: str) -> Tsconfig:
        return self._read[path]

    def above(self, folder: str) -> list[str]:
        """The configuration of this folder and of each one above it, nearest first."""
        found = (self._first([up + name for name in NAMES]) for up in upwards(folder))
        return [path for path in found if path]

    def is_on_for(self, path: str, option: str) -> bool:
        """Whether any project that compiles a source file has an option on."""
        return any(config.is_on(option) for config in self._compiling(path))

    def _compiling(self, path: str) -> list[Tsconfig]:
        """The nearest configurations that include a source file, themselves or by `references`, or else the nearest."""
        above = self.above(folder_of(path))
        for nearest in above:
            projects = [self.read(other) for other in (nearest, *self.read(nearest).references)]
            if including := [project for project in projects if project.includes(path)]:
                return including
        return [self.read(above[0])] if above else []

    def _load(self, path: str) -> Tsconfig:
        """Walks from the strongest file to the weakest, so one that is met twice counts where it is met first."""
        chain: dict[str, Part] = {}
        pending = [self._part(path)]
        while pending:
            part = pending.pop()
            if part.path in chain:
                continue
            if len(chain) > LONGEST_CHAIN:
                raise _too_long(path)
            chain[part.path] = part
            if part.document:
                pending += self._parents[part.path]
        return Tsconfig(list(chain.values()), self._references(path))

    def _part(self, path: str) -> Part:
        return Part(path, self._layout.document(path, _parse))

    def _parents_of(self, path: str) -> list[Part]:
        names = strings_in(self._layout.document(path, _parse).get("extends"))
        if len(names) > LONGEST_CHAIN:
            raise _too_long(path)
        return [self._extended(path, name) for name in names]

    def _references(self, path: str) -> list[str]:
        found = []
        for reference in field(path, self._part(path).document, "references", list):
            if file := self._file(joined(folder_of(path), field(path, reference, "path", str))):
                found.append(file)
        return list(dict.fromkeys(found))

    def _extended(self, path: str, name: str) -> Part:
        """What one entry of `extends` in the file at `path` stands for."""
        written = name.replace("\\", "/")
        is_relative = written.startswith(".")
        file = self._by_place(path, written) if is_relative else self._in_package(folder_of(path), written)
        return self._part(file) if file else Part(name, None)

    def _by_place(self, path: str, written: str) -> str | None:
        folder = folder_of(path)
        if file := self._file(joined(folder, written)):
            return file
        if "/node_modules/" in written:
            return self._in_package(folder, written.rpartition("/node_modules/")[2], by_exports=False)
        if _HIDDEN_FOLDER.search(written):
            return None
        raise BrokenManifest(path, f"it extends {written}, which is no file of the repository")

    def _in_package(self, importer: str, specifier: str, by_exports: bool = True) -> str | None:
        package, inside = split(specifier)
        home = self._packages.folder_named(package, importer)
        if home is None:
            return None
        exports = self._packages.document(home).get("exports")
        if exports and by_exports:
            targets = exported(exports, inside, _CONDITIONS)
            if file := self._first([joined(home, target) for target in targets]):
                return file
        place = joined(home, inside)
        file = self._first([place, f"{place}.json"]) if inside else None
        return file or self._in_folder(as_folder(place))

    def _in_folder(self, folder: str) -> str | None:
        """The file that the `tsconfig` field of the folder's `package.json` names, or else the usual one."""
        named = strings_in(self._packages.document(folder).get("tsconfig"))
        by_field = self._file(joined(folder, named[0])) if named else None
        return by_field or self._first([folder + NAMES[0]])

    def _file(self, path: str) -> str | None:
        return self._first([path, f"{path}.json", as_folder(path) + NAMES[0]])

    def _first(self, candidates: list[str]) -> str | None:
        return first_of(self._layout.paths, candidates)


def _parse(source: Source) -> object:
    """JSON with comments and trailing commas. An empty file is an empty table."""
    strict = strict_json(source.text)
    return json.loads(strict) if strict.strip() else {}


def _too_long(path: str) -> BrokenManifest:
    return OversizedManifest(path, f"it extends more than {LONGEST_CHAIN} files")
