"""The entries of `forbid`, `layers` and the like: modules, packages, globs on them, and paths."""

import re
from collections.abc import Iterable
from functools import cached_property

from ratchets.errors import BadSetting
from ratchets.folders import folder_of
from ratchets.imports.layout import is_sample
from ratchets.imports.memo import Memo
from ratchets.imports.targets import DOT, FOREIGN, SLASH, Origin, Target
from ratchets.patterns import Patterns

ANY_OUTSIDE = "*"
_FILE_NAME = re.compile(r"\.(?:pyi?|[cm]?[jt]sx?|json|s?css|less|svg|png|vue|svelte|wasm|\*)$")
_NAMES_NOTHING = re.compile(r"|\.[./]*|\.\./.*")
_ENDING = re.compile(r"(?:\.d)?\.\w+$")
_INDEX = re.compile(r"/(?:index|__init__)$")
_IMPLIED_ENDINGS = (".ts", ".js", "/index.ts")
"""What the file of a missing module might be called."""
_RIVAL_ENDINGS = (".ts", ".tsx", ".js", ".py", "/index.ts")
"""Files that one import can mean in turn."""


def without_ending(path: str) -> str:
    return _ENDING.sub("", path)


def _name_regex(glob: str, separator: str) -> re.Pattern[str]:
    """The glob and what is below it. `*` stays in one part of a name, and `**` does not."""
    between, other = re.escape(separator), f"[^{separator}]"
    marks = {f"**{separator}": f"(?:.*{between})?", "**": ".*", "*": f"{other}*", "?": other}
    parts = re.split(rf"(\*\*{between}|\*\*|\*|\?)", glob)
    return re.compile("".join(marks.get(part) or re.escape(part) for part in parts) + rf"(?:{between}|\Z)")


class Selector:
    """One entry. Nothing says whether it is a name or a path, so it is tried as each that it can be."""

    def __init__(self, setting: str, entry: str, folder: str, anywhere: bool = False) -> None:
        """With `anywhere`, a bare word is a folder or module at any depth, and not only at the top or in `src/`."""
        self.negated = entry.startswith("!")
        written = entry.removeprefix("!").strip()
        self.may_be_empty = written.startswith("(") and written.endswith(")")
        self.text = text = written[1:-1] if self.may_be_empty else written
        if _NAMES_NOTHING.fullmatch(text):
            raise BadSetting(setting, f"`{text}` is no module, package or path below the configuration's folder")
        self.is_glob = "*" in text or "?" in text
        self.is_only_path = _is_only_path(text)
        self._is_word = "/" not in text and not _FILE_NAME.search(text)
        self._has_paths = not self._is_word or (anywhere and not self.is_glob)
        self._folder = folder
        self._paths = Patterns([text] if self._has_paths else [], folder)
        self.name_regexes = {} if self.is_only_path else _name_regexes(text)
        self.holds = Memo[Target, bool](lambda file: self.key(file) is not None)
        """By first-party file. Both snapshots ask about nearly the same ones."""

    @cached_property
    def is_one_unit(self) -> bool:
        """Whether it names one module or folder, where a glob stands for many that are strangers to each other."""
        return not re.search(r"[*?]", self.text.removesuffix("/**"))

    @property
    def word(self) -> str | None:
        """The last part of a plain dotted name. `None` for a glob, and for what may be a path."""
        return None if self.is_glob or self._has_paths else self.text.rpartition(DOT)[2]

    def key(self, target: Target) -> str | None:
        """What a match is counted under: the entry or, where that stands for many packages, the package."""
        if self.text == ANY_OUTSIDE:
            return target.package if target.origin in FOREIGN else None
        if self._is_word and self._has_paths and target.separator == DOT:
            above = self._above(target.path)
            if above is not None:
                return None if is_sample(above) else self.text  # `tests/core/` tests `core`, and is no part of it.
        return self._key_by_name(target) or self._key_by_path(target)

    def _above(self, path: str) -> str | None:
        """The folders above the package or module that has this word as its last name."""
        if not path.startswith(self._folder):
            return None
        inside = without_ending(path.removeprefix(self._folder))
        above, found, _ = f"/{inside}/".partition(f"/{self.text}/")
        return above if found else None

    def _key_by_name(self, target: Target) -> str | None:
        regex = self.name_regexes.get(target.separator)
        if regex is None:
            return None
        for name in target.names:
            if match := regex.match(name):
                is_one_of_many = self.is_glob or len(match[0]) < len(target.package)
                return target.package if is_one_of_many and regex.match(target.package) else self.text
        return self.text if target.members and self._matches_a_member(regex, target) else None

    def _matches_a_member(self, regex: re.Pattern[str], target: Target) -> bool:
        if self.is_glob and target.origin is Origin.FILE:
            return False  # A glob is about modules, and what is left among a file's members is none.
        return any(regex.match(f"{name}.{member}") for name in target.names for member in target.members)

    def _key_by_path(self, target: Target) -> str | None:
        is_dotted_name = self._is_word and target.separator == DOT
        if is_dotted_name or not self._has_paths or not target.path:
            return None
        return self.text if any(map(self._paths, self._spellings(target))) else None

    def _spellings(self, target: Target) -> list[str]:
        """The paths under which an entry may know a module."""
        if target.origin is not Origin.FILE and target.separator == SLASH:
            return [target.path, *(target.path + ending for ending in _IMPLIED_ENDINGS)]
        if self.text.endswith("/"):
            return [target.path]
        return [target.path, without_ending(target.path)]

    def turns_on(self, path: str) -> bool:
        """Whether adding or deleting this file can move an import in or out of the entry's paths."""
        stem = _INDEX.sub("", without_ending(path))
        if not self._has_paths:
            return f"/{stem}".endswith(f"/{self.text}")
        any_neighbour = folder_of(stem) + "\0"
        rivals = [any_neighbour, *(stem + ending for ending in _RIVAL_ENDINGS)]
        return any(self._paths(rival) != self._paths(path) for rival in rivals)


def _is_only_path(text: str) -> bool:
    is_scope_or_alias = text.startswith(("@", "~", "#"))
    return text.startswith(("/", "./")) or (text.endswith("/") and not is_scope_or_alias)


def _name_regexes(text: str) -> dict[str, re.Pattern[str]]:
    name = text.removesuffix("/").removesuffix("/**")
    return {separator: _name_regex(name, separator) for separator in (DOT, SLASH)}


class Selectors:
    """A list of entries, in which `!entry` takes back what earlier ones match."""

    def __init__(self, setting: str, entries: Iterable[str], folder: str) -> None:
        self.entries = [Selector(setting, entry, folder) for entry in entries]
        if self.entries and self.entries[0].negated:
            raise BadSetting(setting, "its first entry starts with `!`, and so has nothing to take back")
        self._takes_back = any(entry.negated for entry in self.entries)

    def key(self, target: Target) -> str | None:
        """That of the longest entry that matches, so that a narrower entry has a count of its own."""
        if not self._takes_back:
            return self._longest(target)
        # To take back one member of an import leaves its others as they were.
        keys = [key for key in map(self._longest, target.by_member()) if key]
        return max(keys, key=len, default=None)

    def _longest(self, target: Target) -> str | None:
        found, length = None, 0
        for entry in self.entries:
            if key := entry.key(target):
                if entry.negated:
                    found, length = None, 0
                elif len(entry.text) > length:
                    found, length = key, len(entry.text)
        return found

    def label(self, target: Target) -> str:
        """The module, or its member if that is what matches: `scipy.stats` for `from scipy import stats`."""
        if not target.members:
            return target.label
        key = self.key(target)
        if self._longest(target._replace(members=())) == key:
            return target.label
        member = next(one.members[0] for one in target.by_member() if self._longest(one) == key)
        return f"{target.names[0]}.{member}"
