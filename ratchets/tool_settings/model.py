"""What a tool says about its settings, in the terms that the comparison knows."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from enum import Enum
from functools import cached_property
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

if TYPE_CHECKING:
    from ratchets.tool_settings.files import Files

T = TypeVar("T")

OFF, WARNING, ERROR = 0, 1, 2
STAND_IN = "new_file"
"""The name of a file that is imagined where settings govern none."""


class Place(NamedTuple):
    """Where something is written."""

    path: str
    says: str
    """What stands there, such as `ignore: F821`. It is quoted in the finding and is part of its key, so it names
    the files that it is for, if not all, and has no line number or list index."""
    steps: tuple[str | int, ...] = ()
    """The keys that lead to it in a JSON, TOML or YAML file; the section and the option in an INI file."""
    item: str = ""
    """Text to look for after the last key, such as one entry of a long list."""
    line: int = 0
    """In place of `steps`, where the reader knows it."""


class Role(Enum):
    CHECK = "check"
    LIMIT = "limit"
    EXEMPTION = "exemption"
    UNKNOWN = "unknown"
    CONDITION = "condition"


class Setting(NamedTuple):
    """One effect on one file. Make it with the functions below."""

    role: Role
    name: str
    strictness: float
    shown: str
    """Its value, for people."""
    place: Place | None
    """`None` for the tool's default."""
    certain: bool = True
    """If false on either side, a loosening is only a notice."""
    requires: str = ""
    """The name of a `condition` that both sides must list for it to be compared."""


Settings = dict[tuple[Role, str], Setting]


def check(name: str, level: float, place: Place | None, shown: str = "") -> Setting:
    """A rule or a flag, at `OFF`, `WARNING`, `ERROR` or any level between. One that is not listed is off."""
    return Setting(Role.CHECK, name, level, shown or {OFF: "off", WARNING: "warning"}.get(int(level), "error"), place)


def flag(name: str, is_on: bool, place: Place | None) -> Setting:
    return check(name, ERROR if is_on else OFF, place, "on" if is_on else "off")


def minimum(name: str, value: float, place: Place | None, shown: str = "") -> Setting:
    """A threshold that is laxer when lower. It is compared only where both sides list it, so list its default."""
    return Setting(Role.LIMIT, name, value, shown or f"{value:.12g}", place)


def maximum(name: str, value: float, place: Place | None, shown: str = "") -> Setting:
    """As `minimum`, for a threshold that is laxer when higher."""
    return Setting(Role.LIMIT, name, -value, shown or f"{value:.12g}", place)


def exemption(name: str, place: Place | None, count: int = 1) -> Setting:
    """Something that is let pass, such as a deselected test. `name` completes "now lets pass ..."."""
    return Setting(Role.EXEMPTION, name, -count, str(count), place)


def unknown(name: str, value: object, place: Place | None) -> Setting:
    """A setting whose effect cannot be told. It is a notice when it comes, goes or has another value."""
    return Setting(Role.UNKNOWN, name, 0, repr(_in_order(value)), place)


def condition(name: str) -> Setting:
    """Says that something holds, such as that the rule to which some options belong is on."""
    return Setting(Role.CONDITION, name, 0, "", None)


def _in_order(value: object) -> object:
    if isinstance(value, dict):
        return {key: _in_order(value[key]) for key in sorted(value, key=str)}
    return [_in_order(item) for item in value] if isinstance(value, list) else value


class Scope(NamedTuple):
    """A pattern in the settings: an override's files, or an exclusion."""

    matches: Callable[[str], object]
    sample: str
    """A path that it would match, or `""`. That stands in where it matches no file, so that it is still compared."""
    start: str = ""
    """Text with which each path that it matches starts."""


def fixed_start(glob: str) -> str:
    """A glob up to the first character that may be special to some tool."""
    return re.split(r"[^\w./-]|//", glob, maxsplit=1)[0].removesuffix("/")


class ByPath(Generic[T]):
    """Entries that each hold for a scope. A list may name thousands of files, so they are looked up by their starts."""

    def __init__(self, entries: Iterable[tuple[T, Scope]]) -> None:
        self._entries: list[T] = []
        self.scopes: list[Scope] = []
        self._by_start: dict[str, list[int]] = {}
        for index, (entry, scope) in enumerate(entries):
            self._entries.append(entry)
            self.scopes.append(scope)
            self._by_start.setdefault(scope.start, []).append(index)
        self._lengths = set(map(len, self._by_start))

    def matching(self, path: str) -> Iterator[T]:
        """In the order in which they were given."""
        starts = {path[:length] for length in self._lengths}
        candidates = sorted(index for start in starts for index in self._by_start.get(start, ()))
        return (self._entries[index] for index in candidates if self.scopes[index].matches(path))

    def first(self, path: str) -> T | None:
        return next(self.matching(path), None)


class Configuration:
    """The settings that govern a folder, with all that they extend. Paths are from the repository's root."""

    def __init__(self, path: str) -> None:
        self.path = path
        """The file that the tool finds."""
        self.scopes: Sequence[Scope] = ()

    def skips(self, path: str) -> Place | None:
        """What makes the tool leave this source file alone, if anything does."""
        return None

    def settings(self, path: str) -> Iterable[Setting]:
        """All that holds for a source file. Of two with one role and name, the later counts."""
        raise NotImplementedError

    def unlisted(self, path: str, other: Setting) -> Setting | None:
        """What holds for a setting that only the other side lists. `None` means what its role says."""
        return None

    def at_base(self, path: str, new: Setting, head: Settings) -> Setting | None:
        """`unlisted`, where this is the base's configuration."""
        return self.unlisted(path, new)

    def at_head(self, path: str, old: Setting, base: Settings) -> Setting | None:
        """`unlisted`, where this is the head's configuration."""
        return self.unlisted(path, old)

    def is_sure_of(self, skipped_by: Place) -> bool:
        """Whether the files that the head skips for this reason were checked here, or a command line decided."""
        return True

    def finds_work_in(self, path: str) -> bool:
        """Whether a file that is newly skipped holds anything that the tool would check."""
        return True

    def variant(self, path: str) -> Hashable:
        """Equal for files with the same `settings`, which are then worked out once."""
        return tuple(self._scope_numbers.matching(path))

    @cached_property
    def _scope_numbers(self) -> ByPath[int]:
        return ByPath(enumerate(self.scopes))


class Tool:
    name = ""
    endings: tuple[str, ...] = ()
    """The source files that it checks. The first is used where a configuration governs no file yet."""
    stand_in = STAND_IN
    """The name, without an ending, of the file that is imagined there."""
    nests = True
    """Whether one run obeys the settings of subfolders. If not, those of a new folder are a first configuration."""

    def load(self, files: Files, folder: str) -> Configuration | None:
        """The settings in this very folder (`""` or `"a/b/"`), or `None` to look in the one above.

        It reads all that it needs now, through `files`, which is how the comparison learns whether the branch
        touched any of it. Raises `Unreadable`.
        """
        raise NotImplementedError
