"""The setting `independent`: which part a module belongs to. No part may import another."""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from ratchets import strictness
from ratchets.errors import BadSetting
from ratchets.folders import folder_of, name_of, upwards
from ratchets.imports.memo import Memo
from ratchets.imports.resolver import Resolver
from ratchets.imports.selectors import ANY_OUTSIDE, Selector
from ratchets.imports.targets import DOT, FOREIGN, Origin, Target
from ratchets.patterns import Patterns
from ratchets.strictness import Effect

_SETTING = "independent"
_FOLDERS_OWN = ("__init__", "index")
"""A file of this name stands for its folder, and is no part beside the others in it."""


class _Part(NamedTuple):
    steps_up: int
    """From the file to the part: 0 for the part's own module, 1 for a file in its folder."""
    name: str


class _Entry(Selector):
    """It matches many parts, or one."""

    def __init__(self, written: str, folder: str) -> None:
        super().__init__(_SETTING, written, folder)
        if self.text == ANY_OUTSIDE or self.text.removesuffix("/").endswith("**"):
            raise BadSetting(_SETTING, f"`{written}` does not say where a part starts; write it like `app.features.*`")
        self._is_for_folders = self.text.endswith("/")
        is_bare_word = "/" not in self.text
        places = [f"/{self.text}", f"/src/{self.text}"] if is_bare_word else [self.text.removesuffix("/")]
        self._places = Patterns(places, folder)

    def key(self, target: Target) -> str | None:
        part = self.part(target)
        return part.name if part else None

    def part(self, file: Target) -> _Part | None:
        is_dotted_name = file.separator == DOT and "/" not in self.text
        return self._by_name(file) or (None if is_dotted_name else self._by_path(file.path))

    def _by_name(self, file: Target) -> _Part | None:
        regex = self.name_regexes.get(file.separator)
        for name in file.names:
            match = regex.match(name) if regex and name != file.path else None
            if match is None:
                continue
            if match[0].endswith(file.separator):
                return _Part(name[match.end() :].count(file.separator) + 1, match[0][:-1])
            return _Part(0, name) if file.separator == DOT else self._as_a_file(name)
        return None

    def _by_path(self, path: str) -> _Part | None:
        """The outermost folder that matches, or else the file itself."""
        for folder in reversed(list(upwards(folder_of(path)))):
            if folder and self._places(folder[:-1]):
                return _Part(path.count("/") - folder.count("/") + 1, folder[:-1])
        if self._places(path) or self._places(_without_endings(path)):
            return self._as_a_file(path)
        return None

    def _as_a_file(self, path: str) -> _Part | None:
        """`cart.ts`, `cart.test.ts`, `cart.css` and the folder `cart` are one part."""
        stem = _without_endings(path)
        if self._is_for_folders or name_of(stem) in _FOLDERS_OWN:
            return None
        return _Part(0, stem)


def _without_endings(path: str) -> str:
    return folder_of(path) + name_of(path).partition(".")[0]


class Independent:
    def __init__(self, entries: Iterable[str], folder: str) -> None:
        self.entries = [_entry(written, folder) for written in entries]
        self.named = [entry for entry in self.entries if not entry.negated]
        """Those that name parts. The others take files out of them."""
        if self.entries and self.entries[0].negated:
            raise BadSetting(_SETTING, "its first entry starts with `!`, and so has nothing to take back")
        if len(self.named) == 1 and not self.named[0].is_glob:
            raise BadSetting(_SETTING, "one part forbids nothing; name at least two, or a glob like `app.features.*`")
        self.part_of = Memo(self._part_of)
        """By a file, as `Resolver.describe` gives it: the innermost part that holds it."""

    def _part_of(self, file: Target) -> str | None:
        parts: list[_Part] = []
        for entry in self.entries:
            if isinstance(entry, _Entry):
                if part := entry.part(file):
                    parts.append(part)
            elif entry.key(file):
                parts.clear()
        return min(parts).name if parts else None


def _entry(written: str, folder: str) -> Selector:
    return Selector(_SETTING, written, folder) if written.startswith("!") else _Entry(written, folder)


class Parts:
    """Sorts one snapshot's modules by their part."""

    def __init__(self, independent: Independent, resolver: Resolver) -> None:
        self._independent, self._resolver = independent, resolver

    def of(self, path: str) -> str | None:
        return self._independent.part_of[self._resolver.describe(path)]

    def key(self, target: Target) -> str | None:
        """It goes by the file and not by how the import spells it, so that all importers agree."""
        if target.origin in FOREIGN or not target.path:
            return None
        if target.separator == DOT:
            return self.of(f"{_without_endings(target.path)}.py")  # A compiled module is where its source would be.
        may_be_a_folder = target.origin is Origin.MISSING
        return self.of(f"{target.path}/index.ts" if may_be_a_folder else target.path)

    def label(self, target: Target) -> str:
        return target.label


def direction(old: Sequence[str] | None, new: Sequence[str] | None) -> Effect:
    """As `strictness.longer`, but `app.*` does not cover `app.features.*`: it makes all the features one part."""
    for entry in old or ():
        if not entry.startswith("!") and not any(_has_the_parts_of(other, entry) for other in new or ()):
            return Effect.LOOSER
    return strictness.longer(old, new)


def _has_the_parts_of(wider: str, entry: str) -> bool:
    """Whether it is the same, or a glob that matches it step by step."""
    globs, steps = _steps(wider), _steps(entry)
    is_only_for_folders = wider.rstrip(")").endswith("/") and not entry.rstrip(")").endswith("/")
    if is_only_for_folders or len(globs) != len(steps):
        return False
    return all(glob == step or fnmatchcase(step, glob) for glob, step in zip(globs, steps, strict=True))


def _steps(entry: str) -> list[str]:
    return re.split(r"[./]", entry.strip("()").removesuffix("/"))
