"""Path patterns in gitignore syntax."""

import re
from collections.abc import Iterable
from fnmatch import translate
from functools import cache
from typing import NamedTuple

_ANY_FOLDERS = "**"
_Step = tuple[int, int]
"""A pattern's index, and the index of its next segment."""


class _Pattern(NamedTuple):
    segments: list[str]
    negated: bool
    folders_only: bool


def _parse(text: str) -> _Pattern:
    text = re.sub(r"(?<!\\)\s+$", "", text)
    negated = text.startswith("!")
    body = text.removeprefix("!").removesuffix("/")
    segments = [segment for segment in body.split("/") if segment not in ("", ".")] or ["*"]
    if "/" not in body:
        segments.insert(0, _ANY_FOLDERS)
    if segments[-1] == _ANY_FOLDERS:
        segments.append("*")
    return _Pattern(segments, negated, text.endswith("/"))


@cache
def _regex(segment: str) -> str:
    """`fnmatch` spells negated sets with `!` only, and has sets in place of escapes."""
    return translate(re.sub(r"\\(.)|\[\^", lambda m: "[!" if not m[1] else _literal(m[1]), segment))


def _literal(character: str) -> str:
    return f"[{character}]" if character in "*?[" else character


def escape(path: str) -> str:
    """The pattern that matches exactly this path."""
    return "/" + re.sub(r"[*?[\\]|\s$", r"\\\g<0>", path)


class Patterns:
    """Matches paths from the repository's root against patterns that start at `folder` (`""` or `"a/b/"`).

    The last pattern that matches a file decides. Where none does, its nearest matched folder decides.
    Each folder is worked out once, so a path costs one look-up and at most one regex.
    """

    def __init__(self, patterns: Iterable[str], folder: str = "") -> None:
        self._patterns = [_parse(pattern) for pattern in patterns]
        self._names: dict[tuple[frozenset[_Step], bool], re.Pattern[str] | None] = {}
        self._plain: dict[frozenset[_Step], tuple[re.Pattern[str], frozenset[_Step], re.Pattern[str] | None]] = {}
        """Which folder names matter after some steps, and where any other name leads."""
        start = self._closure((index, 0) for index in range(len(self._patterns)))
        self._folders = {"": (False, frozenset[_Step](), self._last_segments(frozenset(), False))}
        self._folders[folder.removesuffix("/")] = (False, start, self._last_segments(start, False))

    def __call__(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        inherited, _, names = self._folders.get(folder) or self._enter(folder)
        return self._decide(names, name, inherited) if names else inherited

    def reaches(self, folder: str) -> bool:
        """Whether anything below a folder can match."""
        inherited, steps, _ = self._folders.get(folder) or self._enter(folder)
        return inherited or bool(steps)

    def _decide(self, names: re.Pattern[str] | None, name: str, inherited: bool) -> bool:
        match = names and names.match(name)
        return str(match.lastgroup).startswith("yes") if match else inherited

    def _enter(self, folder: str) -> tuple[bool, frozenset[_Step], re.Pattern[str] | None]:
        missing = []
        while folder not in self._folders:
            missing.append(folder)
            folder = folder.rpartition("/")[0]
        state = self._folders[folder]
        for path in reversed(missing):
            name, (inherited, steps, _) = path.rpartition("/")[2], state
            if steps not in self._plain:
                segments = {self._patterns[index].segments[at] for index, at in steps} - {_ANY_FOLDERS}
                following = self._closure(self._advance(steps, None))
                special = re.compile("|".join(map(_regex, segments)) or "(?!)")
                self._plain[steps] = special, following, self._last_segments(following, False)
            special, following, names = self._plain[steps]
            if special.match(name):
                following = self._closure(self._advance(steps, name))
                inherited = self._decide(self._last_segments(steps, True), name, inherited)
                names = self._last_segments(following, False)
            state = self._folders[path] = (inherited, following, names)
        return state

    def _advance(self, steps: frozenset[_Step], name: str | None) -> Iterable[_Step]:
        for index, at in steps:
            segments = self._patterns[index].segments
            if segments[at] == _ANY_FOLDERS:
                yield index, at
            elif name and at + 1 < len(segments) and re.match(_regex(segments[at]), name):
                yield index, at + 1

    def _closure(self, steps: Iterable[_Step]) -> frozenset[_Step]:
        reached = set()
        for index, at in steps:
            reached.add((index, at))
            while self._patterns[index].segments[at] == _ANY_FOLDERS:
                at += 1
                reached.add((index, at))
        return frozenset(reached)

    def _last_segments(self, steps: frozenset[_Step], is_folder: bool) -> re.Pattern[str] | None:
        """One regex for the patterns that can end here, the last one first."""
        if (steps, is_folder) not in self._names:
            choices = [
                f"(?P<{'no' if pattern.negated else 'yes'}{index}>{_regex(pattern.segments[at])})"
                for index, at in sorted(steps, reverse=True)
                if at + 1 == len((pattern := self._patterns[index]).segments)
                and (is_folder or not pattern.folders_only)
            ]
            self._names[steps, is_folder] = re.compile("|".join(choices)) if choices else None
        return self._names[steps, is_folder]
