"""Files on which a change of path patterns shows: real ones, and made-up ones for what it does not hide yet."""

import re
from collections.abc import Iterator, Sequence

from ratchets.check.changes import ChangedFiles
from ratchets.kinds.base import SOURCE
from ratchets.patterns import Patterns
from ratchets.rules import Rule
from ratchets.strictness import Sample

_MADE_UP = "any_name"


class SampleFiles:
    def __init__(self, changes: ChangedFiles, former: Rule, rule: Rule, within: str) -> None:
        """Only files in the folder `within` are given."""
        self._changes, self._within = changes, within
        self._old_folder, self._new_folder = former.shared.folder, rule.shared.folder
        self._endings = [ending for ending in former.kind.endings if ending.startswith(".")] or [*SOURCE, ".json"]

    def __call__(self, old_patterns: Sequence[str], new_patterns: Sequence[str]) -> Iterator[Sample]:
        old_paths = self._old_paths()
        for path in [*self._made_up(old_patterns, new_patterns), *self._changes.head.files]:
            if path.startswith(self._within):
                yield Sample(old_paths.get(path, path), path)

    def _made_up(self, old_patterns: Sequence[str], new_patterns: Sequence[str]) -> Iterator[str]:
        """None for a pattern that only follows its files, since then those files tell all."""
        yield from self._names(self._old_folder)
        for pattern in old_patterns:
            if pattern not in new_patterns and not self._lost_its_files(pattern, old_patterns, new_patterns):
                yield from (self._old_folder + path for path in self._matching(pattern))
        for pattern in new_patterns:
            if pattern in old_patterns or not self._got_moved_files(pattern):
                yield from (self._new_folder + path for path in self._matching(pattern))

    def _old_paths(self) -> dict[str, str]:
        return {new: old for old, new in self._changes.every_rename.items()}

    def _lost_its_files(self, pattern: str, old_patterns: Sequence[str], new_patterns: Sequence[str]) -> bool:
        """Whether an old pattern matches nothing now, because its files went or because another corrects it."""
        matches = Patterns([pattern.removeprefix("!")], self._old_folder)
        if any(map(matches, self._changes.head.files)):
            return False
        is_replaced = any(other not in old_patterns for other in new_patterns)
        return is_replaced or any(map(matches, self._changes.in_base))

    def _got_moved_files(self, pattern: str) -> bool:
        """Whether most of what a new pattern matches was moved there by the branch."""
        matched = list(filter(Patterns([pattern.removeprefix("!")], self._new_folder), self._changes.head.files))
        old_paths = self._old_paths()
        return 2 * sum(path in old_paths for path in matched) > len(matched)

    def _matching(self, pattern: str) -> list[str]:
        """Paths that a pattern may match: it names a file, the start of one, or a folder."""
        literal = re.sub(r"\[[!^]?([^]])[^]]*\]|\\(.)", lambda found: found[1] or found[2], pattern.removeprefix("!"))
        literal = re.sub(r"\*+|\?", lambda found: "x" if found[0] == "?" else _MADE_UP, literal).strip("/ ")
        as_file = [literal, *(literal.removesuffix(f".{_MADE_UP}") + ending for ending in self._endings)]
        inside = self._names(f"{literal}/")
        if pattern.endswith("/"):
            return inside
        has_ending = "." in literal.rpartition("/")[2] and not literal.endswith(_MADE_UP)
        if has_ending:
            return [literal]
        return as_file + inside if literal.endswith(_MADE_UP) else [literal, *inside]

    def _names(self, folder: str) -> list[str]:
        """For each type of file, one that is a test by its name and one that is not."""
        stems = (_MADE_UP, f"{_MADE_UP}.test", f"test_{_MADE_UP}")
        return [folder + stem + ending for stem in stems for ending in self._endings]
