"""The entries of `forbid`, `layers`, `optional` and `generated`: modules, packages, globs on them, and paths."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ratchets.errors import BadSetting
from ratchets.folders import folder_of
from ratchets.imports.layout import is_sample
from ratchets.imports.memo import Memo
from ratchets.imports.targets import FOREIGN, Origin, Target
from ratchets.patterns import Patterns

ANY_OUTSIDE = "*"
_FILE_NAME = re.compile(r"\.(?:pyi?|[cm]?[jt]sx?|json|s?css|less|svg|png|vue|svelte|wasm|\*)$")
_ENDING = re.compile(r"(?:\.d)?\.\w+$")
_INDEX = re.compile(r"/(?:index|__init__)$")


def _name_regex(glob: str, separator: str) -> re.Pattern[str]:
    """The glob and what is below it. `*` stays in one part of a name, and `**` does not."""
    dot, other = re.escape(separator), f"[^{separator}]"
    marks = {f"**{separator}": f"(?:.*{dot})?", "**": ".*", "*": f"{other}*", "?": other}
    parts = re.split(rf"(\*\*{dot}|\*\*|\*|\?)", glob)
    return re.compile("".join(marks.get(part) or re.escape(part) for part in parts) + rf"(?:{dot}|\Z)")


class Selector:
    """One entry. Nothing says whether it is a name or a path, so it is tried as each that it can be."""

    def __init__(self, entry: str, folder: str, anywhere: bool = False) -> None:
        """With `anywhere`, a bare word is a folder or module at any depth, and not only at the top or in `src/`."""
        self.negated, self.text = entry.startswith("!"), entry.removeprefix("!").strip()
        text = self.text
        self._is_glob = "*" in text or "?" in text
        only_path = text.startswith(("/", "./")) or (text.endswith("/") and not text.startswith(("@", "~", "#")))
        name = text.removesuffix("/").removesuffix("/**")
        self._names = {} if only_path else {separator: _name_regex(name, separator) for separator in "./"}
        self._is_word = "/" not in text and not _FILE_NAME.search(text)
        self._has_paths = not self._is_word or (anywhere and not self._is_glob)
        self._paths, self._folder = Patterns([text] * self._has_paths, folder), folder

    @property
    def is_one_unit(self) -> bool:
        """Whether it names one module or folder, where a glob stands for many that are strangers to each other."""
        return not re.search(r"[*?]", self.text.removesuffix("/**"))

    def key(self, target: Target) -> str | None:
        """What a match is counted under: the entry or, where that stands for many packages, the package."""
        if self.text == ANY_OUTSIDE:
            return target.package if target.origin in FOREIGN else None
        is_short = self._is_word and self._has_paths and target.separator == "."
        if is_short and (above := self._above(target.path)) is not None:
            return None if is_sample(above) else self.text  # `tests/core/` tests `core`, and is no part of it.
        if named := self._names.get(target.separator):
            for name in target.names:
                if match := named.match(name):
                    is_one_of_many = self._is_glob or len(match[0]) < len(target.package)
                    return target.package if is_one_of_many and named.match(target.package) else self.text
            if target.members and not (self._is_glob and target.origin is Origin.FILE):
                members = (f"{name}.{member}" for name in target.names for member in target.members)
                if any(map(named.match, members)):
                    return self.text
        return self.text if self._has_paths and target.path and self._has_path(target) else None

    def _above(self, path: str) -> str | None:
        """The folders above the package or module that has this word as its last name."""
        above, found, _ = f"/{_ENDING.sub('', path.removeprefix(self._folder))}/".partition(f"/{self.text}/")
        return above if found and path.startswith(self._folder) else None

    def _has_path(self, target: Target) -> bool:
        if self._is_word and target.separator == ".":
            return False
        if self._paths(target.path):
            return True
        if target.origin is Origin.FILE or target.separator == ".":
            # An entry may leave out the ending. A folder's pattern never matches what is left.
            return not self.text.endswith("/") and self._paths(_ENDING.sub("", target.path))
        return any(self._paths(target.path + ending) for ending in (".ts", ".js", "/index.ts"))

    @property
    def word(self) -> str | None:
        """What any Python import that it matches spells, if the importer's path does not. `None` if nothing is sure."""
        return None if self._is_glob or self._has_paths else self.text.rpartition(".")[2]

    def turns_on(self, path: str) -> bool:
        """Whether adding or deleting this file can move an import in or out of the entry's paths."""
        stem = _INDEX.sub("", _ENDING.sub("", path))
        if not self._has_paths:
            return f"/{stem}".endswith(f"/{self.text}")
        rivals = (
            path,
            stem + ".ts",
            stem + ".tsx",
            stem + ".js",
            stem + ".py",
            stem + "/index.ts",
            folder_of(stem) + "\0",
        )
        return len(set(map(self._paths, rivals))) > 1


class Selectors:
    """A list of entries, in which `!entry` takes back what earlier ones match."""

    def __init__(self, key: str, entries: Iterable[str], folder: str) -> None:
        self.entries = [Selector(entry, folder) for entry in entries]
        for entry in self.entries:
            check(key, entry)
        if self.entries and self.entries[0].negated:
            raise BadSetting(key, "its first entry starts with `!`, and so has nothing to take back")

    def key(self, target: Target) -> str | None:
        """That of the longest entry that matches, so that a narrower entry has a count of its own."""
        found, length = None, 0
        for entry in self.entries:
            if key := entry.key(target):
                if entry.negated:
                    found, length = None, 0
                elif len(entry.text) > length:
                    found, length = key, len(entry.text)
        return found


def check(key: str, entry: Selector) -> None:
    if not entry.text or entry.text.startswith("../") or (entry.text[0] == "." and entry.text.strip("./") == ""):
        raise BadSetting(key, f"`{entry.text}` is no module, package or path below the configuration's folder")


class Layers:
    """From highest to lowest. A layer may import only from those below it."""

    def __init__(self, layers: Iterable[str | list[str]], folder: str) -> None:
        self.entries: list[Selector] = []
        self.required: list[Selector] = []
        """Those that are not in brackets, and so must match a file."""
        self._places: dict[str, tuple[int, int]] = {}
        """The level of each entry, and its group among siblings. Those of one group may import each other."""
        for level, layer in enumerate(layers):
            for group, members in enumerate(layer.split("|") if isinstance(layer, str) else layer):
                for member in re.split(r"\s+:\s+", members):
                    entry = Selector(member.strip().removeprefix("(").removesuffix(")"), folder, anywhere=True)
                    check("layers", entry)
                    if entry.text in self._places or entry.negated or entry.text == ANY_OUTSIDE:
                        raise BadSetting("layers", f"`{member.strip()}` must name first-party code, and only once")
                    self._places[entry.text] = (level, group)
                    self.entries.append(entry)
                    self.required += [entry] * (not member.strip().startswith("("))
        if len(set(self._places.values())) == 1:
            raise BadSetting("layers", "one layer forbids nothing; name at least two")
        self.entries.sort(key=lambda entry: -len(entry.text))
        self.key = Memo(self._key).__getitem__
        self.closed_to = Memo(self._closed_to).__getitem__

    def _key(self, target: Target) -> str | None:
        """The layer of a first-party module: the longest entry or, among words for folders, the outermost."""
        if not target.path:
            return None
        found = (entry.text for entry in self.entries if entry.key(target))
        place = f"/{_ENDING.sub('', target.path)}/" if target.separator == "." else f"/{target.path}"
        return min(found, key=lambda text: -1 if "/" in text else place.find(f"/{text}/"), default=None)

    def _closed_to(self, layer: str) -> frozenset[str]:
        """The layers that this one may not import."""
        own = self._places[layer]
        return frozenset(other for other, place in self._places.items() if place[0] <= own[0] and place != own)
