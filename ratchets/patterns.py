"""Path patterns in gitignore syntax."""

import re
from collections.abc import Iterable
from fnmatch import translate
from functools import cache, cached_property
from typing import NamedTuple

from ratchets.folders import name_of

_ANY_FOLDERS = "**"
_Step = tuple[int, int]
"""A pattern's index, and the index of its next segment."""


class _Pattern(NamedTuple):
    segments: list[str]
    negated: bool
    folders_only: bool


class _Folder(NamedTuple):
    """What the patterns say about one folder."""

    is_matched: bool
    """What a file in it gets if no pattern decides."""
    steps: frozenset[_Step]
    """How far each pattern has come that can still match below it."""
    files: re.Pattern[str] | None
    """The regex that decides about a file in it."""


class _Shortcut(NamedTuple):
    """Most folders have a name that no pattern mentions, and all of those lead to the same steps."""

    mentioned: re.Pattern[str]
    steps: frozenset[_Step]
    files: re.Pattern[str] | None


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
    return translate(re.sub(r"\\(.)|\[\^", _for_fnmatch, segment))


@cache
def _compiled(segment: str) -> re.Pattern[str]:
    """The cache of `re` holds too few for a long list of patterns."""
    return re.compile(_regex(segment))


def _for_fnmatch(match: re.Match[str]) -> str:
    escaped = match[1]
    if escaped is None:
        return "[!"
    return f"[{escaped}]" if escaped in "*?[" else escaped


def _decide(names: re.Pattern[str] | None, name: str, inherited: bool) -> bool:
    """The name of each group of the regex starts with `yes` or `no`."""
    match = names and names.match(name)
    return str(match.lastgroup).startswith("yes") if match else inherited


def escape(path: str) -> str:
    """The pattern that matches exactly this path."""
    return "/" + re.sub(r"[*?[\\]|\s$", r"\\\g<0>", path)


class Patterns:
    """Matches paths from the repository's root against patterns that start at `folder` (`""` or `"a/b/"`).

    The last pattern that matches a file decides. Where none does, its nearest matched folder decides.
    Each folder is worked out once, so a path costs one look-up and at most one regex.
    """

    def __init__(self, patterns: Iterable[str], folder: str = "") -> None:
        self._written, self._folder = list(patterns), folder
        self._names: dict[tuple[frozenset[_Step], bool], re.Pattern[str] | None] = {}
        self._shortcuts: dict[frozenset[_Step], _Shortcut] = {}

    @cached_property
    def _patterns(self) -> list[_Pattern]:
        return [_parse(pattern) for pattern in self._written]

    @cached_property
    def _folders(self) -> dict[str, _Folder]:
        """Those that have been worked out, without their final slash."""
        start = self._closure((index, 0) for index in range(len(self._patterns)))
        own = _Folder(False, start, self._last_segments(start, False))
        return {"": _Folder(False, frozenset(), None), self._folder.removesuffix("/"): own}

    def __call__(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        state = self._folders.get(folder) or self._enter(folder)
        return _decide(state.files, name, state.is_matched) if state.files else state.is_matched

    def reaches(self, folder: str) -> bool:
        """Whether anything below a folder can match."""
        state = self._folders.get(folder) or self._enter(folder)
        return state.is_matched or bool(state.steps)

    def _enter(self, folder: str) -> _Folder:
        """Work a folder out from the nearest one above it that is known."""
        missing = []
        while folder not in self._folders:
            missing.append(folder)
            folder = folder.rpartition("/")[0]
        state = self._folders[folder]
        for path in reversed(missing):
            state = self._folders[path] = self._child(state, name_of(path))
        return state

    def _child(self, parent: _Folder, name: str) -> _Folder:
        shortcut = self._shortcuts.get(parent.steps) or self._shortcut(parent.steps)
        if shortcut.mentioned.match(name):
            steps = self._closure(self._advance(parent.steps, name))
            is_matched = _decide(self._last_segments(parent.steps, True), name, parent.is_matched)
            return _Folder(is_matched, steps, self._last_segments(steps, False))
        if shortcut.steps == parent.steps:
            return parent
        return _Folder(parent.is_matched, shortcut.steps, shortcut.files)

    def _shortcut(self, steps: frozenset[_Step]) -> _Shortcut:
        segments = {self._patterns[index].segments[at] for index, at in steps} - {_ANY_FOLDERS}
        mentioned = re.compile("|".join(map(_regex, segments)) or "(?!)")
        following = self._closure(self._advance(steps, None))
        self._shortcuts[steps] = _Shortcut(mentioned, following, self._last_segments(following, False))
        return self._shortcuts[steps]

    def _advance(self, steps: frozenset[_Step], name: str | None) -> Iterable[_Step]:
        """The steps after entering a folder. `None` is a name that only `**` takes."""
        for index, at in steps:
            segments = self._patterns[index].segments
            if segments[at] == _ANY_FOLDERS:
                yield index, at
            elif name and at + 1 < len(segments) and _compiled(segments[at]).match(name):
                yield index, at + 1

    def _closure(self, steps: Iterable[_Step]) -> frozenset[_Step]:
        """The steps, and those after a `**` that stands for no folder."""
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
            choices = []
            for index, at in sorted(steps, reverse=True):
                pattern = self._patterns[index]
                if at + 1 == len(pattern.segments) and (is_folder or not pattern.folders_only):
                    verdict = "no" if pattern.negated else "yes"
                    choices.append(f"(?P<{verdict}{index}>{_regex(pattern.segments[at])})")
            self._names[steps, is_folder] = re.compile("|".join(choices)) if choices else None
        return self._names[steps, is_folder]
