"""Files on which a change of path patterns shows: real ones, and made-up ones for what it does not hide yet."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from ratchets.checking.changes import ChangedFiles
from ratchets.folders import folder_of
from ratchets.kinds.base import SOURCE
from ratchets.patterns import Patterns
from ratchets.rules import Rule
from ratchets.strictness import Sample

_MADE_UP = "any_name"
_REAL_HOMES = 3


class SampleFiles:
    def __init__(self, changes: ChangedFiles, former: Rule, rule: Rule, within: str) -> None:
        """Only files in the folder `within` are given."""
        self._changes, self._former, self._within = changes, former, within
        self._old_folder, self._new_folder = former.shared.folder, rule.shared.folder
        self._endings = [ending for ending in former.kind.endings if ending.startswith(".")] or [*SOURCE, ".json"]

    def __call__(self, old_patterns: Sequence[str], new_patterns: Sequence[str]) -> Iterator[Sample]:
        for path in [*self._made_up(old_patterns, new_patterns), *self._changes.head.files]:
            if path.startswith(self._within):
                yield Sample(self._old_paths.get(path, path), path)

    @cached_property
    def _old_paths(self) -> dict[str, str]:
        return {new: old for old, new in self._changes.every_rename.items()}

    def _made_up(self, old_patterns: Sequence[str], new_patterns: Sequence[str]) -> Iterator[str]:
        """None for a pattern that only follows its files, since then those files tell all."""
        yield from self._names(self._old_folder)
        for pattern in old_patterns:
            if pattern not in new_patterns and not self._lost_its_files(pattern):
                yield from self._matching(pattern, self._old_folder)
        for pattern in new_patterns:
            if pattern in old_patterns or not self._got_moved_files(pattern):
                yield from self._matching(pattern, self._new_folder)
                yield from self._matching_in_scope(pattern)

    def _lost_its_files(self, pattern: str) -> bool:
        """Whether the branch removed all that an old pattern matched, or mends an `include` that matched nothing."""
        matches = Patterns([pattern.removeprefix("!")], self._old_folder)
        if any(map(matches, self._changes.head.files)):
            return False
        is_mistyped = self._former.kind.reads_content and not self._real_homes
        return is_mistyped or any(map(matches, self._changes.in_base))

    def _got_moved_files(self, pattern: str) -> bool:
        """Whether most of what a new pattern matches was moved there by the branch."""
        matched = list(filter(Patterns([pattern.removeprefix("!")], self._new_folder), self._changes.head.files))
        return 2 * sum(path in self._old_paths for path in matched) > len(matched)

    @cached_property
    def _real_homes(self) -> list[str]:
        return list(islice(filter(self._former.covers, self._changes.head.files), _REAL_HOMES))

    @cached_property
    def _homes(self) -> list[str]:
        """Some files in the old rule's scope, real or made up."""
        homes = list(self._real_homes)
        for pattern in self._former.settings.get("include", ()):
            if not self._lost_its_files(pattern):
                homes += islice(filter(self._former.covers, self._matching(pattern, self._old_folder)), 1)
        return homes

    def _matching_in_scope(self, pattern: str) -> Iterator[str]:
        """A pattern may match only where `include` leads, and only files with the names that it asks for."""
        for home in self._homes:
            folder = folder_of(home)
            yield from self._matching(pattern, folder)
            if not _names_a_file(pattern):
                below = f"{_literal(pattern)}/{home.removeprefix(folder)}"
                yield from (folder + below, self._new_folder + below)

    def _matching(self, pattern: str, folder: str) -> list[str]:
        """Paths from a folder that a pattern may match: it names a file, the start of one, or a folder."""
        path = folder + _literal(pattern)
        if pattern.endswith("/"):
            return self._names(f"{path}/")
        if path.endswith(_MADE_UP):
            stem = path.removesuffix(f".{_MADE_UP}")
            return [*(stem + ending for ending in self._endings), *self._names(f"{path}/")]
        return [path] if _names_a_file(pattern) else [path, *self._names(f"{path}/")]

    def _names(self, folder: str) -> list[str]:
        """For each type of file, some that are tests by their name and one that is not."""
        stems = (_MADE_UP, f"{_MADE_UP}.test", f"test_{_MADE_UP}")
        return [folder + stem + ending for stem in stems for ending in self._endings]


def _literal(pattern: str) -> str:
    """A path that a pattern matches: each set gives its first character, and each wildcard a made-up name."""
    without_sets = re.sub(r"\[[!^]?([^]])[^]]*\]|\\(.)", lambda found: found[1] or found[2], pattern.removeprefix("!"))
    return re.sub(r"\*+", _MADE_UP, without_sets).replace("?", "x").strip("/ ")


def _names_a_file(pattern: str) -> bool:
    """Whether its last part has an ending, as in `*.md`."""
    return "." in pattern.rpartition("/")[2].lstrip("!.")
