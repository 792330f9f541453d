"""The globs, ignore lists and regexes of the tools, matched against paths from the repository's root."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

from ratchets.errors import BadSetting, Unmeasurable
from ratchets.folders import folder_of, name_of
from ratchets.matching.regexes import Regex
from ratchets.tool_settings.files import Unreadable
from ratchets.tool_settings.javascript import ENDINGS
from ratchets.tool_settings.javascript.reading.reader import place_of
from ratchets.tool_settings.javascript.reading.values import Value
from ratchets.tool_settings.model import STAND_IN, ByPath, Place, Scope, fixed_start

_LONGEST = 2000
_OUTPUT = re.compile(
    r"(?:^|[/_.-])(?:dist|build|out|output|lib|esm|cjs|target|bundle|coverage|te?mp|cache|node_modules|vendor|static"
    r"|public|generated|gen|min|d\.ts|reports?|results)(?:$|[/_.-])|(?:^|/)\."
)
"""Paths that are named like build output."""
_PLAIN_FOLDER = re.compile(r"!?(?:<rootDir>|\.|\*\*)?/?([\w-]+(?:/[\w-]+)*)(?:/\*\*)?(?:/\*?)?")


@lru_cache(maxsize=4096)
def _compiled(pattern: str, is_glob: bool) -> Regex:
    if len(pattern) > _LONGEST:
        raise BadSetting("pattern", f"it is longer than {_LONGEST} characters")
    return Regex("pattern", _as_regex(pattern) if is_glob else pattern, multiline=False)


def _as_regex(pattern: str) -> str:
    from wcmatch import glob  # It is slow to import, and many comparisons end before they meet a glob.
    from wcmatch._wcparse import PatternLimitException

    syntax = glob.GLOBSTAR | glob.BRACE | glob.EXTGLOB | glob.DOTGLOB | glob.FORCEUNIX
    try:
        choices, _ = glob.translate(pattern, flags=syntax)
    except PatternLimitException as error:
        raise BadSetting("pattern", str(error)) from error
    return "|".join(f"(?:{choice})" for choice in choices) or "(?!)"


def searcher(value: Value, pattern: str, is_glob: bool) -> Callable[[str], bool]:
    """A test of paths, which raises `Unreadable` if it runs out of time. `value` is where the pattern is written."""
    try:
        regex = _compiled(pattern, is_glob)
    except BadSetting as error:
        raise Unreadable(value.path, f"`{pattern[:80]}` cannot be used ({error})", value.line) from error

    def search(path: str) -> bool:
        try:
            return bool(regex.matches(path))
        except Unmeasurable as error:
            raise Unreadable(
                value.path, f"`{pattern[:80]}` takes too long to match; simplify it", value.line
            ) from error

    return search


class Glob:
    """One glob in the syntax of minimatch, which starts at `folder`. A `!` at its start negates it."""

    def __init__(self, value: Value, folder: str, written: str | None = None) -> None:
        """`written` stands in for the value's own text."""
        self.value, self._folder = value, folder
        text = str(value.data) if written is None else written
        self.is_negated = text.startswith("!") and not text.startswith("!(")
        self._body = (text[1:] if self.is_negated else text).removeprefix("./")
        while self._body.startswith("../") and self._folder:
            self._body, self._folder = self._body.removeprefix("../"), folder_of(self._folder[:-1])
        self._search = searcher(value, self._body, is_glob=True)
        self.start = self._folder + fixed_start(self._body)
        """Text with which each path that it matches starts."""

    def matches(self, path: str) -> bool:
        """Negation aside. The path of a folder ends with a slash."""
        return path.startswith(self.start) and self._search(path[len(self._folder) :])

    def holds(self, path: str) -> bool:
        """Whether it matches the file or one of the folders that it is in."""
        return any(map(self.matches, (path, *folders_of(path))))

    @property
    def sample(self) -> str:
        """A source file that it would hold, or `""`."""
        if self.is_negated:
            return ""
        path = re.sub(r"[?*]\([^()]*\)|\*\*/", "", self._body)
        path = re.sub(r"[@+]\(([^|()]*)[^()]*\)|\{([^,{}]*)[^{}]*\}|\[(\w)[^\]]*\]", r"\1\2\3", path)
        path = self._folder + re.sub(r"\*+", STAND_IN, path).rstrip("/")
        candidates = [path, f"{path}/{STAND_IN}.js", f"{path}.js"]
        if "." in name_of(path):
            candidates = [path]
        return next((name for name in candidates if name.endswith(ENDINGS) and self.holds(name)), "")


def any_choice(choices: list[list[Glob]]) -> Scope:
    """The paths that meet all the globs of one of the choices."""
    scopes = list(map(_meeting_all, choices))
    if len(scopes) == 1:
        return scopes[0]
    by_path = ByPath(enumerate(scopes))
    return Scope(lambda path: by_path.first(path) is not None, "")


def _meeting_all(patterns: list[Glob]) -> Scope:
    start = next((pattern.start for pattern in patterns if not pattern.is_negated), "")
    return Scope(lambda path: all(pattern.matches(path) != pattern.is_negated for pattern in patterns), "", start)


def folders_of(path: str) -> list[str]:
    """From the outermost to the innermost, each with its slash."""
    return [path[: slash.end()] for slash in re.finditer("/", path)]


def globs(values: Iterable[Value], folder: str, respell: Callable[[str], str] = str) -> list[Glob]:
    """Values that are not literal are left out."""
    return [Glob(value, folder, respell(value.string)) for value in values if value.string]


def last_match(patterns: list[Glob], path: str) -> Glob | None:
    return next((pattern for pattern in reversed(patterns) if pattern.matches(path)), None)


def selects(patterns: list[Glob], path: str) -> bool:
    """Whether a glob matches, and no negated one after it does."""
    last = last_match(patterns, path)
    return last is not None and not last.is_negated


def first_sample(patterns: Iterable[Glob]) -> str:
    return next(filter(None, (pattern.sample for pattern in patterns)), "")


def excluded_folders(patterns: Iterable[str], folder: str, endings: Iterable[str]) -> list[Scope]:
    """Imagined files in each folder that a glob or a regex plainly names, but for build output and fixtures."""
    scopes = []
    for pattern in patterns:
        plain = _PLAIN_FOLDER.fullmatch(pattern)
        if plain and not _OUTPUT.search(plain[1]) and "fixture" not in plain[1]:
            holds = partial(_is_in_folder_named, plain[1])
            scopes += [Scope(holds, f"{folder}{plain[1]}/{STAND_IN}{ending}") for ending in endings]
    return scopes


def _is_in_folder_named(name: str, path: str) -> bool:
    return f"/{name}/" in f"/{path}"


def in_any_folder(text: str) -> str:
    """A glob without a slash, where that means a file's name at any depth."""
    negation = "!" if text.startswith("!") else ""
    return text if "/" in text else f"{negation}**/{text.removeprefix('!')}"


def from_gitignore(text: str) -> str:
    negation = "!" if text.startswith("!") else ""
    body = text.removeprefix("!").strip()
    anchor = "" if "/" in body.rstrip("/") else "**/"
    return negation + anchor + body.removeprefix("/")


class Ignore(NamedTuple):
    key: str
    """The setting that holds the glob."""
    glob: Glob


class Ignores:
    """An ordered list of ignored paths. As in git, nothing can be taken back from a folder that is ignored."""

    def __init__(self) -> None:
        self._entries: list[Ignore] = []
        self._known: dict[str, Place | None] = {}

    def add(self, key: str, patterns: Iterable[Glob]) -> None:
        self._entries += [Ignore(key, glob) for glob in patterns]

    def __call__(self, path: str) -> Place | None:
        return next(filter(None, map(self._decide, (*folders_of(path), path))), None)

    @cached_property
    def _last_first(self) -> ByPath[Ignore]:
        return ByPath((entry, Scope(entry.glob.matches, "", entry.glob.start)) for entry in reversed(self._entries))

    def _decide(self, path: str) -> Place | None:
        if path not in self._known:
            last = self._last_first.first(path)
            if last is None or last.glob.is_negated:
                self._known[path] = None
            else:
                self._known[path] = place_of(last.glob.value, f"{last.key}: {last.glob.value.data}")
        return self._known[path]

    @property
    def scopes(self) -> list[Scope]:
        """So that a new entry which holds no file yet is noticed, unless it is named like build output."""
        found = (Scope(glob.holds, glob.sample, glob.start) for _, glob in self._entries)
        return [scope for scope in found if scope.sample and not _OUTPUT.search(scope.sample)]
